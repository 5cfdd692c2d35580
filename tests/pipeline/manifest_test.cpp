#include "core/pipeline/repository.h"
#include "core/pipeline/rules.h"
#include "core/project/batch.h"
#include "core/project/manifest.h"
#include "core/report/findings.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::pipeline {
namespace {

using namespace project;

using nlohmann::json;
using test::dataPath;
using test::runDxlens;
using testing::HasSubstr;

std::vector<Description> manifestOf(std::string_view contents) {
    return test::valueOf(parseManifest(contents, dataPath("check")));
}

void expectKnownRules(const BatchResult& result) {
    for (const Finding& finding : result.findings) {
        const Rule* rule = findRule(finding.rule);
        ASSERT_NE(rule, nullptr) << finding.rule;
        EXPECT_NE(rule->level, finding.severity == Severity::Error ? Rule::Level::Warning : Rule::Level::Error)
            << finding.rule;
    }
}

TEST(Corpus, GetsItsVerdicts) {
    for (const std::string& name : test::dataFiles("check", ".check.json")) {
        SCOPED_TRACE(name);
        const json wanted = json::parse(test::valueOf(readTextFile(dataPath(name))));
        Description files;
        for (const std::string file : wanted["files"])
            files.files.push_back(dataPath("check/" + file));
        if (wanted.contains("args"))
            files.settings.views = std::stoi(wanted["args"][1].get<std::string>());
        const BatchResult result = checkFiles(std::array{files});
        expectKnownRules(result);
        EXPECT_EQ(result.count(Severity::Error) > 0, wanted["verdict"] == "error");
        for (const std::string word : wanted["mentions"])
            EXPECT_THAT(report::findingsText(result), HasSubstr(word));
    }
}

TEST(Corpus, HasNoErrorInAValidShaderAlone) {
    std::vector<Description> pipelines;
    for (const char* folder : {"features", "run", "stack", "urb"})
        for (const std::string& name : test::dataFiles(folder))
            pipelines.push_back({.files = {dataPath(name)}});
    const BatchResult result = checkFiles(pipelines);
    expectKnownRules(result);
    EXPECT_EQ(result.count(Severity::Error), 0U) << report::findingsText(result);
    EXPECT_TRUE(result.badFiles.empty());
}

TEST(Rules, AreAllInTheDocumentation) {
    const std::string page = test::valueOf(readTextFile(dataPath("../../docs/rules.md")));
    for (const Rule& rule : allRules())
        EXPECT_THAT(page, HasSubstr(text("| `{}` | {} | {} | {} |", rule.name, nameOf(rule.level), messageIdText(rule),
                                         rule.summary)));
    EXPECT_EQ(llvm::StringRef(page).count("\n| `"), allRules().size());
}

TEST(Manifest, ListsAFaultOnceWithAllItsPipelines) {
    const BatchResult result = checkFiles(manifestOf(R"({"version": 1, "pipelines": [
        {"name": "a", "shaders": ["viewid_four_views.vs.dxil", "viewid_four_views.ps.dxil"], "views": 4},
        {"name": "b", "shaders": ["viewid_four_views.vs.dxil", "viewid_four_views.ps.dxil"], "views": 2},
        {"name": "c", "shaders": ["./viewid_four_views.ps.dxil", ".\\viewid_four_views.vs.dxil"], "views": 4},
        {"shaders": ["viewid_four_views.vs.dxil", "viewid_four_views.ps.dxil"], "views": 4, "silence": ["view-storage"]}]})"));
    EXPECT_EQ(result.checkedFileCount, 2U);
    ASSERT_EQ(result.findings.size(), 1U);
    EXPECT_THAT(result.findings[0].pipelines, testing::ElementsAre("a", "c"));
}

TEST(Manifest, GivesInputLayoutsAndRootSignatures) {
    const BatchResult result = checkFiles(manifestOf(R"({"version": 1, "silence": ["input-type"],
        "input_layouts": {"wrong": [{"semantic": "POSITION", "index": 1, "format": "R32G32B32_FLOAT"}]},
        "pipelines": [
            {"shaders": ["../viewid/chain.vs.dxil"], "input_layout": "wrong"},
            {"shaders": ["../viewid/chain.vs.dxil"], "input_layout": [{"semantic": "position", "format": "R32_UINT"}]},
            {"shaders": ["root_wrong_space.cs.dxil"], "root_signature": "root_wrong_space.rts"}]})"));
    ASSERT_EQ(result.findings.size(), 2U);
    EXPECT_EQ(result.findings[0].rule, "input-missing");
    EXPECT_THAT(result.findings[0].pipelines, testing::ElementsAre("pipelines[0]"));
    EXPECT_EQ(result.findings[1].rule, "root-unbound");
}

TEST(Manifest, BlamesNoStageForAFileThatIsMissing) {
    const BatchResult result = checkFiles(manifestOf(R"({"version": 1, "pipelines": [{"shaders":
        ["../viewid/chain.vs.dxil", "absent.hs.dxil", "../viewid/chain.ds.dxil", "../viewid/chain.ps.dxil"]}]})"));
    ASSERT_EQ(result.badFiles.size(), 1U);
    EXPECT_THAT(result.badFiles[0].error, HasSubstr("absent.hs.dxil"));
    EXPECT_TRUE(result.findings.empty());
}

TEST(CheckFiles, ReportsADamagedShaderAmongSoundOnes) {
    const auto contentsOf = [](std::string_view name) {
        return std::string(asText(test::valueOf(readFile(dataPath(name)))));
    };
    std::string both = contentsOf("forms/form.vs.dxil") + contentsOf("forms/form.ps.dxil");
    both[both.rfind("BC\xC0\xDE")] = 0;
    const test::ScratchFolder folder;
    const BatchResult result = checkFiles(std::array{Description{.files = {folder.write("cache.bin", both)}}});
    ASSERT_EQ(result.badFiles.size(), 1U);
    EXPECT_THAT(result.badFiles[0].error, HasSubstr("cache.bin#1: is damaged"));
    EXPECT_EQ(result.checkedFileCount, 1U);
}

TEST(Manifest, SaysWhereItIsWrong) {
    const auto errorIn = [](std::string_view pipeline) {
        return test::errorOf(parseManifest(text(R"({{"version": 1, "pipelines": [{}]}})", pipeline), ""));
    };
    EXPECT_THAT(test::errorOf(parseManifest("[]", "")), HasSubstr("the file must be an object"));
    EXPECT_THAT(test::errorOf(parseManifest(R"({"version": 2})", "")), HasSubstr("reads version 1"));
    EXPECT_THAT(errorIn("{"), HasSubstr("line 1"));
    EXPECT_THAT(errorIn("{}"), HasSubstr("pipelines[0].shaders is missing"));
    EXPECT_THAT(errorIn(R"({"shaders": ["a"], "views": 5})"), HasSubstr("pipelines[0].views must be a whole number"));
    EXPECT_THAT(errorIn(R"({"shaders": ["a"], "view": 2})"),
                HasSubstr("pipelines[0].view is no key of a manifest; write `views`"));
    EXPECT_THAT(errorIn(R"({"shaders": ["a"], "silence": ["link-registers"]})"),
                HasSubstr("the nearest is link-register"));
    EXPECT_THAT(errorIn(R"({"shaders": ["a"], "input_layout": "skin"})"), HasSubstr("names 'skin'"));
}

TEST(CheckCommand, GivesStatusOneOnlyForErrors) {
    const std::string vertex = dataPath("examples/link_mismatch.vs.dxil");
    const test::ProgramResult broken =
        runDxlens({"check", vertex, dataPath("examples/link_mismatch.ps.dxil"), "--json"});
    EXPECT_EQ(broken.status, 1);
    const json finding = json::parse(broken.output)["findings"][0];
    EXPECT_EQ(finding["rule"], "link-register");
    EXPECT_EQ(finding["d3d12_message_id"], 660);
    EXPECT_EQ(finding["other_file"], vertex);

    const test::ProgramResult suspect = runDxlens({"check", dataPath("viewid_gaps/u1.vs.dxil")});
    EXPECT_EQ(suspect.status, 0);
    EXPECT_THAT(suspect.output, HasSubstr("<- missed by DXC"));
    EXPECT_THAT(suspect.output, HasSubstr("0 errors and 1 warning"));
}

TEST(CheckCommand, GivesStatusTwoForWhatItCannotUse) {
    const test::ScratchFolder folder;
    const test::ProgramResult empty = runDxlens({"check", folder.write("empty.dxil", ""), "--json"});
    EXPECT_EQ(empty.status, 2);
    EXPECT_EQ(json::parse(empty.output)["file"], folder.path("empty.dxil"));
    EXPECT_EQ(runDxlens({"check"}).status, 2);
    EXPECT_THAT(runDxlens({"check", "a", "--views", "5"}).errors, HasSubstr("1 to 4 views"));
    EXPECT_THAT(runDxlens({"check", "--manifest", folder.write("m.json", "{}")}).errors,
                HasSubstr("m.json: version is missing"));
}

TEST(CheckCommand, RefusesOptionsWithoutEffect) {
    const std::string compute = dataPath("pipeline/bindings.cs.dxil");
    const std::vector<std::string> calls[] = {
        {"check", compute, "--views", "2"},
        {"check", dataPath("viewid/chain.vs.dxil"), "--stream", "0"},
        {"check", compute, "--state-object", dataPath("records/probes.state.json")},
        {"check", compute, "--local-root-signature", dataPath("records/probes.local.txt")},
        {"check", "--list-rules", "--json"},
        {"check", "--list-rules", compute}};
    for (const std::vector<std::string>& arguments : calls)
        EXPECT_THAT(runDxlens(arguments), testing::FieldsAre(2, "", HasSubstr(" no "))) << arguments[2];
}

TEST(CheckCommand, WritesSarifWithHelpAndPathsOfTheRepository) {
    const test::ScratchFolder folder;
    folder.write("repo/.git/HEAD", "");
    folder.write("repo/link_mismatch.hlsl", "");
    for (const std::string stage : {"vs", "ps"})
        folder.write("repo/out/" + stage + ".dxil",
                     asText(test::valueOf(readFile(dataPath("examples/link_mismatch." + stage + ".dxil")))));
    const json run = json::parse(
        test::runDxlensIn(folder.path("repo/out"), {"check", "vs.dxil", folder.path("repo/out/ps.dxil"), "--sarif"})
            .output)["runs"][0];
    const json& result = run["results"][0];
    EXPECT_EQ(result["analysisTarget"], (json{{"uri", "out/ps.dxil"}, {"uriBaseId", "%SRCROOT%"}}));
    EXPECT_EQ(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "link_mismatch.hlsl");
    EXPECT_EQ(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], "out/vs.dxil");
    EXPECT_THAT(run["invocations"][0]["toolExecutionNotifications"].dump(), HasSubstr("no input layout"));
    for (const json& rule : run["tool"]["driver"]["rules"]) {
        const std::string_view cure = findRule(rule["id"].get<std::string>())->cure;
        EXPECT_NE(cure, "") << rule;
        EXPECT_THAT(rule["help"]["text"].get<std::string>(), HasSubstr(std::string(cure)));
        EXPECT_THAT(rule["fullDescription"]["text"].get<std::string>(), HasSubstr("D3D12"));
    }
}

TEST(Repository, FindsASourceThatAnotherMachineRecorded) {
    const test::ScratchFolder folder;
    folder.write(".git", "");
    folder.write("shaders/lit.hlsl", "");
    folder.write("out/lit.hlsl", "");
    const std::string cache = folder.write("out/cache.bin", "");
    const Repository repository = Repository::around(cache);
    EXPECT_EQ(repository.relativePath(repository.findSource(R"(C:\agent\game\shaders\lit.hlsl)", cache).value()),
              "shaders/lit.hlsl");
    EXPECT_FALSE(repository.findSource("gone.hlsl", cache));
    EXPECT_FALSE(repository.relativePath(folder.path("../outside.dxil")));
    EXPECT_EQ(fileHolding(cache + "#3"), cache);
}

TEST(CheckCommand, WritesSarifWithLinesAndChains) {
    const test::ScratchFolder folder;
    const ByteBuffer bytes = test::valueOf(readFile(dataPath("viewid_gaps/u5.vs.dxil")));
    folder.write("ray query#1.dxil", asText(bytes));
    const json manifest = {
        {"version", 1},
        {"pipelines", json::array({{{"shaders", {"ray query#1.dxil"}}},
                                   {{"shaders", {dataPath("examples/raytracing_mistakes.lib.dxil")}}}})}};
    const json log =
        json::parse(runDxlens({"check", "--manifest", folder.write("m.json", manifest.dump()), "--sarif"}).output);
    EXPECT_EQ(log["version"], "2.1.0");
    const json& results = log["runs"][0]["results"];
    EXPECT_THAT(results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].get<std::string>(),
                testing::EndsWith("/ray%20query%231.dxil"));
    EXPECT_EQ(results[0]["codeFlows"][0]["threadFlows"][0]["locations"].size(), 5U);
    EXPECT_EQ(results[1]["ruleId"], "root-unbound");
    EXPECT_EQ(results[1]["locations"][0]["physicalLocation"]["region"]["startLine"], 54);
}

}  // namespace
}  // namespace dxlens::pipeline
