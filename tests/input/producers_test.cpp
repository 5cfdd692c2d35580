// DXC's current release is one producer of DXIL among several.
#include "core/dxil/derived/parts.h"
#include "core/dxil/listing.h"
#include "core/dxil/opcodes.h"
#include "core/input/input.h"
#include "core/ir/parser.h"
#include "core/ir/writer.h"
#include "core/patch/driver.h"
#include "core/pipeline/check.h"
#include "core/spirv/translate.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::input {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Producers, GiveShadersThatAreTranslatedAndWrittenAgain) {
    const std::vector<std::string> names = test::dataFiles("producers");
    ASSERT_GE(names.size(), 5U);
    for (const std::string& name : names) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        if (name == "producers/mesa_patch.ds.dxil")
            continue;
        EXPECT_EQ(test::errorOf(spirv::translate(*shader)), "") << name;
        const patch::Result result = test::valueOf(patch::applyPatches({&shader, 1}, "none"));
        EXPECT_EQ(result.shaders[0]->entry().signatures, shader->entry().signatures) << name;
    }
}

TEST(Producers, MesaMarksAnElementWithoutARegisterByItsRowAlone) {
    const dxil::ShaderPtr shader = test::loadShader("producers/mesa_depth.ps.dxil");
    const dxil::SignatureElement& depth = shader->entry().outputs().at(0);
    EXPECT_EQ(depth.kind, dxil::SemanticKind::Depth);
    EXPECT_EQ(std::pair(depth.startRow, depth.startCol), std::pair(-1, -1));
    EXPECT_THAT(dxil::staleParts(*shader), ElementsAre());
}

TEST(Producers, ALoadPastAnElementOpensAndIsNeitherRunNorPatched) {
    const dxil::ShaderPtr shader = test::loadShader("producers/mesa_patch.ds.dxil");
    ASSERT_EQ(shader->badInstructions.size(), 1U);
    EXPECT_THAT(shader->badInstructions[0].reason, HasSubstr("column 1 of SV_InsideTessFactor"));
    const pipeline::Verdict verdict = pipeline::judgePipeline(std::vector{shader});
    EXPECT_EQ(verdict.findings.at(0).rule, "bad-instruction");
    EXPECT_EQ(verdict.findings.at(0).instruction, shader->badInstructions[0].instruction);
    EXPECT_THAT(verdict.unchecked,
                testing::Contains(testing::Field(&pipeline::Unchecked::reason, HasSubstr("column 1"))));
    EXPECT_THAT(test::errorOf(spirv::translate(*shader)), HasSubstr("cannot be translated: in function main, Load"));
    EXPECT_THAT(test::errorOf(patch::applyPatches({&shader, 1}, "view=1")),
                HasSubstr("cannot be patched: in function"));
}

TEST(Producers, ABadLoadThatNothingUsesStopsNoWork) {
    std::string listing = dxil::disassemble(*test::loadShader("examples/stereo_viewid.vs.dxil"));
    listing.insert(listing.find("  ret void"),
                   "  %idle = call float @dx.op.loadInput.f32(i32 4, i32 30, i32 0, i8 0, i32 undef)\n");
    const ByteBuffer bitcode = ir::writeBitcode(test::valueOf(ir::parseAssembly(listing)));
    const std::vector<dxil::ShaderPtr> shaders = test::valueOf(loadBytes("idle.bc", bitcode)).shaders;
    EXPECT_THAT(pipeline::checkPipeline(shaders),
                ElementsAre(testing::Field(&Finding::rule, "bad-instruction-unused")));
    EXPECT_EQ(test::errorOf(spirv::translate(*shaders[0])), "");
    const patch::Result result = test::valueOf(patch::applyPatches(shaders, "view=1"));
    EXPECT_THAT(dxil::disassemble(*result.shaders[0]), testing::Not(HasSubstr("i32 4, i32 30,")));
}

TEST(Producers, MesaGivesTheDomainLocationAWiderComponent) {
    const dxil::ShaderPtr shader = test::loadShader("producers/mesa24_corner.ds.dxil");
    EXPECT_THAT(dxil::collectCalls(shader->module, dxil::DxOp::DomainLocation), testing::SizeIs(3));
}

TEST(Producers, AnOlderDxcWroteAnIndexForEachVertexOfAMeshShader) {
    const dxil::ShaderPtr shader = test::loadShader("producers/dxc17_corners.ms.dxil");
    const dxil::SignatureElement& position = shader->entry().outputs().at(0);
    EXPECT_THAT(position.indices, ElementsAre(0));
    EXPECT_THAT(position.surplusIndices, ElementsAre(1, 2));
    EXPECT_THAT(dxil::staleParts(*shader), ElementsAre());
}

TEST(Producers, NagaWritesAnOrderingThatLlvmTakesForTheStrongest) {
    EXPECT_THAT(dxil::disassemble(*test::loadShader("producers/naga_tally.cs.dxil")), HasSubstr("i32 1 seq_cst"));
}

TEST(Producers, NagaWritesACompareExchangeThatGivesTheOldValueAlone) {
    const dxil::ShaderPtr shader = test::loadShader("producers/naga_tally.cs.dxil");
    const ir::Module& module = shader->module;
    const std::vector<ir::ValueId> body = module.instructions(shader->entry().function);
    const auto exchange = std::ranges::find(body, ir::Op::CmpXchg, [&](ir::ValueId id) { return module[id].op; });
    ASSERT_NE(exchange, body.end());
    EXPECT_EQ(module[*exchange].failureOrdering, ir::Ordering::Sequential);
    EXPECT_THAT(module[exchange[1]].operands, ElementsAre(*exchange));
    EXPECT_THAT(module[exchange[1]].indices, ElementsAre(0));
    EXPECT_TRUE(module.isUsed(exchange[1]));
}

}  // namespace
}  // namespace dxlens::input
