#include "core/spirv/entry_point.h"

#include "core/dxil/calls.h"
#include "core/dxil/op_types.h"
#include "core/spirv/execution_modes.h"
#include "core/spirv/float_controls.h"
#include "core/spirv/function.h"
#include "core/spirv/memory.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_inputs.h"
#include "core/spirv/stage_outputs.h"

#include "core/ir/cfg.h"
#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::Stage;

constexpr size_t kMaxInterfaceVariables = 60000;  // what one SPIR-V instruction can hold

/// A library initializes the static variables that need code in functions of its own.
void runConstructors(Context& context, const dxil::Shader& owner) {
    for (const ir::FunctionId function : ir::constructorsOf(owner.module))
        inlineFunction(context, owner, function, {});
}

/// The payload or callable data, and then the attributes.
std::vector<Operand> rayArguments(Context& context) {
    const ir::Module& module = context.shader.module;
    std::vector<Operand> operands;
    for (const ir::ValueId argument : module[context.entry.function].arguments) {
        const ir::Type& type = module.typeOf(argument);
        if (!type.isPointer() || operands.size() == 2)
            break;
        const spv::StorageClass storage = !operands.empty()                  ? spv::StorageClassHitAttributeKHR
                                          : context.isStage(Stage::Callable) ? spv::StorageClassIncomingCallableDataKHR
                                                                             : spv::StorageClassIncomingRayPayloadKHR;
        operands.push_back(
            sharedWords(context, storage, context.layoutOf(context.shader).bytes().sizeOf(type.element)));
    }
    return operands;
}

void runMain(Context& context, llvm::ArrayRef<Operand> arguments = {}) {
    inlineFunction(context, context.shader, context.entry.function, arguments);
}

void passControlPointThrough(Context& context, Id point) {
    const dxil::EntryPoint& entry = context.entry;
    for (const SignatureScalar output : scalarsOf(entry, dxil::SignatureKind::Output)) {
        const SignatureScalar input = {dxil::SignatureKind::Input, output.element, output.row, output.col};
        if (input.element < entry.inputs().size() && input.row < input.in(entry).rows &&
            input.col < input.in(entry).cols)
            writeOutput(context, output, point, readInput(context, input, point));
    }
}

/// Vulkan has one phase. Every control point runs, and after a barrier the first one computes the patch constants.
void runHull(Context& context) {
    Emitter& code = context.code;
    const Id point = context.loadBuiltIn(spv::BuiltInInvocationId, code.uintType());
    if (context.entry.function)
        runMain(context);
    else
        passControlPointThrough(context, point);
    const ir::FunctionId patchFunction = context.entry.tessellation.patchConstantFunction;
    if (!patchFunction)
        return;
    const uint32_t buffers = spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsUniformMemoryMask |
                             spv::MemorySemanticsImageMemoryMask;
    code.statement(spv::OpMemoryBarrier, {code.u32(spv::ScopeDevice), code.u32(buffers)});
    code.statement(spv::OpControlBarrier, {code.u32(spv::ScopeWorkgroup), code.u32(spv::ScopeInvocation),
                                           code.u32(spv::MemorySemanticsMaskNone)});
    // The first barrier releases each point's writes, and this one acquires those of the others.
    code.statement(spv::OpMemoryBarrier, {code.u32(spv::ScopeDevice), code.u32(buffers)});
    code.branch(code.equals(point, 0), [&] { inlineFunction(context, context.shader, patchFunction, {}); });
}

/// Vulkan must know at an input's first use whether any other reads it at single vertices.
void findPerVertexInputs(Context& context) {
    constexpr dxil::DxOp kOp = dxil::DxOp::AttributeAtVertex;
    const ir::Module& module = context.shader.module;
    const auto mayBeTheOp = [&](ir::FunctionId id) {
        return module.nameOf(id).starts_with("dx.op.") && fitsOp(module, module[id].type, infoOf(kOp));
    };
    if (llvm::none_of(module.functions(), mayBeTheOp))  // saves most shaders two walks over their code
        return;
    for (const ir::ValueId call : collectCalls(module, functionsOf(context.shader, context.entry), kOp))
        context.perVertexInputs.insert(dxil::OpCall(module, call).constant(dxil::OpRole::Element).value_or(0));
}

/// With rasterizer-ordered views, the whole shader is the critical section.
void runPixel(Context& context) {
    findPerVertexInputs(context);
    if (!context.shader.has(dxil::ShaderFlag::RasterizerOrderedViews)) {
        runMain(context);
        return;
    }
    context.code.require(spv::CapabilityFragmentShaderPixelInterlockEXT);
    context.addMode(spv::ExecutionModePixelInterlockOrderedEXT);
    context.code.statement(spv::OpBeginInvocationInterlockEXT);
    runMain(context);
    context.code.statement(spv::OpEndInvocationInterlockEXT);
}

void runStage(Context& context) {
    if (isRayTracing(context.entry.stage)) {
        if (context.options.logsRecords)
            logShaderRecord(context);
        runMain(context, rayArguments(context));
    } else if (context.isStage(Stage::Hull)) {
        runHull(context);
    } else if (context.isStage(Stage::Pixel)) {
        runPixel(context);
    } else {
        runMain(context);
    }
    if (context.isStage(Stage::Vertex) || context.isStage(Stage::Domain))
        finishVertex(context);
    if (context.isStage(Stage::Mesh))
        finishMeshVertices(context);
    if (context.isStage(Stage::Amplification))
        launchMeshGroups(context);
}

}  // namespace

Error addEntryPoint(ModuleState& state, const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    if (!entry.function && entry.stage != Stage::Hull)
        return failure("it has no code");
    Context context(state, shader, entry);
    Emitter& code = state.code;
    const spv::ExecutionModel model = describeStage(context);
    const Id function = code.beginFunction();
    code.name(function, entry.name);
    context.sharesUavWrites = hasUavBarrier(context);
    declareOutputs(context);
    runConstructors(context, shader);
    for (const dxil::ShaderPtr& library : state.options.libraries)
        if (library.get() != &shader)
            runConstructors(context, *library);
    runStage(context);
    code.endFunction();
    addFloatControls(context);
    requireReconvergence(context);
    declareRayQueries(context);
    state.groupSharedBytes = std::max(state.groupSharedBytes, context.groupSharedBytes);
    if (context.interface.size() > kMaxInterfaceVariables)
        context.refuse("it has {} global variables, more than SPIR-V allows", context.interface.size());
    if (context.hasFailed())
        return failureFromText(context.refusal());

    code.addEntryPoint(model, function, entry.name, context.interface.getArrayRef());
    for (const auto& [mode, operands] : context.modes)
        code.addExecutionMode(function, mode, operands);
    return Error::success();
}

}  // namespace dxlens::spirv
