#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(CommandLine, HelpListsTheCommandsAndUsageErrorsGiveStatus2) {
    const ProgramResult help = runDxlens({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, testing::AllOf(HasSubstr("inspect"), HasSubstr("disasm"), HasSubstr("shot")));
    EXPECT_THAT(runDxlens({"--version"}).output, testing::StartsWith("dxlens 0."));
    EXPECT_THAT(runDxlens({"inpsect"}),
                testing::FieldsAre(2, "", HasSubstr("inpsect is neither a command nor a file")));
    EXPECT_THAT(runDxlens({"inspect"}), testing::FieldsAre(2, "", HasSubstr("dxlens inspect --help")));
}

TEST(InspectCommand, SaysWhatIsWrongWithEachBadFileAndGoesOn) {
    const ScratchFolder folder;
    const std::string good = dataPath("forms/form.vs.dxil");
    const ProgramResult result = runDxlens({"inspect", "--json", folder.write("a.dxil", ""),
                                            folder.write("b.dxil", asText(valueOf(readFile(good))).substr(0, 900)),
                                            folder.write("c.dxil", "float4 main();"), folder.path("d.dxil"), good});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(std::ranges::count(result.output, '\n'), 5);
    for (const char* words : {"a.dxil: is empty", "b.dxil: is truncated", "c.dxil: is not a compiled",
                              "d.dxil: cannot be opened", "\"stage\":\"vertex\""})
        EXPECT_THAT(result.output, HasSubstr(words));
}

TEST(InspectCommand, GivesEachEntryPointOfALibraryItsSignatures) {
    const std::string path = dataPath("features/library_stages.lib.dxil");
    EXPECT_THAT(runDxlens({"inspect", path, "--json"}).output, HasSubstr("\"stage\":\"vertex\",\"signatures\":"));
    EXPECT_THAT(runDxlens({"inspect", path}).output, HasSubstr("== vertex shader "));
}

TEST(ExplainCommand, FindsASemanticInAnyCaseOrListsTheNames) {
    const std::string path = dataPath("forms/form.vs.dxil");
    EXPECT_THAT(runDxlens({"explain", path, "uv0"}), testing::FieldsAre(0, HasSubstr("TEXCOORD"), ""));
    EXPECT_THAT(runDxlens({"explain", path, "UW"}),
                testing::FieldsAre(2, "", HasSubstr("try POSITION, NORMAL, TEXCOORD")));
}

}  // namespace
}  // namespace dxlens::test
