#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(SpirvCommand, WritesAModuleAndSaysWhatItNeeds) {
    const ScratchFolder folder;
    const ProgramResult result = runDxlens({"spirv", dataPath("run/cs_double.cs.dxil"), "-o", folder.path("out.spv")});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("shaderFloat64"));
    EXPECT_THAT(result.output, HasSubstr("Params (b0)"));
    const ByteBuffer bytes = valueOf(readFile(folder.path("out.spv")));
    EXPECT_THAT(std::span(bytes).first(4), testing::ElementsAre(0x03, 0x02, 0x23, 0x07));
}

TEST(SpirvCommand, ListsTheOrdinaryBindingsThatItGave) {
    const ScratchFolder folder;
    const ProgramResult result =
        runDxlens({"spirv", dataPath("examples/skinned_gbuffer.vs.dxil"), "--bindings", "-o", folder.path("out.spv")});
    EXPECT_THAT(result.output, HasSubstr("needs Vulkan 1.3 with robustBufferAccess2\n"));
    EXPECT_THAT(result.output, testing::ContainsRegex("set 1, binding .: descriptor . as a uniform buffer"));
    EXPECT_THAT(result.output, HasSubstr("as a storage buffer"));
}

TEST(SpirvCommand, ARefusalWritesNothing) {
    const ScratchFolder folder;
    const ProgramResult result =
        runDxlens({"spirv", dataPath("features/sampler_feedback.ps.dxil"), "-o", folder.path("out.spv")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("(sampler feedback) has no Vulkan form"));
    EXPECT_FALSE(std::filesystem::exists(folder.path("out.spv")));
}

TEST(SpirvCommand, TakesOneEntryPointAndOtherLibraries) {
    const ScratchFolder folder;
    const auto translate = [&](const std::string& entry) {
        return runDxlens({"spirv", dataPath("spirv/linked.lib.dxil"), "--entry", entry, "--library",
                          dataPath("spirv/linked.callee.lib.dxil"), "-o", folder.path("out.spv")});
    };
    EXPECT_THAT(translate("RayGen").output, HasSubstr("Weights (t1)"));
    EXPECT_THAT(translate("Absent").errors, HasSubstr("there is no entry point Absent"));
}

TEST(SpirvCommand, DoesNotOverwriteItsInput) {
    const ScratchFolder folder;
    const std::string path = folder.write("shader.dxil", "contents");
    EXPECT_THAT(runDxlens({"spirv", path, "-o", path}).errors, HasSubstr("this is an input"));
}

}  // namespace
}  // namespace dxlens::test
