#include "core/container/container_writer.h"
#include "core/dxil/opcodes.h"
#include "core/patch/driver.h"
#include "core/patch/passes/urb/buffer_plan.h"
#include "core/rootsig/root_signature.h"
#include "tests/urb/support.h"

namespace dxlens::urb {
namespace {

using dxil::DxOp;
using testing::ElementsAre;
using testing::HasSubstr;

patch::Result lower(const std::vector<dxil::ShaderPtr>& shaders) {
    return test::valueOf(patch::applyPatches(shaders, "urb"));
}

size_t callCount(const dxil::ShaderPtr& shader, DxOp op) {
    return dxil::collectCalls(shader->module, op).size();
}

std::vector<std::string> namesOf(const dxil::Signature& signature) {
    std::vector<std::string> names;
    for (const dxil::SignatureElement& element : signature)
        names.push_back(element.semantic);
    return names;
}

TEST(PatchUrb, OnlyHandlesAndFactorsStayInTheSignatures) {
    const patch::Result result = lower(test::loadStages("urb/example_d"));
    const dxil::EntryPoint& vertex = result.shaders[0]->entry();
    const dxil::EntryPoint& hull = result.shaders[1]->entry();
    EXPECT_THAT(namesOf(vertex.inputs()), ElementsAre("POSITION", "SV_VertexID", "SV_InstanceID"));
    EXPECT_THAT(namesOf(vertex.outputs()), ElementsAre("URB_HANDLE"));
    EXPECT_THAT(namesOf(hull.inputs()), ElementsAre("URB_HANDLE"));
    EXPECT_THAT(namesOf(hull.patchConstants()), ElementsAre("SV_TessFactor", "SV_InsideTessFactor", "URB_HANDLE"));
    EXPECT_EQ(callCount(result.shaders[2], DxOp::LoadPatchConstant), 1U);
    EXPECT_EQ(callCount(result.shaders[2], DxOp::LoadInput), 0U);
    EXPECT_THAT(analyzeChain(result.shaders).findings, testing::IsEmpty());
    EXPECT_EQ(recordedPlan(result.logs[0]), (patch::BufferPlan{1000, 192, 512, 480, false}));
}

TEST(PatchUrb, EachPartOfAMessageBecomesOneBufferAccess) {
    for (const std::string stem :
         {"urb/example_a", "urb/example_d", "run/tess_quad_output_patch", "examples/pn_triangles"}) {
        const std::vector<dxil::ShaderPtr> shaders = test::loadStages(stem);
        const Chain chain = analyzeChain(shaders);
        const patch::Result result = lower(shaders);
        for (size_t stage = 0; stage < shaders.size(); ++stage) {
            size_t written = 0;
            for (const Message& message : chain.stages[stage].messages)
                if (message.isWrite() && message.entry != EntryKind::Domain)
                    written += message.parts.size();
            EXPECT_EQ(callCount(result.shaders[stage], DxOp::BufferStore), written) << stem << stage;
        }
    }
}

TEST(PatchUrb, AViewInAnyStageGivesEachViewItsOwnEntries) {
    const patch::Result result = lower(test::loadStages("urb/minimum"));
    EXPECT_TRUE(recordedPlan(result.logs[0])->separatesViews);
    EXPECT_EQ(result.shaders[0]->profile(), "vs_6_1");
    EXPECT_EQ(callCount(result.shaders[0], DxOp::ViewID), 1U);
}

TEST(PatchUrb, AnEmbeddedRootSignatureBindsTheBufferInAFreeSpace) {
    const patch::Result result = lower(test::loadStages("urb/narrow"));
    EXPECT_EQ(recordedPlan(result.logs[0])->space, 1001U);
    for (const dxil::ShaderPtr& shader : result.shaders) {
        const rootsig::RootSignature signature = test::valueOf(rootsig::readRootSignature(shader->container.bytes));
        ASSERT_EQ(signature.parameters.size(), 3U);
        EXPECT_EQ(signature.parameters[1].registers().label(), "u0, space1001");
        EXPECT_EQ(signature.parameters[2].constantCount, 4U);
    }
}

TEST(PatchUrb, ARootSignatureNeedsRoomForSixDwords) {
    const auto withConstants = [](uint32_t count) {
        std::vector<dxil::ShaderPtr> shaders = test::loadStages("urb/example_a");
        rootsig::RootSignature signature;
        signature.parameters = {{.kind = rootsig::RootParameterKind::Constants, .constantCount = count}};
        dxil::Shader vertex = *shaders[0];
        vertex.container = container::withPart(vertex.container, "RTS0", rootsig::writeRootSignature(signature));
        shaders[0] = std::make_shared<const dxil::Shader>(std::move(vertex));
        return shaders;
    };
    EXPECT_EQ(lower(withConstants(58)).shaders.size(), 3U);
    EXPECT_THAT(test::errorOf(patch::applyPatches(withConstants(59), "urb")), HasSubstr("no room for the 6 dwords"));
}

TEST(PatchUrb, APassThroughHullShaderGetsAFunctionThatCopies) {
    std::vector<dxil::ShaderPtr> shaders = test::loadStages("urb/example_a");
    dxil::Shader hull = *shaders[1];
    hull.module.eraseFunction(std::exchange(hull.entries.front().function, {}));
    shaders[1] = std::make_shared<const dxil::Shader>(std::move(hull));
    // Nine values of a point, and four factors.
    EXPECT_EQ(callCount(lower(shaders).shaders[1], DxOp::BufferStore), 13U);
}

TEST(PatchUrb, RefusesStagesThatAreMissingOrDoNotFit) {
    std::vector<dxil::ShaderPtr> shaders = test::loadStages("urb/example_a", {"vs", "hs"});
    EXPECT_THAT(test::errorOf(patch::applyPatches(shaders, "urb")), HasSubstr("0 domain shaders"));
    shaders.push_back(test::loadShader("urb/example_b.ds.dxil"));
    EXPECT_THAT(test::errorOf(patch::applyPatches(shaders, "urb")), HasSubstr("the DS has the quad domain"));
}

TEST(PatchUrb, RefusesLibrariesAndItsOwnOutput) {
    const dxil::ShaderPtr library = test::loadShader("features/library_stages.lib.dxil");
    EXPECT_THAT(test::errorOf(patch::applyPatches(std::span(&library, 1), "urb")), HasSubstr("is a library"));
    EXPECT_THAT(test::errorOf(patch::applyPatches(test::loadStages("examples/terrain_quads"), "urb,urb")),
                HasSubstr("already writes URB_HANDLE"));
}

TEST(UrbBufferPlan, RegionsHoldHullEntriesThenVertexEntries) {
    patch::BufferPlan plan{.vertexEntryBytes = 96, .hullEntryBytes = 192, .separatesViews = true};
    const patch::DrawSize draw{.firstVertex = 10, .vertexCount = 6, .patchCount = 2, .instances = 3, .views = 2};
    constexpr uint64_t kRegion = 2 * 192 + 6 * 96;
    EXPECT_EQ(plan.bytesFor(draw), 6 * kRegion);
    EXPECT_EQ(plan.hullEntryOffset(draw, 1, 2, 1), 5 * kRegion + 192);
    plan.separatesViews = false;
    EXPECT_EQ(plan.bytesFor(draw), 3 * kRegion);
    EXPECT_EQ(patch::recordedPlan({}), std::nullopt);
}

}  // namespace
}  // namespace dxlens::urb
