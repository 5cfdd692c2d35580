#include "core/container/small_parts.h"
#include "core/dxil/derived/parts.h"
#include "core/dxil/load.h"
#include "core/patch/driver.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::patch {
namespace {

using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;

container::Container reencoded(const dxil::ShaderPtr& shader) {
    return valueOf(container::readContainer(valueOf(applyPatches({&shader, 1}, "none")).shaders[0]->container.bytes));
}

TEST(ParseSteps, ReadsAChain) {
    const std::vector<Step> steps = valueOf(parseSteps("repack, view=3,none"));
    EXPECT_THAT(steps, ElementsAre(Step{"repack"}, Step{"view", 3}, Step{"none"}));
    EXPECT_EQ(steps[0].spelling(), "repack");
    EXPECT_EQ(steps[1].spelling(), "view=3");
}

TEST(ParseSteps, SaysWhatIsWrong) {
    EXPECT_THAT(errorOf(parseSteps("shrink")), HasSubstr("no pass 'shrink'; choose from"));
    EXPECT_THAT(errorOf(parseSteps("none,")), HasSubstr("no pass ''"));
    EXPECT_THAT(errorOf(parseSteps("none=1")), HasSubstr("takes no value"));
    for (const std::string_view bad : {"view", "view=", "view=-1", "view=1.5", "view=4294967296"})
        EXPECT_THAT(errorOf(parseSteps(bad)), HasSubstr("needs a whole number")) << bad;
}

TEST(PatchNone, KeepsEveryPartButTheCodeAndItsHash) {
    const dxil::ShaderPtr original = test::loadShader("patch/two.vs.dxil");
    const container::Container written = reencoded(original);
    ASSERT_EQ(written.parts.size(), original->container.parts.size());
    for (size_t index = 0; index < written.parts.size(); ++index) {
        const std::string& name = written.parts[index].name;
        EXPECT_EQ(name, original->container.parts[index].name);
        EXPECT_EQ(asText(written.data(written.parts[index])) == asText(*original->container.find(name)),
                  name != "DXIL" && name != "HASH")
            << name;
    }
    EXPECT_EQ(reencoded(original).bytes, written.bytes);
}

TEST(ApplyPatches, LeavesTheBytesOfAShaderThatNoPassEdits) {
    const dxil::ShaderPtr original = test::loadShader("patch/two.vs.dxil");
    EXPECT_EQ(valueOf(applyPatches({&original, 1}, "view=1,repack")).shaders[0]->container.bytes,
              original->container.bytes);
}

TEST(PatchNone, BuildsAContainerAroundBareCode) {
    const dxil::ShaderPtr original = test::loadShader("forms/form.vs.dxil");
    const container::Container written =
        reencoded(std::make_shared<dxil::Shader>(valueOf(dxil::shaderFromModule("bare", original->module))));
    for (const std::string_view name : {"SFI0", "ISG1", "OSG1", "PSV0"})
        EXPECT_EQ(asText(written.find(name).value()), asText(*original->container.find(name))) << name;
    EXPECT_TRUE(container::readShaderHash(written));
}

TEST(ApplyPatches, ChainsPassesAndLeavesItsInputsAlone) {
    const std::vector shaders = {test::loadShader("examples/stereo_viewid.vs.dxil"),
                                 test::loadShader("examples/stereo_viewid.ps.dxil")};
    const Result result = valueOf(applyPatches(shaders, "view=1,repack"));
    ASSERT_EQ(result.logs.size(), 2U);
    EXPECT_TRUE(shaders[0]->has(dxil::ShaderFlag::ViewId));
    for (const dxil::ShaderPtr& patched : result.shaders) {
        const dxil::Shader written = valueOf(dxil::shaderFromContainer("", patched->container));
        EXPECT_FALSE(written.has(dxil::ShaderFlag::ViewId));
        EXPECT_THAT(dxil::staleParts(written), testing::IsEmpty());
    }
}

TEST(ApplyPatches, RefusesWhatItCannotWriteBack) {
    dxil::Shader listing = *test::loadShader("forms/form.vs.dxil");
    listing.form = dxil::Form::Listing;
    EXPECT_THAT(errorOf(applyPatches(std::vector{std::make_shared<const dxil::Shader>(listing)}, "none")),
                HasSubstr("text cannot be patched"));
    EXPECT_THAT(errorOf(applyPatches(std::vector{test::loadShader("forms/form.vs.pdb")}, "none")),
                HasSubstr("a PDB cannot be patched"));
}

}  // namespace
}  // namespace dxlens::patch
