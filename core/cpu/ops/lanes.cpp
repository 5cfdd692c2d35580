// Operations across the lanes of a wave or a quad, and those that tell a lane who it is.
#include "core/cpu/group.h"
#include "core/cpu/numbers.h"
#include "core/cpu/ops/ops.h"
#include "core/support/half.h"
#include "core/support/text.h"

#include <cmath>

namespace dxlens::cpu {
namespace {

using dxil::DxOp;
using dxil::OpRole;

/// Helpers take no part in what the others do, and do it among themselves, so that a loop that waits for it still ends.
template <void (*Run)(Wave&, const Call&, LaneMask)>
void amongPeers(Wave& wave, const Call& call) {
    const LaneMask apart = wave.code().waveOpsIncludeHelpers ? LaneMask() : wave.active() & wave.helpers();
    for (const LaneMask peers : {wave.active().without(apart), apart})
        if (peers)
            Run(wave, call, peers);
}

Mark markAmong(const Wave& wave, const Operand& operand, LaneMask lanes) {
    Mark mark = 0;
    for (const uint32_t lane : wave.isSanitized() ? lanes : LaneMask())
        mark = either(mark, wave.mark(operand, lane));
    return mark;
}

void give(Wave& wave, const Operand& result, LaneMask lanes, uint64_t value, Mark mark) {
    for (const uint32_t lane : lanes) {
        wave.setBits(result, lane, value);
        wave.setMark(result, lane, mark);
    }
}

void giveMask(Wave& wave, const Operand& result, LaneMask lanes, LaneMask value, Mark mark) {
    for (uint32_t word = 0; word < 4; ++word)
        give(wave, result.element(word), lanes, (word < 2 ? value.low : value.high) >> (word % 2 * 32), mark);
}

LaneMask lanesWhere(const Wave& wave, const Operand& condition, LaneMask lanes) {
    LaneMask found;
    for (const uint32_t lane : lanes)
        if (wave.word(condition, lane) != 0)
            found.add(lane);
    return found;
}

LaneMask partitionOf(const Wave& wave, const Call& call, uint32_t lane) {
    if (!call.info->has(OpRole::LaneMask))
        return LaneMask::below(kMaxLanes);
    const auto word = [&](size_t index) {
        return wave.word(call[call.info->positionOf(OpRole::LaneMask) + index], lane);
    };
    return {llvm::Make_64(word(1), word(0)), llvm::Make_64(word(3), word(2))};
}

double floatOf(const Operand& type, uint64_t bits) {
    return type.bits == 64 ? std::bit_cast<double>(bits) : type.bits == 32 ? asFloat(bits) : fromHalf(bits);
}

uint64_t bitsFor(const Operand& type, double number) {
    return type.bits == 64   ? std::bit_cast<uint64_t>(number)
           : type.bits == 32 ? bitsOf(static_cast<float>(number))
                             : toHalf(number);
}

void vote(Wave& wave, const Call& call, LaneMask peers) {
    const LaneMask found = lanesWhere(wave, call[OpRole::A], peers);
    const Mark mark = markAmong(wave, call[OpRole::A], peers);
    switch (call.op()) {
    case DxOp::WaveAnyTrue: return give(wave, call.result, peers, found ? 1 : 0, mark);
    case DxOp::WaveAllTrue: return give(wave, call.result, peers, found == peers ? 1 : 0, mark);
    case DxOp::WaveAllBitCount: return give(wave, call.result, peers, found.count(), mark);
    case DxOp::WaveActiveBallot: return giveMask(wave, call.result, peers, found, mark);
    default:
        for (const uint32_t lane : peers) {
            const LaneMask before = peers & LaneMask::below(lane) & partitionOf(wave, call, lane);
            give(wave, call.result, LaneMask::only(lane), (found & before).count(),
                 markAmong(wave, call[OpRole::A], before));
        }
    }
}

void electFirst(Wave& wave, const Call& call, LaneMask peers) {
    for (const uint32_t lane : peers)
        wave.setWord(call.result, lane, lane == peers.first() ? 1 : 0);
}

void readFirst(Wave& wave, const Call& call, LaneMask peers) {
    for (uint32_t index = 0; index < call.result.elementCount(); ++index) {
        const Operand value = call[OpRole::A].element(index);
        give(wave, call.result.element(index), peers, wave.bits(value, peers.first()), wave.mark(value, peers.first()));
    }
}

void testAllEqual(Wave& wave, const Call& call, LaneMask peers) {
    for (uint32_t index = 0; index < call.result.elementCount(); ++index) {
        const Operand value = call[OpRole::A].element(index);
        const uint64_t first = wave.bits(value, peers.first());
        bool isEqual = true;
        for (const uint32_t lane : peers) {
            const uint64_t own = wave.bits(value, lane);
            isEqual = isEqual && (value.isFloat ? floatOf(value, own) == floatOf(value, first) : own == first);
        }
        give(wave, call.result.element(index), peers, isEqual ? 1 : 0, markAmong(wave, value, peers));
    }
}

void match(Wave& wave, const Call& call, LaneMask peers) {
    const Operand& value = call[OpRole::A];
    for (LaneMask rest = peers; rest;) {
        LaneMask alike = rest;
        for (Row row = value.row; row < value.row + value.rows; ++row)
            for (const uint32_t lane : rest)
                if (wave.words(row)[lane] != wave.words(row)[rest.first()])
                    alike = alike.without(LaneMask::only(lane));
        giveMask(wave, call.result, alike, alike, markAmong(wave, value, peers));
        rest = rest.without(alike);
    }
}

/// A sum, a product, an extreme or a bitwise operation.
class Reduction {
public:
    explicit Reduction(const Call& call) : type_(call.result) {
        // DXIL numbers them anew for each opcode.
        constexpr Kind kArithmetic[] = {Kind::Sum, Kind::Product, Kind::Min, Kind::Max};
        constexpr Kind kBitwise[] = {Kind::And, Kind::Or, Kind::Xor};
        constexpr Kind kPartitioned[] = {Kind::Sum, Kind::And, Kind::Or, Kind::Xor, Kind::Product};
        const llvm::ArrayRef<Kind> kinds = call.op() == DxOp::WaveActiveBit       ? llvm::ArrayRef(kBitwise)
                                           : call.op() == DxOp::WaveMultiPrefixOp ? llvm::ArrayRef(kPartitioned)
                                                                                  : llvm::ArrayRef(kArithmetic);
        kind_ = kinds[call[OpRole::Operation].constant.value_or(0) % kinds.size()];
        isUnsigned_ = call.info->has(OpRole::IsUnsigned) && call[OpRole::IsUnsigned].constant != 0U;
    }

    uint64_t over(const Wave& wave, const Operand& value, LaneMask lanes) const {
        if (!lanes)
            return kind_ == Kind::And       ? ~uint64_t{0}
                   : kind_ != Kind::Product ? 0
                   : type_.isFloat          ? bitsFor(type_, 1)
                                            : 1;
        uint64_t result = wave.bits(value, lanes.first());
        for (const uint32_t lane : ++lanes)
            result = combine(result, wave.bits(value, lane));
        return result;
    }

private:
    enum class Kind : uint8_t { Sum, Product, Min, Max, And, Or, Xor };

    uint64_t combine(uint64_t left, uint64_t right) const {
        using ir::AtomicOp;
        if (type_.isFloat && kind_ <= Kind::Max) {
            const double a = floatOf(type_, left);
            const double b = floatOf(type_, right);
            const double results[] = {a + b, a * b, std::fmin(a, b), std::fmax(a, b)};
            return bitsFor(type_, results[static_cast<size_t>(kind_)]);
        }
        const AtomicOp ops[] = {AtomicOp::Add,
                                AtomicOp::Add,
                                isUnsigned_ ? AtomicOp::UMin : AtomicOp::Min,
                                isUnsigned_ ? AtomicOp::UMax : AtomicOp::Max,
                                AtomicOp::And,
                                AtomicOp::Or,
                                AtomicOp::Xor};
        return kind_ == Kind::Product ? left * right
                                      : atomicResult(ops[static_cast<size_t>(kind_)], left, right, type_.bits);
    }

    Operand type_;
    Kind kind_;
    bool isUnsigned_;
};

void reduce(Wave& wave, const Call& call, LaneMask peers) {
    const Reduction reduction(call);
    for (uint32_t index = 0; index < call.result.elementCount(); ++index) {
        const Operand value = call[OpRole::A].element(index);
        const auto giveOver = [&](LaneMask takers, LaneMask sources) {
            const uint64_t result = reduction.over(wave, value, sources);
            const Mark mark = markAmong(wave, value, sources);
            // The least of some distances is finite, though a lane that found nothing has infinity.
            const bool isMended =
                kindOf(mark) == MarkKind::NonFinite && (!value.isFloat || std::isfinite(floatOf(value, result)));
            give(wave, call.result.element(index), takers, result, isMended ? 0 : mark);
        };
        if (call.info->has(dxil::kIsUniform))
            giveOver(peers, peers);
        else
            for (const uint32_t lane : peers)
                giveOver(LaneMask::only(lane), peers & LaneMask::below(lane) & partitionOf(wave, call, lane));
    }
}

uint32_t sourceLaneOf(const Wave& wave, const Call& call, uint32_t lane) {
    if (call.op() == DxOp::QuadOp)  // across x, across y, or across the diagonal
        return lane ^ (wave.word(call[OpRole::Operation], lane) % 3 + 1);
    const uint32_t named = wave.word(call[OpRole::Lane], lane);
    return call.op() == DxOp::WaveReadLaneAt ? named : named < 4 ? (lane & ~3U) + named : ~0U;
}

void readLane(Wave& wave, const Call& call) {
    if (call.info->has(OpRole::Lane))
        wave.check(call[OpRole::Lane], Sink::Address);
    const Operand& value = call[OpRole::A];
    for (const uint32_t lane : wave.active()) {
        const uint32_t source = sourceLaneOf(wave, call, lane);
        const bool isActive = source < wave.laneCount() && wave.active().has(source);
        for (uint32_t row = 0; row < value.rows; ++row) {
            const Operand from{.row = value.row + row};
            const Operand to{.row = call.result.row + row};
            wave.setWord(to, lane, isActive ? wave.word(from, source) : 0);
            if (wave.isSanitized())
                wave.setMark(to, lane, isActive ? wave.mark(from, source) : wave.newMark(MarkKind::InactiveLane, lane));
        }
    }
}

void voteInQuad(Wave& wave, const Call& call) {
    const LaneMask found = lanesWhere(wave, call[OpRole::A], wave.active());
    for (const uint32_t lane : wave.active()) {
        const LaneMask quad = LaneMask::quadOf(lane) & wave.active();
        const bool isTrue =
            call[OpRole::Operation].constant == 0U ? static_cast<bool>(found & quad) : (found & quad) == quad;
        give(wave, call.result, LaneMask::only(lane), isTrue ? 1 : 0, markAmong(wave, call[OpRole::A], quad));
    }
}

void differentiate(Wave& wave, const Call& call) {
    const uint32_t across = call.op() == DxOp::DerivCoarseX || call.op() == DxOp::DerivFineX ? 1 : 2;
    const uint32_t shared = call.op() == DxOp::DerivFineX || call.op() == DxOp::DerivFineY ? across : 3;
    for (uint32_t index = 0; index < call.result.rows; ++index) {
        const Operand value = call[OpRole::A].element(index);
        const Operand result = call.result.element(index);
        for (const uint32_t lane : wave.active()) {
            const uint32_t first = lane & ~shared;
            wave.setNumber(result, lane, wave.number(value, first + across) - wave.number(value, first));
            if (!wave.isSanitized())
                continue;
            const bool areActive = wave.active().has(first) && wave.active().has(first + across);
            wave.setMark(result, lane,
                         areActive ? either(wave.mark(value, first), wave.mark(value, first + across))
                                   : wave.newMark(MarkKind::InactiveLane, lane));
        }
    }
}

void discard(Wave& wave, const Call& call) {
    wave.check(call[OpRole::A], Sink::Branch);
    if (const LaneMask lanes = lanesWhere(wave, call[OpRole::A], wave.active()))
        wave.demote(lanes);
}

void tellLane(Wave& wave, const Call& call) {
    for (uint32_t lane = 0; lane < wave.laneCount(); ++lane)
        wave.setWord(call.result, lane,
                     call.op() == DxOp::WaveGetLaneIndex   ? lane
                     : call.op() == DxOp::WaveGetLaneCount ? wave.laneCount()
                                                           : static_cast<uint32_t>(wave.helpers().has(lane)));
}

void tellThread(Wave& wave, const Call& call) {
    const Group* group = wave.group();
    if (!group)
        return wave.fail(text("a shader without a thread group cannot use {}", call.info->name));
    for (const uint32_t lane : wave.active()) {
        if (!call.info->has(OpRole::Component)) {
            wave.setWord(call.result, lane, group->indexOf(wave, lane));
            continue;
        }
        const Group::Extent numbers = call.op() == DxOp::ThreadId  ? wave.invocations[lane].at
                                      : call.op() == DxOp::GroupId ? group->id()
                                                                   : group->placeOf(wave, lane);
        wave.setWord(call.result, lane, numbers[wave.word(call[OpRole::Component], lane) % 3]);
    }
}

}  // namespace

Kernel laneKernel(const Call& call) {
    switch (call.op()) {
    case DxOp::WaveGetLaneIndex:
    case DxOp::WaveGetLaneCount:
    case DxOp::IsHelperLane: return runCall<tellLane>;
    case DxOp::ThreadId:
    case DxOp::GroupId:
    case DxOp::ThreadIdInGroup:
    case DxOp::FlattenedThreadIdInGroup: return runCall<tellThread>;
    case DxOp::WaveIsFirstLane: return runCall<amongPeers<electFirst>>;
    case DxOp::WaveAnyTrue:
    case DxOp::WaveAllTrue:
    case DxOp::WaveAllBitCount:
    case DxOp::WaveActiveBallot:
    case DxOp::WavePrefixBitCount:
    case DxOp::WaveMultiPrefixBitCount: return runCall<amongPeers<vote>>;
    case DxOp::WaveReadLaneFirst: return runCall<amongPeers<readFirst>>;
    case DxOp::WaveActiveAllEqual: return runCall<amongPeers<testAllEqual>>;
    case DxOp::WaveMatch: return runCall<amongPeers<match>>;
    case DxOp::WaveActiveOp:
    case DxOp::WaveActiveBit:
    case DxOp::WavePrefixOp:
    case DxOp::WaveMultiPrefixOp: return runCall<amongPeers<reduce>>;
    case DxOp::WaveReadLaneAt:
    case DxOp::QuadReadLaneAt:
    case DxOp::QuadOp: return runCall<readLane>;
    case DxOp::QuadVote: return runCall<voteInQuad>;
    case DxOp::Discard: return runCall<discard>;
    default: return call.info->family == dxil::OpFamily::Derivative ? runCall<differentiate> : nullptr;
    }
}

}  // namespace dxlens::cpu
