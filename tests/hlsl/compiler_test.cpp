#include "core/hlsl/compiler.h"

#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/mock_tool.h"

#include <gmock/gmock.h>

namespace dxlens::hlsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(HlslTargets, ComeFromCommentsOneForEachStage) {
    const std::string source = test::valueOf(readTextFile(test::dataPath("examples/wasteful_signature.hlsl")));
    EXPECT_THAT(guessTargets(source), ElementsAre(Target{"vs_6_0", "VSMain"}, Target{"ps_6_0", "PSMain"}));
    EXPECT_THAT(guessTargets("// dxc.exe -T cs_6_2 -E go"), ElementsAre(Target{"cs_6_2", "go"}));
}

TEST(HlslTargets, TakeNoFlagThatWritesAFile) {
    EXPECT_THAT(guessTargets("// dxc -T cs_6_6 -E go -Fc notes.txt -DN=4 -HV 2021 -Fo out.dxil -Od\r\n"),
                ElementsAre(Target{"cs_6_6", "go", "-DN=4 -HV 2021 -Od"}));
    EXPECT_EQ(harmlessFlags(std::string("-DN=4") + '\0' + "-Fcnotes.txt"), "-DN=4");
}

TEST(HlslTargets, TakeFlagsAsDxcSpellsThem) {
    EXPECT_THAT(guessTargets("// dxc /T ps_6_0 /E Shade /DFOG=1 /Zpr /all_resources_bound"),
                ElementsAre(Target{"ps_6_0", "Shade", "-DFOG=1 -Zpr -all_resources_bound"}));
    EXPECT_THAT(guessTargets("  //C:\\sdk\\DXC.exe\t-Tvs_6_0 -Tps_6_2 -EShade -denormftz -Iinc -Fo /Data/a.dxil"),
                ElementsAre(Target{"ps_6_2", "Shade", "-denorm ftz -Iinc"}));
    EXPECT_THAT(guessTargets("// RUN: %dxc -T lib_6_3 -auto-binding-space 4 %s | FileCheck -DOTHER"),
                ElementsAre(Target{"lib_6_3", "", "-auto-binding-space 4"}));
}

TEST(HlslTargets, KeepWhatIsSaidOfWarnings) {
    EXPECT_EQ(harmlessFlags("/WX -Wno-conversion"), "-WX -Wno-conversion");
}

TEST(HlslTargets, KeepAQuotedValueAsOneWord) {
    const std::string flags = harmlessFlags(R"(-D "SUM=1 -Fc x" -I "my dir\\" /D "S=\"a\" -Fo y" -HV @more.txt)");
    EXPECT_EQ(flags, R"("-DSUM=1 -Fc x" "-Imy dir\\" "-DS=\"a\" -Fo y")");
    EXPECT_EQ(harmlessFlags(flags), flags);
}

TEST(HlslTargets, AreGuessedFromFunctions) {
    EXPECT_THAT(guessTargets(R"(
        #include "common.h"
        Texture2D color : register(t0);
        struct Out { float4 position : SV_Position; };
        /* float4 Old() : SV_Target { return 0; } */
        float helper(float x) { return x; }
        Out VSMain(float3 p : POSITION) { Out o; return o; }
        [domain("tri")] [patchconstantfunc("Factors")] Out Hull(InputPatch<Out, 3> p) { return p[0]; }
        float4 Shade(Out o) : SV_Target { return 1; })"),
                ElementsAre(Target{"vs_6_6", "VSMain"}, Target{"hs_6_6", "Hull"}, Target{"ps_6_6", "Shade"}));
    EXPECT_THAT(guessTargets(R"([shader("miss")] void Miss(inout P p) {})"), ElementsAre(Target{"lib_6_6"}));
    EXPECT_THAT(guessTargets("[numthreads(8, 8, 1)]\nvoid blur() {}"), ElementsAre(Target{"cs_6_6", "blur"}));
    EXPECT_THAT(guessTargets("/* never closed"), ElementsAre(Target{"ps_6_6", "main"}));
}

TEST(HlslMessages, KeepTheirPlaces) {
    EXPECT_THAT(parseMessages("In file included from a.hlsl:1:\r\n"
                              "C:\\my shaders\\b.hlsli:12:5: error: unknown type name 'flaot'\r\n"
                              "    flaot x; // no error: here\r\n"
                              "a.hlsl:3:1: warning: implicit truncation\n"
                              "error: missing entry point definition\n"),
                ElementsAre(Message{true, "C:\\my shaders\\b.hlsli", 12, 5, "unknown type name 'flaot'"},
                            Message{false, "a.hlsl", 3, 1, "implicit truncation"},
                            Message{true, "", 0, 0, "missing entry point definition"}));
}

TEST(HlslCompiler, ThatIsMissingSaysWhatToDo) {
    const test::ScratchFolder folder;
    EXPECT_THAT(test::errorOf(findCompiler(folder.path("dxc"))), HasSubstr("Choose HLSL compiler"));
}

TEST(HlslCompiler, ThatFailsSilentlyStillGivesAnError) {
    const test::ScratchFolder folder;
    const std::string compiler = test::mockTool(folder, "dxc", "exit 5");
    const Compilation compilation = test::valueOf(compile(compiler, folder.write("a.hlsl", ""), {"ps_6_0", "main"}));
    EXPECT_THAT(compilation.messages, ElementsAre(testing::Field(&Message::text, HasSubstr("ended with status 5"))));
}

}  // namespace
}  // namespace dxlens::hlsl
