// Modules that load, though DXC would not make them or the corpus has none like them.
#include "core/dxil/load.h"
#include "core/ir/parser.h"
#include "core/spirv/translate.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <spirv/unified1/spirv.hpp>

namespace dxlens::spirv {
namespace {

constexpr std::string_view kComputeShell = R"(
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare i32 @dx.op.threadId.i32(i32, i32)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1}
!0 = !{!"cs", i32 6, i32 7}
!1 = !{void ()* @main, !"main", null, null, !2}
!2 = !{i32 4, !3}
!3 = !{i32 1, i32 1, i32 1}
)";

/// Translates a compute shader whose `body` may use the thread's index, `%x`.
Expected<Translation> translateCompute(const std::string& body, const std::string& declarations = {}) {
    const std::string source =
        text("{}{}\ndefine void @main() {{\n%x = call i32 @dx.op.threadId.i32(i32 93, i32 0)\n{}\nret void\n}}\n",
             kComputeShell, declarations, body);
    return translate(test::valueOf(dxil::shaderFromModule("odd", test::valueOf(ir::parseAssembly(source)))));
}

/// Defines `%h`. `components` counts those of a texture or typed buffer, which are U32.
std::string handleFromHeap(dxil::ResourceKind kind, uint32_t components) {
    constexpr uint32_t kUav = 1 << 12;
    return text("%raw = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 1, i1 false, i1 false)\n"
                "%h = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %raw, "
                "%dx.types.ResourceProperties {{ i32 {}, i32 {} }})\n",
                static_cast<uint32_t>(kind) | (isTexture(kind) ? 0 : kUav),
                static_cast<uint32_t>(dxil::ComponentType::U32) | components << 8);
}

/// The operands of each instruction with that opcode.
std::vector<std::vector<uint32_t>> instructionsIn(const Translation& translation, spv::Op op) {
    constexpr size_t kHeaderWords = 5;
    std::vector<std::vector<uint32_t>> found;
    for (auto word = translation.words.begin() + kHeaderWords; word != translation.words.end();) {
        const auto end = word + (*word >> spv::WordCountShift);
        if ((*word & spv::OpCodeMask) == op)
            found.emplace_back(word + 1, end);
        word = end;
    }
    return found;
}

bool hasConstant(const Translation& translation, const std::vector<uint32_t>& words) {
    return std::ranges::any_of(instructionsIn(translation, spv::OpConstant), [&](const auto& operands) {
        return std::ranges::equal(std::span(operands).subspan(2), words);
    });
}

TEST(OddModule, ATypedLoadFromAHeapIsWideIfItReadsPastItsComponents) {
    const auto wordsRead = [](uint32_t components, uint32_t last) {
        std::string body = handleFromHeap(dxil::ResourceKind::TypedBuffer, components) +
                           "%v = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %h, i32 %x, "
                           "i32 undef)\n%status = extractvalue %dx.types.ResRet.i32 %v, 4\n";
        for (uint32_t member = 0; member <= last; ++member)
            body += text("%m{0} = extractvalue %dx.types.ResRet.i32 %v, {0}\n", member);
        return instructionsIn(test::valueOf(translateCompute(body)), spv::OpBitFieldUExtract).size();
    };
    EXPECT_EQ(wordsRead(1, 0), 1);  // uint
    EXPECT_EQ(wordsRead(1, 1), 2);  // double
    EXPECT_EQ(wordsRead(2, 1), 2);  // uint2
    EXPECT_EQ(wordsRead(2, 3), 4);  // double2
}

TEST(OddModule, ATypedStoreToAHeapIsWideIfItsSpareValuesDiffer) {
    const auto wordsWritten = [](uint32_t components, std::string_view values) {
        const std::string body =
            handleFromHeap(dxil::ResourceKind::TypedBuffer, components) +
            text("call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %h, i32 %x, i32 undef, {}, i8 15)", values);
        // Only a word that is written whatever the descriptor says also has a way into a narrow format.
        return instructionsIn(test::valueOf(translateCompute(body)), spv::OpAtomicOr).size();
    };
    EXPECT_EQ(wordsWritten(1, "i32 %x, i32 %x, i32 %x, i32 %x"), 1);
    EXPECT_EQ(wordsWritten(1, "i32 %x, i32 7, i32 %x, i32 7"), 2);
    EXPECT_EQ(wordsWritten(2, "i32 %x, i32 7, i32 %x, i32 %x"), 2);
    EXPECT_EQ(wordsWritten(2, "i32 %x, i32 7, i32 8, i32 9"), 4);
}

TEST(OddModule, ARawGatherFromACubeHasNoOffsets) {
    const Translation translation = test::valueOf(translateCompute(
        handleFromHeap(dxil::ResourceKind::TextureCube, 1) +
            "%v = call %dx.types.ResRet.i32 @dx.op.textureGatherRaw.i32(i32 223, %dx.types.Handle %h, "
            "%dx.types.Handle %raw, float 0.0, float 0.0, float 1.0, float undef, i32 1, i32 1)",
        "declare %dx.types.ResRet.i32 @dx.op.textureGatherRaw.i32(i32, %dx.types.Handle, %dx.types.Handle, float, "
        "float, float, float, i32, i32)"));
    EXPECT_THAT(instructionsIn(translation, spv::OpImageGather), testing::ElementsAre(testing::SizeIs(5)));
}

TEST(OddModule, AStructIndexIsUnsigned) {
    const Translation translation = test::valueOf(
        translateCompute("%s = alloca { [76 x i32], i32 }\n"
                         "%p = getelementptr { [76 x i32], i32 }, { [76 x i32], i32 }* %s, i32 0, i1 true\n"
                         "store i32 %x, i32* %p"));
    EXPECT_TRUE(hasConstant(translation, {76 * 4}));
}

TEST(OddModule, ADoubleIsClassifiedByItsOwnExponent) {
    const Translation translation = test::valueOf(
        translateCompute("%d = uitofp i32 %x to double\n%b = call i1 @dx.op.isSpecialFloat.f64(i32 9, double %d)",
                         "declare i1 @dx.op.isSpecialFloat.f64(i32, double)"));
    EXPECT_TRUE(hasConstant(translation, {0, 0x7FF00000}));
}

TEST(OddModule, RefusesAKnownFunctionWithAnotherResult) {
    EXPECT_THAT(test::errorOf(translateCompute("%v = call <2 x i32> @llvm.lifetime.odd()\n%w = add <2 x i32> %v, %v",
                                               "declare <2 x i32> @llvm.lifetime.odd()")),
                testing::HasSubstr("call has a result of the wrong type"));
    EXPECT_THAT(test::errorOf(translateCompute("%v = call float @dx.break()", "declare float @dx.break()")),
                testing::HasSubstr("dx.break is declared with the wrong result"));
}

TEST(OddModule, RefusesAComputedOperationNumber) {
    const std::string body =
        handleFromHeap(dxil::ResourceKind::RawBuffer, 0) +
        "%v = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %h, i32 %x, i32 0, i32 0, i32 0, i32 1)";
    EXPECT_THAT(test::errorOf(translateCompute(
                    body, "declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)")),
                testing::HasSubstr("the atomicOp of AtomicBinOp is not a constant"));
}

TEST(OddModule, RefusesAnAccessOutsideTheSignature) {
    dxil::Shader shader = *test::loadShader("examples/pbr_forward.vs.dxil");
    shader.entries.front().signature(dxil::SignatureKind::Input).clear();
    EXPECT_THAT(test::errorOf(translate(shader)), testing::HasSubstr("LoadInput reaches outside"));
}

TEST(OddModule, RefusesCallsThatMultiplyAWideSwitch) {
    std::string functions = "define void @f0(i32 %x) {\nswitch i32 %x, label %end [\n";
    for (uint32_t label = 0; label < 4000; ++label)
        functions += text("i32 {}, label %end\n", label);
    functions += "]\nend:\nret void\n}\n";
    for (uint32_t level = 0; level < 40; ++level)
        functions +=
            text("define void @f{0}(i32 %x) {{\ncall void @f{1}(i32 %x)\ncall void @f{1}(i32 %x)\nret void\n}}\n",
                 level + 1, level);
    EXPECT_THAT(test::errorOf(translateCompute("call void @f40(i32 %x)", functions)), testing::HasSubstr("too large"));
}

TEST(OddModule, RefusesToLoadAValueWithTooManyParts) {
    std::string type = "{ i32";
    for (uint32_t member = 0; member < 1000; ++member)
        type += ", {}";
    EXPECT_THAT(test::errorOf(translateCompute("%p = alloca [60000 x %T]\n%v = load [60000 x %T], [60000 x %T]* %p",
                                               "%T = type " + type + " }")),
                testing::HasSubstr("too large or too deeply nested"));
}

}  // namespace
}  // namespace dxlens::spirv
