#include "core/run/program.h"
#include "core/run/verdict.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::scenario {
namespace {

using testing::HasSubstr;

Scenario formatsScenario() {
    const ByteBuffer bytes = test::valueOf(readFile(test::dataPath("spirv/formats.run.json")));
    return test::valueOf(parseScenario(asText(bytes), test::dataPath("spirv")));
}

std::string refusalOfFormat(const std::string& name, Resource resource) {
    Scenario scenario = formatsScenario();
    scenario.resources.at(name) = std::move(resource);
    return test::errorOf(run::prepare(scenario, test::valueOf(run::loadShaders(scenario))));
}

TEST(ScenarioFormats, ATypedBufferNeedsATypeThatD3D12HasAFormatFor) {
    using enum ScalarType;
    const auto refusal = [](const std::string& name, ScalarType type) {
        return refusalOfFormat(name, Buffer{Values::zeros(type, 8)});
    };
    const std::pair<std::string, ScalarType> misfits[] = {
        {"Floats", F64}, {"Floats", U64}, {"Integers", F16}, {"Integers", U64}, {"Unorm", I16},
        {"Unorm", U32},  {"Snorm", U8},   {"SnormOut", U16}, {"Sum", U16},      {"Sum", U64}};
    for (const auto& [name, type] : misfits)
        EXPECT_THAT(refusal(name, type), HasSubstr(text("give '{}' one of the types", name)));
    EXPECT_THAT(refusal("Sum", U8), HasSubstr("no format for atomics on u8"));
    const std::pair<std::string, ScalarType> fits[] = {
        {"Floats", U32}, {"Floats", U16}, {"Integers", F32}, {"Integers", I16}, {"Unorm", F32}};
    for (const auto& [name, type] : fits)
        EXPECT_EQ(refusal(name, type), "");
}

TEST(ScenarioFormats, ATextureNeedsRoomForItsComponents) {
    EXPECT_THAT(refusalOfFormat("Wide", Texture{.format = Format::R32U}), HasSubstr("give 'Wide' the format r64u"));
    EXPECT_THAT(refusalOfFormat("HeapWide", Texture{.format = Format::R32U}),
                HasSubstr("give 'HeapWide' the format r64u"));
    EXPECT_THAT(refusalOfFormat("Count", Texture{.format = Format::Rgba32U}), HasSubstr("it has 32-bit atomics"));
}

TEST(ScenarioFormats, TheVerdictNamesWhatWasAssumedOfAHeap) {
    Scenario scenario = formatsScenario();
    const auto verdict = [&] {
        const auto device = [](const auto&...) -> Expected<run::RunResult> { return run::RunResult(); };
        const std::vector<dxil::ShaderPtr> shaders = test::valueOf(run::loadShaders(scenario));
        return verdictOf(test::valueOf(run::runAndJudge({}, scenario, shaders, nullptr, device)), scenario);
    };
    EXPECT_THAT(verdict(), HasSubstr("has 64-bit components; it was taken to, because of the type of Longs."));
    EXPECT_THAT(verdict(), HasSubstr("does not fit the format of Longs"));
    scenario.resources["Longs"] = Buffer{Values::zeros(ScalarType::F32, 8)};
    EXPECT_THAT(verdict(), testing::Not(HasSubstr("Longs")));
}

}  // namespace
}  // namespace dxlens::scenario
