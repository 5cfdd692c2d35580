#include "core/container/container_writer.h"
#include "core/debug/causes.h"
#include "core/debug/open.h"
#include "core/debug/wave.h"
#include "core/dxil/load.h"
#include "core/ir/debug_info.h"
#include "core/ir/writer.h"
#include "tests/cpu/runs.h"

#include <gmock/gmock.h>

namespace dxlens::debug {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Debuggee debuggeeOf(std::string_view file, const std::string& passes = {}) {
    const test::CpuBench bench(file);
    return test::valueOf(Debuggee::prepare({.passes = passes}, bench.scenario, bench.shaders));
}

SessionPtr open(std::string_view file, std::string_view stage, std::string_view at) {
    return test::valueOf(debuggeeOf(file).open(test::valueOf(parseTarget(stage, at))));
}

uint32_t lineAt(const Session& session, Cursor cursor) {
    return session.lineOf(session.eventAt(cursor)).line;
}

Cursor runTo(const Session& session, uint32_t line, Cursor from = 0) {
    return session.resume(from, false, [&](const dxil::SourceLine& place) { return place.line == line; });
}

Variable variableAt(const Session& session, Cursor cursor, std::string_view name) {
    for (Variable& variable : session.variablesAt(cursor))
        if (variable.name == name)
            return variable;
    throw std::runtime_error(text("{} is not in scope", name));
}

/// Each time that the line is entered.
std::vector<std::string> valuesAt(const Session& session, uint32_t line, std::string_view name) {
    std::vector<std::string> values;
    for (Cursor cursor = runTo(session, line); cursor < session.end(); cursor = runTo(session, line, cursor))
        values.push_back(variableAt(session, cursor, name).valueText());
    return values;
}

TEST(Debugger, ShowsVariablesInLoopsInlinedCallsAndEveryStage) {
    const SessionPtr thread = open("debug/compute.run.json", "compute", "3");
    EXPECT_THAT(valuesAt(*thread, 9, "twice"), ElementsAre("6", "8", "10"));
    EXPECT_THAT(valuesAt(*thread, 20, "total"), ElementsAre("12", "24", "39"));
    const std::string patch = "debug/tessellation.run.json";
    EXPECT_THAT(valuesAt(*open(patch, "vertex", "2"), 13, "half_size"), ElementsAre("(-4, -4)"));
    EXPECT_THAT(valuesAt(*open(patch, "hull", "0,1"), 24, "doubled"), ElementsAre("(4, 4)"));
    EXPECT_THAT(valuesAt(*open(patch, "domain", "0,0.4,0.9"), 32, "place"), ElementsAre("(0, -1)"));
    EXPECT_THAT(valuesAt(*open(patch, "pixel", "5,2"), 40, "slope"), ElementsAre("1"));
    EXPECT_THAT(valuesAt(*open("debug/rays.run.json", "ray", "1"), 15, "weights"), ElementsAre("(2, 1)"));
}

TEST(Debugger, ShowsMatricesByRowsHoweverTheyAreStored) {
    const std::string numbered = "11, 12, 13, 21, 22, 23";
    for (const std::string file : {"matrices", "matrices_by_rows"}) {
        const SessionPtr session = open("debug/" + file + ".run.json", "compute", "2");
        for (const char* name : {"plain", "rows", "columns", "named", "packed"})
            EXPECT_EQ(variableAt(*session, session->end(), name).valueText(), text("({})", numbered)) << file << name;
        EXPECT_EQ(variableAt(*session, session->end(), "pair").valueText(), text("({}, {})", numbered, numbered))
            << file;
    }
    const SessionPtr optimized = open("debug/matrices_optimized.run.json", "compute", "2");
    EXPECT_EQ(variableAt(*optimized, optimized->end(), "sum").valueText(), "(77, 84, 91, 147, 154, 161)");
}

TEST(Debugger, TellsANanFromAnInfinityInTheLanesOfAWave) {
    const auto rowOfPow = [](const std::string& file) {
        const SessionPtr pixel = open("../../assets/problems/nan/" + file, "pixel", "55,15");
        const std::vector<WaveRow> rows = waveRows(*pixel, 0, 100);
        EXPECT_EQ(rows.size(), pixel->stops().size());
        const auto row = std::ranges::find(rows, 33U, [](const WaveRow& one) { return one.line.line; });
        EXPECT_TRUE(
            std::none_of(rows.begin(), row, [](const WaveRow& one) { return one.withNan || one.withInfinity; }));
        return rows.at(row - rows.begin());
    };
    const WaveRow faulty = rowOfPow("ball.run.json");
    const WaveRow fixed = rowOfPow("ball_fixed.run.json");
    EXPECT_TRUE(faulty.withNan.has(faulty.ownLane) && faulty.nanEvent != kNone);
    EXPECT_LT(faulty.withNan.count(), faulty.active.count());
    EXPECT_TRUE(!fixed.withNan && fixed.withInfinity == faulty.withNan);
    EXPECT_EQ(fixed.values, "highlight = 0");
}

TEST(Debugger, TakesTheStageThatAFaultNames) {
    EXPECT_EQ(test::valueOf(parseTarget("closesthit", "6,11,0")), test::valueOf(parseTarget("ray", "6,11,0")));
    EXPECT_EQ(test::valueOf(parseTarget("pixel", "6,11#2")).label(), "pixel 6,11#2");
    for (const auto& [stage, at] : {std::pair("pixel", "1,1#0"), {"pixel", "1,1#"}, {"compute", "1#1"}})
        EXPECT_THAT(test::errorOf(parseTarget(stage, at)), testing::HasSubstr("--at takes"));
}

TEST(Debugger, ForgetsAPayloadThatARayHasChanged) {
    const SessionPtr ray = open("debug/rays.run.json", "ray", "1");
    EXPECT_THAT(valuesAt(*ray, 24, "payload"), ElementsAre("optimized away"));
    EXPECT_THAT(valuesAt(*ray, 25, "payload"), ElementsAre("5"));
}

TEST(Debugger, ShowsArraysStructsAndMatricesAndNeverAWrongValueInOptimizedCode) {
    const SessionPtr plain = open("debug/aggregates.run.json", "compute", "2");
    const Cursor last = runTo(*plain, 22);
    EXPECT_EQ(variableAt(*plain, last, "lamps").valueText(), "(2, 0, 10, 3, 1, 11, 4, 2, 12)");
    EXPECT_EQ(variableAt(*plain, last, "turn").valueText(), "(1, 2, 3, 4)");
    EXPECT_EQ(variableAt(*plain, last, "turn").type->name, "float2x2");
    EXPECT_EQ(variableAt(*plain, last, "lamps").type->components[5].path, "[1].power");

    const SessionPtr optimized = open("debug/aggregates_optimized.run.json", "compute", "2");
    size_t known = 0;
    for (const Variable& variable : optimized->variablesAt(optimized->end())) {
        for (const auto [value, right] :
             llvm::zip(variable.values, variableAt(*plain, plain->end(), variable.name).values)) {
            EXPECT_TRUE(!value || value == right) << variable.name << " is " << variable.valueText();
            known += value ? 1 : 0;
        }
    }
    EXPECT_GE(known, 3U);
}

/// With debug information that puts the code from line `first` on at line `damaged`.
dxil::ShaderPtr withDamagedLines(const dxil::Shader& shader, uint32_t first, uint32_t damaged) {
    ir::Module module = test::valueOf(dxil::readModulePart(shader.container, "ILDB"));
    for (const ir::ValueId id : module.instructions(module.findFunction("main"))) {
        if (!module[id].location || ir::debugNumber(module[module[id].location], "line") < first)
            continue;
        ir::Metadata location = module[module[id].location];
        location.numbers.front() = damaged;
        module.setLocation(id, module.metadata.intern(location));
    }
    const ByteBuffer bitcode = ir::writeBitcode(module);
    container::Program program = test::valueOf(container::readProgram(shader.container.find("ILDB").value()));
    program.bitcode = bitcode;
    const test::ScratchFolder folder;
    return test::loadShader(
        folder.write("damaged.dxil", asText(withPart(shader.container, "ILDB", writeProgram(program)).bytes)));
}

TEST(Debugger, ShowsVariablesOnALineFarPastTheText) {
    constexpr uint32_t kDamagedLine = 4'000'000'000;
    test::CpuBench bench("debug/dropped_optimized.run.json");
    bench.shaders = {withDamagedLines(*bench.shaders.front(), 16, kDamagedLine)};
    const Debuggee debuggee = test::valueOf(Debuggee::prepare({}, bench.scenario, bench.shaders));
    const SessionPtr session = test::valueOf(debuggee.open(test::valueOf(parseTarget("compute", "1"))));
    const Cursor cursor = runTo(*session, kDamagedLine);
    ASSERT_EQ(lineAt(*session, cursor), kDamagedLine);
    EXPECT_EQ(variableAt(*session, cursor, "id").valueText(), "1");
}

TEST(Debugger, StepsIntoOverOutAndBack) {
    const SessionPtr session = open("debug/compute.run.json", "compute", "3");
    const Cursor call = runTo(*session, 18);
    const Cursor inside = session->step(call, Move::Into, false);
    EXPECT_EQ(lineAt(*session, inside), 8U);
    EXPECT_EQ(session->stackAt(inside).size(), 2U);
    EXPECT_EQ(session->stackAt(inside)[0].function, "triple");
    EXPECT_EQ(lineAt(*session, session->step(call, Move::Over, false)), 19U);
    EXPECT_EQ(session->stackAt(session->step(inside, Move::Out, false)).size(), 1U);
    EXPECT_EQ(session->step(inside, Move::Into, true), call);
    // In the loop's second round, `step` is not declared yet, so the first round's value does not show.
    EXPECT_THROW(variableAt(*session, runTo(*session, 18, call), "step"), std::runtime_error);
}

TEST(Debugger, FollowsAValueIntoTheThreadThatStoredIt) {
    const Debuggee debuggee = debuggeeOf("debug/compute.run.json");
    const SessionPtr reader = test::valueOf(debuggee.open({dxil::Stage::Compute, {3}}));
    const Link link = causesOf(*reader, variableAt(*reader, reader->end(), "pair").sources[0]).at(0).link.value();
    EXPECT_EQ(link.target.label(), "compute 4,0,0");
    const SessionPtr writer = test::valueOf(debuggee.open(link.target));
    EXPECT_EQ(describe(*writer, follow(*writer, link)).place, "compute.hlsl:22");
}

TEST(Debugger, FindsTheWriterOfAnElement) {
    EXPECT_EQ(test::valueOf(debuggeeOf("debug/compute.run.json").findWriter("O", 5 * 4 + 1)).label(), "compute 5,0,0");
}

TEST(Debugger, FindsNoDifferenceAfterASoundPatchAndTheFirstOneAfterAnEdit) {
    const Target pixel{dxil::Stage::Pixel, {5, 2}};
    const std::string file = "debug/tessellation.run.json";
    EXPECT_FALSE(firstDifference(*test::valueOf(debuggeeOf(file).open(pixel)),
                                 *test::valueOf(debuggeeOf(file, "repack").open(pixel)), Change::Patch));
    const Divergence first = firstDifference(*open("debug/aggregates.run.json", "compute", "2"),
                                             *open("debug/aggregates_edited.run.json", "compute", "2"), Change::Edit)
                                 .value();
    EXPECT_EQ(text("{} {} {}", first.name, first.oldValue, first.newValue), "scale 2 3");
}

TEST(Debugger, ComparesWhatOnlyOneRunDoesAndNotHowItWasOptimized) {
    const auto compare = [](const std::string& before, const std::string& after) {
        const std::optional<Divergence> first =
            firstDifference(*open("debug/" + before + ".run.json", "compute", "1"),
                            *open("debug/" + after + ".run.json", "compute", "1"), Change::Edit);
        return first ? text("{} {} {}", first->name, first->oldValue, first->newValue) : "";
    };
    EXPECT_EQ(compare("aggregates", "aggregates_optimized"), "");
    EXPECT_EQ(compare("dropped", "dropped_optimized"), "");
    EXPECT_EQ(compare("dropped", "dropped_silent"), "Out[1] 12 absent");
    EXPECT_EQ(compare("dropped_silent", "dropped"), "Out[1] absent 12");
}

TEST(Debugger, DoesNotShowWhatAnAssignmentWithoutAnAnnotationReplaced) {
    for (const std::string file : {"dropped", "dropped_optimized"}) {
        const SessionPtr session = open("debug/" + file + ".run.json", "compute", "1");
        const std::map<std::string, std::vector<double>> truth = {{"spot", {2, 3, 2}}, {"grid", {1, 2, 3, 4, 5, 9}}};
        for (const Variable& variable : session->variablesAt(session->end()))
            for (const auto [index, value] : llvm::enumerate(variable.values))
                if (value && truth.contains(variable.name))
                    EXPECT_EQ(scenario::toDouble(*value), truth.at(variable.name)[index])
                        << file << " " << variable.name << index;
    }
    const SessionPtr plain = open("debug/dropped.run.json", "compute", "1");
    EXPECT_EQ(variableAt(*plain, plain->end(), "spot").valueText(), "(?, 3, ?)");
}

TEST(Debugger, FollowsAMeshPayloadIntoTheThreadThatFilledIt) {
    const debug::Debuggee debuggee = debuggeeOf("debug/meshlets.run.json");
    const SessionPtr mesh = test::valueOf(debuggee.open({dxil::Stage::Mesh, {3, 0, 0}}));
    const std::vector<Cause> causes = causesOf(*mesh, variableAt(*mesh, mesh->end(), "size").sources.at(0));
    const auto stored = llvm::find_if(causes, [](const Cause& cause) { return cause.link.has_value(); });
    ASSERT_NE(stored, causes.end());
    EXPECT_EQ(stored->link->target.label(), "amplification 1,0,0");
    const SessionPtr writer = test::valueOf(debuggee.open(stored->link->target));
    const Cause store = describe(*writer, follow(*writer, *stored->link));
    EXPECT_EQ(store.value + " at " + store.place, "7 at meshlets.hlsl:10");
}

TEST(Debugger, SaysWhenAnInvocationNeverRuns) {
    EXPECT_THAT(test::errorOf(debuggeeOf("debug/compute.run.json").open({dxil::Stage::Compute, {99}})),
                HasSubstr("never runs compute 99"));
    EXPECT_THAT(test::errorOf(debuggeeOf("debug/compute.run.json").open({dxil::Stage::Pixel, {0, 0}})),
                HasSubstr("has no pixel shader"));
    EXPECT_THAT(test::errorOf(parseTarget("pixel", "1.5,2")), HasSubstr("--at takes X,Y"));
}

}  // namespace
}  // namespace dxlens::debug
