#pragma once

#include "core/spirv/handles.h"

namespace dxlens::spirv {

/// A buffer from some byte on. Bounds checks need no branch: an access past the end is sent to descriptor 0, which is
/// all zeros, or to the sink.
class BufferWindow {
public:
    /// `offset` has 64 bits, so that no index can wrap around.
    BufferWindow(Context& context, const Handle& handle, Id offset);
    /// By the two coordinates of a raw or structured buffer. As in D3D, the offset is rounded down to the alignment.
    static BufferWindow at(Context& context, const Handle& handle, Id index, Id offset, uint32_t alignment);

    /// Offsets count from the window's start, and may be computed. A buffer's memory is padded to whole words, so a
    /// scalar is inside if its last word starts there.
    Id readAddress(Id offset);
    Id writeAddress(Id offset, uint32_t bytes = 4);

    Id load(uint32_t offset, Id type);
    void store(uint32_t offset, Id value);

private:
    Id addressOr(Id offset, uint32_t bytes, Id& fallback, Context::PushConstant member);

    Context& context_;
    Emitter& code_;
    bool isCoherent_;
    Id start_ = 0;
    Id room_ = 0;
    Id zeros_ = 0;
    Id sink_ = 0;
};

}  // namespace dxlens::spirv
