#include "core/hlsl/search.h"
#include "core/support/paths.h"
#include "core/support/wildcards.h"
#include "tests/support/mock_tool.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::ElementsAre;

TEST(Paths, AreStoredRelativeToTheirFolder) {
    EXPECT_EQ(pathToStore("/a/b", "/a/b/c/d.dxil"), "c/d.dxil");
    EXPECT_EQ(pathToStore("/a/b/", "/a/bc/d.dxil"), "../bc/d.dxil");
    EXPECT_EQ(pathToStore("/", "/d.dxil"), "d.dxil");
    EXPECT_EQ(pathToStore("/a/b", "/"), "../..");
    EXPECT_EQ(pathToStore("/a/b", "/a/b"), ".");
}

TEST(Paths, AreResolvedAsFarAsTheyExist) {
    const ScratchFolder folder;
    EXPECT_EQ(resolvedPath(folder.path("new/../newer/a.json")), resolvedPath(folder.path()) + "/newer/a.json");
    EXPECT_EQ(resolvedPath(""), resolvedPath("."));
}

TEST(Wildcards, MatchInAnyPartAndAnyLetterCase) {
    const ScratchFolder folder;
    for (const char* name : {"x/b.ps.dxil", "x/É.vs.DXIL", "x/.hidden.dxil", "x/a.dxil.txt", "y/a.ps.dxil"})
        folder.write(name, "");
    const auto expanded = [&](const char* pattern) { return expandWildcards(std::vector{folder.path(pattern)}); };
    EXPECT_THAT(expanded("x/*.dxil"), ElementsAre(folder.path("x/b.ps.dxil"), folder.path("x/É.vs.DXIL")));
    EXPECT_THAT(expanded("x/é.?s.*"), ElementsAre(folder.path("x/É.vs.DXIL")));
    EXPECT_THAT(expanded("*/?.ps.dxil"), ElementsAre(folder.path("x/b.ps.dxil"), folder.path("y/a.ps.dxil")));
    EXPECT_THAT(expanded("*/a.ps.dxil"), ElementsAre(folder.path("y/a.ps.dxil")));
    EXPECT_THAT(expanded("x/*.cso"), ElementsAre(folder.path("x/*.cso")));
}

TEST(Wildcards, LeaveOptionsAloneAndMendPowerShellsFolders) {
    const ScratchFolder folder;
    EXPECT_THAT(expandWildcards(std::vector<std::string>{"-*", "a\"", folder.path() + '"'}),
                ElementsAre("-*", "a\"", folder.path()));
}

TEST(ToolSearch, TakesTheNewestWindowsSdkThatHasTheProgram) {
    const ScratchFolder folder;
    mockTool(folder, "bin/10.0.9999.0/x64/dxc", "");
    mockTool(folder, "bin/10.0.26100.0/arm64/dxc", "");
    const std::string newest = mockTool(folder, "bin/10.0.22621.0/x64/dxc", "");
    const std::vector<std::string> folders = hlsl::toolFoldersOfWindowsSdk(folder.path());
    EXPECT_EQ(hlsl::findTool("dxc", folders), newest);
    EXPECT_EQ(hlsl::findTool("dxv", folders), "");
}

}  // namespace
}  // namespace dxlens::test
