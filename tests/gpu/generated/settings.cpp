// The shaders and the scenario around a program. Each invocation takes its variables from t0, and leaves them in u0.
#include "core/patch/edits.h"
#include "core/patch/finish.h"
#include "tests/gpu/generated/program.h"
#include "tests/support/data.h"

namespace dxlens::test::generated {
namespace {

using dxil::DxOp;
using dxil::ResourceClass;
using dxil::SemanticKind;
using dxil::SignatureKind;
using dxil::Stage;
using ir::ValueId;
using scenario::StandInWriter;

const dxil::Shader& modelShader() {
    static const dxil::Shader model = [] {
        dxil::Shader shader = *loadShader("run/cs_16bit.cs.dxil");
        shader.shaderModel = {6, 5};
        shader.dxilVersion = {1, 5};
        return shader;
    }();
    return model;
}

dxil::ShaderPtr finished(StandInWriter& writer) {
    dxil::Shader shader = writer.finish();
    shader.path = text("generated.{}.dxil", dxil::nameOf(shader.stage));
    valueOf(patch::finish(shader));
    return std::make_shared<const dxil::Shader>(std::move(shader));
}

ValueId addressOf(StandInWriter& writer, ValueId invocation) {
    return writer.builder().binary(ir::Op::Mul, invocation, writer.u32(4 * kVariables));
}

Variables loadVariables(StandInWriter& writer, ValueId invocation) {
    const ValueId loaded =
        writer.call(DxOp::RawBufferLoad, writer.wordType(),
                    {rawBuffer(writer, ResourceClass::Srv, 0), addressOf(writer, invocation),
                     writer.module().undef(writer.wordType()), writer.module().constantU8(0xF), writer.u32(4)});
    Variables variables;
    for (uint32_t index = 0; index < kVariables; ++index)
        variables[index] = writer.builder().extractValue(loaded, index);
    return variables;
}

dxil::ShaderPtr finishWith(StandInWriter& writer, const Program& program, const Variables& inputs, ValueId invocation) {
    const auto [x, y, z, w] = writeBody(writer, program.body, inputs, invocation);
    writer.call(DxOp::RawBufferStore, writer.wordType(),
                {rawBuffer(writer, ResourceClass::Uav, 0), addressOf(writer, invocation),
                 writer.module().undef(writer.wordType()), x, y, z, w, writer.module().constantU8(0xF), writer.u32(4)});
    return finished(writer);
}

/// One row for each, in a random column.
dxil::Signature looseWords(Dice& dice, uint32_t count, int32_t firstRow) {
    dxil::Signature signature;
    for (uint32_t index = 0; index < count; ++index)
        signature.push_back({.semantic = "WORD",
                             .indices = {index},
                             .type = dxil::ComponentType::U32,
                             .interpolation = dxil::Interpolation::Constant,
                             .startRow = firstRow + static_cast<int32_t>(index),
                             .startCol = static_cast<int32_t>(dice.below(4))});
    return signature;
}

void addCompute(Case& made, const Program& program) {
    StandInWriter writer(Stage::Compute, modelShader());
    writer.entry().threads = {kGroupThreads, 1, 1};
    const ValueId invocation = writer.call(DxOp::ThreadId, writer.wordType(), {writer.u32(0)});
    made.shaders = {finishWith(writer, program, loadVariables(writer, invocation), invocation)};
    made.scenario.work = scenario::Dispatch{{kInvocations / kGroupThreads, 1, 1}};
    made.patches = {"none"};
}

/// Each vertex is a point on its own pixel, and hands on the variables, and then its number.
void addPixel(Case& made, const Program& program, Dice& dice) {
    dxil::Signature link = looseWords(dice, kVariables + 1, 1);
    link.push_back({.semantic = "SV_Position",
                    .indices = {0},
                    .kind = SemanticKind::Position,
                    .interpolation = dxil::Interpolation::NoPerspective,
                    .cols = 4,
                    .startRow = 0,
                    .startCol = 0});
    StandInWriter vertex(Stage::Vertex, modelShader());
    vertex.declare(SignatureKind::Input, {{.semantic = "SV_VertexID",
                                           .indices = {0},
                                           .type = dxil::ComponentType::U32,
                                           .kind = SemanticKind::VertexID,
                                           .startRow = 0,
                                           .startCol = 0}});
    vertex.declare(SignatureKind::Output, link);
    const ValueId number = vertex.load({});
    Variables variables = loadVariables(vertex, number);
    variables[0] = vertex.builder().binary(ir::Op::Add, variables[0], vertex.call(DxOp::ViewID, vertex.wordType(), {}));
    for (uint32_t index = 0; index <= kVariables; ++index)
        vertex.store({index}, index < kVariables ? variables[index] : number);
    const ValueId position[] = {vertex.scale(vertex.toReal(number), 2.0 / kInvocations, 1.0 / kInvocations - 1),
                                vertex.real(0), vertex.real(0), vertex.real(1)};
    for (uint32_t axis = 0; axis < 4; ++axis)
        vertex.store({kVariables + 1, 0, axis}, position[axis]);

    StandInWriter pixel(Stage::Pixel, modelShader());
    pixel.declare(SignatureKind::Input, link);
    for (uint32_t index = 0; index < kVariables; ++index)
        variables[index] = pixel.load({index});
    made.shaders = {finished(vertex), finishWith(pixel, program, variables, pixel.load({kVariables}))};
    made.scenario.work =
        scenario::Draw{.topology = scenario::Topology::Points, .count = kInvocations, .target = {kInvocations, 1}};
    made.patches = {"repack", "relink", "view=0"};
}

/// Each patch is one control point, which stand-ins bring here with its variables.
void addDomain(Case& made, const Program& program, Dice& dice) {
    StandInWriter writer(Stage::Domain, modelShader());
    writer.entry().tessellation = {.inputControlPoints = 1, .domain = dxil::TessDomain::Isoline};
    writer.declare(SignatureKind::Input, looseWords(dice, kVariables, 0));
    writer.declare(SignatureKind::PatchConstant, {{.semantic = "SV_TessFactor",
                                                   .indices = {0, 1},
                                                   .kind = SemanticKind::TessFactor,
                                                   .rows = 2,
                                                   .startRow = 0,
                                                   .startCol = 3}});
    scenario::Draw draw{.topology = scenario::Topology::Patches, .controlPoints = 1, .count = kInvocations};
    Variables variables;
    for (uint32_t index = 0; index < kVariables; ++index) {
        variables[index] = writer.load({index}, writer.u32(0));
        for (uint32_t patch = 0; patch < kInvocations; ++patch)
            draw.vertices[text("WORD{}", index)].push_back({uint64_t{dice.word()}});
    }
    made.shaders = {finishWith(writer, program, variables, writer.call(DxOp::PrimitiveID, writer.wordType(), {}))};
    made.scenario.work = std::move(draw);
    made.patches = {"urb"};
}

/// One variable also takes a constant of the shader record.
void addRay(Case& made, const Program& program, Dice& dice) {
    StandInWriter writer(Stage::RayGeneration, modelShader());
    const ValueId invocation = writer.call(DxOp::DispatchRaysIndex, writer.wordType(), {writer.module().constantU8(0)});
    const size_t constants = patch::addResource(
        writer.shader(),
        {.shape = {.resourceClass = ResourceClass::Cbv, .kind = dxil::ResourceKind::CBuffer, .sizeBytes = 16},
         .name = "Record"});
    const ValueId row = writer.call(DxOp::CBufferLoadLegacy, writer.wordType(),
                                    {patch::createHandle(writer.shader(), writer.builder(), constants), writer.u32(0)});
    Variables variables = loadVariables(writer, invocation);
    variables[0] =
        writer.builder().binary(ir::Op::Xor, variables[0], writer.builder().extractValue(row, dice.below(4)));
    const std::string name = writer.entry().name;
    made.shaders = {finishWith(writer, program, variables, invocation)};
    made.scenario.application = valueOf(raytracing::parseApplicationState(
        R"json({"version": 1, "local_root_signatures": [{"name": "Local", "text": "RootConstants(num32BitConstants=4, b0)"}],
            "shader_config": {"max_payload_bytes": 4, "max_attribute_bytes": 8}, "pipeline_config": {"max_recursion_depth": 1}})json",
        ""));
    scenario::Values arguments = scenario::Values::zeros(scenario::ScalarType::U32, 4);
    for (size_t index = 0; index < arguments.size(); ++index)
        arguments.set(index, uint64_t{dice.word()});
    scenario::Trace trace{.size = {kInvocations, 1, 1}};
    trace.table(raytracing::TableKind::RayGeneration).records = {{name, {arguments}}};
    made.scenario.work = std::move(trace);
    made.patches = {"records"};
}

}  // namespace

Case caseOf(const Program& program) {
    Dice dice(~program.seed);
    const scenario::Values zeros =
        scenario::Values::zeros(scenario::ScalarType::U32, size_t{kInvocations} * kVariables);
    scenario::Values inputs = zeros;
    for (size_t index = 0; index < inputs.size(); ++index)
        inputs.set(index,
                   uint64_t{dice.among({dice.word(), dice.word(), dice.below(40), 0U - dice.below(3), 0x80000000U})});
    Case made;
    made.scenario.resources = {
        {"In", scenario::Buffer{inputs}}, {"Out", scenario::Buffer{zeros}}, {"Extremes", scenario::Buffer{zeros}}};
    made.scenario.bindings = {{{ResourceClass::Srv, 0, 0}, {"In"}},
                              {{ResourceClass::Uav, 0, 0}, {"Out"}},
                              {{ResourceClass::Uav, 0, 1}, {"Extremes"}}};
    switch (program.setting) {
    case Setting::Compute: addCompute(made, program); break;
    case Setting::Pixel: addPixel(made, program, dice); break;
    case Setting::Domain: addDomain(made, program, dice); break;
    case Setting::Ray: addRay(made, program, dice); break;
    }
    return made;
}

}  // namespace dxlens::test::generated
