#include "tests/gpu/runs.h"

#include "core/scenario/generate.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <unordered_set>

namespace dxlens::test {
namespace {

std::vector<patch::Step> stepsOf(std::string_view passes) {
    return passes.empty() ? std::vector<patch::Step>() : valueOf(patch::parseSteps(passes));
}

std::string linesOf(const std::vector<run::Difference>& differences) {
    std::string lines;
    for (const run::Difference& difference : differences)
        lines += difference.sentence() + "\n";
    return lines;
}

}  // namespace

Bench::Bench(std::string_view file)
    : scenario(valueOf(scenario::loadScenario(dataPath(file)))), shaders(valueOf(run::loadShaders(scenario))) {}

Bench::Bench(const std::vector<std::string>& files, const raytracing::ApplicationState& application) {
    for (const std::string& file : files)
        shaders.push_back(loadShader(file));
    scenario = valueOf(scenario::generateScenario(shaders, application));
}

run::Program Bench::prepare(std::string_view passes) const {
    return valueOf(run::prepare(scenario, shaders, stepsOf(passes)));
}

std::string Bench::unmet(const run::RunResult& result, std::string_view passes) const {
    return linesOf(checkExpectations(scenario, result, stepsOf(passes)));
}

std::string Bench::differences(const run::RunResult& original, const run::RunResult& patched,
                               std::string_view passes) const {
    return linesOf(compareRuns(scenario, original, patched, stepsOf(passes)));
}

Looks looksOf(const run::RunResult& result, uint32_t layer) {
    if (!result.mainImage())
        return {};
    const ByteBuffer pixels = toPixels(*result.mainImage(), layer);
    std::unordered_set<uint32_t> colours;
    double lit = 0;
    for (ByteReader reader(pixels); reader.remaining() > 0;) {
        const uint32_t colour = reader.u32() & 0xFFFFFF;
        colours.insert(colour);
        lit += colour != 0 ? 1 : 0;
    }
    return {4 * lit / static_cast<double>(pixels.size()), colours.size()};
}

std::string testName(std::string_view file) {
    std::string name = fileName(file);
    name = name.substr(0, std::min(name.find(".run.json"), name.find(".dxil")));
    std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, '_');
    return name;
}

}  // namespace dxlens::test
