#include "core/debug/open.h"
#include "core/devices/devices.h"
#include "tests/bench/timing.h"
#include "tests/cpu/runs.h"

#include <llvm/Support/raw_ostream.h>

namespace dxlens::bench {
namespace {

size_t bytesOf(const debug::Trace& trace) {
    return trace.events.size() * sizeof(debug::Event) +
           (trace.words.size() + trace.laneWords.size()) * sizeof(uint32_t) +
           trace.masks.size() * sizeof(cpu::LaneMask) + trace.memory.size() * sizeof(debug::MemoryFact) +
           trace.writes.size() * sizeof(debug::ResourceWrite) + trace.links.size() * 2 * sizeof(debug::Link);
}

void compareWorkSizes(const test::ScratchFolder& scratch) {
    llvm::outs() << "\nTen times the pixels or threads, as a multiple\n";
    for (const std::string name : {"examples/terrain_quads", "run/cs_flow_nested"}) {
        scenario::Scenario scenario = test::CpuBench(name + ".run.json").scenario;
        scenario.expectations.clear();
        const auto commandFor = [&](uint32_t scale) -> Command {
            if (auto* draw = std::get_if<scenario::Draw>(&scenario.work))
                draw->target = {320 * scale, 480};
            else
                scenario.work = scenario::Dispatch{{5000 * scale, 1, 1}};
            const std::string path = scratch.path(text("x{}.run.json", scale));
            llvm::cantFail(saveScenario(scenario, path));
            return {"dxlens", "run", path, "--device", "cpu"};
        };
        const Command base = commandFor(1);
        compare(name, commandFor(10), {base});
    }
}

void measureDebugger() {
    llvm::outs() << "\nFrom a click to the first stop, as a share of the whole frame on the reference device\n";
    const std::pair<std::string, debug::Target> clicks[] = {{"terrain_quads", {dxil::Stage::Pixel, {320, 400}}},
                                                            {"path_tracer", {dxil::Stage::RayGeneration, {256, 192}}}};
    for (const auto& [name, target] : clicks) {
        const test::CpuBench bench(text("examples/{}.run.json", name));
        const double frame = fastestMilliseconds([&] { bench.run(); });
        const double click = fastestMilliseconds([&] {
            test::valueOf(test::valueOf(debug::Debuggee::prepare({}, bench.scenario, bench.shaders)).open(target));
        });
        llvm::outs() << text("{:<40}{:8.1f} ms   {:.3f}\n", name, click, click / frame);
    }
    const test::CpuBench endless("cpu/endless.run.json");
    const debug::Trace trace = test::valueOf(
        debug::record(test::valueOf(run::prepare(endless.scenario, endless.shaders)), {dxil::Stage::Compute, {0}}));
    llvm::outs() << text("A trace of {} steps has {} MB\n", trace.events.size(), bytesOf(trace) / 1'000'000);
}

}  // namespace

void measureReferenceDevice(const test::ScratchFolder& scratch) {
    llvm::outs() << "\nThe reference device as a multiple of the Vulkan device, and --sanitize as a multiple of that\n";
    for (const std::string& name : test::dataFiles("examples", scenario::kFileSuffix)) {
        const auto commandWith = [&](const char* option, const char* value) -> Command {
            return {"dxlens", "run", test::dataPath(name), option, value};
        };
        compare(name, commandWith("--device", "cpu"), {commandWith("--device", "0")});
        compare("  --sanitize", commandWith("--sanitize", "--device=cpu"), {commandWith("--device", "cpu")});
    }
    compareWorkSizes(scratch);
    measureDebugger();
}

}  // namespace dxlens::bench
