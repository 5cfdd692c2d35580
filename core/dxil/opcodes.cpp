#include "core/dxil/opcodes.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::dxil {
namespace {

// clang-format off
constexpr std::string_view kRoleNames[] = {
    "Resource", "Sampler", "Address", "ElementOffset", "Value", "TexelOffsets", "Reference", "Clamp",
    "Element", "Row", "Column", "Vertex",
    "Source", "Class", "RangeId", "Binding", "Index", "NonUniform", "IsSamplerHeap", "Properties",
    "BarrierMode", "MemoryTypes", "Semantics", "NodeRecord",
    "Query", "RayFlags", "InstanceMask", "Contribution", "Multiplier", "MissIndex", "CallableIndex", "Payload",
    "Attributes",
    "A", "B", "C", "Accumulator", "Width", "BitOffset", "Operation", "IsUnsigned", "Lane", "LaneMask", "Comparand",
    "Step", "Coordinates", "Level", "Bias", "GradientX", "GradientY", "GatherOffsets", "Channel", "IsClamped", "Sample",
    "PixelOffset", "Mask", "Alignment", "Component", "MatrixRow", "Stream", "Counts", "Primitive", "Corners",
    "MeshPayload", "Origin", "Direction", "TMin", "TMax", "Distance", "HitKind",
    "NodeHandle", "NodeNumber", "IsPerThread", "HitObject", "TableIndex", "RecordOffset", "Destination",
    "FixedRayFlags", "QueryFlags",
};
// clang-format on
static_assert(std::size(kRoleNames) == kOpRoleCount);

/// A misspelt role lies outside the array, and so does not compile.
constexpr std::array<uint8_t, kOpRoleCount> positionsIn(std::string_view parameters) {
    std::array<uint8_t, kOpRoleCount> positions{};
    for (uint8_t position = 1; !parameters.empty(); ++position) {
        const std::string_view item = parameters.substr(0, parameters.find(' '));
        if (const size_t at = item.find('@'); at != std::string_view::npos)
            positions.at(std::ranges::find(kRoleNames, item.substr(at + 1)) - std::begin(kRoleNames)) = position;
        parameters.remove_prefix(std::min(item.size() + 1, parameters.size()));
    }
    return positions;
}

constexpr OpInfo withPositions(OpInfo info) {
    info.positions = positionsIn(info.parameters);
    return info;
}

// A constant for each row, since compilers limit the steps that one constant may take.
#define DXIL_OP(number, name, className, family, effect, ...)                                                          \
    constexpr OpInfo kRowOf##name =                                                                                    \
        withPositions({DxOp::name, #name, className, OpFamily::family, OpEffect::effect, __VA_ARGS__, {}});
#include "core/dxil/opcodes.def"
#undef DXIL_OP

constexpr const OpInfo* kOps[] = {
#define DXIL_OP(number, name, ...) &kRowOf##name,
#include "core/dxil/opcodes.def"
#undef DXIL_OP
};

constexpr auto kOpsByNumber = [] {
    std::array<const OpInfo*, static_cast<size_t>(std::end(kOps)[-1]->op) + 1> table{};
    for (const OpInfo* info : kOps)
        table[static_cast<size_t>(info->op)] = info;
    return table;
}();

}  // namespace

const OpInfo* findOp(uint64_t number) {
    return number < kOpsByNumber.size() ? kOpsByNumber[number] : nullptr;
}

const OpInfo& infoOf(DxOp op) {
    return *kOpsByNumber[static_cast<size_t>(op)];
}

llvm::SmallVector<OpParameter, 16> parametersOf(const OpInfo& info) {
    llvm::SmallVector<OpParameter, 16> parameters;
    for (llvm::StringRef item : llvm::split(info.parameters, ' ')) {
        item = item.split('@').first;
        const bool isConstant = item.consume_back("!");
        if (const auto [type, name] = item.split(':'); !type.empty())
            parameters.push_back({type, name, isConstant});
    }
    return parameters;
}

DxOp opcodeOf(const ir::Module& module, ir::ValueId value) {
    const ir::Value& call = module[value];
    if (!call.callee || call.operands.empty() || call.has(ir::kUnrecognized) ||
        !module.nameOf(call.callee).starts_with("dx.op."))
        return DxOp::None;
    const OpInfo* info = findOp(module.integerOf(call.operands.front()).value_or(~0ULL));
    return info ? info->op : DxOp::None;
}

std::vector<ir::ValueId> collectCalls(const ir::Module& module, llvm::ArrayRef<ir::FunctionId> functions, DxOp op) {
    std::vector<ir::ValueId> calls;
    for (const ir::FunctionId function : functions)
        for (const ir::BlockId block : module[function].blocks)
            for (const ir::ValueId id : module.instructions(block))
                if (opcodeOf(module, id) == op)
                    calls.push_back(id);
    return calls;
}

std::vector<ir::ValueId> collectCalls(const ir::Module& module, DxOp op) {
    return collectCalls(module, module.functions(), op);
}

}  // namespace dxlens::dxil
