#include "core/project/batch.h"
#include "core/report/findings.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens::pipeline {
namespace {

using namespace project;

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

BatchResult resultFor(const std::vector<std::string>& names, Description files = {}) {
    for (const std::string& name : names)
        files.files.push_back(test::dataPath(name));
    return checkFiles(std::array{files});
}

std::vector<std::string> sentencesOf(const BatchResult& result) {
    return nlohmann::json::parse(report::findingsJson(result))["unchecked"];
}

auto mentions(const std::string& words) {
    return Contains(HasSubstr(words));
}

auto isFound(const std::string& rule, Severity severity, const std::string& words) {
    return AllOf(Field(&Finding::rule, rule), Field(&Finding::severity, severity),
                 Field(&Finding::message, HasSubstr(words)));
}

TEST(Unchecked, IsEmptyForAComputeShaderWithItsRootSignature) {
    const BatchResult result =
        resultFor({"check/root_offsets_version_1_1.cs.dxil", "check/root_offsets_version_1_1.rts"});
    EXPECT_THAT(sentencesOf(result), IsEmpty());
    EXPECT_EQ(report::findingsText(result), "0 errors and 0 warnings in 1 pipeline of 2 files.\n");
}

TEST(Unchecked, NamesWhatEachSetOfFilesLeavesOpen) {
    const std::pair<std::vector<std::string>, std::string> cases[] = {
        {{"check/root_offsets_version_1_1.cs.dxil"}, "no usable root signature"},
        {{"check/root_offsets_version_1_1.rts"}, "No shader is given"},
        {{"unchecked/b3.cso", "unchecked/only_b0.rts"}, "b3.cso: Of shader model 4 and 5"},
        {{"features/work_graph.lib.dxil"}, "without the bindings of its nodes"},
        {{"features/library_stages.lib.dxil"}, "a library's graphics and compute shaders"},
        {{"forms/form.ps.txt"}, "A listing has no container"},
        {{"forms/semantic_signatures.ll"}, "LLVM's form"},
        {{"features/build_flags.ps.unsigned.dxil"}, "run dxv"},
        {{"features/wave_ops.cs.dxil"}, "optional features"},
        {{"viewid/chain.vs.dxil"}, "no input layout"},
        {{"viewid/chain.vs.dxil"}, "more than one view"},
        {{"viewid/chain.ps.dxil"}, "pixel shader's inputs were not checked"},
        {{"viewid/chain.ps.dxil"}, "render-target formats"},
        {{"viewid/chain.vs.dxil", "viewid/chain.ds.dxil"}, "vertex shader's outputs were not checked"},
        {{"viewid/chain.vs.dxil", "viewid/chain.ds.dxil"}, "no hull shader"},
        {{"viewid/chain.ps.dxil", "viewid/chain.face.dxil"}, "form no pipeline"},
        {{"viewid/chain.ps.dxil", "viewid/absent.vs.dxil"}, "absent.vs.dxil: This cannot be used"},
        {{"examples/meshlet_culling.ms.dxil"}, "no amplification shader"},
        {{"features/geometry_primitives.gs.streams.dxil"}, "rasterized stream is not given"},
        {{"pipeline/rays.lib.dxil"}, "image and scene was not checked: it is left to a root signature"},
        {{"pipeline/rays.lib.dxil"}, "no shader config"},
        {{"pipeline/rays.lib.dxil"}, "no pipeline config"},
        {{"pipeline/rays.lib.dxil"}, "No given hit group has Cutout"},
        {{"unchecked/groups.lib.dxil"}, "Wall was checked without Plaster"}};
    for (const auto& [files, words] : cases)
        EXPECT_THAT(sentencesOf(resultFor(files)), mentions(words)) << files.front();
}

TEST(Unchecked, ShrinksAsMoreIsGiven) {
    Description files;
    files.settings.views = 2;
    files.settings.inputLayout = {{.semantic = "POSITION", .format = "R32G32B32A32_FLOAT"}};
    EXPECT_THAT(sentencesOf(resultFor({"viewid/chain.vs.dxil", "viewid/chain.hs.dxil", "viewid/chain.ds.dxil",
                                       "viewid/chain.gs.dxil", "viewid/chain.ps.dxil"},
                                      files)),
                AllOf(Not(mentions("input layout")), Not(mentions("view")), Not(mentions("shader's"))));
}

TEST(Unchecked, HasSilencedRulesAndListsAReasonOnce) {
    const Description first{
        .name = "a",
        .files = {test::dataPath("examples/link_mismatch.vs.dxil"), test::dataPath("examples/link_mismatch.ps.dxil")},
        .settings = {.silencedRules = {"link-register"}}};
    Description second = first;
    second.name = "b";
    const BatchResult result = checkFiles(std::array{first, second});
    EXPECT_THAT(sentencesOf(result), mentions("link_mismatch.ps.dxil: The rule link-register is silenced").Times(1));
    EXPECT_THAT(result.unchecked.back().pipelines, ElementsAre("a", "b"));
    EXPECT_THAT(report::findingsText(result), AllOf(HasSubstr("\nnot checked: "), HasSubstr("things not checked.")));
}

TEST(LibraryRules, LeaveALocalRootSignatureToTheApplication) {
    const BatchResult result = resultFor({"unchecked/half.lib.dxil"});
    EXPECT_THAT(result.findings, IsEmpty());
    EXPECT_THAT(sentencesOf(result), mentions("Material was not checked: it is left to a local root signature"));
    EXPECT_THAT(resultFor({"features/dxr_no_subobjects.lib.dxil", "features/dxr_no_subobjects.global.rts"}).findings,
                IsEmpty());

    const test::ScratchFolder folder;
    EXPECT_THAT(
        resultFor({"unchecked/half.lib.dxil"}, {.applicationFiles = {folder.write("local.txt", "CBV(b1)")}}).findings,
        ElementsAre(isFound("root-unbound", Severity::Error, "Material")));
}

TEST(LibraryRules, WarnOfAnUnboundResourceWhereAllElseIsDeclared) {
    EXPECT_THAT(resultFor({"unchecked/caller.lib.dxil", "unchecked/only_b0.rts"}).findings,
                Contains(isFound("root-unbound", Severity::Warning, "Picture")));
}

TEST(LibraryRules, BlameNoExportForASubobjectOfAnotherLibrary) {
    const test::ScratchFolder folder;
    const std::string state = folder.write(
        "state.json", R"({"version": 1, "associations": [{"subobject": "Elsewhere", "exports": ["Shade"]}]})");
    const BatchResult result = resultFor({"unchecked/half.lib.dxil"}, {.applicationFiles = {.stateObjectFile = state}});
    EXPECT_THAT(result.findings, ElementsAre(isFound("unresolved-name", Severity::Warning, "Elsewhere")));
    EXPECT_THAT(sentencesOf(result), mentions("Material"));
}

TEST(LibraryRules, WantEachFunctionDefinedOnce) {
    EXPECT_THAT(resultFor({"unchecked/caller.lib.dxil"}).findings,
                ElementsAre(isFound("undefined-function", Severity::Warning, "Shoot calls Brightness")));
    EXPECT_THAT(resultFor({"records/linked.callers.dxil", "records/linked.callee.dxil"}).findings,
                Not(Contains(Field(&Finding::rule, "undefined-function"))));
    EXPECT_THAT(
        resultFor({"features/library_functions.lib.dxil", "features/library_functions.lib.debug.dxil"}).findings,
        Contains(isFound("duplicate-function", Severity::Warning, "both export")));
}

TEST(GlobalVariables, AreNamedWithTheirCure) {
    const BatchResult library = resultFor({"unchecked/loose.lib.dxil", "unchecked/loose.rts"});
    ASSERT_THAT(library.findings, ElementsAre(isFound("resource-unassigned", Severity::Error, "kTurn")));
    EXPECT_THAT(library.findings[0].fix, AllOf(HasSubstr("Declare kTurn `static const`"), Not(HasSubstr("register("))));
    EXPECT_THAT(resultFor({"unchecked/loose.lib.dxil"}).findings,
                ElementsAre(isFound("resource-unassigned", Severity::Warning, "kTurn")));
    EXPECT_THAT(resultFor({"check/root_stray_globals.ps.dxil", "check/root_stray_globals.rts"}).findings,
                ElementsAre(isFound("root-unbound", Severity::Error, "exposure")));
}

}  // namespace
}  // namespace dxlens::pipeline
