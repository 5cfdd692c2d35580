#include "core/cpu/ops/step_writer.h"

#include "core/cpu/wave.h"

namespace dxlens::cpu {
namespace {

void copyRows(Wave& wave, const Step& step) {
    std::copy_n(wave.words(step.inputs[0]), size_t{step.detail} * wave.laneCount(), wave.words(step.result));
}

void assignRows(Wave& wave, const Step& step) {
    const uint32_t lanes = wave.laneCount();
    const uint32_t* __restrict isActive = wave.activeWords();
    const uint32_t* __restrict source = wave.words(step.inputs[0]);
    uint32_t* __restrict target = wave.words(step.result);
    for (uint32_t row = 0; row < step.detail; ++row, source += lanes, target += lanes)
        for (uint32_t lane = 0; lane < lanes; ++lane)
            target[lane] = (source[lane] & isActive[lane]) | (target[lane] & ~isActive[lane]);
}

}  // namespace

Operand StepWriter::allocate(Operand type) {
    type.row = code_.rowCount;
    type.constant.reset();
    type.isUndefined = false;
    code_.rowCount += type.rows;
    known_.resize(code_.rowCount);
    isInvariant_.resize(code_.rowCount);
    return type;
}

Operand StepWriter::allocateMasked(const Operand& type) {
    const Operand result = allocate(type);
    if (result.rows != 0)
        code_.masked.emplace_back(result.row, result.rows);
    return result;
}

Operand StepWriter::at(Row row, Operand type) const {
    type.row = row;
    type.constant = type.rows == 0 ? std::nullopt : known_[row];
    return type;
}

Operand StepWriter::constant(const Operand& type, llvm::ArrayRef<uint32_t> words) {
    if (type.rows == 1 && words.size() == 1) {
        if (const auto [known, isNew] = words_.try_emplace(words[0], code_.rowCount); !isNew)
            return at(known->second, type);
    }
    const Row first = allocate(type).row;
    for (uint32_t index = 0; index < type.rows; ++index) {
        const uint32_t word = index < words.size() ? words[index] : 0;
        known_[first + index] = word;
        isInvariant_[first + index] = true;
        if (word != 0)
            code_.constants.emplace_back(first + index, word);
    }
    return at(first, type);
}

Operand StepWriter::undefined(const Operand& type) {
    Operand result = constant(type, {});
    result.isUndefined = true;
    code_.undefined.push_back(result);
    return result;
}

bool StepWriter::isInvariant(const Operand& operand) const {
    const auto first = isInvariant_.begin() + operand.row;
    return std::find(first, first + operand.rows, false) == first + operand.rows;
}

void StepWriter::append(const Step& step) {
    code_.steps.push_back(step);
    code_.infos.push_back({site});
}

void StepWriter::appendNothing() {
    append({.kernel = [](Wave&, const Step&) {}});
}

Operand StepWriter::compute(Kernel kernel, Flow flow, const Operand& type, llvm::ArrayRef<Operand> inputs,
                            uint32_t detail) {
    const Operand result = allocate(type);
    Step step{.kernel = kernel, .result = result.row, .detail = detail, .flow = flow, .resultBits = result.bits};
    for (const Operand& input : inputs) {
        step.inputs[step.inputCount++] = input.row;
        step.inputBits = input.bits;
    }
    if (hoists_ && llvm::all_of(inputs, [&](const Operand& input) { return isInvariant(input); })) {
        std::fill_n(isInvariant_.begin() + result.row, result.rows, true);
        code_.preamble.push_back(step);
    } else {
        append(step);
    }
    return result;
}

Operand StepWriter::join(const Operand& type, llvm::ArrayRef<Operand> parts) {
    if (parts.size() == 1)
        return at(parts[0].row, type);
    const Operand result = allocate(type);
    Row next = result.row;
    for (const Operand& part : parts) {
        const uint32_t rows = std::min(part.rows, result.row + result.rows - next);
        append({.kernel = copyRows, .result = next, .inputs = {part.row}, .detail = rows, .flow = Flow::Copy});
        next += rows;
    }
    return result;
}

void StepWriter::assign(const Operand& target, const Operand& source) {
    if (target.row != source.row) {
        append({.kernel = assignRows,
                .result = target.row,
                .inputs = {source.row},
                .detail = std::min(target.rows, source.rows),
                .flow = Flow::Assign});
    }
}

Operand StepWriter::call(Kernel kernel, Call call) {
    call.result = allocateMasked(call.result);
    append({.kernel = kernel, .detail = static_cast<uint32_t>(code_.calls.size()), .flow = Flow::Call});
    return code_.calls.emplace_back(std::move(call)).result;
}

}  // namespace dxlens::cpu
