#include "core/container/container_writer.h"
#include "core/hlsl/validator.h"
#include "core/input/input.h"
#include "core/patch/driver.h"
#include "core/pipeline/check.h"
#include "core/support/platform/platform.h"
#include "tests/support/mock_tool.h"
#include "tests/support/program.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace dxlens::patch {
namespace {

using container::HashStatus;
using test::valueOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Hashing : public testing::Test {
protected:
    static dxil::ShaderPtr withHash(HashStatus hash) {
        container::Container container = test::loadShader("patch/two.vs.dxil")->container;
        container::setHash(container, hash);
        container.bytes[container::kHashOffset] ^= hash == HashStatus::Wrong ? 1 : 0;
        return valueOf(input::loadBytes("a.dxil", container.bytes)).shaders.front();
    }

    /// The hash in the written bytes. An empty script stands for no dxv.
    HashStatus hashAfter(const dxil::ShaderPtr& shader, const std::string& script, std::string_view passes = "none") {
        const std::string validator = script.empty() ? "" : test::mockTool(folder_, "dxv", script);
        result_ = valueOf(applyPatches({&shader, 1}, passes, {.validator = validator}));
        return valueOf(container::readContainer(result_.shaders[0]->container.bytes)).hash;
    }
    const std::vector<std::string>& notes() const { return result_.logs.back().notes; }

    test::ScratchFolder folder_;
    Result result_;
};

TEST_F(Hashing, ThePatternsAreStatesOfTheirOwn) {
    EXPECT_EQ(withHash(HashStatus::Bypass)->container.bytes[19], 1);
    EXPECT_EQ(withHash(HashStatus::Preview)->container.bytes[19], 2);
    EXPECT_EQ(nameOf(withHash(HashStatus::Bypass)->container.hash), "bypass");
    EXPECT_EQ(nameOf(withHash(HashStatus::Preview)->container.hash), "preview");
    const auto findings = pipeline::checkPipeline(std::vector{withHash(HashStatus::Preview)});
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].rule, "hash-preview");
    EXPECT_EQ(findings[0].severity, Severity::Warning);
    EXPECT_THAT(findings[0].message, HasSubstr("developer mode"));
}

TEST_F(Hashing, WithoutAValidatorOnlyAValidHashIsInherited) {
    EXPECT_EQ(hashAfter(withHash(HashStatus::Valid), ""), HashStatus::Valid);
    EXPECT_THAT(notes(), ElementsAre(HasSubstr("No validator has seen 1 rewritten shader")));
    for (const HashStatus hash : {HashStatus::Unsigned, HashStatus::Bypass, HashStatus::Preview, HashStatus::Wrong}) {
        for (const std::string_view passes : {"none", "view=1"}) {
            EXPECT_EQ(hashAfter(withHash(hash), "", passes), HashStatus::Bypass);
            EXPECT_THAT(notes().back(), AllOf(HasSubstr("not validated"), HasSubstr("bypass hash")));
        }
    }
    EXPECT_THAT(notes().front(), HasSubstr("its hash was wrong"));
}

TEST_F(Hashing, AnEditDoesNotMakeCodeValidated) {
    dxil::Shader shader = *test::loadShader("examples/stereo_viewid.vs.dxil");
    container::setHash(shader.container, HashStatus::Unsigned);
    EXPECT_EQ(hashAfter(std::make_shared<dxil::Shader>(shader), "", "view=1"), HashStatus::Bypass);
}

TEST_F(Hashing, TheValidatorDecides) {
    EXPECT_EQ(hashAfter(withHash(HashStatus::Unsigned), "need-contents"), HashStatus::Valid);
    EXPECT_THAT(notes(), IsEmpty());
    EXPECT_EQ(hashAfter(withHash(HashStatus::Valid), "print Function: f: error: No w.\nexit 1"), HashStatus::Bypass);
    EXPECT_THAT(notes(), ElementsAre(HasSubstr("the validator refuses it (No w)")));
    EXPECT_EQ(result_.spoiledCount, 0U);
}

TEST_F(Hashing, BytesThatWerePassedOnceKeepTheirHash) {
    EXPECT_EQ(hashAfter(withHash(HashStatus::Valid), "exit 1", "view=1"), HashStatus::Valid);
    EXPECT_THAT(notes(), ElementsAre(HasSubstr("the validator refuses it, though nothing changed")));
}

TEST_F(Hashing, AValidatorThatFailsGivesNoVerdict) {
    for (const std::string script : {"exit 5", "crash"}) {
        EXPECT_EQ(hashAfter(withHash(HashStatus::Unsigned), script), HashStatus::Bypass);
        EXPECT_THAT(notes(), ElementsAre(HasSubstr("it was not validated")));
    }
}

TEST_F(Hashing, APreviewModelGetsThePreviewHash) {
    dxil::Shader shader = *withHash(HashStatus::Preview);
    shader.shaderModel = {6, 10};
    EXPECT_EQ(hashAfter(std::make_shared<dxil::Shader>(shader), "exit 0"), HashStatus::Preview);
}

TEST_F(Hashing, TheValidatorIsFoundBesideTheCompiler) {
    const std::string validator = test::mockTool(folder_, "dxc-1.9/dxv", "exit 0");
    const std::string compiler = test::mockTool(folder_, "dxc-1.9/dxc", "exit 0");
    EXPECT_EQ(hlsl::findValidator(compiler), validator);
    if (platform::kIsWindows)  // where making a link takes a privilege
        return;
    std::filesystem::create_symlink(compiler, folder_.path("dxc"));
    EXPECT_TRUE(std::filesystem::equivalent(hlsl::findValidator(folder_.path("dxc")), validator));
}

TEST_F(Hashing, TheCommandAsksTheValidatorOnPathAndSaysWhatItWrote) {
    const auto patchNone = [&](const std::string& file) {
        return test::runDxlensWith({"PATH=" + folder_.path("bin"), "VULKAN_SDK=", "WindowsSdkDir=" + folder_.path()},
                                   {"patch", "none", file, "-o", folder_.path("out"), "--overwrite"});
    };
    const std::string unvalidated = test::dataPath("patch/gap.vs.dxil");
    EXPECT_THAT(patchNone(unvalidated).output,
                AllOf(HasSubstr("not validated"), HasSubstr("hash: bypass"), testing::Not(HasSubstr("signed"))));
    test::mockTool(folder_, "bin/dxv", "exit 0");
    EXPECT_THAT(patchNone(unvalidated).output, HasSubstr("hash: valid"));

    const std::string valid = test::dataPath("patch/two.vs.dxil");
    test::mockTool(folder_, "bin/dxv", text("accept {}\nprint error: Bad load.\nexit 1", valid));
    const test::ProgramResult spoiled = patchNone(valid);
    EXPECT_EQ(spoiled.status, 1);
    EXPECT_THAT(spoiled.output, AllOf(HasSubstr("refuses it as patched (Bad load)"), HasSubstr("hash: bypass")));
}

}  // namespace
}  // namespace dxlens::patch
