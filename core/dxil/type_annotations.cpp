#include "core/dxil/type_annotations.h"

#include "core/dxil/metadata_view.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::dxil {

llvm::DenseMap<ir::TypeId, ir::MetadataId> structAnnotations(const ir::Module& module) {
    llvm::DenseMap<ir::TypeId, ir::MetadataId> structs;
    for (const ir::MetadataId id : module.metadata.find("dx.typeAnnotations")) {
        const MetadataView list(module, id);
        for (size_t index = 1; list[0].integer() == 0U && index + 1 < list.size(); index += 2)
            if (const ir::ValueId marker = list[index].value())
                structs[module[marker].type] = list[index + 1].id();
    }
    return structs;
}

std::string plainStructName(llvm::StringRef name) {
    constexpr size_t kLongestName = 256;
    for (const llvm::StringRef prefix : {"dx.alignment.legacy.", "hostlayout.", "struct.", "class."})
        name.consume_front(prefix);
    return name.take_front(kLongestName).str();
}

}  // namespace dxlens::dxil
