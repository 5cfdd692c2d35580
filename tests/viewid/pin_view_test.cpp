#include "core/dxil/listing.h"
#include "core/input/text_forms.h"
#include "core/ir/verifier.h"
#include "core/patch/passes/pin_view.h"
#include "core/viewid/analysis.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::viewid {
namespace {

/// A vertex shader that computes its one output %r from the view %v.
dxil::Shader shaderComputing(std::string_view code) {
    return test::valueOf(input::shaderFromAssembly("views.ll", text(R"(
        @table = internal constant [2 x i32] [i32 10, i32 20]
        define void @main() {{
          %v = call i32 @dx.op.viewID.i32(i32 138)
          {}
          call void @dx.op.storeOutput.i32(i32 5, i32 0, i32 0, i8 0, i32 %r)
          ret void
        }}
        declare i32 @dx.op.viewID.i32(i32) readnone
        declare i32 @dx.op.binary.i32(i32, i32, i32) readnone
        declare float @dx.op.binary.f32(i32, float, float) readnone
        declare void @dx.op.storeOutput.i32(i32, i32, i32, i8, i32)
        !dx.shaderModel = !{{!{{!"vs", i32 6, i32 1}}}}
        !dx.entryPoints = !{{!{{void ()* @main, !"main", !{{null, !{{!0}}, null}}, null, null}}}}
        !0 = !{{i32 0, !"R", i8 5, i8 0, !{{i32 0}}, i8 1, i32 1, i8 1, i32 0, i8 0, null}})",
                                                                    code)));
}

std::string pinned(std::string_view code, uint32_t view) {
    dxil::Shader shader = shaderComputing(code);
    const std::string error = test::errorOf(patch::pinView(std::span(&shader, 1), view));
    return error.empty() ? dxil::disassemble(shader) : error;
}

TEST(PinView, FoldsThroughDxilOps) {
    EXPECT_THAT(pinned("%r = call i32 @dx.op.binary.i32(i32 40, i32 %v, i32 2)", 3),
                testing::HasSubstr("i8 0, i32 2)"));
}

TEST(PinView, ADivisionByViewZeroGivesWhatD3dGives) {
    EXPECT_THAT(pinned("%r = udiv i32 7, %v", 0), testing::HasSubstr("i8 0, i32 -1)"));
}

TEST(PinView, LeavesOtherDivisionsByZeroToTheGpu) {
    EXPECT_THAT(pinned("%r = sdiv i32 -7, %v", 0), testing::ContainsRegex("= add i32 0, 0\n *%r = sdiv i32 -7, %"));
    EXPECT_THAT(pinned("%w = zext i32 %v to i64\n%q = urem i64 7, %w\n%r = trunc i64 %q to i32", 0),
                testing::HasSubstr("urem i64 7, %"));
}

TEST(PinView, FoldsOnlyFloatsThatAreExactOnEveryGpu) {
    const auto isFolded = [](std::string_view operation) {
        const std::string code =
            pinned(text("%f = uitofp i32 %v to float\n%g = {}\n%r = bitcast float %g to i32", operation), 3);
        EXPECT_THAT(code, testing::HasSubstr("define void @main"));
        return code.find("%g =") == std::string::npos;
    };
    EXPECT_TRUE(isFolded("fmul fast float %f, 0.5"));
    EXPECT_TRUE(isFolded("fsub float 1.0, %f"));
    EXPECT_TRUE(isFolded("call float @dx.op.binary.f32(i32 36, float %f, float 0.0)"));
    EXPECT_FALSE(isFolded("fdiv fast float 6.0, %f"));
    EXPECT_FALSE(isFolded("fmul fast float %f, 0x3FB99999A0000000"));
    EXPECT_FALSE(isFolded("fadd float %f, 16777216.0"));
    EXPECT_FALSE(isFolded("call float @dx.op.binary.f32(i32 36, float %f, float -0.0)"));
    EXPECT_THAT(pinned("%b = add i32 %v, 16777216\n%g = uitofp i32 %b to float\n%r = bitcast float %g to i32", 3),
                testing::HasSubstr("uitofp i32 16777219"));
}

TEST(PinView, Folds16BitsOnlyWhereTheyAreNoMinimumPrecision) {
    constexpr std::string_view kWraps = "%s = trunc i32 %v to i16\n%p = mul i16 %s, 30000\n%r = zext i16 %p to i32";
    EXPECT_THAT(pinned(kWraps, 3), testing::HasSubstr("mul i16"));
    EXPECT_THAT(pinned("%h = uitofp i32 %v to half\n%p = fmul fast half %h, %h\n%r = fptoui half %p to i32", 3),
                testing::HasSubstr("fmul fast half"));
    dxil::Shader native = shaderComputing(kWraps);
    native.flags |= dxil::maskOf(dxil::ShaderFlag::NativeLowPrecision);
    test::valueOf(patch::pinView(std::span(&native, 1), 3));
    EXPECT_THAT(dxil::disassemble(native), testing::HasSubstr("i8 0, i32 24464)"));
}

TEST(PinView, RefusesAViewThatTheShaderHasNoDataFor) {
    constexpr std::string_view kLookUp =
        "%p = getelementptr [2 x i32], [2 x i32]* @table, i32 0, i32 %v\n%r = load i32, i32* %p";
    EXPECT_THAT(pinned(kLookUp, 1), testing::HasSubstr("i8 0, i32 20)"));
    EXPECT_THAT(pinned(kLookUp, 2), testing::StartsWith("views.ll: view 2 would access element 2 of an array of 2"));
    EXPECT_EQ(pinned(kLookUp, 4), "view 4 does not exist; choose 0 to 3");
}

TEST(PinView, KeepsTheBranchOfALoopThatWouldHaveNoWayOut) {
    constexpr std::string_view kLoop = "%again = icmp eq i32 %v, 0\nbr label %loop\nloop:\n"
                                       "br i1 %again, label %loop, label %end\nend:\n%r = add i32 %v, 5";
    EXPECT_THAT(pinned(kLoop, 0), testing::HasSubstr("br i1 true, label %loop, label %end"));
    EXPECT_THAT(pinned(kLoop, 1), testing::Not(testing::HasSubstr("br ")));
}

TEST(PinView, AValueThatTheViewNeverSetsBecomesZero) {
    EXPECT_THAT(pinned("%first = icmp eq i32 %v, 0\n%r = select i1 %first, i32 undef, i32 7", 0),
                testing::HasSubstr("i8 0, i32 0)"));
}

TEST(PinView, KeepsTheStoresOfAGeometryShaderThatSkipsTheView) {
    dxil::Shader shader = *test::loadShader("pin_view/skipped_view.gs.dxil");
    EXPECT_EQ(test::valueOf(patch::pinView(std::span(&shader, 1), 0)).notes.size(), 1U);
    EXPECT_THAT(dxil::disassemble(shader), testing::HasSubstr("StoreOutput"));
    shader = *test::loadShader("pin_view/skipped_view.gs.dxil");
    EXPECT_THAT(test::errorOf(patch::pinView(std::span(&shader, 1), 3)), testing::HasSubstr("vertex 3 of 3"));
}

TEST(PinView, LeavesNoDependencyAndGivesAReasonForEveryRemoval) {
    for (const std::string_view name : {"examples/stereo_viewid.vs.dxil", "features/viewid_dependencies.hs.dxil",
                                        "features/viewid_dependencies.vs.od.dxil"}) {
        const dxil::ShaderPtr original = test::loadShader(name);
        dxil::Shader shader = *original;
        const patch::EditLog log = test::valueOf(patch::pinView(std::span(&shader, 1), 1));
        EXPECT_EQ(test::errorOf(ir::verify(shader.module)), "");
        for (const OutputSet& set : computeState(shader, shader.entry()).outputs)
            EXPECT_TRUE(set.viewIdMask().none()) << name;
        for (const ir::FunctionId function : original->module.functions())
            for (const ir::ValueId id : original->module.instructions(function))
                EXPECT_TRUE(shader.module[id].block || std::ranges::count(log.edits, id, &patch::Edit::origin) > 0);
    }
}

TEST(PinView, LeavesOtherShadersAlone) {
    dxil::Shader shader = *test::loadShader("features/build_flags.ps.od.dxil");
    const std::string before = dxil::disassemble(shader);
    EXPECT_TRUE(test::valueOf(patch::pinView(std::span(&shader, 1), 0)).edits.empty());
    EXPECT_EQ(dxil::disassemble(shader), before);
}

}  // namespace
}  // namespace dxlens::viewid
