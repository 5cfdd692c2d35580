#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"
#include "ui/lessons/answers.h"

#include "core/support/platform/platform.h"
#include <filesystem>
#include <gmock/gmock.h>
#include <llvm/Support/Endian.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(Shot, DrawsAtTheSizeAndScaleAskedFor) {
    const ScratchFolder folder;
    const ProgramResult result =
        runDxlens({"shot", dataPath("examples/tiled_blur.cs.dxil"), "--size", "640x400", "--scale", "1.5", "--click",
                   "card/Threads", "--names", "-o", folder.path("a.png")});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("inspector/Copy\n"));
    const ByteBuffer png = valueOf(readFile(folder.path("a.png")));
    EXPECT_EQ(llvm::support::endian::read32be(&png.at(16)), 960U);
    EXPECT_EQ(llvm::support::endian::read32be(&png.at(20)), 600U);
}

TEST(Shot, SaysWhatIsWrongWithItsArguments) {
    const ScratchFolder folder;
    const std::string shader =
        folder.write("a.dxil", asText(valueOf(readFile(dataPath("examples/tiled_blur.cs.dxil")))));
    const auto errorsWith = [&](const char* option, const std::string& value) {
        const ProgramResult result = runDxlens({"shot", shader, option, value, "-o", folder.path("a.png")});
        EXPECT_EQ(result.status, 2);
        return result.errors;
    };
    EXPECT_THAT(errorsWith("--view", "viewids"), HasSubstr("choose source, overview"));
    EXPECT_THAT(errorsWith("--view", "records"), HasSubstr("applies to none"));
    EXPECT_THAT(errorsWith("--size", "big"), HasSubstr("such as 1280x720"));
    EXPECT_THAT(runDxlens({"shot", shader, "-o", shader}).errors, HasSubstr("is an input"));
    EXPECT_THAT(runDxlens({"shot", folder.path(), "-o", shader}).errors, HasSubstr("ends in .png, .svg or .html"));
    EXPECT_THAT(runDxlens({"shot", shader}).errors, HasSubstr("needs -o"));
}

TEST(Shot, WritesWhatItsOutputNames) {
    const ScratchFolder folder;
    const std::string shader = dataPath("examples/pbr_forward.vs.dxil");
    const auto shot = [&](const std::string& argument) {
        return runDxlens({"shot", shader, "--click", "tab/Signatures", argument});
    };
    EXPECT_THAT(shot("--names"), testing::FieldsAre(0, HasSubstr("input/NORMAL"), ""));
    EXPECT_EQ(shot("--output=" + folder.path("a.SVG")).status, 0);
    EXPECT_THAT(valueOf(readTextFile(folder.path("a.SVG"))), HasSubstr("NORMAL"));
    EXPECT_EQ(shot("--output=" + folder.path("a.html")).status, 0);
    EXPECT_THAT(runDxlens({"shot", shader, "--device", "no such device", "-o", folder.path("a.png")}),
                testing::FieldsAre(2, "", HasSubstr("no such device")));
}

/// Without a display, so that a window that should have been refused fails instead of waiting.
void expectRefusal(const std::vector<std::string>& arguments, const std::string& message) {
    EXPECT_THAT(runDxlensWith({"DISPLAY=", "WAYLAND_DISPLAY="}, arguments),
                testing::FieldsAre(2, "", HasSubstr(message)));
}

TEST(Shot, RefusesAFlagThatDoesNothingForItsOutput) {
    const ScratchFolder folder;
    const std::string shader = dataPath("examples/pbr_forward.vs.dxil");
    const std::vector<std::array<std::string, 3>> calls = {
        {"--device", "0", "a.svg"},    {"--scale", "2", "a.svg"},       {"--hover", "Filter", "a.svg"},
        {"--theme", "dark", "a.html"}, {"--size", "800x600", "a.html"}, {"--view", "code", "a.html"}};
    for (const auto& [flag, value, output] : calls)
        expectRefusal({"shot", shader, flag, value, "-o", folder.path(output)}, flag + " has no effect");
    expectRefusal({"shot", shader, "--theme", "light", "--names"}, "--theme has no effect");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Shot, RefusesAFlagThatDoesNothingForItsFiles) {
    const std::string shader = dataPath("examples/pbr_forward.vs.dxil");
    const std::string library = dataPath("features/dxr_no_subobjects.lib.dxil");
    const std::string state = dataPath("records/probes.state.json");
    expectRefusal({"shot", shader, "--state-object", state, "--names"}, "which has no library");
    const ScratchFolder folder;
    expectRefusal({"shot", dataPath("examples/tiled_blur.cs.dxil"), library, shader, "--patch", "none", "--view",
                   "records", "-o", folder.path("a.svg")},
                  "--patch has no effect on dxr_no_subobjects");
    EXPECT_THAT(runDxlens({"shot", library, "--state-object", state, "--view", "records", "--names"}),
                testing::FieldsAre(0, HasSubstr("Foliage/lightmap"), ""));
}

TEST(Shot, AppliesItsFlagsToAWorkspace) {
    const ScratchFolder folder;
    folder.write("a.dxil", asText(valueOf(readFile(dataPath("examples/pbr_forward.vs.dxil")))));
    const std::string saved = folder.write("lab.dxlens", R"({"version": 1, "pipelines": [{"files": ["a.dxil"]}]})");
    EXPECT_EQ(runDxlens({"shot", saved, "--patch", "none", "-o", folder.path("a.html")}).status, 0);
    EXPECT_THAT(valueOf(readTextFile(folder.path("a.html"))), HasSubstr("Patched with none"));
}

TEST(Open, RefusesAFlagBeforeTheWindowAppears) {
    const std::string shader = dataPath("examples/pbr_forward.vs.dxil");
    expectRefusal({"open", shader, "--view", "viewids"}, "there is no such view");
    expectRefusal({"open", shader, "--view", "records"}, "--view records applies to no shader");
    expectRefusal({"open", shader, "--patch", "shrink"}, "shrink");
    expectRefusal({"open", "--state-object", dataPath("records/probes.state.json")}, "which has no library");
    expectRefusal({"open", ui::bundledLessons().front(), "--patch", "none"}, "no effect on a lesson");
    if (platform::kIsWindows)  // which always has a display
        return;
    expectRefusal({"open", dataPath("examples/terrain_quads.vs.dxil"), dataPath("examples/terrain_quads.hs.dxil"),
                   "--view", "urb"},
                  "the window cannot be opened");
}

}  // namespace
}  // namespace dxlens::test
