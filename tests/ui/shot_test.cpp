#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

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

TEST(Shot, NeedsADeviceOnlyForAPng) {
    const ScratchFolder folder;
    const auto shot = [](const std::string& argument) {
        return runDxlens({"shot", dataPath("examples/pbr_forward.vs.dxil"), "--view", "signatures", "--device",
                          "no such device", argument});
    };
    EXPECT_THAT(shot("--names"), testing::FieldsAre(0, HasSubstr("input/NORMAL"), ""));
    EXPECT_EQ(shot("--output=" + folder.path("a.SVG")).status, 0);
    EXPECT_THAT(valueOf(readTextFile(folder.path("a.SVG"))), HasSubstr("NORMAL"));
    EXPECT_EQ(shot("--output=" + folder.path("a.html")).status, 0);
    EXPECT_EQ(shot("--output=" + folder.path("a.png")).status, 2);
}

}  // namespace
}  // namespace dxlens::test
