#include "core/chips/chips.h"
#include "core/chips/reply.h"
#include "core/run/child.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/support/assets.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include "core/chips/figures.h"
#include <cstdio>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

using testing::HasSubstr;

TEST(CompileOnly, GivesFiguresAndAssemblyForEachVendor) {
    for (const auto& [gpu, instruction] : {std::pair("amd", "s_endpgm"), {"intel", "send"}}) {
        const test::ProgramResult result = test::runDxlens({"run", test::dataPath("run/cs_counter.cs.dxil"),
                                                            "--compile-only", "--device", gpu, "--assembly", "--json"});
        ASSERT_EQ(result.status, 0) << result.output;
        const auto report = nlohmann::json::parse(result.output);
        EXPECT_THAT(report.at("driver").get<std::string>(), HasSubstr("Mesa"));
        const auto& executable = report.at("executables").at(0);
        EXPECT_EQ(executable.at("stages"), nlohmann::json::array({"compute"}));
        EXPECT_GT(executable.at("registers").get<int>(), 0);
        EXPECT_THAT(executable.at("assembly").get<std::string>(), HasSubstr(instruction));
    }
}

TEST(CompileOnly, GivesTheOccupancyThatIsWorkedOutWithoutADriver) {
    for (const auto& [chip, file] : chips::kKnownRegisterFiles) {
        for (const char* shader :
             {"lessons/shaders/spread.two_passes.ps.dxil", "problems/cost/after/denoise.ps.dxil"}) {
            const test::ProgramResult result =
                test::runDxlens({"run", assetPath(shader), "--compile-only", "--device", std::string(chip), "--json"});
            ASSERT_EQ(result.status, 0) << result.errors;
            const auto pixel = nlohmann::json::parse(result.output).at("executables").back();
            EXPECT_EQ(chips::occupancyOf(pixel.at("registers"), pixel.at("wave_size"), file).waves, pixel.at("waves"))
                << chip << ' ' << shader;
        }
    }
}

// The references are the instructions that the same, pinned, drivers make of vkd3d's SPIR-V for these shaders.
TEST(CompileOnly, GivesCodeAboutAsShortAsVkd3ds) {
    struct Reference {
        const char* scenario;
        const char* stage;
        int onAmd;
        int onIntel;
    };
    constexpr Reference kReferences[] = {{"pbr_forward.?s", "vertex", 242, 177},
                                         {"pbr_forward.?s", "pixel", 357, 246},
                                         {"skinned_gbuffer.?s", "vertex", 560, 380},
                                         {"terrain_quads.?s", "domain", 138, 66},
                                         {"tiled_blur.cs", "compute", 347, 252}};
    for (const Reference& reference : kReferences) {
        for (const auto& [chip, theirs] : {std::pair("navi31", reference.onAmd), {"b580", reference.onIntel}}) {
            const test::ProgramResult result =
                test::runDxlensInShell(text("\"$@\" '{}'/{}.dxil", test::dataPath("examples"), reference.scenario),
                                       {"run", "--compile-only", "--device", chip, "--json"});
            ASSERT_EQ(result.status, 0) << result.errors;
            int ours = 0;
            const auto report = nlohmann::json::parse(result.output);
            for (const auto& executable : report.at("executables"))
                if (executable.at("stages").back() == reference.stage)
                    ours = std::max(ours, executable.at("instructions").get<int>());
            std::puts(text("{} {} on {}: {} instructions, {:.2f} times vkd3d's", reference.scenario, reference.stage,
                           chip, ours, static_cast<double>(ours) / theirs)
                          .c_str());
            EXPECT_GT(ours, 0);
            EXPECT_LE(ours, 1.2 * theirs);
        }
    }
}

TEST(CompileOnly, TakesALoneRayQuery) {
    for (const char* gpu : {"amd", "intel"}) {
        const test::ProgramResult result =
            test::runDxlens({"run", test::dataPath("features/ray_query.cs.dxil"), "--compile-only", "--device", gpu});
        EXPECT_EQ(result.status, 0) << result.errors;
    }
}

TEST(CostOnAChip, StandsBesideThatOfThePatchedShader) {
    const test::ProgramResult result = test::runDxlens(
        {"cost", test::dataPath("run/cs_counter.cs.dxil"), "--gpu", "amd", "--patch", "none", "--json"});
    ASSERT_EQ(result.status, 0) << result.errors;
    const auto report = nlohmann::json::parse(result.output);
    EXPECT_GT(report.at("gpu").at("code_bytes").get<int>(), 0);
    EXPECT_EQ(report.at("gpu").at("code_bytes"), report.at("before").at("gpu").at("code_bytes"));
}

// It loses single components of a mesh shader's position, and gives all lanes the size of the first one's mip level.
TEST(OlderLavapipe, GivesTheResultsOfD3D12) {
    const test::ProgramResult result = test::runDxlensInShell(
        text("VK_DRIVER_FILES='{}/lvp.json' \"$@\"", assetPath("drivers")),
        {"selftest", "--device", "LLVM 15", test::dataPath("run/mesh_alone.run.json"),
         test::dataPath("run/mesh_amplification.run.json"), test::dataPath("run/cs_texture_load.run.json")});
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_THAT(result.output, HasSubstr("25.0"));
}

TEST(CompileOnly, SaysHowToGetAMissingDriver) {
    const test::ScratchFolder empty;
    const test::ProgramResult result =
        test::runDxlensInShell(text("DXLENS_DRIVERS='{}' \"$@\"", empty.path()),
                               {"run", test::dataPath("run/cs_counter.run.json"), "--compile-only", "--device", "amd"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("navi31 needs Mesa's Vulkan driver RADV"));
    EXPECT_THAT(result.errors, HasSubstr("./dev drivers"));
}

// Mesa's stub aborts on a chip that it does not know, as soon as it is loaded.
TEST(CompileOnly, ACrashNamesItsPhase) {
    const chips::Chip unknown{.name = "unknown", .vendor = chips::Vendor::Amd, .stubId = "unknown"};
    const scenario::Scenario scenario =
        test::valueOf(scenario::loadScenario(test::dataPath("run/cs_counter.run.json")));
    const run::ChildSetting setting{chips::kCompileArgument, test::valueOf(environmentFor(unknown))};
    EXPECT_THAT(test::errorOf(run::askChild({}, scenario, test::valueOf(run::loadShaders(scenario)), setting)),
                testing::ContainsRegex("crashed .* while starting"));
}

}  // namespace
}  // namespace dxlens
