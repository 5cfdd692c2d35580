// A comparison proves something only if a wrong patch makes it fail.
#include "core/dxil/handles.h"
#include "core/dxil/opcodes.h"
#include "core/ir/builder.h"
#include "core/patch/passes/records/patch_records.h"
#include "core/rootsig/text.h"
#include "tests/gpu/runs.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <random>

namespace dxlens::scenario {
namespace {

using dxil::DxOp;
using test::Bench;
using testing::HasSubstr;

void spoil(run::Program& program, dxil::Stage stage, const std::function<void(dxil::Shader&)>& change) {
    dxil::ShaderPtr& victim = *std::ranges::find(program.shaders, stage, &dxil::Shader::stage);
    dxil::Shader copy = *victim;
    change(copy);
    victim = std::make_shared<const dxil::Shader>(std::move(copy));
}

/// Moves every load from a buffer of one register space.
void shiftLoads(dxil::Shader& shader, uint32_t space, uint32_t bytes) {
    size_t shifted = 0;
    for (const DxOp op : {DxOp::BufferLoad, DxOp::RawBufferLoad}) {
        for (const ir::ValueId load : dxil::collectCalls(shader.module, op)) {
            const dxil::HandleInfo handle = dxil::resolveHandle(shader, shader.module[load].operands[1]);
            if (shader.resources[handle.sources.front().resource].space != space)
                continue;
            ir::Builder builder(shader.module, load);
            shader.module.setOperand(load, 2,
                                     builder.binary(ir::Op::Add, shader.module[load].operands[2], builder.u32(bytes)));
            ++shifted;
        }
    }
    EXPECT_GT(shifted, 0U);
}

TEST(Proof, ARepackOfOnlyOneSideOfALinkFails) {
    const Bench bench(
        std::vector<std::string>{"examples/wasteful_signature.vs.dxil", "examples/wasteful_signature.ps.dxil"});
    const run::RunResult original = bench.run();
    run::Program program = bench.prepare("repack");
    EXPECT_EQ(bench.differences(original, bench.run(program)), "");
    spoil(program, dxil::Stage::Pixel, [&](dxil::Shader& shader) { shader = *bench.shaders.back(); });
    EXPECT_THAT(bench.differences(original, bench.run(program)), HasSubstr("SV_Target0 at ("));
}

TEST(Proof, AUrbOffsetThatIsOneSlotOutFails) {
    const Bench bench("run/tess_tri_affine.run.json");
    const run::RunResult original = bench.run();
    run::Program program = bench.prepare("urb");
    EXPECT_EQ(bench.differences(original, bench.run(program)), "");
    spoil(program, dxil::Stage::Domain, [&](dxil::Shader& shader) { shiftLoads(shader, program.urb->plan.space, 16); });
    EXPECT_THAT(bench.differences(original, bench.run(program)), HasSubstr("SV_Target0 at ("));
}

TEST(Proof, ARecordOffsetThatIsOneWordOutFails) {
    const Bench bench("run/rt_const_odd_counts.run.json");
    const run::RunResult original = bench.run();
    run::Program program = bench.prepare("records");
    EXPECT_EQ(bench.differences(original, bench.run(program)), "");
    spoil(program, dxil::Stage::Library, [](dxil::Shader& shader) { shiftLoads(shader, patch::kTableSpace, 4); });
    EXPECT_THAT(bench.differences(original, bench.run(program)), HasSubstr("Out["));
}

TEST(Proof, ThePatchedPathHasNoArgumentsButThoseInItsTables) {
    const Bench bench("run/rt_const_single.run.json");
    run::Program program = bench.prepare("records");
    program.shaders = bench.shaders;
    EXPECT_NE(bench.unmet(bench.run(program)), "");
}

/// Binds all of locals.hlsl, each resource in one of the ways that it can be, among parameters that nothing reads.
std::string randomSignature(std::mt19937& random) {
    const auto below = [&](uint32_t bound) { return static_cast<uint32_t>(random() % bound); };
    const auto shuffle = [&](std::vector<std::string>& items) {
        for (uint32_t index = 1; index < items.size(); ++index)
            std::swap(items[index], items[below(index + 1)]);
    };
    std::vector<std::string> parameters;
    std::vector<std::string> ranges = {"SRV(t2, space=1, numDescriptors=2", "SRV(t4, space=1"};
    for (const auto& [name, words] : {std::pair{"b0", 4U}, {"b1", 3U}}) {
        if (below(2) == 0)
            parameters.push_back(text("RootConstants(num32BitConstants={}, {}, space=1)", words + below(3), name));
        else
            ranges.push_back(text("CBV({}, space=1", name));
    }
    ranges.insert(ranges.end(), {"SRV(t0, space=1", "SRV(t1, space=1"});
    for (size_t index = ranges.size() - 1; index >= 2; --index) {
        if (below(2) == 0) {
            parameters.push_back(ranges[index] + ")");
            ranges.erase(ranges.begin() + static_cast<ptrdiff_t>(index));
        }
    }
    shuffle(ranges);
    while (!ranges.empty()) {
        std::vector<std::string> table;
        for (uint32_t offset = below(3), count = 1 + below(3); count > 0 && !ranges.empty();
             --count, offset += 2 + below(2)) {
            table.push_back(text("{}, offset={})", ranges.back(), offset));
            ranges.pop_back();
        }
        parameters.push_back(text("DescriptorTable({})", llvm::join(table, ", ")));
    }
    parameters.push_back(below(3) == 0 ? "StaticSampler(s0, space=1)"
                                       : text("DescriptorTable(Sampler(s0, space=1, offset={}))", below(3)));
    for (uint32_t unused = below(4); unused > 0; --unused)
        parameters.push_back(text("RootConstants(num32BitConstants={}, b{}, space=7)", 1 + below(5), unused));
    shuffle(parameters);
    return llvm::join(parameters, ", ");
}

class RandomRecords : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomRecords, GiveTheSameResultsBeforeAndAfterThePatch) {
    std::mt19937 random(GetParam());
    const std::string source = randomSignature(random);
    SCOPED_TRACE(source);
    const rootsig::RootSignature signature = test::valueOf(rootsig::parseRootSignature(source));
    Bench bench({"scenario/locals.lib.dxil"},
                {.subobjects = {raytracing::rootSignatureSubobject("Locals", signature, true)}});
    auto& trace = std::get<Trace>(bench.scenario.work);
    trace.table(raytracing::TableKind::HitGroup).stride = 256 + 32 * (random() % 4);
    for (Record& record : trace.table(raytracing::TableKind::HitGroup).records) {
        for (size_t index = 0; index < signature.parameters.size(); ++index) {
            if (signature.parameters[index].kind == rootsig::RootParameterKind::Srv)
                std::get<View>(record.arguments[index]).offset = 4 * (random() % 9);
        }
    }

    const run::RunResult original = bench.run();
    const Values& out = original.find("Out")->values;
    std::set<double> distinct;
    for (size_t index = 0; index < out.size(); ++index)
        distinct.insert(toDouble(out.at(index)));
    EXPECT_GT(distinct.size(), 40U);
    EXPECT_EQ(bench.differences(original, bench.run("records")), "");
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRecords, testing::Range(1U, 9U));

}  // namespace
}  // namespace dxlens::scenario
