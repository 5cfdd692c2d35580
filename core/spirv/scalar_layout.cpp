#include "core/spirv/scalar_layout.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::spirv {
namespace {

constexpr uint64_t kMaxScalars = 65000;  // what one SPIR-V instruction can hold
constexpr uint64_t kMaxSteps = uint64_t{1} << 22;
constexpr uint32_t kMaxDepth = 64;

}  // namespace

ScalarLayout::ScalarLayout(const ir::Module& module) : module_(&module), bytes_(module), facts_(module.types.size()) {
    for (uint32_t index = 0; index < facts_.size(); ++index) {
        const ir::Type& type = module[ir::TypeId{index}];
        Facts& facts = facts_[index];
        const auto include = [&](ir::TypeId part, uint64_t times) {
            facts.count = llvm::SaturatingMultiplyAdd(facts_[part.index].count, times, facts.count);
            facts.steps = llvm::SaturatingMultiplyAdd(facts_[part.index].steps, times, facts.steps);
            facts.depth = std::max(facts.depth, facts_[part.index].depth + 1);
            facts.widths |= facts_[part.index].widths;
        };
        if (type.isScalar() || type.isPointer())
            facts = {.count = 1, .steps = 1, .widths = type.bits == 16 || type.bits == 64 ? type.bits : 32};
        else if (type.isArray() || type.isVector())
            include(type.element, type.count);
        else if (type.isStruct())
            for (const ir::TypeId member : type.members)
                include(member, 1);
        const uint64_t members = type.members.size();
        facts.steps = facts.count == 0 ? 1 : llvm::SaturatingAdd(facts.steps, members * members / kMembersPerStep);
    }
}

bool ScalarLayout::canList(ir::TypeId type) const {
    return countOf(type) <= kMaxScalars && stepsOf(type) <= kMaxSteps && facts_[type.index].depth <= kMaxDepth;
}

llvm::SmallVector<ScalarLayout::Scalar, 4> ScalarLayout::scalarsOf(ir::TypeId type) const {
    llvm::SmallVector<Scalar, 4> scalars;
    if (canList(type))
        list(type, 0, scalars);
    return scalars;
}

void ScalarLayout::list(ir::TypeId id, uint64_t offset, llvm::SmallVector<Scalar, 4>& scalars) const {
    if (countOf(id) == 0)
        return;
    const ir::Type& type = (*module_)[id];
    if (type.isScalar() || type.isPointer()) {
        scalars.push_back({id, static_cast<uint32_t>(offset)});
        return;
    }
    for (uint64_t part = 0; part < type.partCount(); ++part)
        list(type.part(part), offset + bytes_.offsetOf(id, part), scalars);
}

uint64_t ScalarLayout::positionOf(ir::TypeId aggregate, uint32_t part) const {
    const ir::Type& type = (*module_)[aggregate];
    if (!type.isStruct())
        return part * countOf(type.element);
    uint64_t position = 0;
    for (uint32_t member = 0; member < part; ++member)
        position += countOf(type.members[member]);
    return position;
}

uint32_t ScalarLayout::cellBitsOf(ir::TypeId type) const {
    const uint32_t widths = facts_[type.index].widths;
    return widths == 16 || widths == 64 ? widths : 32;
}

}  // namespace dxlens::spirv
