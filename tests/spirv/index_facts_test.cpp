#include "core/spirv/emitter.h"

#include <gtest/gtest.h>

namespace dxlens::spirv {
namespace {

TEST(IndexFacts, OnlyAnIndexThatMayLeaveItsArrayIsClamped) {
    Emitter code;
    code.beginFunction();
    const Id any = code.load(code.localVariable(code.uintType()));
    const auto isClamped = [&](Id index, uint64_t last) { return code.atMost(index, last) != index; };
    const Id small = code.masked(any, 15);
    const Id cell = code.plus(code.times(small, 3), 2);
    EXPECT_FALSE(isClamped(cell, 47));
    EXPECT_TRUE(isClamped(cell, 46));
    EXPECT_FALSE(isClamped(code.over(any, 1U << 30), 3));
    EXPECT_TRUE(isClamped(code.apply(spv::OpBitwiseOr, {small, code.u32(16)}), 30));
    EXPECT_TRUE(isClamped(code.apply(spv::OpShiftLeftLogical, {code.u32(1), small}), 32767));
    EXPECT_TRUE(isClamped(code.apply(spv::OpUMod, {any, small}), 15)) << "the divisor may be 0";
    EXPECT_TRUE(isClamped(code.plus(small, ~0U), 15)) << "it may wrap around";
}

}  // namespace
}  // namespace dxlens::spirv
