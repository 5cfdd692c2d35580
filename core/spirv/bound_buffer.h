#pragma once

#include "core/spirv/handles.h"

namespace dxlens::spirv {

/// A storage buffer with a binding of its own, from some byte on. The device checks its bounds.
class BoundBuffer {
public:
    /// Nothing if the buffer goes by its address. With a stride of 0, `index` counts bytes. Offsets are rounded down
    /// to the alignment.
    static std::optional<BoundBuffer> at(Context& context, const Handle& handle, uint32_t strideBytes, Id index,
                                         Id offset, uint32_t alignment);
    /// Whether `at` gives one.
    static std::optional<uint32_t> bindingOf(Context& context, const Handle& handle, uint32_t strideBytes);

    /// To an unsigned scalar of `bits`, `offset` bytes further on.
    Id pointer(uint32_t offset, uint32_t bits);
    /// Of 16 or 32 bits. The words of one aligned vector are loaded together.
    Id load(uint32_t offset, uint32_t bits);

private:
    BoundBuffer(Context& context, const Handle& handle, uint32_t binding, uint32_t strideBytes)
        : context_(context), code_(context.code), handle_(handle), binding_(binding), strideBytes_(strideBytes) {}

    Id cell(uint32_t offset, Id type, uint32_t bytes);

    Context& context_;
    Emitter& code_;
    Handle handle_;
    uint32_t binding_;
    uint32_t strideBytes_;
    Id element_ = 0;
    Id offset_ = 0;
    llvm::SmallDenseMap<uint32_t, Id> vectors_;  ///< by their position in the element
};

/// The four words of a constant buffer's row; none if the buffer goes by its address.
Id loadBoundRow(Context& context, const Handle& handle, Id row);

}  // namespace dxlens::spirv
