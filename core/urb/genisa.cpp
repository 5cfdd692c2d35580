#include "core/urb/genisa.h"

#include "core/dxil/metadata_view.h"

#include <algorithm>
#include <bit>

namespace dxlens::urb {
namespace {

using dxil::MetadataView;
using dxil::SignatureKind;

constexpr std::string_view kOutputPointCount = "HSOutputControlPointCount";
constexpr int kAbsent = -1;

/// A hull intrinsic, with the positions of its operands.
struct Intrinsic {
    std::string_view name;
    Target target;
    bool isWrite = false;
    size_t operandCount = 0;
    int vertex = kAbsent;
    int attribute = kAbsent;
    int mask = kAbsent;
};
constexpr std::array<Intrinsic, 9> kIntrinsics = {{
    {.name = "DCL.HSinputVec", .target = Target::VertexAttribute, .operandCount = 2, .vertex = 0, .attribute = 1},
    {.name = "OutputTessControlPoint",
     .target = Target::ControlPoint,
     .isWrite = true,
     .operandCount = 7,
     .vertex = 5,
     .attribute = 4,
     .mask = 6},
    {.name = "PatchConstantOutput",
     .target = Target::PatchConstant,
     .isWrite = true,
     .operandCount = 6,
     .attribute = 4,
     .mask = 5},
    {.name = "OuterScalarTessFactors",
     .target = Target::OuterFactor,
     .isWrite = true,
     .operandCount = 2,
     .attribute = 0},
    {.name = "InnerScalarTessFactors",
     .target = Target::InnerFactor,
     .isWrite = true,
     .operandCount = 2,
     .attribute = 0},
    {.name = "DCL.HSOutputCntrlPtInputVec",
     .target = Target::ControlPoint,
     .operandCount = 2,
     .vertex = 0,
     .attribute = 1},
    {.name = "DCL.HSPatchConstInputVec", .target = Target::PatchConstant, .operandCount = 1, .attribute = 0},
    {.name = "HSURBPatchHeaderRead", .target = Target::PatchHeader},
    {.name = "threadgroupbarrier", .target = Target::Boundary},
}};

/// A signature, with the global that holds its length.
struct AttributeList {
    SignatureKind kind;
    Target target;
    std::string_view count;
    std::string_view semantic;
};
constexpr std::array<AttributeList, 3> kAttributeLists = {{
    {SignatureKind::Input, Target::VertexAttribute, "MaxNumOfInputSignatureEntries", "IN"},
    {SignatureKind::Output, Target::ControlPoint, "MaxNumOfOutputSignatureEntries", "OUT"},
    {SignatureKind::PatchConstant, Target::PatchConstant, "MaxNumOfPatchConstantSignatureEntries", "PATCH"},
}};

/// Allows a suffix for overloaded types, and underscores in place of dots, as IGC's enumeration has them.
bool isNamed(const ir::Module& module, ir::FunctionId function, std::string_view intrinsic) {
    std::string name(module.nameOf(function));
    std::ranges::replace(name, '_', '.');
    return (name + '.').find(text("GenISA.{}.", intrinsic)) != std::string::npos;
}

bool callsPointIdIntrinsic(const ir::Module& module, ir::ValueId value) {
    return module[value].is(ir::Op::Call) && isNamed(module, module[value].callee, "DCL.HSControlPointID");
}

struct IntrinsicCall {
    ir::ValueId call;
    const Intrinsic* intrinsic;
};

llvm::DenseMap<ir::FunctionId, const Intrinsic*> declaredIntrinsics(const ir::Module& module) {
    llvm::DenseMap<ir::FunctionId, const Intrinsic*> declared;
    for (const ir::FunctionId function : module.functions())
        for (const Intrinsic& intrinsic : kIntrinsics)
            if (isNamed(module, function, intrinsic.name))
                declared[function] = &intrinsic;
    return declared;
}

std::vector<IntrinsicCall> intrinsicCalls(const ir::Module& module) {
    const auto declared = declaredIntrinsics(module);
    std::vector<IntrinsicCall> calls;
    for (const ir::FunctionId function : module.functions())
        for (const ir::ValueId instruction : module.instructions(function))
            if (module[instruction].is(ir::Op::Call))
                if (const Intrinsic* intrinsic = declared.lookup(module[instruction].callee))
                    calls.push_back({instruction, intrinsic});
    return calls;
}

Error checkOperands(const ir::Module& module, const IntrinsicCall& call) {
    const Intrinsic& intrinsic = *call.intrinsic;
    const auto& operands = module[call.call].operands;
    if (operands.size() != intrinsic.operandCount)
        return failure("GenISA.{} is called with {}; it takes {}", intrinsic.name, counted(operands.size(), "operand"),
                       intrinsic.operandCount);
    for (const int position : {intrinsic.vertex, intrinsic.attribute, intrinsic.mask})
        if (position != kAbsent && !module.typeOf(operands[position]).isInteger())
            return failure("operand {} of GenISA.{} must be an i32", position, intrinsic.name);
    return Error::success();
}

Expected<uint32_t> readCount(const ir::Module& module, std::string_view name) {
    const ir::ValueId global = module.findGlobal(name);
    const auto count =
        global && !module[global].operands.empty() ? module.integerOf(module[global].operands[0]) : std::nullopt;
    if (!count)
        return failure("a GenISA hull shader needs a line such as `@{} = global i32 3`", name);
    if (*count > dxil::kSignatureRows)
        return failure("@{} is {}; it can be at most {}", name, *count, dxil::kSignatureRows);
    return static_cast<uint32_t>(*count);
}

Expected<dxil::TessDomain> readDomain(const ir::Module& module) {
    constexpr std::array kDomains = {dxil::TessDomain::Quad, dxil::TessDomain::Triangle, dxil::TessDomain::Isoline};
    const auto number = MetadataView::named(module, "TessellationShaderDomain")[0].integer();
    if (number && *number >= kDomains.size())
        return failure("!TessellationShaderDomain is {}; use 0 for quads, 1 for triangles or 2 for isolines", *number);
    return number ? kDomains[*number] : dxil::TessDomain::Undefined;
}

uint64_t dispatchNumber(const ir::Module& module) {
    return MetadataView::named(module, "HullShaderDispatchMode")[0].integer().value_or(0);
}

/// A switch of IGC's module metadata, which is serialized as `!{!"name", i1 true}` somewhere below !IGCMetadata.
bool readSwitch(const ir::Module& module, std::string_view name, bool fallback) {
    for (uint32_t index = 0; index < module.metadata.size(); ++index)
        if (const MetadataView node(module, {index}); node[0].string() == name)
            return node[1].u32(fallback ? 1 : 0) != 0;
    return fallback;
}

/// The components that a read's users extract; all of them, picked at run time, if the vector is used in another way.
void readUsedComponents(const ir::Module& module, ir::ValueId call, uint32_t width, Access& access) {
    for (const ir::ValueId user : module.users(call)) {
        const auto index =
            module[user].is(ir::Op::ExtractElement) ? module.integerOf(module[user].operands[1]) : std::nullopt;
        if (index && *index < width) {
            access.mask |= 1U << *index;
        } else {
            access.mask = (1U << width) - 1;
            access.dynamicMask = "any";
        }
    }
}

Access accessOf(const ir::Module& module, const IntrinsicCall& call, IndexReader& indices) {
    const Intrinsic& intrinsic = *call.intrinsic;
    const auto operand = [&](int position) {
        return position == kAbsent ? ir::ValueId{} : module[call.call].operands[position];
    };
    const ir::ValueId attribute = operand(intrinsic.attribute);
    Access access{.target = intrinsic.target,
                  .isWrite = intrinsic.isWrite,
                  .block = module[call.call].block,
                  .vertex = indices.split(operand(intrinsic.vertex)),
                  .attribute = factorKindOf(intrinsic.target) ? indices.whole(attribute) : indices.split(attribute),
                  .parts = {{call.call}}};
    if (intrinsic.mask != kAbsent) {
        const Index mask = indices.whole(operand(intrinsic.mask));
        access.mask = mask.isConstant() ? static_cast<uint8_t>(mask.constant) : kWholeSlot;
        access.dynamicMask = mask.symbol;
    } else if (!intrinsic.isWrite) {
        const uint32_t slots = intrinsic.target == Target::PatchHeader ? kPatchHeaderSlots : 1;
        readUsedComponents(module, call.call, slots * kSlotDwords, access);
    }
    return access;
}

/// One element for each attribute that the code touches. The last one is always there, since it carries the count.
dxil::Signature inventSignature(const AttributeList& list, uint32_t count, const std::vector<Access>& accesses) {
    std::vector<uint32_t> masks(count);
    for (const Access& access : accesses)
        for (uint32_t row = 0; access.target == list.target && row < count; ++row)
            if (!access.attribute.isConstant() || access.attribute.constant == row)
                masks[row] |= access.mask & kWholeSlot;
    if (count > 0 && masks.back() == 0)
        masks.back() = kWholeSlot;

    dxil::Signature signature;
    for (uint32_t row = 0; row < count; ++row) {
        if (masks[row] == 0)
            continue;
        const int firstColumn = std::countr_zero(masks[row]);
        signature.push_back({.semantic = std::string(list.semantic),
                             .indices = {row},
                             .cols = static_cast<uint32_t>(std::bit_width(masks[row]) - firstColumn),
                             .startRow = static_cast<int32_t>(row),
                             .startCol = firstColumn});
    }
    return signature;
}

}  // namespace

bool isGenIsa(const ir::Module& module) {
    return module.findGlobal(kOutputPointCount) || !declaredIntrinsics(module).empty();
}

Expected<dxil::Shader> shaderFromGenIsa(std::string path, ir::Module module) {
    dxil::EntryPoint entry{.name = "main", .stage = dxil::Stage::Hull};
    DXLENS_ASSIGN(entry.tessellation.outputControlPoints, readCount(module, kOutputPointCount));
    DXLENS_ASSIGN(entry.tessellation.inputControlPoints, readCount(module, "TessInputControlPointCount"));
    DXLENS_ASSIGN(entry.tessellation.domain, readDomain(module));
    if (dispatchNumber(module) > static_cast<uint64_t>(DispatchMode::EightPatch))
        return failure("!HullShaderDispatchMode is {}; use 0 for one patch, 1 for two or 2 for eight",
                       dispatchNumber(module));
    const std::vector<IntrinsicCall> calls = intrinsicCalls(module);
    for (const IntrinsicCall& call : calls)
        DXLENS_TRY(checkOperands(module, call));
    if (!calls.empty())
        entry.name = module.nameOf(module.functionOf(calls.front().call));
    entry.symbolName = entry.name;

    dxil::Shader shader{.path = std::move(path),
                        .form = dxil::Form::GenIsa,
                        .module = std::move(module),
                        .stage = dxil::Stage::Hull,
                        .entries = {entry}};
    const std::vector<Access> accesses = genIsaAccesses(shader);
    for (const AttributeList& list : kAttributeLists) {
        DXLENS_ASSIGN(const uint32_t count, readCount(shader.module, list.count));
        shader.entries.front().signature(list.kind) = inventSignature(list, count, accesses);
    }
    return shader;
}

GenIsaSettings genIsaSettings(const ir::Module& module) {
    const bool hasClipRows =
        module.findGlobal("ShaderHasClipCullInput") || readSwitch(module, "has64BVertexHeaderInput", false);
    const uint32_t headerSlots = hasClipRows ? 4 : 2;
    return {static_cast<DispatchMode>(dispatchNumber(module)),
            readSwitch(module, "hasVertexHeader", true) ? headerSlots : 0};
}

std::vector<Access> genIsaAccesses(const dxil::Shader& shader) {
    IndexReader indices(shader.module, callsPointIdIntrinsic);
    std::vector<Access> accesses;
    for (const IntrinsicCall& call : intrinsicCalls(shader.module)) {
        Access& access = accesses.emplace_back(accessOf(shader.module, call, indices));
        const auto list = std::ranges::find(kAttributeLists, access.target, &AttributeList::target);
        if (list == kAttributeLists.end())
            continue;
        access.candidateCount = attributeCount(shader.entry().signature(list->kind));
        const std::string index = access.attribute.toText();
        access.names = {access.attribute.isConstant() ? text("{}{}", list->semantic, index == "0" ? "" : index)
                                                      : text("{}[{}]", list->semantic, index)};
    }
    return accesses;
}

}  // namespace dxlens::urb
