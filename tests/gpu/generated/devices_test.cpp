// Each device tests the other. DXLENS_PROGRAMS=COUNT or FIRST+COUNT runs more than the quick set.
#include "core/cpu/device.h"
#include "core/dxil/listing.h"
#include "core/gpu/run.h"
#include "core/hlsl/validator.h"
#include "core/run/compare.h"
#include "tests/gpu/generated/program.h"
#include "tests/gpu/runs.h"

#include <gmock/gmock.h>
#include <llvm/Support/Process.h>

namespace dxlens::test::generated {
namespace {

bool haveSameCode(const run::Program& left, const run::Program& right) {
    return std::ranges::equal(left.shaders, right.shaders,
                              [](const dxil::ShaderPtr& one, const dxil::ShaderPtr& other) {
                                  return dxil::disassemble(*one) == dxil::disassemble(*other);
                              });
}

/// Empty if all runs give what the reference device gives for the original.
std::string disagreementOn(const gpu::Device& device, const Program& program) {
    const Case made = caseOf(program);
    const cpu::Options options{.waveSize = device.features().limits11.subgroupSize, .threads = 1};
    const run::Program original = valueOf(run::prepare(made.scenario, made.shaders));
    const run::RunResult wanted = valueOf(cpu::runProgram(original, options));
    if (!wanted.find("Out")->hasChanged)
        return "the reference device wrote nothing";
    const auto compare = [&](std::string_view who, Expected<run::RunResult> result) {
        if (!result)
            return text("{}: {}\n", who, messageOf(result.takeError()));
        const std::vector<run::Difference> differences = run::compareRuns(made.scenario, wanted, *result);
        return differences.empty() ? "" : text("{}: {}\n", who, differences.front().sentence());
    };
    std::string lines = compare("Vulkan", gpu::run(device, original));
    for (const std::string& pass : made.patches) {
        const run::Program patched =
            valueOf(run::prepare(made.scenario, made.shaders, valueOf(patch::parseSteps(pass))));
        lines += compare("cpu after " + pass, cpu::runProgram(patched, options));
        // Compiling is nearly all of the time, and would only repeat itself.
        if (!haveSameCode(original, patched))
            lines += compare("Vulkan after " + pass, gpu::run(device, patched));
    }
    return lines;
}

TEST(GeneratedPrograms, GiveTheSameResultsOnBothDevicesAndAfterEachPatch) {
    uint32_t first = 0;
    uint32_t count = 48;
    const std::optional<std::string> asked = llvm::sys::Process::GetEnv("DXLENS_PROGRAMS");
    if (asked) {
        const auto [left, right] = llvm::StringRef(*asked).split('+');
        ASSERT_TRUE(right.empty() ? llvm::to_integer(left, count)
                                  : llvm::to_integer(left, first) && llvm::to_integer(right, count));
    }
    const std::unique_ptr<gpu::Device> device = asked ? valueOf(gpu::Device::open({})) : openValidatedDevice();
    for (uint32_t seed = first, failures = 0; seed < first + count && failures < 5; ++seed) {
        const auto fails = [&](const Program& program) { return !disagreementOn(*device, program).empty(); };
        if (!fails(generate(seed)))
            continue;
        const Program small = shrink(generate(seed), fails);
        ADD_FAILURE() << text("program {}, shrunk to {}:\n{}{}", seed, counted(sizeOf(small.body), "statement"),
                              disagreementOn(*device, small), dxil::disassemble(*caseOf(small).shaders.back()));
        ++failures;
    }
}

TEST(GeneratedPrograms, ShrinkToTheStatementThatMatters) {
    const std::function<bool(const Body&)> hasAtomic = [&](const Body& body) {
        return llvm::any_of(body, [&](const Statement& statement) {
            return statement.kind == Statement::Kind::Atomic || llvm::any_of(statement.bodies, hasAtomic);
        });
    };
    uint32_t seed = 0;
    while (!hasAtomic(generate(seed).body) || sizeOf(generate(seed).body) < 12)
        ++seed;
    const Program small = shrink(generate(seed), [&](const Program& program) { return hasAtomic(program.body); });
    ASSERT_EQ(sizeOf(small.body), 1U);
    EXPECT_EQ(small.body[0].kind, Statement::Kind::Atomic);
}

TEST(GeneratedPrograms, PassTheValidator) {
    const std::string validator = hlsl::findValidator();
    if (validator.empty())
        GTEST_SKIP() << "dxv is not on PATH";
    for (uint32_t seed = 0; seed < 48; ++seed)
        for (const dxil::ShaderPtr& shader : caseOf(generate(seed)).shaders)
            EXPECT_EQ(valueOf(hlsl::validate(validator, shader->container.bytes)).reason, "") << seed;
}

}  // namespace
}  // namespace dxlens::test::generated
