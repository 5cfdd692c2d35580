#include "core/cost/kinds.h"

#include "core/dxil/calls.h"
#include "core/dxil/handles.h"

#include <llvm/ADT/StringExtras.h>
#include <numeric>

namespace dxlens::cost {
namespace {

/// The longest vector among its result and operands, or 1.
uint32_t componentsOf(const ir::Module& module, ir::ValueId id) {
    const auto lengthOf = [&](ir::ValueId value) {
        return module.typeOf(value).isVector() ? static_cast<uint32_t>(module.typeOf(value).count) : 1U;
    };
    uint32_t components = lengthOf(id);
    for (const ir::ValueId operand : module[id].operands)
        components = std::max(components, lengthOf(operand));
    return components;
}

Kind arithmeticKindOf(const ir::Module& module, ir::ValueId id) {
    const auto isFloat = [&](ir::ValueId value) { return module.types.scalarOf(module[value].type).isFloat(); };
    return isFloat(id) || llvm::any_of(module[id].operands, isFloat) ? Kind::Float : Kind::Integer;
}

Kind resourceKindOf(const dxil::Shader& shader, const dxil::OpCall& call) {
    if (call.has(dxil::kReadsConstants))
        return Kind::Constant;
    if (!call.has(dxil::OpRole::Resource))
        return Kind::Interface;
    const std::optional<dxil::ResourceShape> shape = dxil::resolveHandle(shader, call[dxil::OpRole::Resource]).shape;
    return shape && dxil::isTexture(shape->kind) ? Kind::Texture : Kind::Buffer;
}

Weight weightOfOp(const dxil::Shader& shader, const dxil::OpCall& call) {
    using enum dxil::OpFamily;
    const ir::Module& module = shader.module;
    switch (call.info().family) {
    case Arithmetic:
    case Conversion:
        return {call.has(dxil::kIsTranscendental) ? Kind::Special : arithmeticKindOf(module, call.id()),
                componentsOf(module, call.id())};
    case Handle: return {};
    case Resource:
    case Atomic: return {resourceKindOf(shader, call), 1};
    case Sample:
    case Gather:
    case Feedback: return {Kind::Texture, 1};
    case Register: return {Kind::Memory, 1};
    case Barrier:
    case Derivative:
    case Wave:
    case Quad: return {Kind::Wave, componentsOf(module, call.id())};
    case Pixel: return {Kind::Control, 1};
    case RayTracing:
        return {call.has(dxil::kReadsRay) || call.has(dxil::kReadsDispatch) ? Kind::Interface : Kind::Ray, 1};
    case RayQuery:
    case Reordering: return {Kind::Ray, 1};
    case Node:
        // Those without an effect only make a handle or an address.
        return {Kind::Interface, call.info().effect == dxil::OpEffect::ReadNone ? 0U : 1U};
    case Signature:
    case SystemValue:
    case Geometry:
    case Mesh:
    case Other: break;
    }
    return {Kind::Interface, 1};
}

/// Compilers divide by a constant with a multiplication or a shift.
bool isTrueDivision(const ir::Module& module, const ir::Value& instruction) {
    return instruction.op >= ir::Op::UDiv && instruction.op <= ir::Op::FRem &&
           !module[instruction.operands[1]].isConstant();
}

}  // namespace

bool isResourceObject(const ir::Module& module, ir::ValueId value) {
    return module[value].is(ir::Op::Load) && module.typeOf(value).isStruct() &&
           llvm::any_of(module.users(value),
                        [&](ir::ValueId user) { return dxil::OpCall(module, user).is(dxil::OpFamily::Handle); });
}

Weight weightOf(const dxil::Shader& shader, ir::ValueId id) {
    using enum ir::Op;
    const ir::Module& module = shader.module;
    const ir::Value& instruction = module[id];
    const ir::Op op = instruction.op;
    if (const dxil::OpCall call(module, id); call)
        return weightOfOp(shader, call);
    if (op == Call)
        return {Kind::Control, module.nameOf(instruction.callee).starts_with("llvm.") ? 0U : 1U};
    if (op == Br || op == Switch)
        return {Kind::Control, instruction.operands.empty() ? 0U : 1U};
    if (op == Load || op == Store || op == AtomicRmw || op == CmpXchg)
        return {Kind::Memory, isResourceObject(module, id) ? 0 : componentsOf(module, id)};
    if (op == Fence)
        return {Kind::Wave, 1};
    if (ir::isBinary(op) || (op >= Trunc && op <= FPExt) || op == ICmp || op == FCmp || op == Select)
        return {isTrueDivision(module, instruction) ? Kind::Special : arithmeticKindOf(module, id),
                componentsOf(module, id)};
    return {};
}

uint64_t Counts::total() const {
    return std::accumulate(byKind.begin(), byKind.end(), uint64_t{0});
}

void Counts::add(const Counts& other) {
    for (size_t kind = 0; kind < byKind.size(); ++kind)
        byKind[kind] += other.byKind[kind];
}

std::string describe(const Counts& counts) {
    auto kinds = kKinds;
    std::ranges::stable_sort(kinds, std::greater<>(), [&](const KindInfo& info) { return counts[info.kind]; });
    std::vector<std::string> parts;
    for (const KindInfo& info : kinds)
        if (counts[info.kind] > 0)
            parts.push_back(text("{} {}", counts[info.kind], info.name));
    return llvm::join(parts, ", ");
}

}  // namespace dxlens::cost
