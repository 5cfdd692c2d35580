// Constant, raw, structured and typed buffers. Past a view's end, reads give zero and writes are dropped.
#include "core/cpu/ops/views.h"

#include <cstring>

namespace dxlens::cpu {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using dxil::ResourceKind;

bool isTyped(const View& view) {
    return view.shape().kind == ResourceKind::TypedBuffer || view.shape().kind == ResourceKind::TBuffer;
}

uint32_t storedBytesOf(const Operand& type, bool hasMinimumPrecision) {
    return type.bits == 64 ? 8 : type.bits == 16 && !hasMinimumPrecision ? 2 : 4;
}

uint32_t elementBytesOf(const View& view) {
    if (isTyped(view))
        return TexelFormat(view, false).bytes();
    return view.shape().kind == ResourceKind::StructuredBuffer ? std::max(view.shape().strideBytes, 1U) : 1;
}

/// The addresses of one call's lanes in one view.
class Addresses {
public:
    /// Offsets are rounded down to `alignment`.
    Addresses(Wave& wave, const Call& call, const View& view, uint32_t alignment)
        : wave_(wave), call_(call), view_(view), stride_(elementBytesOf(view)), mask_(~(alignment - 1)),
          isStructured_(view.shape().kind == ResourceKind::StructuredBuffer), isRaw_(!isStructured_ && !isTyped(view)),
          indices_(wave.words(call[OpRole::Address].row)), offsets_(wave.words(call[OpRole::ElementOffset].row)),
          end_(view.shape().kind == ResourceKind::TypedBuffer
                   ? view.descriptor.size
                   : llvm::alignTo(view.descriptor.offset + view.descriptor.size, 4) - view.descriptor.offset) {
        wave.check(call[OpRole::Address], Sink::Address);
        if (isStructured_)
            wave.check(call[OpRole::ElementOffset], Sink::Address);
    }

    uint64_t of(uint32_t lane) const {
        return isRaw_ ? indices_[lane] & mask_
                      : uint64_t{indices_[lane]} * stride_ + (isStructured_ ? offsets_[lane] & mask_ : 0);
    }
    bool has(uint64_t offset, uint32_t bytes) const { return offset + bytes <= end_; }

    /// Whether the lane's first `bytes` lie inside the view. It is a fault if they do not, or leave their structure,
    /// where the buffer could be a root descriptor: a GPU checks no bounds there. A typed view always has them checked.
    bool check(uint32_t lane, uint32_t bytes) const {
        const bool isInside = has(of(lane), bytes);
        if (wave_.isSanitized() && (isRaw_ || isStructured_) &&
            (!isInside || (isStructured_ && uint64_t{offsets_[lane]} + bytes > stride_)))
            wave_.raise(run::FaultKind::OutOfBounds, lane, [&] { return messageFor(lane, isInside); });
        return isInside;
    }

private:
    std::string messageFor(uint32_t lane, bool isInside) const {
        const std::string_view verb = call_.info->has(dxil::kWritesResource) ? "writes" : "reads";
        if (isInside)
            return text("This {} at byte {} of a structure of {}, which has {} bytes.", verb, offsets_[lane],
                        view_.storage().name, stride_);
        const std::string_view unit = isRaw_ ? "byte" : "element";
        return text("This {} {} {} of {}, whose view has {}.", verb, unit, indices_[lane], view_.storage().name,
                    counted(view_.descriptor.size / stride_, unit));
    }

    Wave& wave_;
    const Call& call_;
    const View& view_;
    uint32_t stride_;
    uint32_t mask_;
    bool isStructured_;
    bool isRaw_;
    const uint32_t* indices_;
    const uint32_t* offsets_;
    uint64_t end_;
};

void loadTyped(Wave& wave, const Call& call, const View& view) {
    const TexelFormat format(view, call.result.isFloat);
    const Addresses addresses(wave, call, view, 1);
    for (const uint32_t lane : view.lanes) {
        uint8_t bytes[sizeof(Texel)] = {};
        // Like a constant buffer, a tbuffer may end inside a row.
        uint32_t count = format.bytes();
        while (view.shape().kind == ResourceKind::TBuffer && count > 4 && !addresses.check(lane, count))
            count -= 4;
        if (addresses.check(lane, count))
            view.read(wave, lane, addresses.of(lane), bytes, count);
        giveTexel(wave, call, lane, format.decode(bytes));
    }
}

void loadScalars(Wave& wave, const Call& call, const View& view) {
    const uint32_t each = storedBytesOf(call.result, wave.code().hasMinimumPrecision);
    const uint32_t count = (call.result.rows - 1) / call.result.rowsEach();
    const bool isVector = call.op() == DxOp::RawBufferVectorLoad;
    const uint32_t used = isVector ? count : std::bit_width(call.usedMembers & 0xF);
    const Addresses addresses(wave, call, view, std::min(each, 4U));
    for (const uint32_t lane : wave.isSanitized() ? view.lanes : LaneMask())
        addresses.check(lane, used * each);
    for (uint32_t index = 0; index < used; ++index) {
        if (!isVector && (call.usedMembers >> index & 1) == 0)
            continue;
        const Operand result = call.result.element(index);
        uint32_t* words = wave.words(result.row);
        const uint8_t* bytes = view.bytes();
        for (const uint32_t lane : view.lanes) {
            const uint64_t offset = addresses.of(lane) + uint64_t{index} * each;
            if (!addresses.has(offset, each))
                continue;
            if (result.bits == 32 && !view.isUav()) {
                std::memcpy(&words[lane], bytes + offset, 4);
                continue;
            }
            uint64_t value = 0;
            view.read(wave, lane, offset, &value, each);
            wave.setBits(result, lane, each == 4 ? narrowedWord(result, static_cast<uint32_t>(value)) : value);
        }
    }
}

void loadBuffer(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        (isTyped(view) && call.result.rows == 5 ? loadTyped : loadScalars)(wave, call, view);
    });
}

void storeTyped(Wave& wave, const Call& call, const View& view) {
    const TexelFormat format(view, call[OpRole::Value].isFloat);
    const Addresses addresses(wave, call, view, 1);
    checkStored(wave, view.lanes, call.range(OpRole::Value, 4), (1U << format.components()) - 1);
    for (const uint32_t lane : view.lanes) {
        uint8_t bytes[sizeof(Texel)];
        format.encode(texelIn(wave, call, lane, view.shape()), bytes);
        if (addresses.check(lane, format.bytes()))
            view.write(wave, lane, addresses.of(lane), bytes, format.bytes());
    }
}

void storeScalars(Wave& wave, const Call& call, const View& view) {
    const Operand& first = call[OpRole::Value];
    const uint32_t each = storedBytesOf(first, wave.code().hasMinimumPrecision);
    const bool isVector = !call.info->has(OpRole::Mask);
    const uint32_t mask = isVector ? 1 : call[OpRole::Mask].constant.value_or(0) & 0xF;
    const uint32_t count = isVector ? first.elementCount() : std::bit_width(mask);
    const Addresses addresses(wave, call, view, std::min(each, 4U));
    checkStored(wave, view.lanes, call.range(OpRole::Value, isVector ? 1 : 4), mask);
    for (const uint32_t lane : view.lanes) {
        addresses.check(lane, count * each);
        for (uint32_t index = 0; index < count; ++index) {
            const uint64_t offset = addresses.of(lane) + uint64_t{index} * each;
            if ((!isVector && (mask >> index & 1) == 0) || !addresses.has(offset, each))
                continue;
            const Operand& value = isVector ? first.element(index) : call.range(OpRole::Value, 4)[index];
            const uint64_t bits = each == 4 ? widenedWord(wave, value, lane, true) : wave.bits(value, lane);
            if (each == 4 && value.bits == 16 && !value.isFloat && bits > UINT16_MAX)
                wave.launch().addCaveat("A min16int or min16uint with its top bit set was stored as a negative number; "
                                        "the code does not say which of the two it is.");
            view.write(wave, lane, offset, &bits, each);
        }
    }
}

void storeBuffer(Wave& wave, const Call& call) {
    forEachView(wave, call[OpRole::Resource], wave.live(), [&](const View& view) {
        (isTyped(view) && call.info->has(OpRole::Mask) ? storeTyped : storeScalars)(wave, call, view);
    });
}

void updateBuffer(Wave& wave, const Call& call) {
    clearResult(wave, call);
    checkStored(wave, wave.live(), call[OpRole::Value], 1);
    const uint32_t bytes = call.result.bits / 8;
    forEachView(wave, call[OpRole::Resource], wave.live(), [&](const View& view) {
        const Addresses addresses(wave, call, view, bytes);
        for (const uint32_t lane : view.lanes)
            if (addresses.check(lane, bytes))
                view.update(wave, call, lane, addresses.of(lane));
    });
}

/// An increment gives the old count, and a decrement the new one.
void stepCounter(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.live(), [&](const View& view) {
        Storage& storage = view.storage();
        if (!storage.ledger.reserve(wave, storage.counterCell(), Use::Atomic))
            return;
        for (const uint32_t lane : view.lanes) {
            if (storage.counter)
                wave.setWord(call.result, lane,
                             wave.word(call[OpRole::Step], lane) == 1 ? (*storage.counter)++ : --*storage.counter);
            else
                wave.raise(run::FaultKind::Descriptor, lane, [&] { return text("{} has no counter.", storage.name); });
        }
    });
}

void measureBuffer(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        for (const uint32_t lane : view.lanes)
            wave.setWord(call.result, lane, view.descriptor.size / elementBytesOf(view));
    });
}

void loadConstants(Wave& wave, const Call& call) {
    clearResult(wave, call);
    const Operand& address = call[OpRole::Address];
    wave.check(address, Sink::Address);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        std::optional<uint32_t> last;
        llvm::SmallVector<uint32_t, 8> words;
        for (const uint32_t lane : view.lanes) {
            const uint32_t own = wave.word(address, lane);
            if (std::exchange(last, own) != own)
                words = readConstants(view.descriptor, call, own, wave.code().hasMinimumPrecision);
            for (uint32_t row = 0; row < words.size(); ++row)
                wave.words(call.result.row + row)[lane] = words[row];
            const uint64_t offset = uint64_t{own} * (call.op() == DxOp::CBufferLoadLegacy ? 16 : 1);
            if (const uint32_t size = view.shape().sizeBytes; size != 0 && offset >= size) {
                wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
                    return text("This reads at byte {} of {}, which is declared with {}.", offset, view.handle.name,
                                size);
                });
            }
        }
    });
}

void tellIfMapped(Wave& wave, const Call& call) {
    for (const uint32_t lane : wave.active())
        wave.setWord(call.result, lane, wave.word(call[OpRole::A], lane) != 0 ? 1 : 0);
}

}  // namespace

llvm::SmallVector<uint32_t, 8> readConstants(const Descriptor& descriptor, const Call& call, uint32_t address,
                                             bool hasMinimumPrecision) {
    const uint32_t each = std::min(storedBytesOf(call.result, hasMinimumPrecision), 4U);
    const ByteBuffer& bytes = descriptor.storage->values.bytes;
    uint64_t offset =
        descriptor.offset + (call.op() == DxOp::CBufferLoadLegacy ? uint64_t{address} * 16 : address & ~(each - 1));
    llvm::SmallVector<uint32_t, 8> words(call.result.rows);
    for (uint32_t& word : words) {
        if (offset + each > bytes.size())
            break;
        if (each == 4) {
            std::memcpy(&word, &bytes[offset], 4);
            word = narrowedWord(call.result, word);
        } else {
            std::memcpy(&word, &bytes[offset], 2);
        }
        offset += each;
    }
    return words;
}

Kernel bufferKernel(const Call& call) {
    switch (call.op()) {
    case DxOp::CBufferLoad:
    case DxOp::CBufferLoadLegacy: return runCall<loadConstants>;
    case DxOp::BufferLoad:
    case DxOp::RawBufferLoad:
    case DxOp::RawBufferVectorLoad: return runCall<loadBuffer>;
    case DxOp::BufferStore:
    case DxOp::RawBufferStore:
    case DxOp::RawBufferVectorStore: return runCall<storeBuffer>;
    case DxOp::AtomicBinOp:
    case DxOp::AtomicCompareExchange: return runCall<updateBuffer>;
    case DxOp::BufferUpdateCounter: return runCall<stepCounter>;
    case DxOp::GetDimensions: return runCall<measureBuffer>;
    case DxOp::CheckAccessFullyMapped: return runCall<tellIfMapped>;
    default: return nullptr;
    }
}

}  // namespace dxlens::cpu
