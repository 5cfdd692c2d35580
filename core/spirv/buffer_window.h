#pragma once

#include "core/spirv/bound_buffer.h"

namespace dxlens::spirv {

/// A buffer from some byte on. Without a binding of its own, its bounds checks need no branch: an access past the end
/// is sent to descriptor 0, which is all zeros, or to the sink.
class BufferWindow {
public:
    /// By its address. `offset` has 64 bits, so that no index can wrap around.
    BufferWindow(Context& context, const Handle& handle, Id offset);
    explicit BufferWindow(Context& context, BoundBuffer bound)
        : context_(context), code_(context.code), bound_(std::move(bound)) {}
    /// By the two coordinates of a raw or structured buffer. As in D3D, the offset is rounded down to the alignment.
    static BufferWindow at(Context& context, const Handle& handle, Id index, Id offset, uint32_t alignment);

    /// Only by address. Offsets count from the window's start, and may be computed. A buffer's memory is padded to
    /// whole words, so a scalar is inside if its last word starts there.
    Id readAddress(Id offset);
    Id writeAddress(Id offset, uint32_t bytes = 4);

    Id load(uint32_t offset, Id type);
    void store(uint32_t offset, Id value);
    /// To the unsigned scalar at the start, for an atomic operation.
    Id pointer(uint32_t bits);

private:
    Id addressOr(Id offset, uint32_t bytes, Id& fallback, Context::PushConstant member);

    Context& context_;
    Emitter& code_;
    std::optional<BoundBuffer> bound_;
    bool isCoherent_ = false;
    Id start_ = 0;
    Id room_ = 0;
    Id zeros_ = 0;
    Id sink_ = 0;
};

}  // namespace dxlens::spirv
