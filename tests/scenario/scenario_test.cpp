#include "core/run/compare.h"
#include "core/run/messages.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/scenario/generate.h"
#include "core/scenario/inputs.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include "core/support/output_files.h"
#include <gmock/gmock.h>
#include <llvm/Support/Path.h>

namespace dxlens::scenario {
namespace {

using raytracing::TableKind;
using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;

Scenario load(std::string_view name) {
    return valueOf(loadScenario(test::dataPath(name)));
}

Scenario writtenAndRead(const Scenario& scenario) {
    const std::string folder = llvm::sys::path::parent_path(scenario.shaders.front()).str();
    return valueOf(parseScenario(writeScenario(scenario, folder), folder));
}

/// Why a changed scenario cannot run.
std::string refusalOf(std::string_view name, const std::function<void(Scenario&)>& change) {
    Scenario scenario = load(name);
    change(scenario);
    return errorOf(run::prepare(scenario, valueOf(run::loadShaders(scenario))));
}

Table& tableOf(Scenario& scenario, TableKind kind) {
    return std::get<Trace>(scenario.work).table(kind);
}

TEST(ScenarioValues, HoldOnlyWhatFitsTheirType) {
    Values values = Values::zeros(ScalarType::I16, 1);
    EXPECT_TRUE(values.set(0, int64_t{-32768}));
    EXPECT_FALSE(values.set(0, uint64_t{32768}));
    EXPECT_FALSE(values.set(0, 1.5));
    EXPECT_EQ(values.textAt(0), "-32768");
    values = Values::zeros(ScalarType::U64, 1);
    EXPECT_FALSE(values.set(0, int64_t{-1}));
    EXPECT_TRUE(values.set(0, ~uint64_t{0}));
    EXPECT_EQ(values.textAt(0), "18446744073709551615");
    values = Values::zeros(ScalarType::F16, 1);
    values.set(0, 1.0);
    EXPECT_THAT(values.bytes, ElementsAre(0x00, 0x3C));
}

TEST(ScenarioFile, KeepsEveryBitOfMixedWordsAndOfFloats) {
    const Scenario scenario = valueOf(parseScenario(R"({"version": 1, "shaders": ["a"], "dispatch": [1], "resources": {
        "M": {"kind": "buffer", "type": "mixed", "data": [1, 1.0, -1, 0.1, 2143289345]},
        "F": {"kind": "buffer", "type": "f32", "data": [-0.0, "-inf", 1e-40, 3e38, 16777216]}}})",
                                                    "folder"));
    ByteReader words(scenario.find<Buffer>("M")->data.bytes);
    for (const uint32_t word : {1U, 0x3F800000U, ~0U, 0x3DCCCCCDU, 0x7FC00001U})
        EXPECT_EQ(words.u32(), word);
    EXPECT_EQ(writtenAndRead(scenario), scenario);
}

TEST(ScenarioFile, EveryScenarioReadsBackAsItWasWritten) {
    for (const std::string_view folder : {"run", "examples"}) {
        for (const std::string& name : test::dataFiles(folder, kFileSuffix)) {
            std::vector<std::string> ignoredKeys;
            const Scenario scenario = valueOf(loadScenario(test::dataPath(name), &ignoredKeys));
            EXPECT_THAT(ignoredKeys, ElementsAre()) << name;
            EXPECT_TRUE(writtenAndRead(scenario) == scenario) << name;
        }
    }
}

TEST(ScenarioFile, LeavesOutManyZerosAtTheEndOfABuffer) {
    const Scenario scenario = valueOf(parseScenario(R"({"version": 1, "shaders": ["a"], "dispatch": [1], "resources": {
        "B": {"kind": "buffer", "type": "u32", "count": 100000, "data": [7, 0, 256]}}})",
                                                    "folder"));
    EXPECT_THAT(writeScenario(scenario, "folder"), HasSubstr(R"("data": [7, 0, 256])"));
    EXPECT_EQ(writtenAndRead(scenario), scenario);
}

TEST(ScenarioFile, AllowsCommentsAsManifestsDo) {
    const Scenario scenario = valueOf(parseScenario(R"(// one group
        {"version": 1, "shaders": ["a"], /* "draw": {}, */ "dispatch": [1], "description": "a // b"})",
                                                    "folder"));
    EXPECT_EQ(scenario.description, "a // b");
}

TEST(ScenarioFile, ErrorsNameTheKey) {
    const std::pair<std::string, std::string> cases[] = {
        {R"("dispatch": [1, -1])", "dispatch[1] must be a whole number from 0 to 65535"},
        {R"("dispatch": [1], "draw": {})", "exactly one of dispatch, draw, trace and graph"},
        {R"("dispatch": [1], "bind": {"x0": "A"})", "bind.x0 is no register"},
        {R"("dispatch": [1], "bind": {"t0": "A"})", "bind.t0 names 'A', which is not among the resources"},
        {R"("dispatch": [1], "expect": {"A": {}})", "expect.A is no buffer, texture or colour target"},
        {R"("resources": {"A": {"kind": "buffer", "type": "u16", "data": [70000]}})",
         "resources.A.data[0] must be a number that fits u16"},
        {R"("resources": {"A": {"kind": "buffer", "type": "f64", "count": 4000000000}})", "past 1 GiB"},
        {R"("resources": {"A": {"kind": "texture", "dimension": "2d", "format": "rg32f", "size": [2, 2, 1], "data": [1]}})",
         "has 1 number, and the texture holds 8"},
        {R"("resources": {"A": {"kind": "texture", "dimension": "cube", "format": "r32f", "size": [2, 2, 1]}})",
         "6 layers for each cube"},
        {R"("resources": {"A": {"kind": "image"}})", "must be buffer, texture, sampler or scene"},
        {R"("draw": {"target": [4, 4], "topology": "patch33", "count": 1})", "patch1 to patch32"},
        {R"("trace": {"size": [1]})", "trace.raygen is missing"},
        {R"("dispatch": [1],)", "this is not JSON: parse error at line 1"},
    };
    for (const auto& [members, message] : cases)
        EXPECT_THAT(errorOf(parseScenario(R"({"version": 1, "shaders": ["a"], )" + members + "}", "")),
                    HasSubstr(message));
    EXPECT_THAT(errorOf(parseScenario(R"({"version": 2})", "")), HasSubstr("this dxlens reads version 1"));
}

TEST(ScenarioFile, OpensWithUnknownKeysAndListsThem) {
    std::vector<std::string> ignoredKeys;
    valueOf(parseScenario(
        R"({"version": 1, "shaders": ["a"], "draw": {"groups": [1], "target": [1, 1], "owner": 2, "_views": 2}})", "",
        &ignoredKeys));
    EXPECT_THAT(ignoredKeys, ElementsAre("draw.owner is no key of a scenario, and is ignored",
                                         "draw._views is no key of a scenario, and is ignored"));
}

TEST(ScenarioFile, TakesTheLaterOfTwoEqualKeys) {
    const Scenario scenario =
        valueOf(parseScenario(R"({"version": 1, "dispatch": [1], "shaders": ["a"], "dispatch": [2, 3]})", ""));
    EXPECT_EQ(std::get<Dispatch>(scenario.work).groups, (Extent{2, 3, 1}));
}

TEST(ScenarioChecks, NameTheResourceThatIsBoundWrongly) {
    constexpr Register kT0;
    EXPECT_THAT(refusalOf("run/cs_counter.run.json", [&](Scenario& scenario) { scenario.bindings.erase(kT0); }),
                HasSubstr("nothing is bound to StructuredBuffer"));
    EXPECT_THAT(refusalOf("run/cs_counter.run.json", [&](Scenario& scenario) { scenario.bindings[kT0].offset = 2; }),
                HasSubstr("starts at byte 2, which is no multiple of 4"));
    EXPECT_THAT(
        refusalOf("run/cs_texture_sample.run.json", [&](Scenario& scenario) { scenario.bindings[kT0] = {"In"}; }),
        HasSubstr("it needs a texture, and 'In' is a buffer"));
    EXPECT_THAT(refusalOf("run/tess_tri_affine.run.json",
                          [](Scenario& scenario) { std::get<Draw>(scenario.work).controlPoints = 4; }),
                HasSubstr("must be patch3"));
    EXPECT_THAT(refusalOf("run/draw_instancing.run.json",
                          [](Scenario& scenario) { std::get<Draw>(scenario.work).vertices.clear(); }),
                HasSubstr("reads POSITION0"));
}

TEST(ScenarioChecks, FollowTheCallsOfAnExportThatWasRenamed) {
    EXPECT_THAT(refusalOf("verdict_edges/renamed.run.json", [](Scenario& /*scenario*/) {}),
                HasSubstr("it selects callable record 5"));
}

TEST(ScenarioChecks, FindWrongTablesBeforeTheLaunch) {
    const std::pair<std::function<void(Scenario&)>, std::string> cases[] = {
        {[](Scenario& scenario) { tableOf(scenario, TableKind::HitGroup).records.pop_back(); },
         "it selects hit record 7"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::Miss).records.pop_back(); }, "it selects miss record 1"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::HitGroup).stride = 32; }, "stride"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::HitGroup).records[0].arguments.pop_back(); },
         "hit record 0 (Floor): it has 3 arguments"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::HitGroup).records[0].arguments[0] = TableStart(); },
         "give it `constants`"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::HitGroup).records[0].arguments[2] = TableStart{1}; },
         "it is entry 1 of `heap`, which has 1"},
        {[](Scenario& scenario) { tableOf(scenario, TableKind::Miss).records[0].name = "Skye"; }, "Skye"},
    };
    for (const auto& [change, message] : cases)
        EXPECT_THAT(refusalOf("run/rt_demo.run.json", change), HasSubstr(message));
}

TEST(ScenarioChecks, RefuseAHeapEntryOfTheWrongKind) {
    EXPECT_THAT(refusalOf("run/cs_heap.run.json", [](Scenario& scenario) { scenario.heap[2] = {"Ramp"}; }),
                HasSubstr("at heap entry 2: it needs a buffer, and 'Ramp' is a texture"));
}

TEST(ScenarioChecks, NoteAHitGroupOfTheWrongTypeAndAnEmptyTable) {
    Scenario scenario = load("run/rt_demo.run.json");
    std::vector<Record>& hits = tableOf(scenario, TableKind::HitGroup).records;
    hits.back() = hits.front();
    tableOf(scenario, TableKind::Miss).records.clear();
    EXPECT_THAT(valueOf(run::prepare(scenario, valueOf(run::loadShaders(scenario)))).notes,
                ElementsAre(HasSubstr("Boxes select the hit group Floor"), HasSubstr("The miss table is empty")));
}

TEST(ScenarioFile, TakesPathsWithBackslashes) {
    const Scenario scenario =
        valueOf(parseScenario(R"({"version": 1, "shaders": ["..\\a.dxil"], "dispatch": [1]})", ""));
    EXPECT_THAT(scenario.shaders, ElementsAre(pathIn("..", "a.dxil")));
}

TEST(ScenarioComparison, ReportsTheFirstDifferenceAndCountsTheRest) {
    run::RunResult original{.outputs = {{.name = "Image",
                                         .values = Values::zeros(ScalarType::F32, 24),
                                         .image = run::ImageSize{3, 2, 2, 2},
                                         .counter = 1}}};
    original.outputs[0].values.set(0, std::nan(""));
    run::RunResult patched = original;
    EXPECT_THAT(compareRuns({}, original, patched), ElementsAre());

    patched.outputs[0].values.set(21, 0.5);
    patched.outputs[0].values.set(23, 0.125);
    patched.outputs[0].counter = 2;
    const std::vector<run::Difference> differences = compareRuns({}, original, patched);
    ASSERT_EQ(differences.size(), 2U);
    EXPECT_EQ(differences[0].sentence(), "Image at (1, 1).g of layer 1 is 0.5, not 0 (2 values differ)");
    EXPECT_EQ(differences[1].sentence(), "the counter of Image is 2, not 1");
    EXPECT_EQ(compareRuns({.expectations = {{"Image", {.tolerance = 0.25}}}}, original, patched)[0].count, 1U);
    EXPECT_FALSE(run::agree(~uint64_t{0}, ~uint64_t{0} - 1, 0));
}

TEST(ScenarioMessages, ComeBackWholeAndAreRefusedWhenCutShort) {
    const run::RunResult result{.device = "a",
                                .milliseconds = 2,
                                .outputs = {{.name = "Out", .values = Values::zeros(ScalarType::U16, 3), .counter = 4}},
                                .urbEntries = {{1, 2}, {}},
                                .visits = {{{TableKind::Miss, 1}, dxil::Stage::Miss}},
                                .stackSizes = {{"Miss", 8}},
                                .notes = {"note"}};
    const ByteBuffer bytes = encode(result);
    EXPECT_EQ(valueOf(run::decode<run::RunResult>(bytes)), result);
    for (size_t size = 0; size < bytes.size(); ++size)
        EXPECT_NE(errorOf(run::decode<run::RunResult>(Bytes(bytes).first(size))), "");
}

TEST(ScenarioMessages, QuoteWholeLinesOfACrashedRunner) {
    const auto quoteOf = [](const std::string& output) {
        const std::string message = errorOf(run::crashFailure("Aborted", output));
        return llvm::StringRef(message).split('\n').second.str();
    };
    EXPECT_THAT(errorOf(run::crashFailure("Aborted", "\n")), testing::EndsWith("or try another device"));
    EXPECT_EQ(quoteOf("first\nlast\n"), "first\nlast");
    const std::string line(600, 'x');
    EXPECT_EQ(quoteOf("first " + line + "\nsecond " + line + "\nlast\n"), "second " + line + "\nlast");
    EXPECT_EQ(quoteOf("first\nlast " + line + line + "\n"), "last " + line + line);
    EXPECT_EQ(quoteOf(line + line), line + line);
}

TEST(ScenarioInputs, AreNamedByReflectionAndEditedAsText) {
    Scenario scenario = load("run/rt_demo.run.json");
    const std::vector<InputGroup> groups = inputsOf(scenario, valueOf(run::loadShaders(scenario)));
    EXPECT_EQ(groups.front().title, "View (b0)");
    const InputGroup& box = *std::ranges::find(groups, "hit record 1 (Box)", &InputGroup::title);
    ASSERT_EQ(box.inputs.size(), 3U);
    EXPECT_EQ(box.inputs[0].name, "Albedo");
    EXPECT_EQ(textOf(scenario, box.inputs[0]), "0.8, 0.16, 0.1");

    EXPECT_EQ(errorOf(setValue(scenario, box.inputs[0], "1 2")), "Albedo: it takes 3 numbers");
    EXPECT_EQ(errorOf(setValue(scenario, box.inputs[0], "1, x, 3")), "Albedo: 'x' is no f32");
    EXPECT_EQ(errorOf(setValue(scenario, box.inputs[1], "0.5")), "");
    EXPECT_EQ(errorOf(setValue(scenario, box.inputs[2], "BoxNormals + 12")), "");
    const Record& record = tableOf(scenario, TableKind::HitGroup).records[1];
    EXPECT_EQ(std::get<Values>(record.arguments[0]).textAt(3), "0.5");
    EXPECT_EQ(std::get<View>(record.arguments[1]), (View{"BoxNormals", 12}));
}

TEST(GeneratedScenario, FitsEveryExampleAndSurvivesItsFile) {
    for (const std::string& name : test::dataFiles("examples")) {
        if (name.find("mistakes") != std::string::npos)
            continue;
        const std::vector<dxil::ShaderPtr> shaders = {test::loadShader(name)};
        const Scenario scenario = valueOf(generateScenario(shaders));
        EXPECT_EQ(errorOf(run::prepare(scenario, shaders)), "") << name;
        EXPECT_TRUE(valueOf(generateScenario(shaders)) == scenario) << name;
        EXPECT_TRUE(writtenAndRead(scenario) == scenario) << name;
    }
}

}  // namespace
}  // namespace dxlens::scenario
