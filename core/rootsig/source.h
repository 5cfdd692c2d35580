#pragma once

#include "core/support/error.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Finds the text of a root signature in a source file.
namespace dxlens::rootsig {

/// Characters of the root-signature language, each with its place in the source.
struct Excerpt {
    std::string characters;
    std::vector<size_t> origins;

    void add(char character, size_t origin) {
        characters += character;
        origins.push_back(origin);
    }
};

/// The one root signature among the string literals of `source`; if it has no literal, all that is no comment.
/// `isLocal` passes over those of the other kind. Fails where a macro would have to be expanded.
Expected<Excerpt> findRootSignatureText(std::string_view source, std::optional<bool> isLocal);

/// "line 2, column 7".
std::string placeInSource(std::string_view source, size_t offset);

}  // namespace dxlens::rootsig
