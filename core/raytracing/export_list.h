#pragma once

#include "core/raytracing/application_state.h"

#include <span>

namespace dxlens::raytracing {

/// Whether the application means this library. A list goes by the file's name unless it leads to one of `all`, so that
/// it also serves patched copies.
bool isAbout(const LibraryExports& list, const dxil::Shader& library, std::span<const dxil::Shader* const> all);

/// What the application takes from one library.
class ExportList {
public:
    ExportList(const ApplicationState& application, const dxil::Shader& library,
               std::span<const dxil::Shader* const> all);

    /// The names under which a function or subobject is exported: none if it is left out, and several if it is taken
    /// twice.
    std::vector<std::string> namesOf(std::string_view symbol);
    /// The listed items that `namesOf` has not met.
    std::vector<LibraryExports::Item> unmet() const;

private:
    bool takesAll_ = true;
    std::vector<LibraryExports::Item> items_;
    std::vector<bool> isMet_;
};

}  // namespace dxlens::raytracing
