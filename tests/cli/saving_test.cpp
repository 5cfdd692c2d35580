// A full disk or a kill during a save leaves the old file whole.
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <csignal>
#include <filesystem>
#include <gmock/gmock.h>
#include <sys/stat.h>

namespace dxlens::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// A limit on the size of files stands in for a full disk. It is 4 blocks of 512 bytes, or of 1024 in some shells.
constexpr char kOnAFullDisk[] = R"(ulimit -f 4; trap '' XFSZ; "$@")";
// Unless its signal is ignored, the limit ends the program in the middle of a write.
constexpr char kDyingInMidWrite[] = R"(ulimit -c 0; ulimit -f 4; "$@"; exit $?)";
constexpr char kOldShader[] = "DXBC, old";
constexpr char kOldSpirv[] = "\x03\x02\x23\x07 old";
constexpr int kShellStatusOfSignals = 128;

class Saving : public testing::Test {
protected:
    struct Save {
        std::vector<std::string> arguments;
        std::string file;  ///< the one in the folder that it replaces
        std::string old;   ///< contents of its own kind
    };

    std::vector<Save> saves() const {
        return {{{"spirv", shader_, "-o", folder_.path("a.spv")}, "a.spv", kOldSpirv},
                {{"patch", "none", shader_, "-o", folder_.path(), "--overwrite"}, "pbr_forward.ps.dxil", kOldShader},
                {{"extract", shader_, "-o", folder_.path()}, "pbr_forward.ps.0.ps.dxil", kOldShader},
                {{"run", dataPath("examples/path_tracer.run.json"), "--save", folder_.path("a.json")},
                 "a.json",
                 R"({"version": 1, "shaders": []})"}};
    }

    std::string read(const std::string& name) const {
        return std::string(asText(valueOf(readFile(folder_.path(name)))));
    }

    std::vector<std::string> hiddenFiles() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder_.path()))
            if (const std::string name = entry.path().filename(); name.starts_with('.') || name.ends_with(".tmp"))
                names.push_back(name);
        return names;
    }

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

    ProgramResult translateTo(const std::string& name) const {
        return runDxlens({"spirv", shader_, "-o", folder_.path(name)});
    }

    ScratchFolder folder_;
    std::string shader_ = dataPath("examples/pbr_forward.ps.dxil");
};

TEST_F(Saving, OnAFullDiskKeepsTheOldFileAndSaysWhatToDo) {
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

TEST_F(Saving, ThatDiesInMidWriteKeepsTheOldFile) {
    for (const Save& save : saves()) {
        folder_.write(save.file, save.old);
        EXPECT_EQ(runDxlensInShell(kDyingInMidWrite, save.arguments).status, kShellStatusOfSignals + SIGXFSZ);
        EXPECT_EQ(read(save.file), save.old);
        EXPECT_THAT(hiddenFiles(), IsEmpty());
    }
}

TEST_F(Saving, ASetReplacesNoFileUnlessAllFit) {
    const std::string small = dataPath("features/root_signatures.v11.rts");
    for (const char* script : {kOnAFullDisk, kDyingInMidWrite}) {
        folder_.write(fileName(small), kOldShader);
        EXPECT_NE(
            runDxlensInShell(script, {"patch", "none", small, shader_, "-o", folder_.path(), "--overwrite"}).status, 0);
        EXPECT_EQ(read(fileName(small)), kOldShader);
        EXPECT_THAT(hiddenFiles(), IsEmpty());
    }
}

TEST_F(Saving, ThatIsTerminatedLeavesWholeFilesAndNoOthers) {
    expectEachFileWholeAfter("TERM");
    EXPECT_THAT(hiddenFiles(), IsEmpty());
}

TEST_F(Saving, ThatIsKilledLeavesWholeFiles) {
    expectEachFileWholeAfter("KILL");
}

TEST_F(Saving, ToStandardOutputFailsIfItIsCutShort) {
    const std::string full = folder_.write("full.txt", std::string(8192, ' '));
    const std::string script = text("{} >> '{}'", kOnAFullDisk, full);
    const std::vector<std::string> commands[] = {
        {"disasm", shader_}, {"inspect", "--json", shader_}, {"check", shader_}, {"--version"}, {"--help"}};
    for (const std::vector<std::string>& arguments : commands)
        EXPECT_THAT(runDxlensInShell(script, arguments),
                    FieldsAre(2, "", HasSubstr("standard output could not be written; check the free space")));
}

TEST_F(Saving, TakesAPercentSignAndALongName) {
    const std::string name = "my%20shaders/" + std::string(250, 'a') + ".spv";
    EXPECT_THAT(translateTo(name), FieldsAre(0, HasSubstr(name), ""));
    EXPECT_EQ(runDxlens({"patch", "none", shader_, "-o", folder_.path("my%20shaders")}).status, 0);
    const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder_.path()), {});
    EXPECT_THAT(entries, ElementsAre(folder_.path("my%20shaders")));
}

TEST_F(Saving, KeepsALinkAndThePermissions) {
    using std::filesystem::perms;
    const std::string target = folder_.write("target.spv", kOldSpirv);
    std::filesystem::permissions(target, perms::owner_read | perms::owner_write);
    std::filesystem::create_symlink(target, folder_.path("link.spv"));
    ASSERT_EQ(translateTo("link.spv").status, 0);
    EXPECT_TRUE(std::filesystem::is_symlink(folder_.path("link.spv")));
    EXPECT_THAT(read("target.spv"), HasSubstr("GLSL.std.450"));
    EXPECT_EQ(std::filesystem::status(target).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(Saving, RefusesAFolderAndALinkThatLeadsNowhere) {
    EXPECT_THAT(runDxlens({"spirv", shader_, "-o", folder_.path("new") + "/"}),
                FieldsAre(2, "", HasSubstr("new/: names a folder")));
    EXPECT_FALSE(std::filesystem::exists(folder_.path("new")));
    std::filesystem::create_symlink("gone/a.spv", folder_.path("link.spv"));
    EXPECT_THAT(translateTo("link.spv"), FieldsAre(2, "", HasSubstr("leads nowhere")));
    EXPECT_TRUE(std::filesystem::is_symlink(folder_.path("link.spv")));
}

TEST_F(Saving, LeavesANewFoldersPermissionsToTheMask) {
    ASSERT_EQ(runDxlensInShell(R"(umask 022; "$@")", {"spirv", shader_, "-o", folder_.path("new/a.spv")}).status, 0);
    EXPECT_EQ(std::filesystem::status(folder_.path("new")).permissions() & std::filesystem::perms::all,
              std::filesystem::perms{0755});
}

TEST_F(Saving, NeverTakesAShaderForAForgottenName) {
    const std::string contents(asText(valueOf(readFile(dataPath("examples/pbr_forward.vs.dxil")))));
    const std::string first = folder_.write("a.vs.dxil", contents);
    const std::string second = dataPath("examples/tiled_blur.cs.dxil");
    for (const auto& [command, option] : {std::pair("spirv", "-o"), {"run", "--png"}, {"run", "--save"}})
        EXPECT_THAT(runDxlens({command, option, first, second}),
                    FieldsAre(2, "", HasSubstr("a.vs.dxil: holds a compiled shader")));
    EXPECT_EQ(read("a.vs.dxil"), contents);
}

TEST_F(Saving, NeverReplacesASourceOrAFileOfAnotherKind) {
    for (const Save& save : saves()) {
        for (const std::string_view other :
             {"float4 main() : SV_Target { return 1; }", "\x89PNG", R"({"version": 1, "pipelines": []})",
              R"({"version": "1.0", "shaders": "of a package"})"}) {
            folder_.write(save.file, other);
            EXPECT_THAT(runDxlens(save.arguments), FieldsAre(2, "", HasSubstr(save.file + ": holds ")));
            EXPECT_EQ(read(save.file), other);
        }
    }
}

TEST_F(Saving, NeverReplacesAReadOnlyFile) {
    for (const Save& save : saves()) {
        std::filesystem::permissions(folder_.write(save.file, save.old), std::filesystem::perms::owner_read);
        EXPECT_THAT(runDxlens(save.arguments), FieldsAre(2, "", HasSubstr(save.file + ": is read-only")));
        EXPECT_EQ(read(save.file), save.old);
    }
}

TEST_F(Saving, NeverPutsAPictureOverTheSavedScenario) {
    EXPECT_THAT(runDxlens({"run", dataPath("examples/stereo_viewid.run.json"), "--save", folder_.path("same"), "--png",
                           folder_.path("./same")}),
                FieldsAre(2, "", HasSubstr("give --png another name")));
    EXPECT_THAT(read("same"), StartsWith("{"));
}

TEST_F(Saving, NeverReplacesAPipe) {
    ASSERT_EQ(mkfifo(folder_.path("pipe").c_str(), S_IRWXU), 0);
    EXPECT_THAT(translateTo("pipe"), FieldsAre(2, "", HasSubstr("pipe: is a device or a pipe")));
    EXPECT_TRUE(std::filesystem::is_fifo(folder_.path("pipe")));
}

TEST_F(Saving, NeverReplacesTheLocalRootSignatureOfARun) {
    const std::string signature =
        folder_.write("local.txt", valueOf(readTextFile(dataPath("records/probes.local.txt"))));
    EXPECT_THAT(runDxlens({"run", dataPath("features/dxr_no_subobjects.lib.dxil"), "--local-root-signature", signature,
                           "--save", signature}),
                FieldsAre(2, "", HasSubstr("local.txt: this is an input")));
}

}  // namespace
}  // namespace dxlens::test
