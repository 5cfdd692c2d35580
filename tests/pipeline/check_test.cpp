#include "core/input/input.h"
#include "core/patch/edits.h"
#include "core/patch/finish.h"
#include "core/pipeline/bindings.h"
#include "core/pipeline/check.h"
#include "core/pipeline/rules.h"
#include "core/rootsig/text.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::pipeline {
namespace {

using raytracing::Subobject;
using raytracing::SubobjectKind;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::initializer_list<std::string_view>;

std::vector<dxil::ShaderPtr> load(Names names) {
    std::vector<dxil::ShaderPtr> shaders;
    for (const std::string_view name : names)
        shaders.push_back(test::loadShader(text("{}.dxil", name)));
    return shaders;
}

std::vector<Diagnostic> check(Names names, const Settings& settings = {}) {
    return checkPipeline(load(names), settings);
}

/// A warning's rule is followed by a question mark.
std::vector<std::string> rulesOf(const std::vector<Diagnostic>& findings) {
    std::vector<std::string> rules;
    for (const Diagnostic& finding : findings) {
        EXPECT_NE(findRule(finding.rule), nullptr) << finding.rule;
        EXPECT_NE(finding.fix, "");
        rules.push_back(finding.rule + (finding.severity == Severity::Warning ? "?" : ""));
    }
    return rules;
}

Settings withRoot(std::string_view source) {
    return {
        .rootSignatures = {{"given.rts", rootsig::writeRootSignature(valueOf(rootsig::parseRootSignature(source)))}}};
}

std::vector<Diagnostic> checkEdited(std::string_view name, const std::function<void(dxil::Shader&)>& edit) {
    dxil::Shader shader = *load({name}).front();
    edit(shader);
    return checkPipeline(std::vector{std::make_shared<const dxil::Shader>(std::move(shader))});
}

TEST(StageRules, TakeStagesInAnyOrderAndWithGaps) {
    EXPECT_THAT(check({"viewid/chain.ps", "viewid/chain.ds", "viewid/chain.vs", "viewid/chain.gs", "viewid/chain.hs"}),
                IsEmpty());
    EXPECT_THAT(check({"viewid/chain.ds", "viewid/chain.hs"}), IsEmpty());
}

TEST(StageRules, RefuseSetsThatAreNoPipeline) {
    EXPECT_THAT(rulesOf(check({"viewid/chain.ps", "viewid/chain.face"})), ElementsAre("stage-duplicate"));
    EXPECT_THAT(rulesOf(check({"pipeline/bindings.cs", "viewid/chain.ps"})), ElementsAre("stage-compute"));
    EXPECT_THAT(rulesOf(check({"viewid/chain.ms", "viewid/chain.vs"})), ElementsAre("stage-mesh"));
    EXPECT_THAT(rulesOf(check({"examples/meshlet_culling.as", "viewid/chain.ps"})), ElementsAre("stage-mesh-missing"));
}

TEST(StageRules, RefuseAMixOfDxbcAndDxil) {
    const auto legacy = [](dxil::Stage stage) {
        return std::make_shared<const dxil::Shader>(dxil::Shader{.path = "old.dxbc",
                                                                 .form = dxil::Form::Legacy,
                                                                 .stage = stage,
                                                                 .shaderModel = {5, 0},
                                                                 .entries = {{.name = "main", .stage = stage}}});
    };
    const std::vector<Diagnostic> findings =
        checkPipeline(std::vector{load({"viewid/chain.vs"}).front(), legacy(dxil::Stage::Pixel)});
    ASSERT_THAT(rulesOf(findings), ElementsAre("stage-bytecode"));
    EXPECT_THAT(findings[0].message, HasSubstr("old.dxbc is ps_5_0"));
    EXPECT_EQ(findings[0].messageId, 1046U);
    EXPECT_THAT(checkPipeline(std::vector{legacy(dxil::Stage::Vertex), legacy(dxil::Stage::Geometry)}), IsEmpty());
}

TEST(StageRules, WantAPositionOnlyBeforeAPixelShader) {
    EXPECT_THAT(check({"pipeline/bindings.blind"}), IsEmpty());
    EXPECT_THAT(rulesOf(check({"pipeline/bindings.blind", "pipeline/bindings.ps"})), ElementsAre("position-missing"));
}

TEST(Diagnostics, CarryTheMessageIdTheLineAndThePatch) {
    const Diagnostic finding = check({"examples/link_mismatch.vs", "examples/link_mismatch.ps"}).at(0);
    EXPECT_EQ(finding.messageId, 660U);
    EXPECT_EQ(finding.source.file, "link_mismatch.hlsl");
    EXPECT_EQ(finding.patch, "relink");
    EXPECT_THAT(check({"examples/link_mismatch.vs", "examples/link_mismatch.ps"}, {.silencedRules = {"link-register"}}),
                IsEmpty());
}

TEST(RootRules, FindHeapsIndicesAndOverruns) {
    const std::string heap = "RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED), ";
    EXPECT_THAT(check({"pipeline/bindings.cs"}, withRoot(heap + "CBV(b0)")), IsEmpty());
    const std::vector<Diagnostic> closed = check({"pipeline/bindings.cs"}, withRoot("CBV(b0)"));
    ASSERT_THAT(rulesOf(closed), ElementsAre("root-heap-flag"));
    EXPECT_EQ(closed[0].messageId, 882U);

    const std::vector<Diagnostic> findings =
        check({"pipeline/bindings.cs"}, withRoot(heap + "RootConstants(num32BitConstants=1, b0)"));
    ASSERT_THAT(rulesOf(findings), ElementsAre("root-constants-overrun", "root-constants-indexed?"));
    EXPECT_THAT(findings[0].message, HasSubstr("read at gain, up to byte 8"));
    EXPECT_EQ(findings[0].source.line, 15U);
}

TEST(RootRules, MeasureSixteenBitConstantsInHalves) {
    EXPECT_THAT(check({"pipeline/bindings.halves"}, withRoot("UAV(u0), RootConstants(num32BitConstants=2, b1)")),
                IsEmpty());
    EXPECT_THAT(
        check({"pipeline/bindings.halves"}, withRoot("UAV(u0), RootConstants(num32BitConstants=1, b1)")).at(0).message,
        HasSubstr("read at h2, up to byte 6"));
}

TEST(RootRules, PreferTheGivenSignatureToEmbeddedOnes) {
    const Names stages = {"pipeline/bindings.vs", "pipeline/bindings.ps"};
    EXPECT_THAT(rulesOf(check(stages)), ElementsAre("root-differs?", "root-input-layout-flag?"));
    EXPECT_THAT(check(stages, withRoot("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0)")), IsEmpty());

    Settings settings = withRoot("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), CBV(b0)");
    settings.inputLayout = {{.semantic = "POSITION", .format = "R32G32B32A32_FLOAT"}};
    EXPECT_THAT(rulesOf(check(stages, settings)), ElementsAre("root-input-layout-flag", "root-visibility"));
    EXPECT_THAT(check(stages, settings).back().message, HasSubstr("by a DENY flag"));
}

TEST(RootRules, RefuseAShortRangeAndATextureBehindARootDescriptor) {
    const auto rulesFor = [](std::string_view stem) {
        const std::string path = test::dataPath(text("check/{}.rts", stem));
        return rulesOf(check({text("check/{}.cs", stem)},
                             {.rootSignatures = {{path, valueOf(input::loadFile(path)).rootSignature}}}));
    };
    EXPECT_THAT(rulesFor("root_array_beyond_range"), ElementsAre("root-range"));
    EXPECT_THAT(rulesFor("root_texture_as_descriptor"), ElementsAre("root-descriptor"));
}

TEST(RootRules, RefuseALocalOrDamagedSignature) {
    EXPECT_THAT(rulesOf(check({"pipeline/bindings.ps"}, withRoot("RootFlags(LOCAL_ROOT_SIGNATURE), CBV(b0)"))),
                ElementsAre("root-local"));
    EXPECT_THAT(rulesOf(check({"pipeline/bindings.ps"}, {.rootSignatures = {{"cut.rts", {2, 0, 0}}}})),
                ElementsAre("root-damaged"));
}

TEST(RootRules, TakeTwoSignaturesOnlyAsTheGlobalAndLocalOfALibrary) {
    Settings settings = withRoot("SRV(t0)");
    settings.rootSignatures.push_back(
        withRoot("RootFlags(LOCAL_ROOT_SIGNATURE), DescriptorTable(UAV(u0))").rootSignatures[0]);
    settings.rootSignatures.back().path = "local.rts";
    EXPECT_THAT(check({"pipeline/rays.lib"}, settings), IsEmpty());
    EXPECT_THAT(rulesOf(check({"pipeline/bindings.ps"}, settings)), ElementsAre("root-duplicate"));
}

TEST(Bindings, JoinTheStagesThatShareAResource) {
    const std::vector<dxil::ShaderPtr> shaders = load({"pipeline/bindings.vs", "pipeline/bindings.ps"});
    const BindingMap map = mapBindings(shaders, withRoot("SRV(t0), CBV(b0, visibility=SHADER_VISIBILITY_VERTEX)"));
    ASSERT_EQ(map.resources.size(), 1U);
    EXPECT_THAT(map.resources[0].shaders, ElementsAre(0, 1));
    EXPECT_THAT(map.resources[0].feeds, ElementsAre(BindingMap::Feed{0, 1, true}, BindingMap::Feed{0, 1, false}));
}

Subobject shaderConfig(uint32_t payload, uint32_t attributes, std::string name = "Sizes") {
    return {.kind = SubobjectKind::ShaderConfig,
            .name = std::move(name),
            .maxPayloadBytes = payload,
            .maxAttributeBytes = attributes};
}

Subobject pipelineConfig(uint32_t depth) {
    return {.kind = SubobjectKind::PipelineConfig, .name = "Depth", .maxRecursionDepth = depth};
}

Subobject association(const std::string& subobject, const std::string& target) {
    return {.kind = SubobjectKind::Association,
            .name = subobject + "To" + target,
            .associated = subobject,
            .exports = {target}};
}

Subobject root(std::string name, std::string_view source, bool isLocal) {
    return raytracing::rootSignatureSubobject(std::move(name), valueOf(rootsig::parseRootSignature(source)), isLocal);
}

std::vector<std::string> rulesWith(std::vector<Subobject> subobjects, std::string_view library = "pipeline/rays.lib") {
    return rulesOf(check({library}, {.application = {std::move(subobjects)}}));
}

TEST(StateObjectRules, LeaveWhatIsAbsentToTheApplication) {
    EXPECT_THAT(rulesWith({}), IsEmpty());
    EXPECT_THAT(rulesWith({root("Locals", "CBV(b5)", true)}), IsEmpty());
    EXPECT_THAT(rulesWith({root("Globals", "SRV(t0)", false)}), ElementsAre("root-unbound"));
    EXPECT_THAT(check({"pipeline/rays.lib"}, withRoot("SRV(t0), DescriptorTable(UAV(u0))")), IsEmpty());
}

TEST(StateObjectRules, RefuseSubobjectsThatCannotBeRead) {
    const std::vector<Diagnostic> findings = checkEdited("pipeline/rays.lib", [](dxil::Shader& library) {
        const container::Subobject cut{
            .kind = SubobjectKind::LocalRootSignature, .name = "Cut", .rootSignature = {2, 0, 0, 0}};
        patch::setSubobjects(library, {&cut, 1});
        valueOf(patch::finish(library));
    });
    ASSERT_THAT(rulesOf(findings), ElementsAre("subobjects-damaged"));
    EXPECT_THAT(findings[0].message, HasSubstr("Cut"));
    EXPECT_EQ(findings[0].messageId, 1194U);
}

TEST(StateObjectRules, RefuseRecordsThatCannotBeBound) {
    EXPECT_THAT(rulesOf(check({"check/dxr_record_too_large.lib"})), ElementsAre("record-size"));
    EXPECT_THAT(rulesOf(check({"check/dxr_local_global_overlap.lib"})), ElementsAre("record-overlap"));
    EXPECT_THAT(rulesOf(check({"check/dxr_resource_without_register.lib"})), ElementsAre("resource-unassigned"));
}

TEST(StateObjectRules, CompareSizesWithTheShaderConfig) {
    EXPECT_THAT(rulesWith({shaderConfig(16, 12)}), IsEmpty());
    EXPECT_THAT(rulesWith({shaderConfig(12, 12)}), ElementsAre("config-payload", "config-payload"));
    EXPECT_THAT(rulesWith({shaderConfig(16, 8)}), ElementsAre("config-attributes"));
    EXPECT_THAT(rulesWith({shaderConfig(16, 36)}), ElementsAre("config-limit"));
    EXPECT_THAT(rulesWith({shaderConfig(16, 8)}, "pipeline/rays.qualified"), IsEmpty());
    // Only the hit shader's parameter counts, not the call in the ray generation shader.
    EXPECT_THAT(rulesWith({shaderConfig(0, 8)}, "pipeline/rays.qualified"), ElementsAre("config-payload"));
}

TEST(StateObjectRules, WantOneConfigForAll) {
    EXPECT_THAT(rulesWith({shaderConfig(16, 12), shaderConfig(32, 12, "Other"), association("Other", "Group")}),
                ElementsAre("config-mismatch"));
    EXPECT_THAT(rulesWith({shaderConfig(16, 12), association("Sizes", "Group")}), ElementsAre("config-missing?"));
}

TEST(StateObjectRules, OnlyWarnOfATraceThatMayNeverRun) {
    EXPECT_THAT(rulesWith({pipelineConfig(2)}), IsEmpty());
    EXPECT_THAT(rulesWith({pipelineConfig(1)}), ElementsAre("config-recursion?"));
    EXPECT_THAT(rulesWith({pipelineConfig(0)}), ElementsAre("config-recursion", "config-recursion"));
    EXPECT_THAT(rulesWith({pipelineConfig(32)}), ElementsAre("config-limit"));
}

TEST(StateObjectRules, RefuseSkippingEveryKindOfPrimitive) {
    Subobject config{.kind = SubobjectKind::PipelineConfig1, .name = "Skip", .flags = 0x100, .maxRecursionDepth = 2};
    EXPECT_THAT(rulesWith({config}), IsEmpty());
    config.flags = 0x300;
    EXPECT_THAT(rulesWith({config}), ElementsAre("config-flags"));
}

TEST(StateObjectRules, CompareTheShadersOfAHitGroup) {
    const Subobject mixed{
        .kind = SubobjectKind::HitGroup, .name = "Mixed", .hitGroup = {.anyHit = "Cutout", .closestHit = "Hit"}};
    EXPECT_THAT(rulesWith({mixed}), ElementsAre("hit-group-attributes?", "hit-group-payload?"));
}

TEST(StateObjectRules, CompareRootSignaturesAcrossExports) {
    EXPECT_THAT(rulesWith({root("Clamp", "StaticSampler(s0, addressU=TEXTURE_ADDRESS_CLAMP)", true),
                           root("Wrap", "StaticSampler(s0)", true), association("Wrap", "Group")}),
                ElementsAre("record-static-sampler"));
    EXPECT_THAT(rulesWith({root("All", "SRV(t0), DescriptorTable(UAV(u0))", false), root("Few", "SRV(t0)", false),
                           association("Few", "Group")}),
                ElementsAre("record-globals-differ?"));
}

TEST(ViewRules, ApplyFromTheSecondView) {
    const Names pair = {"viewid/chain.vs", "viewid/chain.face"};
    EXPECT_THAT(check(pair), IsEmpty());
    EXPECT_THAT(rulesOf(check(pair, {.views = 2})), ElementsAre("view-signature"));
    EXPECT_THAT(rulesOf(check({"viewid/chain.ms"}, {.views = 2})), ElementsAre("view-mesh-storage"));

    const Names all = {"viewid/chain.vs", "viewid/chain.hs", "viewid/chain.ds", "viewid/chain.gs", "viewid/chain.ps"};
    EXPECT_THAT(rulesOf(check(all, {.views = 2})), ElementsAre("view-tess-factor?"));
    const std::vector<Diagnostic> findings = check(all, {.views = 3});
    ASSERT_THAT(rulesOf(findings), ElementsAre("view-storage", "view-tess-factor?"));
    EXPECT_THAT(findings[0].message, HasSubstr("1152 of 1024 scalars: 5 scalars in SV_Position and EYE"));
}

TEST(ViewRules, WarnOfEachMissWithItsChain) {
    const std::vector<Diagnostic> findings = check({"viewid_gaps/u8.ps"});
    ASSERT_THAT(rulesOf(findings), ElementsAre("view-missed?", "view-missed-input?"));
    EXPECT_THAT(findings[1].trace.front().text, HasSubstr("LoadInput A"));
    EXPECT_THAT(findings[1].trace.back().text, HasSubstr("StoreOutput SV_Target"));
}

TEST(ViewRules, WantAnEmptyRowForViewId) {
    const auto findings = checkEdited("viewid_gaps/c1.ps", [](dxil::Shader& shader) {
        dxil::SignatureElement& input = shader.entries[0].signature(dxil::SignatureKind::Input)[0];
        input.rows = dxil::kSignatureRows;
        for (uint32_t row = 1; row < input.rows; ++row)
            input.indices.push_back(row);
    });
    EXPECT_THAT(rulesOf(findings), testing::Contains("view-id-slot"));
}

TEST(ContainerRules, CompareTheStoredStateWithTheCode) {
    EXPECT_THAT(check({"viewid/shared_static.hs"}), IsEmpty());
    const auto stale =
        checkEdited("viewid/chain.vs", [](dxil::Shader& shader) { (*shader.storedViewIdState)[2] = 0xE0; });
    ASSERT_THAT(rulesOf(stale), ElementsAre("part-stale", "view-state-stale?"));
    EXPECT_THAT(stale[1].message, HasSubstr("does not say that EYE.x depends on SV_ViewID"));
    EXPECT_THAT(
        rulesOf(checkEdited("viewid/chain.vs", [](dxil::Shader& shader) { shader.storedViewIdState->pop_back(); })),
        testing::Contains("view-state-damaged"));
}

TEST(ContainerRules, TellWrongHashesFromAbsentOnes) {
    const container::Container original = load({"viewid/chain.ps"}).front()->container;
    const auto rulesAfter = [&](const std::function<void(ByteBuffer&)>& edit) {
        ByteBuffer bytes = original.bytes;
        edit(bytes);
        return rulesOf(checkPipeline(valueOf(input::loadBytes("edited.dxil", bytes)).shaders));
    };
    const auto flipIn = [&](std::string_view name, size_t offset) {
        return [&, name, offset](ByteBuffer& bytes) {
            bytes[original.find(name)->data() - original.bytes.data() + offset] ^= 1;
        };
    };
    EXPECT_THAT(rulesAfter([](ByteBuffer& bytes) { std::fill_n(&bytes[4], 16, 0); }), ElementsAre("hash-unsigned?"));
    EXPECT_THAT(rulesAfter([](ByteBuffer& bytes) { std::fill_n(&bytes[4], 16, 1); }), ElementsAre("hash-unsigned?"));
    EXPECT_THAT(rulesAfter(flipIn("HASH", 4)), ElementsAre("hash-wrong", "hash-part?"));
    EXPECT_THAT(rulesAfter(flipIn("SFI0", 0)), ElementsAre("part-stale", "hash-wrong"));
}

}  // namespace
}  // namespace dxlens::pipeline
