#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// Sizes and offsets in bytes under a module's data layout, as DXC computes them: a vector is laid out like an array.
/// It knows the types that the module had when it was built.
class DataLayout {
public:
    explicit DataLayout(const Module& module);

    /// With tail padding. Saturates instead of overflowing.
    uint64_t sizeOf(TypeId type) const { return extents_[type.index].size; }
    uint32_t alignmentOf(TypeId type) const { return extents_[type.index].alignment; }
    /// Of a struct's member, or of an array's or vector's element.
    uint64_t offsetOf(TypeId aggregate, uint64_t part) const;

private:
    struct Extent {
        uint64_t size = 0;
        uint32_t alignment = 1;
    };
    const Module* module_;
    std::vector<Extent> extents_;
};

}  // namespace dxlens::ir
