#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

using nlohmann::json;
using test::dataPath;
using test::ProgramResult;
using test::runDxlens;
using testing::AllOf;
using testing::HasSubstr;

const std::string kBare = "features/dxr_no_subobjects.lib.dxil";

json jsonOf(const std::vector<std::string>& arguments) {
    const ProgramResult result = runDxlens(arguments);
    EXPECT_EQ(result.status, 0) << result.errors;
    return json::parse(result.output);
}

TEST(Sbt, TakesTheTablesOfAScenario) {
    const std::string scenario = dataPath("../../assets/problems/hang/two_records.run.json");
    EXPECT_EQ(jsonOf({"sbt", scenario, "--instance", "1", "--json"})["selects"]["hit"]["export"], "mirrorGroup");
    EXPECT_EQ(
        jsonOf({"sbt", scenario, "--hit", "mirrorGroup", "--instance", "1", "--json"})["selects"]["hit"]["export"],
        nullptr);
}

TEST(Sbt, NamesAnIndexThatItHadToAssume) {
    const std::string library = dataPath("faults/record_overrun.lib.dxil");
    const auto assumes = HasSubstr("taken as 1; give it with --multiplier");
    EXPECT_THAT(runDxlens({"sbt", library, "--geometry", "1"}).errors, assumes);
    EXPECT_THAT(runDxlens({"sbt", library, "--multiplier", "2"}).errors, testing::Not(assumes));
}

TEST(Sbt, ReportsTablesRecordsAndCalls) {
    const ProgramResult result = runDxlens({"sbt", dataPath("examples/raytracing_mistakes.lib.dxil")});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output,
                AllOf(HasSubstr("Shader tables: 256 bytes"), HasSubstr("surfaceGroup (hit group): 56 bytes, stride 64"),
                      HasSubstr("1: TraceRay in SurfaceHit (contribution 0, multiplier 1, miss 1)")));
}

TEST(Sbt, FindsTheRecordOfARayInTheUsersOwnTable) {
    const json report = jsonOf({"sbt", dataPath("examples/raytracing_mistakes.lib.dxil"), "--json", "--hit",
                                "null,surfaceGroup,puddleGroup", "--hit-stride", "128", "--call", "1", "--geometry",
                                "1", "--instance", "1"});
    EXPECT_EQ(report["selects"]["hit"], (json{{"index", 2}, {"offset", 256}, {"export", "puddleGroup"}}));
    EXPECT_EQ(report["selects"]["miss"]["export"], "ShadowMiss");
}

TEST(Sbt, SaysWhenANumberLosesBits) {
    const std::string library = dataPath("examples/path_tracer.lib.dxil");
    EXPECT_THAT(runDxlens({"sbt", library, "--multiplier", "18"}).errors, HasSubstr("18 counts as 2"));
    EXPECT_EQ(runDxlens({"sbt", library, "--multiplier", "15"}).errors, "");
}

TEST(Sbt, PutsTheChosenStrideIntoTheCHeader) {
    EXPECT_THAT(
        runDxlens({"sbt", dataPath("examples/path_tracer.lib.dxil"), "--hit-stride", "128", "--c-structs"}).output,
        AllOf(HasSubstr("HIT_TABLE_START = 192,"), HasSubstr("HIT_TABLE_STRIDE = 128,")));
}

TEST(Sbt, DecodesADumpWithAStateObjectFile) {
    const test::ScratchFolder folder;
    const std::string dump = folder.write("hit.bin", std::string(32, '\1') + '\x18' + std::string(63, '\0'));
    const json report = jsonOf(
        {"sbt", dataPath(kBare), "--state-object", dataPath("records/probes.state.json"), "--dump", dump, "--json"});
    EXPECT_EQ(report["dump"]["records"][0]["export"], "Foliage");
    EXPECT_EQ(report["dump"]["records"][0]["fields"][1], (json{{"name", "stride"}, {"offset", 32}, {"value", "24"}}));
}

TEST(Sbt, GivesNoRecordToAShaderInNoGroup) {
    const json report = jsonOf({"sbt", dataPath("pipeline/rays.lib.dxil"), "--json"});
    EXPECT_EQ(report["tables"]["hit"]["exports"], json::array({"Group"}));
    EXPECT_EQ(report["calls"][0]["selects"]["hit"]["export"], "Group");
    EXPECT_THAT(report["records"].dump(), testing::Not(HasSubstr("Cutout")));
    EXPECT_THAT(report["unchecked"].dump(), HasSubstr("no record for Cutout"));

    const json bare = jsonOf({"sbt", dataPath(kBare), "--json"});
    EXPECT_EQ(bare["tables"]["hit"]["exports"], json::array({"Bounce"}));
    EXPECT_THAT(bare["unchecked"].dump(), HasSubstr("assumes a group of its own"));
}

TEST(Sbt, SizesAGroupOfAnotherLibrarysShadersAndDoubtsWhatItCannotSee) {
    EXPECT_THAT(runDxlens({"sbt", dataPath("unchecked/groups.lib.dxil")}).output,
                HasSubstr("Wall (hit group): 48 bytes, stride 64"));
    EXPECT_THAT(runDxlens({"sbt", dataPath("unchecked/half.lib.dxil")}).errors,
                HasSubstr("only a local root signature that is not given can bind Material"));
}

TEST(Sbt, RefusesWhatItCannotUse) {
    const std::pair<std::vector<std::string>, std::string> cases[] = {
        {{"sbt", dataPath("examples/pbr_forward.ps.dxil")}, "no ray-tracing shader"},
        {{"sbt", dataPath(kBare), "--call", "4"}, "--call is 4"},
        {{"sbt", dataPath(kBare), "--table", "hit"}, "no effect without --dump"},
        {{"sbt", dataPath(kBare), "--c-structs", "--geometry", "1"}, "no effect on --c-structs"},
        {{"sbt", dataPath(kBare), "--c-structs", "--dump", "hit.bin"}, "no effect on --c-structs"},
        {{"sbt", dataPath(kBare), "--callable-stride", "64"}, "--callable-stride has no effect"},
        {{"sbt", dataPath(kBare), "--callable-index", "0"}, "--callable-index has no effect"},
        {{"sbt", dataPath(kBare), "--hit", ","}, "--hit names no export"},
        {{"sbt", dataPath(kBare), "--local-root-signature", dataPath("features/dxr_no_subobjects.global.rts")},
         "this is a global root signature"},
    };
    for (const auto& [arguments, message] : cases) {
        const ProgramResult result = runDxlens(arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(message));
    }
}

TEST(InspectRecords, SaysWhatAnEmbeddedRootSignatureBinds) {
    const json report = jsonOf({"inspect", "--json", dataPath("features/root_signatures.ps.dxil")});
    for (const json& resource : report["resources"])
        EXPECT_EQ(resource["bound_by"], resource["name"] == "pcf" ? "static" : "global");
    EXPECT_TRUE(jsonOf({"inspect", "--json", dataPath("features/root_signatures.ps.stripped.dxil")})["resources"][0]
                    .at("bound_by")
                    .is_null());
}

TEST(InspectRecords, ExplainsAResourceAndAnExport) {
    const std::string library = dataPath("features/dxr_samplers_unbounded.lib.dxil");
    EXPECT_THAT(runDxlens({"explain", library, "pcf"}).output, HasSubstr("local parameter 2, descriptor 6"));
    EXPECT_THAT(runDxlens({"explain", library, "textured"}).output,
                HasSubstr("Parameter 0 ends at 44, which rounds up to 48."));
}

TEST(PatchRecords, TakesALocalRootSignatureAsABlobOrAsText) {
    const test::ScratchFolder folder;
    for (const std::string& signature :
         {dataPath("features/dxr_no_subobjects.local_v10.rts"), dataPath("records/probes.local.txt")}) {
        const ProgramResult result =
            runDxlens({"patch", "records", dataPath(kBare), "--local-root-signature", signature, "-o", folder.path()});
        EXPECT_THAT(result.output, AllOf(HasSubstr("HitGroupShaderTable"), HasSubstr("Fallback_ShaderRecordOffset")))
            << result.errors;
        const json report = jsonOf({"inspect", "--json", folder.path("dxr_no_subobjects.lib.dxil")});
        for (const json& resource : report["resources"])
            EXPECT_NE(resource["space"], 1) << resource;
    }
}

}  // namespace
}  // namespace dxlens
