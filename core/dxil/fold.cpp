#include "core/dxil/fold.h"

#include "core/dxil/opcodes.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dxlens::dxil {
namespace {

std::optional<uint64_t> foldIntegers(const ir::Module& module, DxOp op, llvm::ArrayRef<ir::ValueId> arguments) {
    const auto bits = [&](size_t index) { return module[arguments[index]].bits; };
    const auto number = [&](size_t index) { return module.signedIntegerOf(arguments[index]).value_or(0); };
    switch (op) {
    case DxOp::IMax: return std::max(number(0), number(1));
    case DxOp::IMin: return std::min(number(0), number(1));
    case DxOp::UMax: return std::max(bits(0), bits(1));
    case DxOp::UMin: return std::min(bits(0), bits(1));
    case DxOp::IMad:
    case DxOp::UMad: return bits(0) * bits(1) + bits(2);
    case DxOp::Countbits: return std::popcount(bits(0));
    default: return std::nullopt;
    }
}

std::optional<double> foldFloats(const ir::Module& module, DxOp op, llvm::ArrayRef<ir::ValueId> arguments) {
    const auto number = [&](size_t index) { return module.floatOf(arguments[index]).value_or(0); };
    // GPUs differ in which of the two zeros is the greater.
    const auto isNegativeZero = [&](ir::ValueId id) {
        return module.floatOf(id) == 0.0 && std::signbit(*module.floatOf(id));
    };
    if ((op == DxOp::Saturate || op == DxOp::FMax || op == DxOp::FMin) &&
        std::ranges::any_of(arguments, isNegativeZero))
        return std::nullopt;
    switch (op) {
    case DxOp::FAbs: return std::fabs(number(0));
    case DxOp::Saturate: return std::clamp(number(0), 0.0, 1.0);
    case DxOp::FMax: return std::max(number(0), number(1));
    case DxOp::FMin: return std::min(number(0), number(1));
    case DxOp::Round_ne: return std::nearbyint(number(0));
    case DxOp::Round_ni: return std::floor(number(0));
    case DxOp::Round_pi: return std::ceil(number(0));
    case DxOp::Round_z: return std::trunc(number(0));
    default: return std::nullopt;
    }
}

/// Not a NaN, and not so small that a GPU may flush it to zero.
bool isPlainFloat(const ir::Module& module, ir::ValueId id) {
    const std::optional<double> number = module.floatOf(id);
    return number && (*number == 0 || std::fabs(*number) >= (module.typeOf(id).bits == 16 ? 0x1p-14 : 0x1p-126));
}

}  // namespace

ir::ValueId foldOp(ir::Module& module, ir::ValueId call) {
    const DxOp op = opcodeOf(module, call);
    if (op == DxOp::None || infoOf(op).family != OpFamily::Arithmetic)
        return {};
    const ir::TypeId type = module[call].type;
    const llvm::ArrayRef<ir::ValueId> arguments = llvm::ArrayRef(module[call].operands).drop_front();
    if (module[type].isInteger() && std::ranges::all_of(arguments, [&](auto id) { return !!module.integerOf(id); }))
        if (const std::optional<uint64_t> result = foldIntegers(module, op, arguments))
            return module.constantInteger(type, *result);
    if (module[type].isFloat() && std::ranges::all_of(arguments, [&](auto id) { return isPlainFloat(module, id); }))
        if (const std::optional<double> result = foldFloats(module, op, arguments))
            return module.constantFloat(type, *result);
    return {};
}

}  // namespace dxlens::dxil
