#pragma once

#include "core/ir/module.h"

namespace dxlens::ir::assembly {

/// The numbers that LLVM 3.7's printer gives to everything without a name, and the order of the named structs.
struct Numbering {
    static constexpr uint32_t kNone = ~0U;

    explicit Numbering(const Module& module);

    std::vector<uint32_t> values;  ///< by ValueId; kNone for a named or void one
    std::vector<uint32_t> blocks;
    std::vector<uint32_t> metadata;
    std::vector<MetadataId> metadataOrder;
    std::vector<const AttributeGroup*> attributeGroups;

    uint32_t attributeNumber(const AttributeGroup& group) const;
};

/// The named structs that the module uses, in the order that LLVM meets them.
std::vector<TypeId> usedStructs(const Module& module);

}  // namespace dxlens::ir::assembly
