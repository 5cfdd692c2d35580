#include "core/dxil/calls.h"
#include "core/spirv/buffer_window.h"
#include "core/spirv/ops/ops.h"

namespace dxlens::spirv {
namespace {

/// Reads the words of a constant buffer from one offset on, be it a buffer or root constants in the shader record.
class ConstantReader {
public:
    /// `row` is none unless the offset is that of a row.
    ConstantReader(Context& context, const Operand& operand, Id offset, Id row = 0)
        : context_(context), code_(context.code), handle_(handleOf(context, operand)), offset_(offset) {
        if (row)
            boundRow_ = loadBoundRow(context, handle_, row);
        if (!boundRow_ && !handle_.facts.isInRecord)
            window_.emplace(context, handle_, code_.resize(offset, 64));
    }

    Id read(uint32_t offset, Id type, uint32_t bytes) {
        if (bytes == 8)
            return code_.bitcast(code_.vector({word(offset), word(offset + 4)}), type);
        if (bytes == 4)
            return code_.fromWord(word(offset), type);
        return code_.bitcast(code_.resize(code_.over(word(offset & ~3U), offset % 4 ? 1U << 16 : 1), 16), type);
    }

private:
    Id word(uint32_t offset) {
        if (boundRow_)
            return code_.extract(boundRow_, offset / 4 % 4);
        if (window_)
            return window_->load(offset, code_.uintType());
        const Id index = code_.plus(code_.over(offset_, 4), offset / 4);
        const Id isInside = code_.isBelow(index, code_.u32(handle_.facts.recordBytes / 4));
        const Id zero = code_.u32(0);
        const Id position = code_.select(isInside, code_.plus(index, handle_.facts.recordOffset / 4), zero);
        return code_.select(isInside, context_.recordWord(position), zero);
    }

    Context& context_;
    Emitter& code_;
    Handle handle_;
    Id offset_;
    Id boundRow_ = 0;
    std::optional<BufferWindow> window_;
};

Ids loadConstantRow(Context& context, const Call& call, const dxil::ConstantLoad& load) {
    Emitter& code = context.code;
    ConstantReader reader(context, call.argument(Role::Resource),
                          code.times(code.atMost(call[Role::Address], ~0U / load.addressUnit), load.addressUnit),
                          call[Role::Address]);
    const uint32_t bytes = load.scalarBytes;
    Ids values(call.resultTypes.size());
    for (uint32_t index = 0; index < values.size(); ++index)
        if (hasBit(call.usedMembers, index))
            values[index] = reader.read(index * bytes, call.resultType(), bytes);
    return values;
}

Id loadConstant(Context& context, const Call& call) {
    Emitter& code = context.code;
    ConstantReader reader(context, call.argument(Role::Resource), code.masked(call[Role::Address], ~3U));
    const uint32_t bytes = storedBytes(call, call.resultType());
    const Id first = reader.read(0, call.resultType(), bytes);
    if (bytes != 2)
        return first;
    const Id second = reader.read(2, call.resultType(), bytes);
    return code.select(code.isNonZero(code.masked(call[Role::Address], 2)), second, first);
}

}  // namespace

Ids emitConstantBufferLoad(Context& context, const Call& call) {
    const dxil::ConstantLoad load = *dxil::constantLoad(call.owner, call.id);
    return load.isRow ? loadConstantRow(context, call, load) : Ids{loadConstant(context, call)};
}

}  // namespace dxlens::spirv
