#pragma once

#include "core/spirv/buffer_window.h"

namespace dxlens::spirv {

/// A typed buffer, whose components are converted here rather than by a texel buffer view. That way the runner need
/// not know how a heap entry is read, and views of three components or at odd offsets work on every device.
class TypedBuffer {
public:
    TypedBuffer(Context& context, const Handle& handle);

    Id elementBytes();
    /// The components that `mask` selects; the others are none.
    Ids load(Id index, Id type, uint32_t mask);
    /// There are four values, of which the element takes the first.
    void store(Id index, Words values);
    /// To an element that is one scalar of `bits`, for an atomic operation.
    Id pointer(Id index, uint32_t bits);

private:
    uint32_t mostComponents() const { return isWide_ ? 2 * components_ : components_; }
    BufferWindow windowAt(Id index);
    Id wordAddress(Id address) { return code_.masked(address, ~uint64_t{3}); }
    Id shiftInWord(Id address) { return code_.times(code_.masked(code_.resize(address, 32), 3), 8); }
    Id hasFormat(TypedFormat format) { return code_.equals(format_, static_cast<uint32_t>(format)); }
    Id loadWord(BufferWindow& window, uint32_t component, bool isFloat);
    /// The number that stands for 1.0 in an integer format, as a float.
    Id stepsToOne();
    Id toNormalized(Id value);
    void storeNarrow(Id address, Id word, bool isFloat);

    Context& context_;
    Emitter& code_;
    const Handle& handle_;
    uint32_t components_;   ///< a 64-bit one counts twice, if the shader tells that it is one
    bool isBound_ = false;  ///< then its components are plain words
    Id format_ = 0;
    Id isWide_ = 0;    ///< whether the descriptor doubles `components_`; none if it cannot
    Id isNarrow_ = 0;  ///< whether the format has fewer than 32 bits
    Id componentBytes_ = 0;
};

/// A handle from a heap has no HLSL type to tell of 64-bit components. This says whether a call that takes it goes
/// beyond the shape's components. If none does, the descriptor's format decides.
bool usesWideComponents(const ir::Module& module, ir::ValueId handle, const dxil::ResourceShape& shape);

}  // namespace dxlens::spirv
