#include "core/container/signature_part.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kUnloweredModule = "forms/semantic_signatures.ll";

TEST(EmitCommand, PrintsTheAnalysisAndTheMetadata) {
    const ProgramResult result = runDxlens({"emit", dataPath(kUnloweredModule)});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("1: FOG rows=1 cols=1 at 0:2 usage=4 dynamic=0"));
    EXPECT_THAT(result.output, HasSubstr("[14 x i32] [i32 12, i32 4, i32 4,"));
}

TEST(EmitCommand, SavesThePartsOfEachEntryPoint) {
    const ScratchFolder folder;
    ASSERT_EQ(runDxlens({"emit", dataPath(kUnloweredModule), "-o", folder.path()}).status, 0);
    const ByteBuffer part = valueOf(readFile(folder.path("semantic_signatures.skin.OSG1")));
    const std::vector<container::SignatureRow> rows = valueOf(container::readSignaturePart("OSG1", part));
    ASSERT_EQ(rows.size(), 2U);
    EXPECT_EQ(rows[1].semantic, "FOG");
    EXPECT_EQ(rows[1].accessMask, 0b1011);
}

TEST(EmitCommand, RefusesCompiledShadersAndBrokenRules) {
    const ProgramResult compiled = runDxlens({"emit", dataPath("forms/form.vs.dxil")});
    EXPECT_EQ(compiled.status, 2);
    EXPECT_THAT(compiled.errors, HasSubstr("is not LLVM IR"));

    const ScratchFolder folder;
    const std::string broken =
        folder.write("broken.ll", "define void @f() { ret void }\n"
                                  "!dx.semantic.signatures = !{!0}\n!0 = !{ptr @f, null, null}\n");
    EXPECT_THAT(runDxlens({"emit", broken}).errors, HasSubstr("(rule 3)"));
    EXPECT_EQ(runDxlens({"check", broken}).status, 1);
}

}  // namespace
}  // namespace dxlens::test
