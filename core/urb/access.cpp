#include "core/urb/access.h"

#include "core/support/text.h"

#include <cstdlib>

namespace dxlens::urb {

std::string Index::toText() const {
    if (isConstant())
        return std::to_string(constant);
    return constant == 0 ? symbol : text("{} {} {}", symbol, constant < 0 ? '-' : '+', std::abs(constant));
}

std::optional<FactorKind> factorKindOf(Target target) {
    if (target == Target::OuterFactor)
        return FactorKind::Outer;
    return target == Target::InnerFactor ? std::optional(FactorKind::Inner) : std::nullopt;
}

Index IndexReader::whole(ir::ValueId operand) {
    if (!operand || (*module_)[operand].isUndef())
        return {};
    if (const auto constant = module_->integerOf(operand))
        return {.constant = static_cast<uint32_t>(*constant)};
    if (isPointId_(*module_, operand))
        return {.symbol = std::string(kPointSymbol)};
    if (!printer_)
        printer_.emplace(*module_);
    return {.symbol = printer_->operand(operand), .value = operand};
}

Index IndexReader::split(ir::ValueId operand) {
    if (!operand || !(*module_)[operand].is(ir::Op::Add))
        return whole(operand);
    const auto& terms = (*module_)[operand].operands;
    for (const size_t side : {1, 0}) {
        const auto addend = module_->signedIntegerOf(terms[side]);
        // The loader checks only a literal row against its element, so a sum of two literals stays a run-time value.
        if (addend && !(*module_)[terms[1 - side]].isConstant()) {
            Index index = whole(terms[1 - side]);
            index.constant += static_cast<int32_t>(*addend);
            return index;
        }
    }
    return whole(operand);
}

}  // namespace dxlens::urb
