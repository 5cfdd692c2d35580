#include "core/dxil/calls.h"
#include "core/dxil/validator_limits.h"
#include "core/ir/builder.h"
#include "core/run/side_effects.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::dxil {
namespace {

ir::ValueId onlyCall(const Shader& shader, DxOp op) {
    const std::vector<ir::ValueId> calls = collectCalls(shader.module, op);
    EXPECT_EQ(calls.size(), 1U);
    return calls.at(0);
}

/// Adds a load of one scalar from the buffer that the shader loads a row of.
ir::ValueId loadScalar(Shader& shader, uint32_t bits, uint32_t offset) {
    const ir::ValueId row = onlyCall(shader, DxOp::CBufferLoadLegacy);
    ir::Builder builder(shader.module, row);
    return callOp(builder, DxOp::CBufferLoad, shader.module.types.floating(bits),
                  {OpCall(shader.module, row)[OpRole::Resource], builder.u32(offset), builder.u32(4)});
}

TEST(Calls, GiveAValueWithoutARowNoTraitAndNoOperand) {
    const ShaderPtr shader = test::loadShader("calls/narrow.ps.dxil");
    const OpCall other(shader->module, shader->module.instructions(shader->entry().function).back());
    EXPECT_FALSE(other);
    EXPECT_FALSE(other.has(kReadsResource));
    EXPECT_FALSE(other[OpRole::Resource]);
    EXPECT_EQ(other.constant(OpRole::Address), std::nullopt);
}

TEST(Calls, PlaceAComponentOfMinimumPrecisionInAWholeWord) {
    Shader shader = *test::loadShader("calls/narrow.ps.dxil");
    const ConstantLoad load = constantLoad(shader, onlyCall(shader, DxOp::CBufferLoadLegacy)).value();
    const std::vector<ConstantRead> reads = readsOf(shader, load);
    ASSERT_EQ(reads.size(), 1U);
    EXPECT_EQ(reads[0].offset, 24U);
    EXPECT_EQ(constantRead(shader, reads[0].instruction).value().offset, 24U);
    EXPECT_FALSE(constantRead(shader, load.call));

    const ir::ValueId scalar = loadScalar(shader, 16, 20);
    EXPECT_EQ(constantRead(shader, scalar).value().offset, 20U);
    EXPECT_EQ(constantRead(shader, scalar).value().load.scalarBytes, 4U);
    shader.flags |= maskOf(ShaderFlag::NativeLowPrecision);
    EXPECT_EQ(constantRead(shader, scalar).value().load.scalarBytes, 2U);
}

TEST(Calls, LetAScalarLoadOverrunItsBufferAsARowDoes) {
    Shader shader = *test::loadShader("calls/narrow.ps.dxil");
    EXPECT_EQ(constantOverrun(shader, loadScalar(shader, 32, 28)), std::nullopt);
    EXPECT_EQ(constantOverrun(shader, loadScalar(shader, 32, 32)), "byte 32 of a constant buffer of 32 bytes");
}

TEST(Calls, TellReadsFromWritesAndAtomics) {
    const ShaderPtr pixel = test::loadShader("calls/narrow.ps.dxil");
    const ResourceAccess sample = resourceAccess(pixel->module, onlyCall(*pixel, DxOp::Sample)).value();
    EXPECT_TRUE(sample.reads && sample.usesSampler && !sample.writes);
    EXPECT_FALSE(resourceAccess(pixel->module, onlyCall(*pixel, DxOp::CBufferLoadLegacy)));
    EXPECT_EQ(run::sideEffectsOf({&pixel, 1}), run::SideEffects::Stores) << "it writes sampler feedback";

    const ShaderPtr rays = test::loadShader("calls/rays.lib.dxil");
    EXPECT_TRUE(resourceAccess(rays->module, onlyCall(*rays, DxOp::BufferUpdateCounter)).value().isAtomic());
    EXPECT_FALSE(resourceAccess(rays->module, onlyCall(*rays, DxOp::RawBufferStore)).value().isAtomic());
}

TEST(Calls, NameTheOperandsOfRayCalls) {
    const ShaderPtr library = test::loadShader("calls/rays.lib.dxil");
    const auto viewOf = [&](DxOp op) { return rayCall(library->module, onlyCall(*library, op)); };
    const RayCall trace = viewOf(DxOp::TraceRay).value();
    EXPECT_TRUE(trace.tracesRay);
    EXPECT_THAT((std::array{trace.flags, trace.instanceMask, trace.contribution, trace.multiplier, trace.missIndex}),
                testing::ElementsAre(1U, 2U, 3U, 4U, std::nullopt));
    EXPECT_TRUE(library->module.typeOf(trace.data).isPointer());
    EXPECT_EQ(viewOf(DxOp::CallShader).value().kind, RayCall::Kind::Callable);
    EXPECT_EQ(viewOf(DxOp::CallShader).value().callableIndex, 6U);
    EXPECT_EQ(viewOf(DxOp::ReportHit).value().kind, RayCall::Kind::Report);
    EXPECT_FALSE(viewOf(DxOp::DispatchRaysIndex));
}

}  // namespace
}  // namespace dxlens::dxil
