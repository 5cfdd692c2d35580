// What only Windows has: drives, shares, names in any letter case, locks and job objects.
#ifdef _WIN32

#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/support/paths.h"
#include "core/support/process.h"
#include "tests/platform/windows_reader.h"
#include "tests/support/mock_tool.h"
#include "tests/support/program.h"

#include <chrono>
#include <filesystem>
#include <gmock/gmock.h>
#include <thread>

namespace dxlens::test {
namespace {

using testing::HasSubstr;
using namespace std::chrono_literals;

TEST(WindowsPaths, HaveOneSpelling) {
    const ScratchFolder folder;
    const std::string path = absolutePath(folder.write("My Shaders/Été.dxil", ""));
    EXPECT_THAT(path, testing::EndsWith(R"(\My Shaders\Été.dxil)"));
    const std::string lowered = llvm::StringRef(folder.path()).lower();
    EXPECT_EQ(absolutePath(lowered + "/MY SHADERS/x/..//éTÉ.DXIL"), path);
    EXPECT_EQ(absolutePath(R"(\\?\)" + path), path);
    EXPECT_EQ(absolutePath("c:/"), R"(C:\)");
}

TEST(WindowsPaths, AreStoredWholeAcrossDrivesAndShares) {
    EXPECT_EQ(pathToStore(R"(C:\a\b)", R"(C:\a\c.dxil)"), "../c.dxil");
    EXPECT_EQ(pathToStore(R"(C:\a)", R"(D:\a\c.dxil)"), "D:/a/c.dxil");
    EXPECT_EQ(pathToStore(R"(C:\a)", R"(\\nas\art\c.dxil)"), "//nas/art/c.dxil");
    EXPECT_EQ(pathToStore(R"(\\nas\code\a)", R"(\\nas\art\c.dxil)"), "//nas/art/c.dxil");
    EXPECT_EQ(pathToStore(R"(\\nas\art\a)", R"(\\nas\art\c.dxil)"), "../c.dxil");
    EXPECT_EQ(pathFrom(R"(C:\a)", "D:/a/c.dxil"), R"(D:\a\c.dxil)");
    EXPECT_EQ(pathFrom(R"(C:\a)", "//nas/art/c.dxil"), R"(\\nas\art\c.dxil)");
    EXPECT_EQ(pathFrom("C:/a", "b/c.dxil"), R"(C:\a\b\c.dxil)");
}

TEST(WindowsPaths, MayBeLong) {
    const ScratchFolder folder;
    const std::string path = folder.path(text("{0}/{0}/{0}.txt", std::string(120, 'a')));
    for (const char* contents : {"old", "new"})
        ASSERT_EQ(errorOf(writeFile(path, asBytes(std::string_view(contents)))), "");
    EXPECT_EQ(valueOf(readTextFile(absolutePath(path))), "new");
}

TEST(WindowsCommandLine, ExpandsWildcardsAndTakesOneFileForOneShader) {
    const ScratchFolder folder;
    for (const std::string stage : {"vs", "ps"})
        folder.write("é 影." + stage + ".dxil",
                     asText(valueOf(readFile(dataPath("examples/pbr_forward." + stage + ".dxil")))));
    EXPECT_THAT(runDxlensIn(folder.path(), {"inspect", "*.dxil"}).output,
                testing::AllOf(HasSubstr("é 影.vs.dxil: vertex"), HasSubstr("é 影.ps.dxil: pixel")));
    const ProgramResult once = runDxlensIn(folder.path(), {"check", "*.dxil"});
    EXPECT_THAT(runDxlensIn(folder.path(), {"check", "*.dxil", "./É 影.VS.DXIL"}),
                testing::FieldsAre(0, once.output, ""));
}

TEST(WindowsSaving, ReplacesAFileThatIsBeingRead) {
    const ScratchFolder folder;
    const std::string path = folder.write("a.txt", "old");
    const WindowsReader reader(path, WindowsReader::Allows::Everything);
    ASSERT_EQ(errorOf(writeFile(path, asBytes(std::string_view("new")))), "");
    EXPECT_EQ(valueOf(readTextFile(path)), "new");
    EXPECT_EQ(reader.contents(), "old");
}

TEST(WindowsSaving, WaitsForAReaderThatForbidsIt) {
    const ScratchFolder folder;
    const std::string path = folder.write("a.txt", "old");
    for (const auto allows : {WindowsReader::Allows::Reading, WindowsReader::Allows::Nothing}) {
        auto reader = std::make_unique<WindowsReader>(path, allows);
        const std::jthread closer([&] {
            std::this_thread::sleep_for(200ms);
            reader.reset();
        });
        EXPECT_EQ(errorOf(writeFile(path, asBytes(std::string_view("new")))), "");
    }
    EXPECT_EQ(valueOf(readTextFile(path)), "new");
}

TEST(WindowsSaving, ReplacesNoFileOfASetIfOneStaysLocked) {
    const ScratchFolder folder;
    const Bytes contents = asBytes(std::string_view("new"));
    const std::vector<OutputFile> set = {{folder.write("a.txt", "old"), contents},
                                         {folder.write("b.txt", "old"), contents}};
    const WindowsReader reader(set[1].path, WindowsReader::Allows::Reading);
    EXPECT_THAT(errorOf(writeTogether(set)), HasSubstr("b.txt: another program keeps it open"));
    for (const OutputFile& file : set)
        EXPECT_EQ(valueOf(readTextFile(file.path)), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(WindowsProcess, EndsWithItsParent) {
    const ScratchFolder folder;
    const std::string child = mockTool(folder, "child",
                                       text("create {}\nwait-while {}\ncreate {}", folder.path("started"),
                                            folder.write("busy", ""), folder.path("survived")));
    EXPECT_LT(runProcess({mockTool(folder, "parent", "run " + child)}, {.limitSeconds = 3}).status, 0);
    ASSERT_TRUE(std::filesystem::exists(folder.path("started")));
    std::this_thread::sleep_for(300ms);
    std::filesystem::remove(folder.path("busy"));
    std::this_thread::sleep_for(500ms);
    EXPECT_FALSE(std::filesystem::exists(folder.path("survived")));
}

TEST(WindowsSdks, SupplyTheValidator) {
    const ScratchFolder folder;
    mockTool(folder, "Windows Kits/bin/10.0.26100.0/x64/dxv", "exit 0");
    mockTool(folder, "Vulkan SDK/Bin/dxv", "exit 0");
    for (const std::string& sdk :
         {"WindowsSdkDir=" + folder.path("Windows Kits"), "VULKAN_SDK=" + folder.path("Vulkan SDK")})
        EXPECT_THAT(runDxlensWith({"PATH=", sdk}, {"patch", "none", dataPath("patch/gap.vs.dxil"), "-o",
                                                   folder.path("out"), "--overwrite"})
                        .output,
                    HasSubstr("hash: valid"));
}

}  // namespace
}  // namespace dxlens::test

#endif
