// A full disk or a kill during a save leaves the old file whole. Windows has none of the limits, signals and pipes that
// show it here; tests/platform/windows_test.cpp has its locks instead.
#ifndef _WIN32

#include "tests/cli/saving.h"

#include <csignal>
#include <gmock/gmock.h>
#include <sys/stat.h>

namespace dxlens::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A limit on the size of files stands in for a full disk. It is 4 blocks of 512 bytes, or of 1024 in some shells.
constexpr char kOnAFullDisk[] = R"(ulimit -f 4; trap '' XFSZ; "$@")";
// Unless its signal is ignored, the limit ends the program in the middle of a write.
constexpr char kDyingInMidWrite[] = R"(ulimit -c 0; ulimit -f 4; "$@"; exit $?)";
constexpr int kShellStatusOfSignals = 128;

class PosixSaving : public Saving {
protected:
    /// Extracts many copies of the shader over old files, and sends `signal` once the first is being written.
    void expectEachFileWholeAfter(const std::string& signal) const {
        constexpr size_t kCopies = 500;
        const std::string shader(asText(valueOf(readFile(shader_))));
        const auto nameOfCopy = [](size_t copy) { return text("game.{:03}.ps.dxil", copy); };
        std::string cache;
        for (size_t copy = 0; copy < kCopies; ++copy) {
            cache += shader;
            folder_.write(nameOfCopy(copy), kOldShader);
        }
        // On a busy machine the save may be over before the shell has seen it.
        const std::string script = text(R"(cd "$5"; "$@" > report &
            until set -- .dxlens-*; [ -e "$1" ] || [ -s report ] || ! kill -0 $!; do :; done
            kill -{} $!; wait $!)",
                                        signal);
        const ProgramResult result =
            runDxlensInShell(script, {"extract", folder_.write("game.cache", cache), "-o", folder_.path()});
        EXPECT_TRUE(result.status > kShellStatusOfSignals || result.status == 0) << result.errors;
        for (size_t copy = 0; copy < kCopies; ++copy) {
            const std::string contents = read(nameOfCopy(copy));
            ASSERT_TRUE(contents == kOldShader || contents == shader) << nameOfCopy(copy);
        }
    }
};

TEST_F(PosixSaving, OnAFullDiskKeepsTheOldFileAndSaysWhatToDo) {
    for (const Save& save : saves()) {
        const std::string path = folder_.write(save.file, save.old);
        EXPECT_THAT(
            runDxlensInShell(kOnAFullDisk, save.arguments),
            FieldsAre(
                2, "",
                text("dxlens: {}: cannot be written (File too large); check the folder and its free space\n", path)));
        EXPECT_EQ(read(save.file), save.old);
        EXPECT_THAT(hiddenFiles(), IsEmpty());
    }
}

TEST_F(PosixSaving, ThatDiesInMidWriteKeepsTheOldFile) {
    for (const Save& save : saves()) {
        folder_.write(save.file, save.old);
        EXPECT_EQ(runDxlensInShell(kDyingInMidWrite, save.arguments).status, kShellStatusOfSignals + SIGXFSZ);
        EXPECT_EQ(read(save.file), save.old);
        EXPECT_THAT(hiddenFiles(), IsEmpty());
    }
}

TEST_F(PosixSaving, ASetReplacesNoFileUnlessAllFit) {
    const std::string small = dataPath("features/root_signatures.v11.rts");
    for (const char* script : {kOnAFullDisk, kDyingInMidWrite}) {
        folder_.write(fileName(small), kOldShader);
        EXPECT_NE(
            runDxlensInShell(script, {"patch", "none", small, shader_, "-o", folder_.path(), "--overwrite"}).status, 0);
        EXPECT_EQ(read(fileName(small)), kOldShader);
        EXPECT_THAT(hiddenFiles(), IsEmpty());
    }
}

TEST_F(PosixSaving, ThatIsTerminatedLeavesWholeFilesAndNoOthers) {
    expectEachFileWholeAfter("TERM");
    EXPECT_THAT(hiddenFiles(), IsEmpty());
}

TEST_F(PosixSaving, ThatIsKilledLeavesWholeFiles) {
    expectEachFileWholeAfter("KILL");
}

TEST_F(PosixSaving, ToStandardOutputFailsIfItIsCutShort) {
    const std::string full = folder_.write("full.txt", std::string(8192, ' '));
    const std::string script = text("{} >> '{}'", kOnAFullDisk, full);
    const std::vector<std::string> commands[] = {
        {"disasm", shader_}, {"inspect", "--json", shader_}, {"check", shader_}, {"--version"}, {"--help"}};
    for (const std::vector<std::string>& arguments : commands)
        EXPECT_THAT(runDxlensInShell(script, arguments),
                    FieldsAre(2, "", HasSubstr("standard output could not be written; check the free space")));
}

TEST_F(PosixSaving, KeepsALinkAndThePermissions) {
    using std::filesystem::perms;
    const std::string target = folder_.write("target.spv", kOldSpirv);
    std::filesystem::permissions(target, perms::owner_read | perms::owner_write);
    std::filesystem::create_symlink(target, folder_.path("link.spv"));
    ASSERT_EQ(translateTo("link.spv").status, 0);
    EXPECT_TRUE(std::filesystem::is_symlink(folder_.path("link.spv")));
    EXPECT_THAT(read("target.spv"), HasSubstr("GLSL.std.450"));
    EXPECT_EQ(std::filesystem::status(target).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(PosixSaving, AManifestInALinkedFolderFindsItsShaders) {
    folder_.write("shaders/a.dxil", asText(valueOf(readFile(dataPath("examples/tiled_blur.cs.dxil")))));
    std::filesystem::create_directories(folder_.path("far/deep"));
    std::filesystem::create_directory_symlink("far/deep", folder_.path("out"));
    ASSERT_EQ(runDxlens({"survey", folder_.path("shaders"), "--write-manifest", folder_.path("out/m.json")}).status, 0);
    EXPECT_EQ(runDxlens({"check", "--manifest", folder_.path("out/m.json")}).status, 0);
}

TEST_F(PosixSaving, RefusesALinkThatLeadsNowhere) {
    std::filesystem::create_symlink("gone/a.spv", folder_.path("link.spv"));
    EXPECT_THAT(translateTo("link.spv"), FieldsAre(2, "", HasSubstr("leads nowhere")));
    EXPECT_TRUE(std::filesystem::is_symlink(folder_.path("link.spv")));
}

TEST_F(PosixSaving, LeavesANewFoldersPermissionsToTheMask) {
    ASSERT_EQ(runDxlensInShell(R"(umask 022; "$@")", {"spirv", shader_, "-o", folder_.path("new/a.spv")}).status, 0);
    EXPECT_EQ(std::filesystem::status(folder_.path("new")).permissions() & std::filesystem::perms::all,
              std::filesystem::perms{0755});
}

TEST_F(PosixSaving, NeverReplacesAPipe) {
    ASSERT_EQ(mkfifo(folder_.path("pipe").c_str(), S_IRWXU), 0);
    EXPECT_THAT(translateTo("pipe"), FieldsAre(2, "", HasSubstr("pipe: is a device or a pipe")));
    EXPECT_TRUE(std::filesystem::is_fifo(folder_.path("pipe")));
}

}  // namespace
}  // namespace dxlens::test

#endif
