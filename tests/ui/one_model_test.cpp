// The window and `dxlens check` are given the same input, and must say the same of it.
#include "core/support/files.h"
#include "tests/support/program.h"
#include "tests/ui/window.h"
#include "ui/shell/html_report.h"
#include "ui/workspace/listing.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OneModel : public testing::Test {
protected:
    using Lines = std::vector<std::string>;

    static std::string bytesOf(std::string_view name) { return std::string(asText(valueOf(readFile(dataPath(name))))); }
    std::string copy(std::string_view name, std::string_view as) const { return folder.write(as, bytesOf(name)); }

    static Lines saidByCheck(Lines arguments) {
        arguments.insert(arguments.begin(), {"check", "--json"});
        const std::string output = runDxlens(arguments).output;
        Lines said;
        for (const llvm::StringRef line : llvm::split(llvm::StringRef(output).trim(), '\n')) {
            const nlohmann::json json = nlohmann::json::parse(line);
            if (json.contains("error")) {
                said.push_back("bad: " + json["error"].get<std::string>());
                continue;
            }
            for (const nlohmann::json& found : json["findings"])
                said.push_back(text("{}: {}: {}", found["rule"].get<std::string>(), found["file"].get<std::string>(),
                                    found["message"].get<std::string>()));
            said.push_back(text("{} not checked", json["unchecked"].size()));
        }
        return said;
    }

    static Lines saidByWindow(const Lines& files) {
        Window window(files, "pipeline");
        const ui::Scene& scene = window.scene();
        Lines said;
        for (const project::BadFile& file : scene.resolved->badFiles)
            said.push_back("bad: " + file.error);
        for (const Finding& found : scene.findings)
            said.push_back(text("{}: {}: {}", found.rule, found.file, found.message));
        said.push_back(text("{} not checked", scene.unchecked.size()));
        EXPECT_EQ(window.errors().size(), scene.resolved->badFiles.size());
        EXPECT_EQ(window.has("findings/0"), !scene.findings.empty());
        for (const std::string& view : window.workspace().viewIds())
            if (view != "run")
                llvm::consumeError(window.driver().showView(view));
        return said;
    }

    /// `telling` starts a line that both must give, so that two silences do not pass.
    static void expectAlike(const Lines& opened, const Lines& checked, const std::string& telling) {
        SCOPED_TRACE(llvm::join(opened, " "));
        const Lines said = saidByCheck(checked);
        EXPECT_THAT(said, testing::Contains(testing::StartsWith(telling)));
        EXPECT_EQ(saidByWindow(opened), said);
    }

    /// As a manifest and as a workspace.
    void expectAlikeWhenListed(const std::string& files, const std::string& telling) const {
        const std::string manifest = folder.write(
            "all.json", text(R"({{"version": 1, "pipelines": [{{"name": "a", "shaders": [{}]}}]}})", files));
        expectAlike({manifest}, {"--manifest", manifest}, telling);
        const std::string workspace = text(R"({{"version": 1, "pipelines": [{{"files": [{}]}}]}})", files);
        expectAlike({folder.write("all.dxlens", workspace)}, {"--manifest", manifest}, telling);
    }

    ScratchFolder folder;
    const std::string vertex = copy("examples/link_mismatch.vs.dxil", "out/a.vs.dxil");
    const std::string pixel = copy("examples/link_mismatch.ps.dxil", "out/a.ps.dxil");
};

TEST_F(OneModel, EveryKindOfInputGivesTheFindingsOfCheck) {
    expectAlike({pixel, vertex}, {pixel, vertex}, "link-register");
    expectAlike({folder.path("out")}, {folder.path("out")}, "link-register");
    const std::string blob =
        folder.write("pso.bin", bytesOf("examples/link_mismatch.vs.dxil") + bytesOf("examples/link_mismatch.ps.dxil"));
    expectAlike({blob}, {blob}, "link-register");
    expectAlikeWhenListed(R"("out\\a.vs.dxil", "./out/a.ps.dxil")", "link-register");
}

TEST_F(OneModel, AFolderIsOnePipelineWhateverItsFilesAreCalled) {
    const std::string first = copy("examples/link_mismatch.vs.dxil", "named/vertex.dxil");
    const std::string second = copy("examples/link_mismatch.ps.dxil", "named/pixel.dxil");
    expectAlike({folder.path("named")}, {folder.path("named")}, "link-register");
    EXPECT_EQ(saidByCheck({first, folder.path("named/./vertex.dxil"), second}), saidByCheck({first, second}));
}

TEST_F(OneModel, FilesThatFormNoPipelineAreNamedAsNotCheckedTogether) {
    EXPECT_THAT(Window({copy("examples/tiled_blur.cs.dxil", "blur.cs.dxil"), pixel}).scene().unchecked,
                testing::Contains(HasSubstr("a.ps.dxil: These were opened too")));
}

TEST_F(OneModel, AWorkspaceFindsItsPipelineAmongNamesakes) {
    folder.write("all.json", R"({"version": 1, "pipelines": [{"name": "a", "shaders": ["out/a.ps.dxil"]},
        {"name": "a", "shaders": ["out/a.vs.dxil"], "input_layout": []}]})");
    const std::string workspace = folder.write("all.dxlens", R"({"version": 1, "pipelines": [{"name": "a",
        "files": ["out/a.vs.dxil"], "manifest": "all.json", "targets": {}}]})");
    EXPECT_THAT(saidByWindow({workspace}), testing::Contains(testing::StartsWith("input-missing")));
}

TEST_F(OneModel, ARootSignatureIsNoShaderOfAScenario) {
    copy("features/root_signatures.v11.rts", "a.rts");
    const std::string scenario = folder.write("a.run.json", R"({"version": 1, "shaders": ["out/a.vs.dxil", "a.rts"],
        "draw": {"target": [4, 4], "topology": "triangles", "count": 3}})");
    expectAlike({scenario}, {scenario}, "bad: " + folder.path("a.rts"));
}

TEST_F(OneModel, AScenarioGivesItsViews) {
    copy("check/viewid_four_views.vs.dxil", "b.vs.dxil");
    copy("check/viewid_four_views.ps.dxil", "b.ps.dxil");
    const std::string scenario = folder.write("b.run.json", R"({"version": 1, "shaders": ["b.vs.dxil", "b.ps.dxil"],
        "draw": {"target": [4, 4], "topology": "triangles", "count": 3, "views": 4}})");
    expectAlike({scenario}, {scenario}, "view-storage");
}

TEST_F(OneModel, AScenarioGivesItsStateObject) {
    const std::string scenario = dataPath("project/glow.run.json");
    Window window({scenario}, "records");
    EXPECT_THAT(window.text(), HasSubstr("Wall"));
    window.showView("stack");
    EXPECT_THAT(window.text(), HasSubstr("at depth 4"));
    EXPECT_THAT(runDxlens({"sbt", scenario}).output, HasSubstr("Wall"));
    EXPECT_THAT(runDxlens({"patch", "records", scenario, "--export", "Wall", "-o", folder.path("patched")}),
                testing::FieldsAre(0, HasSubstr("glow.lib.dxil"), ""));
}

TEST_F(OneModel, AWorkspaceTakesItsManifestsSettings) {
    const std::string manifest = folder.write("all.json", R"({"version": 1, "pipelines": [{"name": "a",
        "shaders": ["out/a.vs.dxil"], "input_layout": []}]})");
    const std::string workspace = folder.write("all.dxlens", R"({"version": 1, "pipelines": [{"name": "a",
        "files": ["out/a.vs.dxil"], "manifest": "all.json"}]})");
    expectAlike({workspace}, {"--manifest", manifest}, "input-missing");
    folder.write("all.json", "{");
    EXPECT_THAT(Window({workspace}).scene().unchecked, testing::Contains(HasSubstr("all.json: This manifest cannot")));
}

TEST_F(OneModel, TwoShadersOfOneStageBothStay) {
    copy("forms/form.vs.dxil", "other.vs.dxil");
    expectAlikeWhenListed(R"("out/a.vs.dxil", "other.vs.dxil", "out/a.ps.dxil")", "stage-duplicate");
}

TEST_F(OneModel, AFileThatFailsLeavesAGap) {
    const std::string empty = folder.write("out/a.gs.dxil", "");
    expectAlike({vertex, empty, pixel}, {vertex, empty, pixel}, "bad: ");
    expectAlike({folder.path("out")}, {folder.path("out")}, "bad: ");
    expectAlikeWhenListed(R"("out/a.vs.dxil", "gone.gs.dxil", "out/a.ps.dxil")", "bad: ");
    EXPECT_THAT(valueOf(htmlReport(ui::recipeOf("a", {vertex, empty}), {}, "")),
                testing::AllOf(HasSubstr("a.gs.dxil: is empty"), Not(HasSubstr("found nothing wrong"))));
}

TEST_F(OneModel, ARootSignatureCountsWhereverItIs) {
    const std::string shader = bytesOf("check/root_wrong_space.cs.dxil");
    std::string signature = bytesOf("check/root_wrong_space.rts");
    const std::string both = folder.write("both.bin", shader + signature);
    expectAlike({both}, {both}, "root-unbound");
    EXPECT_THAT(Window({folder.write("alone.bin", shader), both}).scene().changes, Not(testing::IsEmpty()));

    signature[4] ^= 1;
    const Lines files = {folder.path("alone.bin"), folder.write("edited.rts", signature)};
    expectAlike(files, files, "hash-");
}

TEST_F(OneModel, AnUnusableStateObjectIsABadFile) {
    copy("unchecked/half.lib.dxil", "half.dxil");
    const std::string manifest = folder.write(
        "all.json", R"({"version": 1, "pipelines": [{"shaders": ["half.dxil"], "state_object": "gone.json"}]})");
    expectAlike({manifest}, {"--manifest", manifest}, "bad: ");
}

TEST_F(OneModel, AWorkspacesEntriesShareOneCache) {
    folder.write("cache.bin", bytesOf("forms/form.vs.dxil") + bytesOf("forms/form.vs.dxil"));
    const Window window({folder.write("all.dxlens", R"({"version": 1, "pipelines": [
        {"files": ["cache.bin"], "embedded": 0}, {"files": ["cache.bin"], "embedded": 1}]})")});
    const std::vector<ui::Pipeline>& pipelines = window.workspace().pipelines();
    EXPECT_EQ(pipelines.at(0).contents->files, pipelines.at(1).contents->files);
    EXPECT_THAT(pipelines[1].members.at(0).path, testing::EndsWith("cache.bin#1"));
}

TEST_F(OneModel, PipelinesThatAreShownOneAfterTheOtherShareTheirShaders) {
    Window window({folder.write("all.json", R"({"version": 1, "pipelines": [
        {"shaders": ["out/a.vs.dxil"]}, {"shaders": ["out/a.vs.dxil", "out/a.ps.dxil"]}]})")});
    const dxil::ShaderPtr first = window.scene().originals.at(0);
    window.workspace().goTo({window.workspace().pipelines().at(1).id});
    window.driver().settle();
    EXPECT_THAT(window.scene().originals, testing::ElementsAre(first, testing::_));
    window.workspace().reload();
    window.driver().settle();
    EXPECT_NE(window.scene().originals.at(0), first);
}

TEST_F(OneModel, TheViewIdViewDoesNotLinkAcrossAGap) {
    std::vector files = {dataPath("examples/stereo_viewid.vs.dxil"), dataPath("examples/stereo_viewid.ps.dxil")};
    EXPECT_THAT(Window(files, "viewid").text(), testing::AllOf(HasSubstr("PS inputs"), Not(HasSubstr("shader alone"))));
    files.push_back(folder.write("empty.gs.dxil", ""));
    EXPECT_THAT(Window(files, "viewid").text(), testing::AllOf(Not(HasSubstr("PS inputs")), HasSubstr("shader alone")));
}

TEST_F(OneModel, AMisspeltKeyIsNamed) {
    const Window manifest({folder.write("a.json", R"({"version": 1, "pipelines": [{"shaders": ["a"], "veiws": 2}]})")});
    EXPECT_THAT(manifest.errors(), testing::ElementsAre(HasSubstr("veiws is no key of a manifest; write `views`")));
}

TEST_F(OneModel, AWorkspaceOpensInSpiteOfAMisspeltKey) {
    const Window window({folder.write("a.dxlens", R"({"version": 1, "comment": "", "shader": -1, "pipelines": [
        {"files": ["out/a.vs.dxil"], "patch": ["relink"]}]})")});
    EXPECT_EQ(window.scene().shader().path, vertex);
    EXPECT_THAT(window.errors(), testing::IsEmpty());
    EXPECT_THAT(window.driver().shell().warnings(),
                testing::ElementsAre(HasSubstr("patch is no key of a workspace, and is ignored; write `patches`")));
}

}  // namespace
}  // namespace dxlens::test
