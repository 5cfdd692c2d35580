#pragma once

#include "core/spirv/buffer_window.h"

namespace dxlens::spirv {

/// A typed buffer, whose components are converted here rather than by a texel buffer view. That way the runner need
/// not know how a heap entry is read, and views of three components or at odd offsets work on every device.
class TypedBuffer {
public:
    TypedBuffer(Context& context, const Handle& handle);

    Id elementBytes() { return code_.times(componentBytes_, components_); }
    /// The components that `mask` selects; the others are none.
    Ids load(Id index, Id type, uint32_t mask);
    /// There are four values, of which the element takes the first.
    void store(Id index, Words values);

private:
    BufferWindow windowAt(Id index);
    Id wordAddress(Id address) { return code_.masked(address, ~uint64_t{3}); }
    Id shiftInWord(Id address) { return code_.times(code_.masked(code_.resize(address, 32), 2), 8); }
    Id hasFormat(TypedFormat format) { return code_.equals(handle_.format, static_cast<uint32_t>(format)); }
    Id loadWord(BufferWindow& window, uint32_t component, bool isFloat);
    void storeNarrow(Id address, Id word, bool isFloat);

    Context& context_;
    Emitter& code_;
    const Handle& handle_;
    uint32_t components_;
    Id isNarrow_;  ///< whether the descriptor's format has 16 bits
    Id componentBytes_;
};

// DXC describes a typed buffer of 64-bit components as if they had 32, and then accesses twice as many.

/// By the HLSL type of a declared resource.
bool declaresWideComponents(const ir::Module& module, const dxil::Resource& resource);
/// For a handle from a heap, which has no such type: whether a call that takes it goes beyond the shape's components.
bool usesWideComponents(const ir::Module& module, ir::ValueId handle, const dxil::ResourceShape& shape);

}  // namespace dxlens::spirv
