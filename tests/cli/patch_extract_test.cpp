#include "core/input/input.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

using test::dataPath;
using test::runDxlens;
using test::valueOf;
using testing::HasSubstr;

class WritingCommand : public testing::Test {
protected:
    static std::string contentsOf(const std::string& path) { return std::string(asText(valueOf(readFile(path)))); }

    void expectRefused(const std::vector<std::string>& arguments, const std::string& message) const {
        const test::ProgramResult result = runDxlens(arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(message));
        EXPECT_FALSE(llvm::sys::fs::exists(output_));
    }

    test::ScratchFolder folder_;
    std::string output_ = folder_.path("out");
    std::string vertex_ = dataPath("examples/wasteful_signature.vs.dxil");
    std::string pixel_ = dataPath("examples/wasteful_signature.ps.dxil");
};
using PatchCommand = WritingCommand;
using ExtractCommand = WritingCommand;

TEST_F(PatchCommand, WritesEveryInputAndReportsTheEdits) {
    const std::string rootSignature = dataPath("features/root_signatures.v11.rts");
    const test::ProgramResult result =
        runDxlens({"patch", "repack", vertex_, pixel_, rootSignature, "-o", output_, "--json"});
    ASSERT_EQ(result.status, 0) << result.errors;
    const nlohmann::json report = nlohmann::json::parse(result.output);
    EXPECT_GT(report["passes"][0]["figures"]["rows_saved"], 0);
    EXPECT_NE(report["passes"][0]["edits"][0]["reason"], "");
    ASSERT_EQ(report["written"].size(), 3U);
    EXPECT_EQ(valueOf(input::loadShader(report["written"][0]["file"]))->container.hash, container::HashStatus::Valid);
    EXPECT_EQ(contentsOf(report["written"][2]["file"]), contentsOf(rootSignature));
}

TEST_F(PatchCommand, ReplacesAnInputOnlyWhenAsked) {
    const std::string original = contentsOf(dataPath("patch/two.vs.dxil"));
    const std::string path = folder_.write("a.dxil", original);
    expectRefused({"patch", "none", path, "-o", folder_.path(".")}, "--overwrite");
    EXPECT_EQ(contentsOf(path), original);
    const test::ProgramResult result = runDxlens({"patch", "none", path, "-o", folder_.path(), "--overwrite"});
    EXPECT_THAT(result.output, HasSubstr("Wrote "));
    EXPECT_NE(contentsOf(path), original);
}

TEST_F(PatchCommand, ReplacesADifferentOutputOnlyWhenAsked) {
    const auto repackWith = [&](std::string_view pixel, const std::vector<std::string>& flags = {}) {
        std::vector<std::string> arguments = {"patch",         "repack", dataPath("patch/two.vs.dxil"),
                                              dataPath(pixel), "-o",     output_};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        return runDxlens(arguments);
    };
    EXPECT_EQ(repackWith("patch/left.ps.dxil").status, 0);
    const std::string first = contentsOf(output_ + "/two.vs.dxil");
    EXPECT_EQ(repackWith("patch/left.ps.dxil").status, 0);
    EXPECT_THAT(repackWith("patch/right.ps.dxil").errors, HasSubstr("two.vs.dxil exists with other contents"));
    EXPECT_EQ(contentsOf(output_ + "/two.vs.dxil"), first);
    EXPECT_FALSE(llvm::sys::fs::exists(output_ + "/right.ps.dxil"));
    EXPECT_EQ(repackWith("patch/right.ps.dxil", {"--overwrite"}).status, 0);
    EXPECT_NE(contentsOf(output_ + "/two.vs.dxil"), first);
}

TEST_F(PatchCommand, RefusesAFlagOfAPassThatDoesNotRun) {
    expectRefused({"patch", "relink", vertex_, "-o", output_, "--keep-outputs"}, "without the pass 'repack'");
    for (const std::string flag : {"--export", "--identifier-size", "--descriptor-size", "--sampler-descriptor-size",
                                   "--state-object", "--local-root-signature"})
        expectRefused({"patch", "repack", vertex_, "-o", output_, flag, "32"},
                      flag + " has no effect without the pass 'records'");
}

TEST_F(PatchCommand, NeverReplacesAHeaderByAContainer) {
    const std::string header = contentsOf(dataPath("forms/form.vs.h"));
    const std::string path = folder_.write("a.h", header);
    EXPECT_EQ(runDxlens({"patch", "none", path, "-o", folder_.path(), "--overwrite"}).status, 0);
    EXPECT_EQ(contentsOf(path), header);
    EXPECT_THAT(contentsOf(path + ".dxil"), testing::StartsWith("DXBC"));
}

TEST_F(PatchCommand, WritesNothingIfAnythingFails) {
    const std::string twin = folder_.write("WASTEFUL_signature.vs.dxil", contentsOf(pixel_));
    expectRefused({"patch", "none", vertex_, twin, "-o", output_}, "same name");
    expectRefused({"patch", "repack", vertex_, folder_.write("bad", "DXBC"), "-o", output_}, "truncated");
    expectRefused({"patch", "none,relink", vertex_, dataPath("examples/stereo_viewid.ps.dxil"), "-o", output_},
                  "stereo_viewid");
}

TEST_F(PatchCommand, WritesTheGoodFilesIfThePassesTreatEachAlone) {
    const std::string damaged = folder_.write("damaged.dxil", "DXBC");
    const std::string listing = folder_.write("listing.ll", runDxlens({"disasm", vertex_}).output);
    for (const std::string passes : {"none", "view=1,none"}) {
        const std::string output = folder_.path(passes);
        const test::ProgramResult result =
            runDxlens({"patch", passes, damaged, vertex_, listing, pixel_, "-o", output});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr("damaged.dxil: is truncated"));
        EXPECT_THAT(result.errors, HasSubstr("listing.ll: text cannot be patched"));
        EXPECT_THAT(input::expandFolders(std::vector{output}), testing::SizeIs(2));
        EXPECT_EQ(valueOf(input::loadShader(output + "/wasteful_signature.ps.dxil"))->stage, dxil::Stage::Pixel);
    }
    expectRefused({"patch", "none", damaged, listing, "-o", output_}, "text cannot be patched");
    EXPECT_EQ(std::ranges::count(runDxlens({"patch", "view=99", vertex_, pixel_, "-o", output_}).errors, '\n'), 1);
}

TEST_F(PatchCommand, KeepsOldOutputsIfOneCannotBeWritten) {
    const std::string old = folder_.write("out/wasteful_signature.vs.dxil", contentsOf(pixel_));
    folder_.write("out/wasteful_signature.ps.dxil/in the way", "");
    EXPECT_EQ(runDxlens({"patch", "none", vertex_, pixel_, "-o", output_, "--overwrite"}).status, 2);
    EXPECT_EQ(contentsOf(old), contentsOf(pixel_));
    EXPECT_THAT(input::expandFolders(std::vector{output_}), testing::SizeIs(1));
}

TEST_F(ExtractCommand, SavesEachContainerUnchanged) {
    const std::string cache = folder_.write("game.cache", "head" + contentsOf(vertex_) + "?" + contentsOf(pixel_));
    const nlohmann::json report = nlohmann::json::parse(runDxlens({"extract", cache, "-o", output_, "--json"}).output);
    EXPECT_EQ(report["containers"][0]["offset"], 4);
    EXPECT_EQ(contentsOf(folder_.path("out/game.0.vs.dxil")), contentsOf(vertex_));
    EXPECT_EQ(contentsOf(folder_.path("out/game.1.ps.dxil")), contentsOf(pixel_));
}

TEST_F(ExtractCommand, SaysSoIfThereIsNone) {
    expectRefused({"extract", folder_.write("notes.txt", "DXBC"), "-o", output_}, "no whole shader container");
}

}  // namespace
}  // namespace dxlens
