#include "core/dxil/signature_access.h"
#include "core/patch/driver.h"
#include "core/patch/passes/relink.h"
#include "core/patch/passes/repack/repack.h"
#include "core/signature/linkage.h"
#include "core/signature/validity.h"
#include "tests/signature/declarations.h"
#include "tests/support/data.h"

#include <algorithm>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::signature {
namespace {

using dxil::Shader;
using dxil::Stage;
using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

std::vector<Shader> pipelineOf(const std::string& outputs, const std::string& inputs) {
    return {shaderOf(Stage::Vertex, {.outputs = outputs}), shaderOf(Stage::Pixel, {.inputs = inputs})};
}

std::vector<dxil::ShaderPtr> load(std::string_view stem, std::initializer_list<std::string_view> stages) {
    std::vector<dxil::ShaderPtr> shaders;
    for (const std::string_view stage : stages)
        shaders.push_back(test::loadShader(text("{}.{}.dxil", stem, stage)));
    return shaders;
}

/// "UV:2" for an element of two columns.
std::vector<std::string> sizesOf(const dxil::Signature& elements) {
    std::vector<std::string> sizes;
    for (const dxil::SignatureElement& element : elements)
        sizes.push_back(text("{}:{}", element.semantic, element.cols));
    return sizes;
}

/// "D2.x=41" for each store of a constant to user data, and "D2.x" for each load of it.
std::vector<std::string> accessesOf(const Shader& shader, dxil::SignatureKind kind) {
    std::vector<std::string> names;
    for (const ir::ValueId call : shader.module.instructions(shader.entry().function)) {
        const auto access = dxil::signatureAccess(shader.module, call, shader.stage);
        if (!access || access->signature != kind)
            continue;
        const dxil::SignatureElement& element = shader.entry().signature(kind)[access->element];
        if (element.kind == dxil::SemanticKind::Arbitrary)
            names.push_back(
                text("{}{}.{}{}", element.semantic, element.indices.at(access->row.value()),
                     columnLetters(1U << access->col),
                     access->isStore() ? text("={}", shader.module.integerOf(access->stored).value()) : ""));
    }
    return names;
}

uint32_t optimizedRows(const dxil::Signature& outputs) {
    return usedRows(movedTo(outputs, pack(outputs, {Point::VSOut}, Strategy::Optimized).locations));
}

int64_t figureOf(const patch::EditLog& log, std::string_view key) {
    return std::ranges::find(log.figures, key, &patch::Figure::key)->value;
}

void expectSound(const std::vector<Shader>& pair) {
    for (const Wire& wire : linkStages(pair[0], pair[1]).wires)
        EXPECT_FALSE(isBroken(wire.state)) << nameOf(wire, pair[1].entry());
    EXPECT_THAT(checkSignature(pair[0].entry().outputs(), {Point::VSOut}), IsEmpty());
    EXPECT_THAT(checkSignature(pair[1].entry().inputs(), {Point::PSIn}), IsEmpty());
}

void expectSound(const patch::Result& result) {
    EXPECT_THAT(checkLinkage(result.shaders), IsEmpty());
    for (const dxil::ShaderPtr& shader : result.shaders)
        EXPECT_THAT(checkSignatures(*shader), IsEmpty());
}

TEST(Relink, LeavesASoundPipelineAlone) {
    std::vector<Shader> shaders = pipelineOf("float4 A; float4 B", "float4 A");
    EXPECT_THAT(valueOf(patch::relink(shaders)).edits, IsEmpty());
}

TEST(Relink, MovesInputsAndMakesRoomForThem) {
    std::vector<Shader> shaders =
        pipelineOf("float4 A; float B; float2 C[2]", "uint SV_IsFrontFace; float2 C1; float4 A");
    EXPECT_EQ(valueOf(patch::relink(shaders)).edits.size(), 3U);
    EXPECT_THAT(locationsOf(shaders[1].entry().inputs()), ElementsAre(Location{1, 0}, Location{2, 1}, Location{0, 0}));
    expectSound(shaders);
}

TEST(Relink, SaysWhyNoMoveCanCureALink) {
    const auto refusalOf = [](std::vector<Shader> shaders) { return errorOf(patch::relink(shaders)); };
    EXPECT_THAT(refusalOf(pipelineOf("float A", "float B")), HasSubstr("has no such output"));
    EXPECT_THAT(refusalOf(pipelineOf("float3 A", "float4 A")), HasSubstr("A is float3"));
    EXPECT_THAT(refusalOf(pipelineOf("float A; float B", "float A; centroid float B")),
                HasSubstr("one interpolation mode"));
    EXPECT_THAT(refusalOf(pipelineOf("float A0; float A1", "float A[2]")), HasSubstr("A0-1 is one array"));
    EXPECT_THAT(refusalOf({shaderOf(Stage::Pixel, {}), shaderOf(Stage::Pixel, {})}), HasSubstr("both pixel shaders"));
}

TEST(Relink, MendsACompiledPipeline) {
    const patch::Result result = valueOf(patch::applyPatches(load("examples/link_mismatch", {"vs", "ps"}), "relink"));
    expectSound(result);
    EXPECT_EQ(figureOf(result.logs[0], "inputs_moved"), 2);
}

TEST(Repack, BeatsBothOfDxcsPackers) {
    // First fit puts B beside A, which leaves room for neither distance.
    const std::string members = "float2 A; float B; float2 SV_ClipDistance; float3 SV_CullDistance";
    std::vector<Shader> shaders = pipelineOf(members, members);
    EXPECT_EQ(usedRows(shaders[0].entry().outputs()), 3U);
    EXPECT_EQ(optimizedRows(shaders[0].entry().outputs()), 3U);
    EXPECT_EQ(figureOf(valueOf(patch::repack(shaders, false)), "rows_after"), 2);
    expectSound(shaders);
}

TEST(Repack, KeepsWhatActsByBeingDeclared) {
    std::vector<Shader> shaders = pipelineOf("float4 SV_Position; float A; float B; float SV_ClipDistance; float C",
                                             "sample float A; float B; uint SV_SampleIndex");
    for (dxil::SignatureElement& input : shaders[1].entries.front().signatures[0])
        input.usageMask = 0;
    valueOf(patch::repack(shaders, false));
    EXPECT_THAT(sizesOf(shaders[0].entry().outputs()), ElementsAre("SV_Position:4", "A:1", "SV_ClipDistance:1"));
    EXPECT_THAT(sizesOf(shaders[1].entry().inputs()), ElementsAre("A:1", "SV_SampleIndex:1"));
}

TEST(Repack, KeepsAnArrayInLineWithTheRowsThatReadIt) {
    std::vector<Shader> shaders = pipelineOf("float4 GONE; float2 A[3]; float2 B", "float2 A2; float2 B; float2 A0");
    EXPECT_EQ(figureOf(valueOf(patch::repack(shaders, false)), "rows_after"), 3);
    expectSound(shaders);
}

TEST(Repack, LeavesTheLinksOfAPassThroughHullShader) {
    std::vector<Shader> shaders = {shaderOf(Stage::Vertex, {.outputs = "float4 A; float4 UNREAD"}),
                                   shaderOf(Stage::Hull, {.inputs = "float4 A", .outputs = "float4 A"})};
    const patch::EditLog log = valueOf(patch::repack(shaders, false));
    EXPECT_THAT(log.edits, IsEmpty());
    EXPECT_EQ(log.summary, "Nothing to repack: every link is one of a pass-through hull shader.");
}

TEST(Repack, RefusesALinkThatNoLayoutMends) {
    std::vector<Shader> shaders = pipelineOf("uint A", "float A");
    EXPECT_THAT(errorOf(patch::repack(shaders, false)), HasSubstr("A is uint"));
}

TEST(Repack, RandomLinksComeOutSoundSmallAndStable) {
    std::mt19937 random(3);
    for (int round = 0; round < 60; ++round) {
        std::vector<std::string> members = randomMembers(random);
        const std::string outputs = llvm::join(members, ";");
        std::ranges::shuffle(members, random);
        const bool declaresAll = round % 3 == 0;
        members.resize(declaresAll ? members.size() : 1 + random() % members.size());
        const std::string inputs = llvm::join(members, ";") + ";uint SV_IsFrontFace";
        SCOPED_TRACE(text("{} -> {}", outputs, inputs));

        std::vector<Shader> shaders = pipelineOf(outputs, inputs);
        const bool keepsAll = round % 2 == 0;
        EXPECT_GE(figureOf(valueOf(patch::repack(shaders, keepsAll)), "rows_saved"), 0);
        expectSound(shaders);
        const dxil::Signature kept = shaders[0].entry().outputs();
        // A consumer that leaves members out may not grow, which can cost the producer a row.
        if (declaresAll) {
            EXPECT_LE(usedRows(kept), optimizedRows(kept));
        }
        EXPECT_THAT(valueOf(patch::repack(shaders, keepsAll)).edits, IsEmpty());
    }
}

TEST(Repack, WhatDiesInOneStageIsDroppedFromAllBefore) {
    const auto originals = load("signature/five_stages", {"vs", "hs", "ds", "gs", "ps"});
    const patch::Result result = valueOf(patch::applyPatches(originals, "repack"));
    expectSound(result);
    const auto entryOf = [&](size_t stage) { return result.shaders[stage]->entry(); };
    EXPECT_THAT(sizesOf(entryOf(3).outputs()), ElementsAre("SV_Position:4", "SV_ClipDistance:1", "TEXCOORD:2", "BAND:2",
                                                           "SV_RenderTargetArrayIndex:1"));
    EXPECT_THAT(sizesOf(entryOf(2).patchConstants()),
                ElementsAre("SV_TessFactor:1", "SV_InsideTessFactor:1", "CENTRE:3"));
    EXPECT_THAT(sizesOf(entryOf(2).inputs()), ElementsAre("DETAIL:1", "PLACE:3", "TEXCOORD:2", "BAND:2"));
    EXPECT_EQ(sizesOf(entryOf(0).outputs()), sizesOf(entryOf(2).inputs()));
    EXPECT_EQ(usedRows(entryOf(0).outputs()), 3U);
    EXPECT_EQ(sizesOf(entryOf(0).inputs()), sizesOf(originals[0]->entry().inputs()));
    EXPECT_THAT(result.shaders[0]->resources, IsEmpty());
    EXPECT_GT(figureOf(result.logs[0], "instructions_saved"), 20);
}

TEST(Repack, ClosesUpColumnsAndTrimsArrays) {
    const patch::Result result = valueOf(patch::applyPatches(load("signature/sparse", {"vs", "ps"}), "repack"));
    expectSound(result);
    EXPECT_EQ(figureOf(result.logs[0], "rows_before"), 6);
    EXPECT_EQ(figureOf(result.logs[0], "rows_after"), 2);
    EXPECT_THAT(accessesOf(*result.shaders[0], dxil::SignatureKind::Output),
                UnorderedElementsAre("A_W0.x=4", "B_YW0.x=6", "B_YW0.y=8", "D_Z1.x=15"));
    EXPECT_THAT(accessesOf(*result.shaders[1], dxil::SignatureKind::Input),
                UnorderedElementsAre("A_W0.x", "B_YW0.x", "B_YW0.y", "D_Z1.x"));
    EXPECT_THAT(valueOf(patch::applyPatches(result.shaders, "repack")).logs[0].edits, IsEmpty());
}

TEST(Repack, KeepsTheColumnsOfOutputsThatStayWhole) {
    const patch::Result result =
        valueOf(patch::applyPatches(load("signature/sparse", {"vs", "ps"}), "repack", {.keepsAllOutputs = true}));
    expectSound(result);
    EXPECT_THAT(accessesOf(*result.shaders[1], dxil::SignatureKind::Input),
                UnorderedElementsAre("A0.w", "B0.y", "B0.w", "D1.z"));
}

TEST(Repack, KeepsEveryRowThatTheProducerIndexes) {
    const patch::Result result = valueOf(patch::applyPatches(load("signature/sparse", {"indexed.vs", "ps"}), "repack"));
    expectSound(result);
    EXPECT_EQ(result.shaders[0]->entry().outputs().back().displayName(), "D_Z0-2");
    EXPECT_EQ(result.shaders[1]->entry().inputs().back().displayName(), "D_Z1");
    EXPECT_EQ(figureOf(result.logs[0], "rows_after"), 4);
}

TEST(Repack, ClosesUpAlikeAllThatOneArrayFeeds) {
    std::vector<Shader> shaders = pipelineOf("float4 A[2]", "float4 A0; float4 A1");
    dxil::Signature& inputs = shaders[1].entries.front().signatures[0];
    inputs[0].usageMask = 0b0010;
    inputs[1].usageMask = 0b1000;
    valueOf(patch::repack(shaders, false));
    expectSound(shaders);
    EXPECT_THAT(sizesOf(shaders[0].entry().outputs()), ElementsAre("A_YW:2"));
    EXPECT_THAT(sizesOf(inputs), ElementsAre("A_YW:1", "A_YW:2"));
    EXPECT_EQ(inputs[1].usageMask, 0b0010);
}

TEST(Repack, LeavesColumnsInPlaceIfTheirNewNameIsTakenOrTooLong) {
    for (const std::string& name : {std::string("A"), std::string(63, 'L')}) {
        const std::string members = text("float4 {}; float a_z", name);
        std::vector<Shader> shaders = pipelineOf(members, members);
        shaders[1].entries.front().signatures[0][0].usageMask = 0b0100;
        valueOf(patch::repack(shaders, false));
        expectSound(shaders);
        EXPECT_THAT(sizesOf(shaders[0].entry().outputs()), ElementsAre(name + ":3", "a_z:1"));
        EXPECT_EQ(shaders[0].entry().outputs()[0].usageMask, 0b0111);
    }
}

TEST(Repack, LeavesALinkWhoseRasterizedStreamIsUnknown) {
    std::vector<Shader> shaders = {shaderOf(Stage::Geometry, {.outputs = "float4 SV_Position; float4 A"}),
                                   shaderOf(Stage::Pixel, {.inputs = "float4 SV_Position; float2 A"})};
    dxil::Signature& outputs = shaders[0].entries.front().signature(dxil::SignatureKind::Output);
    for (dxil::SignatureElement output : dxil::Signature(outputs)) {
        output.stream = 1;
        outputs.push_back(output);
    }
    const patch::EditLog log = valueOf(patch::repack(shaders, false));
    EXPECT_THAT(log.edits, IsEmpty());
    EXPECT_THAT(log.summary, HasSubstr("which stream is rasterized"));
}

TEST(Repack, CanKeepEveryOutputForStreamOutput) {
    const auto originals = load("signature/five_stages", {"gs", "ps"});
    const patch::Result result = valueOf(patch::applyPatches(originals, "repack", {.keepsAllOutputs = true}));
    expectSound(result);
    EXPECT_EQ(sizesOf(result.shaders[0]->entry().outputs()), sizesOf(originals[0]->entry().outputs()));
    EXPECT_EQ(figureOf(result.logs[0], "instructions_saved"), 0);
}

TEST(Repack, AMeshShaderKeepsWhatIsOnlyEvaluated) {
    const patch::Result result = valueOf(patch::applyPatches(load("signature/evaluated", {"ms", "ps"}), "repack"));
    expectSound(result);
    const dxil::EntryPoint& mesh = result.shaders[0]->entry();
    EXPECT_THAT(sizesOf(mesh.outputs()), ElementsAre("SV_Position:4", "TEXCOORD_Y:1", "CORNER:1", "WEIGHT_XZ:2"));
    EXPECT_THAT(sizesOf(mesh.patchConstants()), UnorderedElementsAre("MATERIAL:1", "SV_CullPrimitive:1"));
}

TEST(Repack, LeavesTheStreamsThatAreNotRasterized) {
    const auto originals = load("examples/cubemap_streams", {"vs", "gs", "ps"});
    const patch::Result result = valueOf(patch::applyPatches(originals, "repack"));
    expectSound(result);
    for (const dxil::SignatureElement& output : originals[1]->entry().outputs())
        EXPECT_TRUE(output.stream == 0 || std::ranges::count(result.shaders[1]->entry().outputs(), output) == 1);
    // The rasterized one may be streamed out too.
    EXPECT_EQ(sizesOf(result.shaders[1]->entry().outputs()), sizesOf(originals[1]->entry().outputs()));
}

}  // namespace
}  // namespace dxlens::signature
