#include "core/project/manifest.h"
#include "tests/project/engine_files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

namespace dxlens::test {
namespace {

/// `shaders` are named as for `dataPath`, without their extension.
std::vector<std::string> rulesWithState(const std::vector<std::string>& shaders, std::string_view keys) {
    const ScratchFolder folder;
    nlohmann::json files;
    for (const std::string& name : shaders)
        files.push_back(dataPath(name + ".dxil"));
    const std::string manifest =
        folder.write("all.json", text(R"({{"version": 1, "pipelines": [{{"shaders": {}, {}}}]}})", files.dump(), keys));
    return rulesIn(nlohmann::json::parse(runDxlens({"check", "--manifest", manifest, "--json"}).output));
}

const std::vector<std::string> kMeshPair = {"engine/pipeline-state/s.ms", "engine/pipeline-state/s.ps"};

TEST(PipelineState, ComparesTheTopologyWithTheStageThatDecidesIt) {
    const std::vector<std::string> patches = {"examples/pn_triangles.hs", "examples/pn_triangles.ds"};
    const std::vector<std::string> plain = {"forms/form.vs", "forms/form.ps"};
    EXPECT_THAT(rulesWithState(kMeshPair, R"("topology": "line")"), IsEmpty());
    EXPECT_THAT(rulesWithState(kMeshPair, R"("topology": "triangle")"), ElementsAre("topology-mesh"));
    EXPECT_THAT(rulesWithState(patches, R"("topology": "patch")"), IsEmpty());
    EXPECT_THAT(rulesWithState(patches, R"("topology": "triangle")"), ElementsAre("topology-patch"));
    EXPECT_THAT(rulesWithState(plain, R"("topology": "undefined")"), ElementsAre("topology-undefined"));
    EXPECT_THAT(rulesWithState(kMeshPair, R"("topology": "undefined")"), IsEmpty());
    EXPECT_THAT(rulesWithState(plain, R"("topology": "patch")"), ElementsAre("topology-patch"));
    EXPECT_THAT(rulesWithState({"examples/cubemap_streams.gs"}, R"("topology": "line")"),
                Contains("topology-geometry"));
    EXPECT_THAT(rulesWithState({"examples/cubemap_streams.gs"}, R"("topology": "point")"),
                Not(Contains("topology-geometry")));
}

TEST(Manifest, GivesNoVerdictWithARepeatedKeyOrWithoutAPipeline) {
    const ScratchFolder folder;
    for (const auto& [keys, complaint] :
         {std::pair(R"("pipelines": [{"shaders": ["absent"]}], "pipelines": [])", "'pipelines' twice"),
          {R"("comment": "a", "comment": "b", "pipelines": [])", "lists no pipeline"}}) {
        const ProgramResult result =
            runDxlens({"check", "--manifest", folder.write("m.json", text(R"({{"version": 1, {}}})", keys))});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(complaint));
    }
}

TEST(Manifest, KeepsWhatItSaysWasNotCheckedWhenWrittenAgain) {
    const auto pipelines = valueOf(project::parseManifest(
        R"({"version": 1, "pipelines": [{"shaders": ["a.dxil"], "unchecked": ["A stage is missing."]}]})", ""));
    EXPECT_THAT(project::writeManifest(pipelines, ""), HasSubstr("A stage is missing."));
}

TEST(PipelineState, ComparesTargetsAndTheShaderModel) {
    const std::pair<std::string_view, std::vector<std::string>> cases[] = {
        {R"("render_targets": ["dxgi_format_b8g8r8a8_unorm_srgb", "UNKNOWN"], "depth_format": "D16_UNORM", "shader_model": "6.6")",
         {}},
        {R"("render_targets": ["R8_UINT"])", {"target-type"}},
        {R"("render_targets": ["R8_UNORM", "R8_SINT"], "blended_targets": [0, 1])", {"target-blend"}},
        {R"("render_targets": ["R8G8B8A8_TYPELESS"], "depth_format": "R32_FLOAT")", {"target-format", "target-format"}},
        {R"("render_targets": [])", {"target-missing?"}},
        {R"("render_targets": ["A8_UNORM", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN"])",
         {"target-count"}},
        {R"("shader_model": "6.5")", {"shader-model", "shader-model"}}};
    for (const auto& [keys, rules] : cases)
        EXPECT_EQ(rulesWithState(kMeshPair, keys), rules) << keys;
    EXPECT_THAT(rulesWithState({"features/pixel_system_values.ps.greater"}, R"("depth_format": "UNKNOWN")"),
                Contains("target-depth-missing?"));
    EXPECT_THAT(errorOf(project::parseManifest(
                    R"({"version": 1, "pipelines": [{"shaders": ["a"], "shader_model": 6.6}]})", "")),
                HasSubstr("pipelines[0].shader_model"));
}

TEST(PipelineState, MakesErrorsOfWhatACompletePipelineLacks) {
    constexpr std::string_view kComplete = R"("complete": true)";
    EXPECT_THAT(rulesWithState({"engine/pipeline-state/s.ps"}, kComplete),
                ElementsAre("missing-stage", "missing-root-signature"));
    EXPECT_THAT(rulesWithState({"engine/passes.depth"}, kComplete),
                ElementsAre("missing-root-signature", "missing-input-layout"));
    EXPECT_THAT(rulesWithState({"pipeline/rays.lib"}, kComplete),
                AllOf(Contains("root-unbound"), Contains("config-missing")));
    EXPECT_THAT(rulesWithState({"unchecked/caller.lib"}, kComplete), Contains("undefined-function"));
}

TEST(PipelineState, SurvivesBeingWrittenAgain) {
    const ScratchFolder folder;
    const std::string once =
        project::writeManifest(valueOf(project::readManifest(projectPath("pipelines.json"))), folder.path());
    const std::string path = folder.write("again.json", once);
    EXPECT_THAT(once, AllOf(HasSubstr("R10G10B10A2_UNORM"), HasSubstr("JOINTS"), HasSubstr("complete"),
                            HasSubstr("D32_FLOAT")));
    EXPECT_EQ(project::writeManifest(valueOf(project::readManifest(path)), folder.path()), once);
    EXPECT_THAT(rulesIn(lastJson({"check", "--manifest", path})), IsEmpty());
}

TEST(RenamedExports, TakeThePlaceOfTheLibrarysOwn) {
    const ScratchFolder folder;
    const std::string stone = enginePath("renamed-exports/stone.lib.dxil");
    const std::string grass = enginePath("renamed-exports/grass.lib.dxil");
    const std::string state = enginePath("renamed-exports/renamed.state.json");
    EXPECT_THAT(rulesIn(lastJson({"check", stone, grass}, 1)), Contains("duplicate-export"));
    EXPECT_THAT(rulesIn(lastJson({"check", stone, grass, "--state-object", state})), IsEmpty());
    const raytracing::ApplicationState read = valueOf(raytracing::loadApplicationState(state, ""));
    EXPECT_EQ(valueOf(raytracing::parseApplicationState(writeApplicationState(read), "")), read);
    const std::string wrong =
        folder.write("wrong.json", R"({"version": 1, "hit_groups": [{"name": "Group", "closest_hit": "Shade"}],
        "libraries": [{"file": "stone.lib.dxil", "exports": [{"name": "Stone", "from": "Shade"}, "Absent"]}]})");
    EXPECT_THAT(rulesIn(lastJson({"check", stone, "--state-object", wrong}, 1)),
                ElementsAre("export-missing", "unresolved-name?"));
}

TEST(Capture, WritesWhatAnEngineDescribes) {
    const std::string engine = siblingProgram("dxlens-test-engine");
    if (!llvm::sys::fs::exists(engine))
        GTEST_SKIP() << "the DirectX headers are not installed";
    const ScratchFolder folder;
    ASSERT_EQ(llvm::sys::ExecuteAndWait(engine, {engine, projectPath("shaders"), folder.path()}), 0);
    const nlohmann::json report = lastJson({"check", "--manifest", folder.path("pipelines.json")}, 1);
    std::map<std::string, std::string> firstRules;
    for (const nlohmann::json& finding : report["findings"])
        for (const std::string name : finding["pipelines"])
            firstRules.emplace(name, finding["rule"]);
    const std::map<std::string, std::string> expected = {
        {"bad layout", "input-missing"},        {"bad no layout", "missing-input-layout"},
        {"bad topology", "topology-patch"},     {"bad format", "target-format"},
        {"bad root", "missing-root-signature"}, {"bad blend", "target-blend"},
        {"bad bindings", "root-descriptor"},    {"bad stream", "topology-mesh"},
        {"bad export", "export-missing"}};
    EXPECT_EQ(firstRules, expected);
    EXPECT_EQ(report["pipelines"], 14);
    EXPECT_THAT(report["unchecked"].dump(),
                AllOf(HasSubstr("A root signature was not captured"), Not(HasSubstr("only up to"))));
}

}  // namespace
}  // namespace dxlens::test
