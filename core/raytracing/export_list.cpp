#include "core/raytracing/export_list.h"

#include "core/support/files.h"
#include "core/support/paths.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::raytracing {

bool isAbout(const LibraryExports& list, const dxil::Shader& library, std::span<const dxil::Shader* const> all) {
    if (fileName(list.path) != fileName(library.path))
        return false;
    const auto isThatFile = [&](const dxil::Shader* shader) {
        return fileName(shader->path) == fileName(list.path) && absolutePath(shader->path) == absolutePath(list.path);
    };
    return isThatFile(&library) || llvm::none_of(all, isThatFile);
}

ExportList::ExportList(const ApplicationState& application, const dxil::Shader& library,
                       std::span<const dxil::Shader* const> all) {
    bool isListedWhole = false;
    for (const LibraryExports& list : application.libraries) {
        if (!isAbout(list, library, all))
            continue;
        isListedWhole |= list.items.empty();
        llvm::append_range(items_, list.items);
    }
    takesAll_ = isListedWhole || items_.empty();
    isMet_.resize(items_.size());
}

std::vector<std::string> ExportList::namesOf(std::string_view symbol) {
    std::vector<std::string> names;
    if (takesAll_)
        names.emplace_back(dxil::unmangled(symbol));
    for (size_t index = 0; index < items_.size(); ++index) {
        if (const std::string& own = items_[index].ownName(); own == symbol || own == dxil::unmangled(symbol)) {
            names.emplace_back(dxil::unmangled(items_[index].name));
            isMet_[index] = true;
        }
    }
    return names;
}

std::vector<LibraryExports::Item> ExportList::unmet() const {
    std::vector<LibraryExports::Item> items;
    for (size_t index = 0; index < items_.size(); ++index)
        if (!isMet_[index])
            items.push_back(items_[index]);
    return items;
}

}  // namespace dxlens::raytracing
