// Where a run could be taken for examined, and is not.
#include "core/devices/reference.h"
#include "core/run/coverage.h"
#include "tests/cpu/runs.h"

#include "core/scenario/generate.h"
#include <gmock/gmock.h>

namespace dxlens::cpu {
namespace {

using test::CpuBench;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Sanitizer, TakesABarrierOnARecordForNoneOnAUav) {
    const run::RunResult result = CpuBench("verdict_edges/record_barrier.run.json").run({.sanitizes = true});
    EXPECT_THAT(result.faults.value(), ElementsAre(testing::Field(&run::Fault::kind, run::FaultKind::Race)));
}

TEST(Sanitizer, NamesBothBadArgumentsOfARay) {
    const run::RunResult result = CpuBench("faults/ray_arguments.run.json").run({.sanitizes = true});
    EXPECT_THAT(result.faults.value(),
                testing::UnorderedElementsAre(testing::Field(&run::Fault::kind, run::FaultKind::Descriptor),
                                              testing::Field(&run::Fault::kind, run::FaultKind::Uninitialized)));
}

TEST(Sanitizer, LetsARayMissANullScene) {
    CpuBench bench("faults/ray_arguments.clean.run.json");
    bench.scenario.heap[1] = {};
    EXPECT_THAT(bench.run({.sanitizes = true}).faults.value(), testing::IsEmpty());
}

TEST(Sanitizer, FindsAScenePastTheHeapBesideALocalOne) {
    CpuBench bench("verdict_edges/two_scenes.run.json");
    EXPECT_THAT(bench.run({.sanitizes = true}).faults.value(),
                ElementsAre(testing::Field(&run::Fault::kind, run::FaultKind::Descriptor)));
    bench.scenario.heap.emplace_back();
    EXPECT_THAT(bench.run({.sanitizes = true}).faults.value(), testing::IsEmpty());
}

TEST(Sanitizer, FollowsANanThatTiesInAMaximum) {
    CpuBench bench("verdict_edges/loose.run.json");
    bench.shaders = {test::loadShader("verdict_edges/nan_tie.cs.dxil")};
    std::get<scenario::Buffer>(bench.scenario.resources.at("O")).data.bytes.resize(8);
    EXPECT_THAT(bench.run({.sanitizes = true}).faults.value(),
                ElementsAre(testing::Field(&run::Fault::kind, run::FaultKind::NonFinite)));
}

TEST(ReferenceDevice, RefusesToLoadFromASceneAsFromABuffer) {
    CpuBench bench("faults/ray_arguments.clean.run.json");
    auto damaged = std::make_shared<dxil::Shader>(*test::loadShader("verdict_edges/copy.cs.dxil"));
    for (dxil::Resource& resource : damaged->resources)
        if (resource.shape.resourceClass == dxil::ResourceClass::Srv)
            resource.shape.kind = dxil::ResourceKind::AccelerationStructure;
    bench.shaders = {damaged};
    bench.scenario = valueOf(scenario::generateScenario(bench.shaders));
    EXPECT_THAT(test::errorOf(bench.tryToRun()),
                HasSubstr("cannot run BufferLoad on a RaytracingAccelerationStructure"));
}

TEST(ReferenceDevice, RunsOnOneThreadWhatReadsItsUavThroughAnotherView) {
    CpuBench bench("verdict_edges/chain.run.json");
    bench.shaders = {test::loadShader("verdict_edges/chain_aliased.cs.dxil")};
    const run::RunResult result = bench.run({.sanitizes = true, .threads = 4});
    EXPECT_EQ(result.find("O")->values.textAt(4000), "4000");
    EXPECT_THAT(result.caveats, ElementsAre(HasSubstr("races between the two were not looked for")));
}

TEST(CrossCheck, ExcusesNoValueByANanAndNoPointSampleByAFilter) {
    const CpuBench bench("verdict_edges/loose.run.json");
    const run::Program program = valueOf(run::prepare(bench.scenario, bench.shaders, {}));
    const auto checkWith = [&](std::string_view name, double value) {
        run::RunResult result = bench.run();
        std::ranges::find(result.outputs, name, &run::Output::name)->values.set(0, value);
        return valueOf(devices::crossCheck(program, {}, result, 32));
    };
    const run::CrossCheck wild = checkWith("O", 5004);
    EXPECT_EQ(wild.rounded, 0U);
    EXPECT_EQ(wild.unsteady, 1U);
    EXPECT_EQ(checkWith("X", 0.002).differences.size(), 1U);
}

TEST(CrossCheck, LetsATexelBeNarrowedToAHalfByEitherRounding) {
    CpuBench bench("verdict_edges/loose.run.json");
    bench.shaders = {test::loadShader("verdict_edges/narrow_sample.cs.dxil")};
    std::get<scenario::Texture>(bench.scenario.resources.at("T")).data.set(0, 0.9999);
    const run::Program program = valueOf(run::prepare(bench.scenario, bench.shaders, {}));
    const auto differencesWith = [&](double value) {
        run::RunResult result = bench.run();
        std::ranges::find(result.outputs, "X", &run::Output::name)->values.set(0, value);
        return valueOf(devices::crossCheck(program, {}, result, 32)).differences.size();
    };
    EXPECT_EQ(differencesWith(1), 0U);
    EXPECT_EQ(differencesWith(1 - 0x1p-11), 0U);
    EXPECT_EQ(differencesWith(0.98), 1U);
}

TEST(ReferenceDevice, SaysThatItGuessedTheSignOfAMinimumPrecisionStore) {
    CpuBench bench("verdict_edges/loose.run.json");
    bench.shaders = {test::loadShader("verdict_edges/narrow_store.cs.dxil")};
    EXPECT_THAT(bench.run().caveats, ElementsAre(HasSubstr("min16uint")));
}

TEST(Coverage, TellsShadersOfOneNameApart) {
    const run::PatchedPlace places[] = {{.shader = 0, .owner = "main.dxil", .hasRun = true},
                                        {.shader = 1, .owner = "main.dxil"}};
    EXPECT_THAT(run::ownersThatNeverRan(places), ElementsAre("main.dxil"));
}

}  // namespace
}  // namespace dxlens::cpu
