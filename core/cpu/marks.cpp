// How the sanitizer's marks follow values through arithmetic.
#include "core/cpu/fault_log.h"
#include "core/cpu/launch.h"
#include "core/cpu/numbers.h"

#include <algorithm>
#include <cmath>

namespace dxlens::cpu {
namespace {

double floatIn(const Wave& wave, Row row, uint8_t bits, uint32_t lane) {
    const Operand operand{.row = row, .bits = bits};
    return bits == 64 ? std::bit_cast<double>(wave.bits(operand, lane)) : wave.number(operand, lane);
}

bool isAllFinite(const Wave& wave, Row row, uint8_t bits) {
    const uint32_t exponent = bits == 16 ? 0x7C00 : bits == 32 ? 0x7F800000 : 0x7FF00000;
    const uint32_t* words = wave.words(bits == 64 ? row + 1 : row);
    uint32_t any = 0;
    for (uint32_t lane = 0, count = wave.laneCount(); lane < count; ++lane)
        any |= (words[lane] & exponent) == exponent ? ~0U : 0;
    return any == 0;
}

bool hasMarkedInput(Wave& wave, const Step& step) {
    Mark any = 0;
    for (const Row row : std::span(step.inputs).first(step.inputCount)) {
        const Mark* marks = wave.marks(row);
        for (uint32_t lane = 0, count = wave.laneCount(); lane < count; ++lane)
            any |= marks[lane];
    }
    return any != 0;
}

/// Of all inputs. `onNonFinite` says what becomes of the mark of an input that is not finite.
template <class OnNonFinite>
Mark inheritedMark(Wave& wave, const Step& step, uint32_t lane, OnNonFinite onNonFinite) {
    Mark result = 0;
    for (const Row row : std::span(step.inputs).first(step.inputCount)) {
        const Mark mark = wave.marks(row)[lane];
        result = either(result, mark != 0 && kindOf(mark) == MarkKind::NonFinite ? onNonFinite(mark, row) : mark);
    }
    return wave.placed(result, lane);
}

Mark derivedFrom(Mark mark) {
    return makeMark(MarkKind::FromNonFinite, siteOf(mark));
}

Mark floatMark(Wave& wave, const Step& step, uint32_t lane) {
    const double value = floatIn(wave, step.result, step.resultBits, lane);
    const Mark mark = inheritedMark(wave, step, lane, [&](Mark own, Row) { return std::isfinite(value) ? 0 : own; });
    if (mark != 0 || std::isfinite(value))
        return mark;
    // What came in as NaN or infinity, from a constant or a resource, did not arise here.
    for (const Row row : std::span(step.inputs).first(step.inputCount))
        if (const double input = floatIn(wave, row, step.inputBits, lane);
            std::isnan(value) ? std::isnan(input) : std::isinf(input))
            return 0;
    const Mark fresh = wave.newMark(MarkKind::NonFinite, lane);
    if (Origin* origin = wave.worker().faults().originToDescribe(wave.siteNumber(), wave.invocations[lane])) {
        origin->values = {value};
        for (const Row row : std::span(step.inputs).first(step.inputCount))
            origin->values.push_back(floatIn(wave, row, step.inputBits, lane));
    }
    return fresh;
}

Mark markOf(Wave& wave, const Step& step, uint32_t lane) {
    const auto forget = [](Mark, Row) { return Mark{0}; };
    switch (step.flow) {
    case Flow::Float: return floatMark(wave, step, lane);
    case Flow::Convert: return inheritedMark(wave, step, lane, [](Mark mark, Row) { return derivedFrom(mark); });
    case Flow::Compare:
        // Infinities are in order, as a slab test relies on, and `x != x` asks for a NaN on purpose.
        return inheritedMark(wave, step, lane, [&](Mark mark, Row row) {
            const bool isHarmless =
                step.inputs[0] == step.inputs[1] || !std::isnan(floatIn(wave, row, step.inputBits, lane));
            return isHarmless ? 0 : derivedFrom(mark);
        });
    case Flow::Select: {
        const Row chosen = step.inputs[wave.words(step.inputs[0])[lane] != 0 ? 1 : 2];
        return either(wave.placed(wave.marks(step.inputs[0])[lane], lane), wave.marks(chosen)[lane]);
    }
    case Flow::Pick: {
        // On a tie, the result is as much the marked input's.
        const auto isPassedOver = [&](Row row) {
            const auto bitsOf = [&](Row of) { return wave.bits({.row = of, .bits = step.resultBits}, lane); };
            return wave.marks(row)[lane] == 0 || bitsOf(row) != bitsOf(step.result);
        };
        const Mark mark = inheritedMark(wave, step, lane, forget);
        const bool isDropped =
            kindOf(mark) == MarkKind::FromNonFinite && isPassedOver(step.inputs[0]) && isPassedOver(step.inputs[1]);
        return isDropped ? 0 : mark;
    }
    case Flow::And:
    case Flow::Or: {
        const uint64_t deciding = step.flow == Flow::And ? 0 : llvm::maxUIntN(step.resultBits);
        for (const Row row : std::span(step.inputs).first(step.inputCount))
            if (wave.marks(row)[lane] == 0 && wave.bits({.row = row, .bits = step.resultBits}, lane) == deciding)
                return 0;
        return inheritedMark(wave, step, lane, forget);
    }
    default: return inheritedMark(wave, step, lane, forget);
    }
}

}  // namespace

void passMarks(Wave& wave, const Step& step) {
    const uint32_t lanes = wave.laneCount();
    Mark* result = wave.marks(step.result);
    if (step.flow == Flow::Copy) {
        std::copy_n(wave.marks(step.inputs[0]), size_t{step.detail} * lanes, result);
    } else if (step.flow == Flow::Assign) {
        const uint32_t* isActive = wave.activeWords();
        const Mark* source = wave.marks(step.inputs[0]);
        for (uint32_t row = 0; row < step.detail; ++row, result += lanes, source += lanes)
            for (uint32_t lane = 0; lane < lanes; ++lane)
                result[lane] = (source[lane] & isActive[lane]) | (result[lane] & ~isActive[lane]);
    } else {
        std::fill_n(result, lanes, 0);
        if (hasMarkedInput(wave, step) ||
            (step.flow == Flow::Float && !isAllFinite(wave, step.result, step.resultBits)))
            for (const uint32_t lane : wave.active())
                result[lane] = markOf(wave, step, lane);
        if (step.resultBits == 64 || step.resultBits == 0)
            std::copy_n(result, lanes, result + lanes);
    }
}

}  // namespace dxlens::cpu
