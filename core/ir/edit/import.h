#pragma once

#include "core/ir/module.h"

// Copies from one module into another.
namespace dxlens::ir {

/// Every type of `source` in `target`, by its ID in `source`. Those that stay unused are never written.
std::vector<TypeId> importTypes(const Module& source, Module& target);

/// Copies `roots` with all that they reach, and gives each node's copy. A function or global stands for its namesake in
/// `target`; one that has none, like any value but a scalar constant or undef, becomes null.
llvm::DenseMap<MetadataId, MetadataId> importMetadata(const Module& source, llvm::ArrayRef<MetadataId> roots,
                                                      Module& target);

}  // namespace dxlens::ir
