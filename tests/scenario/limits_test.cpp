#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/scenario/limits.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace dxlens::scenario {
namespace {

/// "0,0,0" for three of "0".
std::string copiesOf(std::string_view item, size_t count) {
    std::string list(item);
    for (size_t copy = 1; copy < count; ++copy)
        list.append(",").append(item);
    return list;
}

std::string keysUpTo(size_t count) {
    std::string members;
    for (size_t key = 0; key < count; ++key)
        members += text(R"({}"k{}": 0)", key == 0 ? "" : ",", key);
    return members;
}

std::string fileWith(const std::string& members) {
    return R"({"version": 1, "shaders": ["a"], )" + members + "}";
}

/// Empty if the file is accepted.
std::string objectionTo(const std::string& members) {
    return test::errorOf(parseScenario(fileWith(members), ""));
}

std::string objectionToDispatchWith(const std::string& members) {
    return objectionTo(R"("dispatch": [1], )" + members);
}

std::string objectionToDrawWith(const std::string& members) {
    return objectionTo(R"("draw": {"target": [1, 1], "topology": "points", "count": 1, )" + members + "}");
}

std::string objectionToTraceWith(const std::string& members) {
    return objectionTo(R"("trace": {"size": [1], "raygen": {"export": "R"}, )" + members + "}");
}

/// The limits that depend on the shaders.
std::string objectionToChanged(std::string_view file, const std::function<void(Scenario&)>& change,
                               std::string_view passes = {}) {
    Scenario scenario = test::valueOf(loadScenario(test::dataPath(file)));
    change(scenario);
    const auto steps = passes.empty() ? std::vector<patch::Step>() : test::valueOf(patch::parseSteps(passes));
    return test::errorOf(run::prepare(scenario, test::valueOf(run::loadShaders(scenario)), steps));
}

TEST(ScenarioLimits, OnTheSizesOfFiles) {
    const test::ScratchFolder folder;
    const std::string large = folder.write("large.run.json", "{");
    std::filesystem::resize_file(large, kScenarioFileLimit.bytes + 1);
    EXPECT_EQ(test::errorOf(loadScenario(large)), large +
                                                      ": the file has 33554433 bytes, and the limit is 32 MiB; use "
                                                      "`file`, `count`, `pattern` or `mesh` in place of long lists");

    std::filesystem::resize_file(folder.write("a", ""), kShaderFilesLimit.bytes / 2);
    const std::string file =
        folder.write("a.run.json", R"({"version": 1, "shaders": ["a", "a", "a"], "dispatch": [1]})");
    EXPECT_EQ(test::errorOf(loadScenario(file)),
              file + ": shaders[2] takes the shaders past 128 MiB; list fewer, or strip their debug information");

    EXPECT_EQ(
        objectionToDispatchWith(R"("state_object": {"comment": ")" + std::string(kStateObjectLimit.bytes, 'x') + "\"}"),
        "state_object takes more than 4 MiB; declare fewer subobjects");
}

TEST(ScenarioLimits, OnNesting) {
    const auto nested = [](size_t lists) { return "\"x\": " + std::string(lists, '[') + std::string(lists, ']'); };
    EXPECT_EQ(objectionToDispatchWith(nested(31)), "");
    for (const size_t lists : {32, 1'000'000}) {
        EXPECT_THAT(objectionToDispatchWith(nested(lists)),
                    testing::AllOf(testing::StartsWith("x[0][0]"),
                                   testing::EndsWith("[0] is nested more than 32 levels deep; check the brackets")));
    }
}

TEST(ScenarioLimits, OnKeys) {
    std::vector<std::string> ignoredKeys;
    test::valueOf(parseScenario(fileWith(R"("dispatch": [1], )" + keysUpTo(kMaxKeys - 3)), "", &ignoredKeys));
    EXPECT_EQ(ignoredKeys.size(), 100U);
    EXPECT_EQ(objectionToDispatchWith(R"("resources": {)" + keysUpTo(kMaxKeys + 1) + "}"),
              "resources has more than 16384 keys; list fewer");
    EXPECT_EQ(objectionToDispatchWith(R"("x": [0, {"y": {")" + std::string(257, 'k') + R"(": 0}}])"),
              "x[1].y has a key of 257 bytes, and the limit is 256; shorten it");
}

TEST(ScenarioFile, RefusesAnExpectationThatIsThereTwice) {
    EXPECT_EQ(objectionToDispatchWith(R"("expect": {}, "expect": {})"),
              "the file has the key 'expect' twice, and one would be ignored; merge them");
    EXPECT_THAT(objectionToDispatchWith(R"("expect": {"A": {"data": [1]}, "A": {}})"),
                testing::StartsWith("expect has the key 'A' twice"));
}

TEST(ScenarioFile, OpensWithARepeatedKeyAndNamesIt) {
    std::vector<std::string> ignoredKeys;
    const Scenario scenario = test::valueOf(parseScenario(fileWith(R"("dispatch": [1], "comment": 1, "comment": 2,
        "resources": {"A": {"kind": "buffer", "type": "u32", "count": 1, "count": 2, "count": 3}}, "dispatch": [7])"),
                                                          "", &ignoredKeys));
    EXPECT_EQ(std::get<Dispatch>(scenario.work).groups[0], 7U);
    EXPECT_THAT(ignoredKeys,
                testing::UnorderedElementsAre("resources.A.count is repeated, and only the last counts; merge them",
                                              "dispatch is repeated, and only the last counts; merge them"));
}

TEST(ScenarioFile, NamesOnlyTheRepeatsThatItWouldHaveRead) {
    std::string keys = R"("dispatch": [1], "comment": [{})";
    for (int index = 0; index < 200; ++index)
        keys += R"(, {"a": 1, "a": 2})";
    keys += R"(], "resources": {"comment": {}, "comment": {"kind": "buffer", "type": "u32", "count": 1}},
        "state_object": {"version": 1, "comment": 1, "comment": 2, "version": 1})";
    std::vector<std::string> ignoredKeys;
    test::valueOf(parseScenario(fileWith(keys), "", &ignoredKeys));
    EXPECT_THAT(ignoredKeys, testing::ElementsAre(testing::StartsWith("resources.comment is repeated"),
                                                  testing::StartsWith("state_object.version is repeated")));
}

TEST(ScenarioFile, RefusesARegisterInTwoSpellings) {
    EXPECT_THAT(objectionToDispatchWith(R"("resources": {"A": {"kind": "buffer", "type": "u32", "count": 1}},
                                           "bind": {"u0": "A", "u0,space0": "A"})"),
                testing::HasSubstr("bound already"));
}

TEST(ScenarioLimits, OnLists) {
    EXPECT_EQ(objectionToDispatchWith(R"("shaders": [)" + copiesOf("\"a\"", kMaxShaders) + "]"), "");
    EXPECT_EQ(objectionToDispatchWith(R"("shaders": [)" + copiesOf("\"a\"", kMaxShaders + 1) + "]"),
              "shaders has 1025 items, and the limit is 1024; list fewer");
    EXPECT_EQ(objectionToDispatchWith(R"("heap": [)" + copiesOf("0", kMaxDescriptors + 1) + "]"),
              "heap has 1000001 items, and the limit is 1000000; list fewer");
    EXPECT_EQ(objectionToDrawWith(R"("vertices": {"A": [)" + copiesOf("0", kMaxListedVertices + 1) + "]}"),
              "draw.vertices.A has 1048577 items, and the limit is 1048576; list fewer");
    EXPECT_EQ(objectionToTraceWith(R"("hit": [)" + copiesOf("null", kMaxRecordsInTable + 1) + "]"),
              "trace.hit has 65537 items, and the limit is 65536; list fewer");
    EXPECT_EQ(objectionToTraceWith(R"("miss": [{"export": "M", "args": [)" + copiesOf("0", kMaxArguments + 1) + "]}]"),
              "trace.miss[0].args has 1025 items, and the limit is 1024; list fewer");
}

TEST(ScenarioLimits, OnTheGeometriesOfAllScenes) {
    const auto sceneOf = [](size_t geometries) {
        return R"({"kind": "scene", "instances": [{"geometries": [)" + copiesOf(R"({"aabbs": []})", geometries) +
               "]}]}";
    };
    EXPECT_EQ(
        objectionToDispatchWith(R"("resources": {"A": )" + sceneOf(kMaxGeometries) + R"(, "B": )" + sceneOf(1) + "}"),
        "resources.B.instances[0] takes the scenes past 65536 geometries; merge some, or list fewer");
}

TEST(ScenarioLimits, OnTheSumOfResources) {
    const std::string whole = R"("resources": {"A": {"kind": "texture", "format": "r32f", "size": [16384, 16384], )";
    const std::string tooMuch = " takes the resources past 1 GiB; make them smaller";
    EXPECT_EQ(objectionToDispatchWith(whole + R"("dimension": "2d"}})"), "");
    EXPECT_EQ(
        objectionToDispatchWith(whole + R"("dimension": "2d"}, "B": {"kind": "buffer", "type": "u8", "count": 1}})"),
        "resources.B" + tooMuch);
    EXPECT_EQ(objectionToDispatchWith(whole + R"("dimension": "2d", "mips": 2}})"), "resources.A" + tooMuch);
    EXPECT_EQ(objectionToDispatchWith(whole + R"("dimension": "2dms"}})"), "resources.A" + tooMuch);
    EXPECT_EQ(objectionToDispatchWith(whole + R"("dimension": "3d", "size": [16384, 16384, 16384]}})"),
              "resources.A" + tooMuch);
}

TEST(ScenarioLimits, OnSingleNumbers) {
    const std::string texture = R"("resources": {"A": {"kind": "texture", "dimension": "2darray", "format": "r32f", )";
    EXPECT_EQ(objectionToDispatchWith(texture + R"("size": [1, 1, 16385]}})"),
              "resources.A.size[2] must be a whole number from 1 to 16384");
    EXPECT_EQ(objectionToDispatchWith(texture + R"("size": [8, 2, 64], "mips": 5}})"),
              "resources.A.mips must be a whole number from 1 to 4");
    EXPECT_EQ(objectionToDrawWith(R"("target": [16385, 1])"), "draw.target[0] must be a whole number from 1 to 16384");
    EXPECT_EQ(objectionToDrawWith(R"("views": 5)"), "draw.views must be a whole number from 1 to 4");
    EXPECT_EQ(objectionToDrawWith(R"("layers": 65)"), "draw.layers must be a whole number from 1 to 64");
    EXPECT_EQ(objectionToDrawWith(R"("mesh": {"shape": "grid", "detail": 257})"),
              "draw.mesh.detail must be a whole number from 1 to 256");
    EXPECT_EQ(objectionToDrawWith(R"("count": 16777217)"), "draw.count must be a whole number from 0 to 16777216");
    EXPECT_EQ(objectionToDrawWith(R"("instances": 1e30)"), "draw.instances must be a whole number from 0 to 16777216");
    EXPECT_EQ(objectionToTraceWith(R"("strides": {"hit": 4128})"),
              "trace.strides.hit must be a whole number from 0 to 4096");
}

TEST(ScenarioLimits, OnProductsEvenIfTheyOverflow) {
    EXPECT_EQ(objectionTo(R"("dispatch": [1024, 1024, 1024])"), "");
    EXPECT_EQ(objectionTo(R"("dispatch": [32768, 32768, 4])"),
              "dispatch launches more than 1073741824 groups; launch fewer");
    EXPECT_EQ(objectionToDrawWith(R"("groups": [2048, 2049])"),
              "draw.groups launches more than 4194304 groups; launch fewer");
    EXPECT_EQ(objectionToTraceWith(R"("size": [1073741824, 1073741824, 16])"),
              "trace.size launches more than 1073741824 rays; launch fewer");
    EXPECT_EQ(objectionToChanged("run/draw_instancing.run.json",
                                 [](Scenario& scenario) {
                                     std::get<Draw>(scenario.work).count = 65536;
                                     std::get<Draw>(scenario.work).instances = 65536;
                                 }),
              "draw.instances repeats 65536 vertices 65536 times, and the limit is 1073741824 in all; draw fewer");
}

TEST(ScenarioLimits, OnAllTargetsTogether) {
    const auto objectionWithDepth = [](bool testsDepth) {
        // Its two colour targets then take exactly 1 GiB.
        return objectionToChanged("run/draw_instancing.run.json", [&](Scenario& scenario) {
            std::get<Draw>(scenario.work).target = {8192, 4096};
            std::get<Draw>(scenario.work).testsDepth = testsDepth;
        });
    };
    EXPECT_EQ(objectionWithDepth(false), "");
    EXPECT_EQ(objectionWithDepth(true),
              "draw.target takes more than 1 GiB in all targets, views and layers; choose a smaller one");
}

TEST(ScenarioLimits, OnAllVertexInputsTogether) {
    const Draw draw{
        .count = 3, .instances = kMaxVertices, .mesh = Mesh(), .perInstance = {"A0", "A1", "A2", "A3", "A4"}};
    const dxil::Signature inputs = {
        {.semantic = "A", .indices = {0, 1, 2, 3, 4}, .rows = 5, .startRow = 0, .startCol = 0}};
    EXPECT_EQ(test::errorOf(vertexDataOf(draw, inputs)),
              "the draw needs more than 1 GiB of vertex inputs; draw fewer vertices or instances");
}

TEST(ScenarioLimits, OnWhatPatchesAdd) {
    EXPECT_EQ(objectionToChanged(
                  "run/tess_tri_affine.run.json",
                  [](Scenario& scenario) { std::get<Draw>(scenario.work).instances = kMaxVertices; }, "urb"),
              "the draw needs more than 1 GiB of URB entries; draw fewer patches or instances");
    EXPECT_THAT(
        objectionToChanged(
            "run/rt_table_unbounded.run.json", [](Scenario& scenario) { scenario.heap.resize(kMaxDescriptors); },
            "records"),
        testing::HasSubstr("binds `heap` once for each kind of view, which takes more than 1000000 descriptors"));
}

TEST(ScenarioLimits, HoldForTheCopyThatTheRunnerGets) {
    const Scenario scenario = test::valueOf(parseScenario(
        fileWith(
            R"("dispatch": [1], "resources": {"A": {"kind": "buffer", "type": "u32", "data": [0, 7], "count": 100000}})"),
        ""));
    const std::string written = writeScenario(scenario, "");
    EXPECT_THAT(written, testing::HasSubstr(R"("count": 100000, "data": [0, 7]})"));
    EXPECT_TRUE(test::valueOf(parseScenario(written, "")) == scenario);
}

TEST(ScenarioLimits, NameTheFileWhenOnlyTheRunnerCanTell) {
    const test::ScratchFolder folder;
    Scenario scenario = test::valueOf(loadScenario(test::dataPath("run/draw_instancing.run.json")));
    std::get<Draw>(scenario.work).target = {kMaxSide, kMaxSide};
    ASSERT_EQ(test::errorOf(saveScenario(scenario, folder.path("wide.run.json"))), "");
    const test::ProgramResult result = test::runDxlens({"run", folder.path("wide.run.json")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, testing::HasSubstr("wide.run.json: draw.target takes more than 1 GiB"));
}

}  // namespace
}  // namespace dxlens::scenario
