#include "core/dxil/opcodes.h"
#include "core/ir/builder.h"
#include "core/raytracing/stack.h"
#include "tests/support/data.h"

#include <algorithm>
#include <gmock/gmock.h>

namespace dxlens::raytracing {
namespace {

using dxil::Stage;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

using Places = std::vector<std::pair<uint64_t, uint64_t>>;

Places placesOf(const std::vector<FrameEntry>& entries) {
    Places places;
    for (const FrameEntry& entry : entries)
        places.emplace_back(entry.offset, entry.size);
    return places;
}

std::vector<std::string> labelsOf(const std::vector<FrameEntry>& entries) {
    std::vector<std::string> labels;
    for (const FrameEntry& entry : entries)
        labels.push_back(entry.label);
    return labels;
}

StackAnalysis analyze(const std::string& name, const StackTarget& target = {},
                      const ApplicationState& application = {}) {
    const dxil::ShaderPtr library = test::loadShader(name);
    return analyzeStack(test::valueOf(buildStateObject(*library, application)), target);
}

const ShaderStack& shaderOf(const StackAnalysis& analysis, std::string_view name) {
    return analysis.shaders.at(std::ranges::find(analysis.shaders, name, &ShaderStack::name) -
                               analysis.shaders.begin());
}

const StackFrame& frameOf(const StackAnalysis& analysis, std::string_view name) {
    return shaderOf(analysis, name).largestFrame();
}

FrameAlloca local(uint64_t size, uint32_t alignment) {
    return {{.kind = FrameEntryKind::Alloca, .size = size}, alignment, alignment};
}

SpillSite siteWith(const std::vector<uint64_t>& sizes) {
    SpillSite site;
    for (const uint64_t size : sizes)
        site.spills.push_back({.kind = FrameEntryKind::Spill, .size = size});
    return site;
}

ShaderStack shaderWith(const FrameContents& contents) {
    return {.stage = contents.stage, .frames = {layOutFrame(contents)}};
}

TEST(Stack, TrianglesWithOneLiveFloat) {
    const StackAnalysis analysis = analyze("stack/triangles.lib.dxil");
    const StackFrame& rayGen = frameOf(analysis, "RayGen");
    EXPECT_THAT(placesOf(rayGen.entries), ElementsAre(Pair(0, 20)));
    ASSERT_EQ(rayGen.sites.size(), 1U);
    EXPECT_THAT(placesOf(rayGen.sites[0].spills), ElementsAre(Pair(20, 4)));
    EXPECT_EQ(rayGen.sites[0].continuation, "__Continuation_0_of_RayGen");
    EXPECT_EQ(rayGen.sizeBytes, 32U);
    EXPECT_THAT(placesOf(frameOf(analysis, "Hit").entries), ElementsAre(Pair(0, 8), Pair(8, 8)));
    EXPECT_EQ(frameOf(analysis, "Miss").sizeBytes, 16U);

    const PipelineStack stack = pipelineStack(analysis.shaders, analysis.recursionDepth);
    EXPECT_EQ(stack.totalBytes, 48U);
    EXPECT_EQ(stack.chain.back().startBytes, 32U);
    EXPECT_EQ(analysis.maxPayloadBytes, 20U);
    EXPECT_EQ(analysis.maxAttributeBytes, 8U);
}

TEST(Stack, AnAbsurdAggregateIsSpilledOnlyInPart) {
    dxil::Shader library = *test::loadShader("stack/triangles.lib.dxil");
    ir::Module& module = library.module;
    const ir::ValueId trace = dxil::collectCalls(module, dxil::DxOp::TraceRay).at(0);
    const ir::ValueId table =
        module.undef(module.types.array(module.types.array(module.types.floating(32), 1024), 1024));
    const ir::ValueId live = ir::Builder(module, trace).select(module.constantBool(true), table, table);
    ir::Builder(module, module.next(trace)).select(module.constantBool(true), live, live);
    const StackAnalysis analysis = analyzeStack(test::valueOf(buildStateObject(library)));
    // The shader's own float; and of the 1024 members that a value may have, one is the table's first row.
    EXPECT_EQ(frameOf(analysis, "RayGen").sites.at(0).spills.size(), 1U + 1023);
}

TEST(Stack, ProceduralFrameSortsItsAllocasAndOverlaysItsSpills) {
    const StackFrame frame = layOutFrame(
        {Stage::ClosestHit, true, 12, {local(4, 4), local(16, 8)}, {siteWith({4, 4, 4, 4}), siteWith({4, 8})}});
    EXPECT_THAT(placesOf(frame.entries),
                ElementsAre(Pair(0, 8), Pair(8, 8), Pair(16, 4), Pair(20, 12), Pair(32, 16), Pair(48, 4)));
    EXPECT_THAT(placesOf(frame.sites[0].spills), ElementsAre(Pair(56, 4), Pair(60, 4), Pair(64, 4), Pair(68, 4)));
    EXPECT_THAT(placesOf(frame.sites[1].spills), ElementsAre(Pair(56, 4), Pair(60, 8)));
    EXPECT_EQ(frame.sizeBytes, 80U);
}

TEST(Stack, ProceduralLibraryWithThreeBounces) {
    const StackAnalysis analysis = analyze("stack/bounces.lib.dxil");
    const StackFrame& hit = frameOf(analysis, "Hit");
    EXPECT_EQ(hit.argumentBytes, 32U);
    EXPECT_EQ(hit.allocaBytes, 24U);
    ASSERT_EQ(hit.sites.size(), 2U);
    EXPECT_EQ(hit.sites[0].spillBytes(), 16U);
    EXPECT_EQ(hit.sites[1].spillBytes(), 12U);
    EXPECT_EQ(hit.sizeBytes, 80U);
    EXPECT_EQ(frameOf(analysis, "Intersect").sizeBytes, 32U);
    EXPECT_EQ(frameOf(analysis, "Cutout").sizeBytes, 0U);
    EXPECT_FALSE(analysis.isDepthAssumed);
    EXPECT_EQ(pipelineStack(analysis.shaders, analysis.recursionDepth).totalBytes, 256U);
    EXPECT_THAT(explainFrame(shaderOf(analysis, "Cutout"), frameOf(analysis, "Cutout")).reasons[0],
                HasSubstr("inlined"));
}

TEST(Stack, CallablesAndOptionalArguments) {
    const std::vector shaders = {shaderWith({Stage::RayGeneration, false, 0, {local(12, 4), local(4, 4)}}),
                                 shaderWith({Stage::Callable, false, 0, {local(8, 4)}, {siteWith({4})}}),
                                 shaderWith({Stage::Intersection, true, 32}), shaderWith({Stage::Miss}),
                                 shaderWith({Stage::ClosestHit, true, 0})};
    std::vector<uint64_t> sizes;
    for (const ShaderStack& shader : shaders)
        sizes.push_back(shader.largestFrame().sizeBytes);
    EXPECT_THAT(sizes, ElementsAre(16, 32, 64, 16, 32));
    EXPECT_EQ(shaders[1].frames[0].sites[0].spills[0].offset, 24U);
    EXPECT_EQ(pipelineStack(shaders, 1).totalBytes, 144U);
    EXPECT_EQ(pipelineStack(shaders, 0).totalBytes, 80U);
    EXPECT_EQ(pipelineStack(shaders, 2).totalBytes, 176U);
}

TEST(Stack, ArgumentPositions) {
    using Positions = ArgumentPositions;
    EXPECT_EQ(argumentPositions(Stage::RayGeneration, 2), Positions{});
    EXPECT_EQ(argumentPositions(Stage::Intersection, 2), Positions{});
    EXPECT_EQ(argumentPositions(Stage::Callable, 1), Positions{0});
    EXPECT_EQ(argumentPositions(Stage::Miss, 1, {.hasPayload = false}), Positions{});
    EXPECT_EQ(argumentPositions(Stage::AnyHit, 2), (Positions{0, 1}));
    EXPECT_EQ(argumentPositions(Stage::ClosestHit, 1, {.hasPayload = false}), (Positions{std::nullopt, 0}));
    EXPECT_EQ(argumentPositions(Stage::ClosestHit, 2, {.hasAttributes = false}), Positions{0});
    EXPECT_EQ(argumentPositions(Stage::ClosestHit, 1), Positions{0});
}

TEST(Stack, OnlyShortCachedPointersArePadded) {
    EXPECT_FALSE(StackTarget{}.padsPayloadPointer());
    EXPECT_TRUE(StackTarget{.has32BitPointers = true}.padsPayloadPointer());
    EXPECT_FALSE((StackTarget{.has32BitPointers = true, .hasUncachedStores = true}.padsPayloadPointer()));
}

class StackLiveness : public testing::Test {
protected:
    const std::vector<FrameEntry>& spillsOf(std::string_view name) {
        return frameOf(analysis, name).sites.at(0).spills;
    }

    StackAnalysis analysis = analyze("stack/liveness.lib.dxil");
};

TEST_F(StackLiveness, DispatchValuesConstantsAndHandlesAreRecomputed) {
    EXPECT_THAT(spillsOf("Recomputed"), IsEmpty());
}

TEST_F(StackLiveness, ALoopKeepsItsCounterAndItsSum) {
    EXPECT_EQ(spillsOf("Loop").size(), 2U);
}

TEST_F(StackLiveness, AnArrayThatIsDoneBeforeTheCallGoesToScratchMemory) {
    EXPECT_THAT(labelsOf(frameOf(analysis, "Arrays").entries), ElementsAre("Payload", "[4 x float]"));
    EXPECT_EQ(shaderOf(analysis, "Arrays").scratchBytes, 32U);
    EXPECT_EQ(frameOf(analyze("stack/liveness.lib.dxil", {.hasScratchMemory = false}), "Arrays").allocaBytes, 52U);
}

TEST_F(StackLiveness, SystemValuesReadAfterTheCallAreSpilled) {
    EXPECT_THAT(labelsOf(spillsOf("SystemValues")), ElementsAre("InstanceID", "WorldRayOrigin[2]", "barycentrics[1]"));
}

TEST_F(StackLiveness, AHelpersCallCountsWithWhatBothFunctionsKeep) {
    EXPECT_EQ(spillsOf("Helper").size(), 2U);
    EXPECT_EQ(frameOf(analysis, "Helper").allocaBytes, 4U);
}

TEST_F(StackLiveness, WithoutSubobjectsTheAttributesDecideTheType) {
    EXPECT_TRUE(analysis.isDepthAssumed);
    EXPECT_TRUE(shaderOf(analysis, "Unused").isTypeAssumed);
    EXPECT_THAT(labelsOf(frameOf(analysis, "Unused").entries), ElementsAre("return IP", "payload pointer", "hit kind"));
    EXPECT_FALSE(frameOf(analysis, "SystemValues").isProcedural);
    EXPECT_EQ(analysis.maxAttributeBytes, 32U);
}

TEST_F(StackLiveness, AShaderInBothKindsOfGroupGetsBothFrames) {
    const auto group = [](std::string name, bool isProcedural) {
        return Subobject{.kind = SubobjectKind::HitGroup,
                         .name = std::move(name),
                         .hitGroup = {.isProcedural = isProcedural, .closestHit = "SystemValues"}};
    };
    analysis = analyze("stack/liveness.lib.dxil", {}, {.subobjects = {group("Mesh", false), group("Shape", true)}});
    const std::vector<StackFrame>& frames = shaderOf(analysis, "SystemValues").frames;
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_EQ(frames[0].argumentBytes, 16U);
    EXPECT_EQ(frames[0].spillBytes, 12U);
    EXPECT_EQ(frames[1].argumentBytes, 28U);
    EXPECT_EQ(frames[1].spillBytes, 8U);
}

TEST(StackOfAPart, NamesTheCodeThatItLeavesOut) {
    const auto absentFrom = [](std::string_view name) {
        return analyzeStack(test::valueOf(buildStateObject(*test::loadShader(name)))).absentCode;
    };
    EXPECT_THAT(absentFrom("unchecked/caller.lib.dxil"), testing::ElementsAre("Brightness"));
    EXPECT_THAT(absentFrom("unchecked/groups.lib.dxil"), testing::ElementsAre("Plaster"));
    EXPECT_THAT(absentFrom("pipeline/rays.lib.dxil"), testing::IsEmpty());
}

}  // namespace
}  // namespace dxlens::raytracing
