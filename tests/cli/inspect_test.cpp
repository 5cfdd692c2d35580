#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

nlohmann::json inspected(std::string_view name) {
    return nlohmann::json::parse(runDxlens({"inspect", "--json", dataPath(name)}).output);
}

std::string explained(std::string_view file, const std::string& name) {
    return runDxlens({"explain", dataPath(file), name}).output;
}

TEST(CommandLine, HelpListsTheCommandsAndUsageErrorsGiveStatus2) {
    const ProgramResult help = runDxlens({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, testing::AllOf(HasSubstr("inspect"), HasSubstr("disasm"), HasSubstr("shot")));
    EXPECT_THAT(runDxlens({"--version"}).output, testing::StartsWith("dxlens 0."));
    EXPECT_THAT(runDxlens({"inpsect"}),
                testing::FieldsAre(2, "", HasSubstr("inpsect is neither a command nor a file")));
    EXPECT_THAT(runDxlens({"inspect"}), testing::FieldsAre(2, "", HasSubstr("dxlens inspect --help")));
}

TEST(CommandLine, InventsNoShaderModelForAListingWithoutOne) {
    EXPECT_TRUE(inspected("urb/example_b.hs.ll").at("shader_model").is_null());
    EXPECT_THAT(runDxlens({"inspect", dataPath("urb/example_b.hs.ll")}).output, HasSubstr(", hs, hash"));
}

TEST(CommandLine, ReportsAMissingStateObjectThatTheShaderWouldNotUse) {
    EXPECT_THAT(runDxlens({"inspect", dataPath("forms/form.vs.dxil"), "--state-object", "gone.json"}),
                testing::FieldsAre(2, "", HasSubstr("gone.json: cannot be opened")));
}

TEST(CommandLine, RefusesJsonThatNestsTooDeeply) {
    const ScratchFolder folder;
    const std::string path = folder.write("deep.json", R"({"comment": )" + std::string(200'000, '[') +
                                                           std::string(200'000, ']') + R"(, "version": 1})");
    EXPECT_THAT(runDxlens({"check", "--manifest", path}),
                testing::FieldsAre(2, "", HasSubstr("is nested more than 256 levels deep")));
}

TEST(CommandLine, NamesTheLineOfAScenariosBadSyntax) {
    const ScratchFolder folder;
    const std::string path = folder.write("a.run.json", "{\"version\": 1,\n\"shaders\": [\"a.dxil\",]}");
    for (const std::string command : {"check", "sbt", "run"})
        EXPECT_THAT(runDxlens({command, path}), testing::FieldsAre(2, testing::_, HasSubstr("at line 2"))) << command;
}

TEST(CommandLine, DoesNotPassOverADamagedShaderBesideAGoodOne) {
    const ScratchFolder folder;
    const std::string library = dataPath("examples/path_tracer.lib.dxil");
    const std::string good(asText(valueOf(readFile(library))));
    std::string damaged = good;
    damaged.replace(damaged.rfind("BC\xC0\xDE"), 4, "????");
    const std::string cache = folder.write("game.cache", "head" + good + damaged);
    EXPECT_THAT(runDxlens({"sbt", cache}), testing::FieldsAre(2, "", HasSubstr("game.cache#1")));
    EXPECT_THAT(runDxlens({"diff", cache, library}), testing::FieldsAre(2, "", HasSubstr("holds several shaders")));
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

TEST(InspectCommand, LaysOutConstantBuffers) {
    const nlohmann::json buffers = inspected("overview/layouts.ps.dxil")["constant_buffers"];
    ASSERT_EQ(buffers.size(), 3U);
    EXPECT_EQ(buffers[0]["members"][4], nlohmann::json::parse(R"({"name": "weights", "type": "float[3]", "offset": 48,
                                                                  "bytes": 36, "stride": 16, "used": false})"));
    EXPECT_EQ(buffers[1]["bytes"], 40);
    EXPECT_EQ(buffers[1]["padding_bytes"], 20);
    EXPECT_TRUE(inspected("overview/layouts.ps.stripped.dxil")["constant_buffers"][0]["padding_bytes"].is_null());
    EXPECT_THAT(runDxlens({"inspect", dataPath("overview/layouts.ps.dxil")}).output,
                HasSubstr("Constant buffer Placed: 40 bytes, 20 of them padding"));
}

TEST(InspectCommand, GivesTheStageStateTheFeaturesAndTheParts) {
    const nlohmann::json mesh = inspected("signature/evaluated.ms.dxil");
    EXPECT_EQ(mesh["threads"].dump(), "[3,1,1]");
    EXPECT_EQ(mesh["stage_state"].dump(), R"({"max_primitives":1,"max_vertices":3,"output_topology":"triangles"})");
    EXPECT_EQ(mesh["parts"][0]["name"], "SFI0");
    EXPECT_EQ(mesh["parts"][0]["bytes"], 8);
    EXPECT_EQ(inspected("signature/five_stages.hs.dxil")["stage_state"]["output_control_points"], 3);
    EXPECT_EQ(inspected("signature/five_stages.gs.dxil")["stage_state"]["output_topology"], "triangle strip");
    EXPECT_THAT(inspected("features/doubles.cs.dxil")["required_features"].dump(), HasSubstr("double"));
    EXPECT_THAT(runDxlens({"inspect", dataPath("features/doubles.cs.dxil")}).output,
                testing::AllOf(HasSubstr("  threads "), HasSubstr("Required features"), HasSubstr("  PSV0  ")));
}

TEST(InspectCommand, PrintsARootSignatureAsHlsl) {
    const nlohmann::json signature = inspected("features/root_signatures.v11.rts")["root_signature"];
    EXPECT_EQ(signature["version"], "1.1");
    EXPECT_THAT(signature["text"].dump(), HasSubstr("DescriptorTable("));
    EXPECT_THAT(runDxlens({"inspect", dataPath("features/root_signatures.v11.rts")}),
                testing::FieldsAre(
                    0, testing::AllOf(HasSubstr(": root signature 1.1\n"), HasSubstr("  DescriptorTable(")), ""));
}

TEST(ExplainCommand, TakesAConstantBufferOrAMember) {
    constexpr std::string_view kFile = "overview/layouts.ps.dxil";
    EXPECT_THAT(explained(kFile, "Placed"), testing::AllOf(HasSubstr("int4 early"), HasSubstr("padding, 20 bytes")));
    EXPECT_THAT(explained(kFile, "fog"), testing::AllOf(HasSubstr("32 (c2.x)"), HasSubstr("cross a 16-byte boundary")));
    EXPECT_EQ(explained(kFile, "Scene.fog"), explained(kFile, "fog"));
    EXPECT_THAT(explained(kFile, "weights[2]"), HasSubstr("80 (c5.x)  float, 4 bytes"));
}

TEST(ExplainCommand, PrintsAConstantBufferAsACStruct) {
    const std::string path = dataPath("overview/layouts.ps.dxil");
    EXPECT_THAT(runDxlens({"explain", path, "Placed", "--c-struct"}),
                testing::FieldsAre(0, HasSubstr("offsetof(Placed, late) == 36"), ""));
    EXPECT_THAT(runDxlens({"explain", path, "albedo", "--c-struct"}),
                testing::FieldsAre(2, "", HasSubstr("try Scene, Placed or draws")));
}

TEST(ExplainCommand, TakesTheViewId) {
    EXPECT_THAT(explained("examples/stereo_viewid.vs.dxil", "sv_viewid"), HasSubstr("SV_Position"));
    EXPECT_THAT(explained("forms/form.vs.dxil", "SV_ViewID"), HasSubstr("What depends on SV_ViewID"));
}

TEST(ExplainCommand, FindsASemanticInAnyCaseOrListsTheNames) {
    const std::string path = dataPath("forms/form.vs.dxil");
    EXPECT_THAT(runDxlens({"explain", path, "uv0"}), testing::FieldsAre(0, HasSubstr("TEXCOORD"), ""));
    EXPECT_THAT(runDxlens({"explain", path, "UW"}),
                testing::FieldsAre(2, "", HasSubstr("try POSITION, NORMAL, TEXCOORD")));
}

}  // namespace
}  // namespace dxlens::test
