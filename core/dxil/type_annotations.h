#pragma once

#include "core/ir/module.h"

#include <llvm/ADT/StringRef.h>

// What `dx.typeAnnotations` says about the members of structs.
namespace dxlens::dxil {

namespace annotation {
enum FieldTag : uint8_t { kMatrixTag = 2, kOffsetTag = 3, kNameTag = 6, kComponentTag = 7, kUsedTag = 9 };
}

/// For each struct that has one, a list of its size and then of each member's tags.
llvm::DenseMap<ir::TypeId, ir::MetadataId> structAnnotations(const ir::Module& module);

/// As in the source, without the prefixes that DXC adds.
std::string plainStructName(llvm::StringRef name);

}  // namespace dxlens::dxil
