// What users and shaders call things is text, to the argument parser and to the terminal.
#include "core/dxil/listing.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/support/printable.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(Printable, SpellsOutWhatATerminalWouldObey) {
    EXPECT_EQ(printable("a\x1B[2J\a\rb\x7F"), R"(a\u001b[2J\u0007\u000db\u007f)");
    EXPECT_EQ(printable("\xC2\x9B \x9B \xE2\x80\xAE \xE2"), R"(\u009b \x9b \u202e \xe2)");
    EXPECT_EQ(printable("café\t→\r\n"), "café\t→\r\n");
    EXPECT_EQ(printableLine("a\nb"), R"(a\u000ab)");
}

TEST(CommandLine, SendsNoControlCharacterOfANameToTheTerminal) {
    const ScratchFolder folder;
    const std::string plain = dataPath("forms/form.vs.dxil");
    std::string listing = disassemble(*loadShader("forms/form.vs.dxil"));
    const std::string semantic = "!\"TEXCOORD\"";
    listing.replace(listing.rfind(semantic), semantic.size(), R"(!"A\1B[2J\07\0D\0A\C2\9BZ")");
    const std::string path = folder.write("odd.ll", listing);
    const std::vector<std::string> commands[] = {{"inspect", path},      {"inspect", "--json", path},
                                                 {"explain", path, "?"}, {"diff", plain, path},
                                                 {"disasm", path},       {"inspect", "gone\x1B[2J.dxil"}};
    for (const std::vector<std::string>& arguments : commands) {
        const ProgramResult result = runDxlens(arguments);
        EXPECT_THAT(result.output + result.errors, HasSubstr("[2J")) << arguments[0];
        EXPECT_EQ((result.output + result.errors).find_first_of("\x1B\a\r\x9B"), std::string::npos) << arguments[0];
    }
    EXPECT_THAT(nlohmann::json::parse(runDxlens({"inspect", "--json", path}).output).dump(), HasSubstr("\xC2\x9BZ"));
}

TEST(CommandLine, OpensAndWritesNamesInBrackets) {
    const ScratchFolder folder;
    const std::string shader(asText(valueOf(readFile(dataPath("forms/form.vs.dxil")))));
    folder.write("[2024]/a.dxil", shader);
    for (const std::string name : {"[a,b]", "[[aabb]]", "[]"}) {
        folder.write(name, shader);
        EXPECT_THAT(runDxlensIn(folder.path(), {"inspect", name}).output, testing::StartsWith(name + ": vertex"));
    }
    EXPECT_EQ(runDxlensIn(folder.path(), {"patch", "none", "[2024]", "--output=[2025]"}).status, 0);
    EXPECT_THAT(runDxlensIn(folder.path(), {"inspect", "[2025]"}).output,
                testing::StartsWith(withSystemSlashes("[2025]/a.dxil: vertex")));
}

}  // namespace
}  // namespace dxlens::test
