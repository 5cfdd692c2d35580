#include "core/patch/driver.h"
#include "core/patch/passes/urb/buffer_plan.h"
#include "core/rootsig/text.h"
#include "core/signature/linkage.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

// A patched pipeline does what the original did, together with the files around it.
namespace dxlens::patch {
namespace {

using test::valueOf;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::vector<dxil::ShaderPtr> named(std::initializer_list<std::string_view> names, std::string_view folder = "patch") {
    std::vector<dxil::ShaderPtr> shaders;
    for (const std::string_view name : names)
        shaders.push_back(test::loadShader(text("{}/{}.dxil", folder, name)));
    return shaders;
}

Options withRootSignature(std::string_view hlsl) {
    return {.rootSignatures{{"given.rts", valueOf(rootsig::parseRootSignature(hlsl)), container::HashStatus::Valid}}};
}

TEST(PatchMeaning, AMeshShaderAndItsPixelShaderKeepEqualWidths) {
    for (const bool keepsAll : {false, true}) {
        const Result result =
            valueOf(applyPatches(named({"wide.ms", "wide.ps"}), "repack", {.keepsAllOutputs = keepsAll}));
        EXPECT_EQ(result.shaders[0]->entry().outputs().back().cols, keepsAll ? 4U : 2U);
        EXPECT_EQ(result.shaders[1]->entry().inputs().back().cols, keepsAll ? 4U : 2U);
    }
}

TEST(PatchMeaning, ShadersThatMeanOtherColumnsDoNotLink) {
    const Result left = valueOf(applyPatches(named({"two.vs", "left.ps"}), "repack"));
    const Result right = valueOf(applyPatches(named({"two.vs", "right.ps"}), "repack"));
    EXPECT_THAT(signature::checkLinkage(right.shaders), testing::IsEmpty());
    const std::vector<dxil::ShaderPtr> crossed[] = {{right.shaders[0], left.shaders[1]},
                                                    {left.shaders[0], right.shaders[1]},
                                                    {test::loadShader("patch/two.vs.dxil"), right.shaders[1]}};
    for (const std::vector<dxil::ShaderPtr>& pair : crossed) {
        EXPECT_THAT(signature::checkLinkage(pair), ElementsAre(Field(&Finding::rule, "link-missing")));
        EXPECT_THAT(test::errorOf(applyPatches(pair, "relink")), HasSubstr("no move can cure this"));
    }
}

TEST(PatchMeaning, AnnouncedStreamOutputKeepsEveryOutput) {
    const Result sparks = valueOf(applyPatches(named({"sparks.vs", "sparks.ps"}), "repack"));
    EXPECT_THAT(sparks.shaders[0]->entry().outputs(),
                Contains(AllOf(Field(&dxil::SignatureElement::semantic, "SPEED"),
                               Field(&dxil::SignatureElement::usageMask, 0b111))));

    const auto outputsWith = [](std::string_view hlsl) {
        const Result result = valueOf(applyPatches(named({"two.vs", "right.ps"}), "repack", withRootSignature(hlsl)));
        return result.shaders[0]->entry().outputs();
    };
    EXPECT_EQ(outputsWith("RootFlags(ALLOW_STREAM_OUTPUT)"), test::loadShader("patch/two.vs.dxil")->entry().outputs());
    EXPECT_EQ(outputsWith("RootFlags(0)").back().cols, 2U);
}

TEST(PatchMeaning, UrbRefusesStagesThatDoNotLink) {
    EXPECT_THAT(test::errorOf(applyPatches(named({"retyped.vs", "retyped.hs", "retyped.ds"}), "urb")),
                AllOf(HasSubstr("do not link"), HasSubstr("WEIGHT is float")));
}

TEST(PatchMeaning, UrbExtendsARootSignatureFileInASpaceThatItLeavesFree) {
    const EditLog log =
        valueOf(applyPatches(named({"flat.vs", "flat.hs", "flat.ds"}), "urb",
                             withRootSignature("RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), UAV(u0, space=1000)")))
            .logs[0];
    EXPECT_EQ(patch::recordedPlan(log)->space, 1001U);
    ASSERT_THAT(log.files, ElementsAre(Field(&SideFile::name, "given.rts")));
    const rootsig::RootSignature extended = valueOf(rootsig::readRootSignature(log.files[0].bytes));
    EXPECT_EQ(extended.flags, 0U);
    EXPECT_EQ(extended.parameters.at(1).registers().label(), "u0, space1001");
}

TEST(PatchMeaning, TheCommandWritesTheExtendedRootSignature) {
    const test::ScratchFolder folder;
    std::vector<std::string> arguments = {"patch", "urb", "-o", folder.path()};
    for (const std::string_view name : {"flat.vs.dxil", "flat.rts", "flat.hs.dxil", "flat.ds.dxil"})
        arguments.push_back(test::dataPath(text("patch/{}", name)));
    ASSERT_EQ(test::runDxlens(arguments).status, 0);
    EXPECT_EQ(valueOf(rootsig::readRootSignature(valueOf(readFile(folder.path("flat.rts"))))).parameters.size(), 2U);
    EXPECT_EQ(test::runDxlens({"check", folder.path()}).status, 0);
}

TEST(PatchMeaning, RecordsSaysThatARootDescriptorIsNoAddress) {
    const EditLog log = valueOf(applyPatches(named({"descriptors.lib"}, "records"), "records")).logs[0];
    for (const std::string_view view : {"raw SRV", "raw UAV", "a CBV", "acceleration structure"})
        EXPECT_THAT(log.requirements,
                    Contains(AllOf(Field(&HostRequirement::binding, testing::StartsWith("byte ")),
                                   Field(&HostRequirement::purpose,
                                         AllOf(HasSubstr("no longer a GPU address"), HasSubstr(view))))));
}

TEST(PatchMeaning, RecordsExtendsAGlobalRootSignatureFileAndNamesWhatTheApplicationsLacks) {
    Options options = withRootSignature("CBV(b9, space=9)");
    options.records.application.subobjects.push_back(raytracing::rootSignatureSubobject("Own", {}, false));
    const EditLog log = valueOf(applyPatches(named({"descriptors.lib"}, "records"), "records", options)).logs[0];
    EXPECT_GT(valueOf(rootsig::readRootSignature(log.files.at(0).bytes)).parameters.size(), 1U);
    EXPECT_THAT(log.requirements, Contains(AllOf(Field(&HostRequirement::name, "Own"),
                                                 Field(&HostRequirement::purpose, HasSubstr("214743647")))));
}

TEST(PatchMeaning, RecordsTakesALocalRootSignatureFile) {
    const auto library = named({"bare.lib"});
    EXPECT_THAT(valueOf(applyPatches(library, "records")).logs[0].edits, testing::IsEmpty());
    const Result result =
        valueOf(applyPatches(library, "records", withRootSignature("RootFlags(LOCAL_ROOT_SIGNATURE), SRV(t0)")));
    EXPECT_THAT(result.logs[0].requirements, Contains(Field(&HostRequirement::name, "colors")));
    EXPECT_THAT(result.logs[0].files, testing::IsEmpty());
}

}  // namespace
}  // namespace dxlens::patch
