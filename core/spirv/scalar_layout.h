#pragma once

#include "core/ir/data_layout.h"

namespace dxlens::spirv {

/// Sees each type of a module as the flat list of its scalars. Vectors, arrays and structs never become SPIR-V
/// composites: that makes long vectors, casts between layouts and calls between modules the same as anything else.
class ScalarLayout {
public:
    struct Scalar {
        ir::TypeId type;  ///< an integer, a float or a pointer
        uint32_t offsetBytes = 0;
    };

    /// Finding a struct's member goes over all before it. So many of those count as one step of work.
    static constexpr uint64_t kMembersPerStep = 16;

    explicit ScalarLayout(const ir::Module& module);

    const ir::DataLayout& bytes() const { return bytes_; }
    /// Whether the type is small and shallow enough for `scalarsOf`.
    bool canList(ir::TypeId type) const;
    llvm::SmallVector<Scalar, 4> scalarsOf(ir::TypeId type) const;
    /// The work that `scalarsOf` takes, which wide structs and empty members make more than the number of scalars.
    uint64_t stepsOf(ir::TypeId type) const { return facts_[type.index].steps; }
    uint64_t countOf(ir::TypeId type) const { return facts_[type.index].count; }
    /// Where the scalars of a part start among those of its aggregate.
    uint64_t positionOf(ir::TypeId aggregate, uint32_t part) const;
    /// The width that all scalars of the type have in memory, or 32 if they differ.
    uint32_t cellBitsOf(ir::TypeId type) const;

private:
    struct Facts {
        uint64_t count = 0;  ///< saturates
        uint64_t steps = 0;  ///< likewise
        uint32_t depth = 0;
        uint32_t widths = 0;  ///< 16, 32 and 64, or'ed
    };
    void list(ir::TypeId type, uint64_t offset, llvm::SmallVector<Scalar, 4>& scalars) const;

    const ir::Module* module_;
    ir::DataLayout bytes_;
    std::vector<Facts> facts_;
};

}  // namespace dxlens::spirv
