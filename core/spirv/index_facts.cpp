#include "core/spirv/index_facts.h"

#include <bit>
#include <llvm/Support/MathExtras.h>

namespace dxlens::spirv {

void IndexFacts::setLargest(Id value, uint64_t largest) {
    if (largest < UINT32_MAX)  // else the value may have wrapped around
        largest_[value] = largest;
}

uint64_t IndexFacts::largestOf(Id value) const {
    if (const std::optional<uint64_t> known = module_.constantOf(value))
        return *known;
    const auto found = largest_.find(value);
    return found == largest_.end() ? llvm::maxUIntN(module_.widthOf(value)) : found->second;
}

void IndexFacts::noteBinary(spv::Op op, Id result, Id left, Id right) {
    if (module_.isFloat(module_.typeOf(result)) || module_.widthOf(result) != 32)
        return;
    const uint64_t first = largestOf(left);
    const uint64_t second = largestOf(right);
    const uint64_t known = module_.constantOf(right).value_or(0);
    switch (op) {
    case spv::OpIAdd: setLargest(result, first + second); break;
    case spv::OpIMul: setLargest(result, first * second); break;
    case spv::OpUDiv: setLargest(result, known != 0 ? first / known : UINT32_MAX); break;
    case spv::OpUMod: setLargest(result, known != 0 ? known - 1 : UINT32_MAX); break;
    case spv::OpShiftLeftLogical: setLargest(result, second < 32 ? first << second : UINT32_MAX); break;
    case spv::OpShiftRightLogical: setLargest(result, second < 32 ? first >> known : UINT32_MAX); break;
    case spv::OpBitwiseAnd: setLargest(result, std::min(first, second)); break;
    case spv::OpBitwiseOr:
    case spv::OpBitwiseXor: setLargest(result, std::bit_ceil((first | second) + 1) - 1); break;
    default: break;
    }
}

}  // namespace dxlens::spirv
