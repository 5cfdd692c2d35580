#include "core/container/pipeline_state.h"
#include "core/container/signature_part.h"
#include "core/input/input.h"
#include "core/signature/conservative.h"
#include "core/signature/llvm_emit.h"
#include "core/signature/llvm_form.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::signature {
namespace {

using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// An element's node. Each member is its operand's value, as text.
struct Element {
    std::string id = "i32 0";
    std::string name = R"(!"A")";
    int type = 9;
    int kind = 0;
    std::string indices = "!{i32 0}";
    int mode = 0;
    int rows = 1;
    int cols = 1;
    int row = 0;
    int col = 0;
    int stream = 0;

    /// With masks that are wrong on purpose.
    std::string node() const {
        return text("!{{{}, {}, i32 {}, i32 {}, {}, i32 {}, i32 {}, i8 {}, i32 {}, i8 {}, i8 15, i8 15, i32 {}}}", id,
                    name, type, kind, indices, mode, rows, cols, row, col, stream);
    }
};

std::string listOf(const std::vector<Element>& elements) {
    std::vector<std::string> nodes;
    for (const Element& element : elements)
        nodes.push_back(element.node());
    return text("!{{{}}}", llvm::join(nodes, ", "));
}

struct Source {
    std::string model = "6.6";
    std::string stage = "vertex";
    std::string inputs = "null";
    std::string outputs = "null";
    std::string body;
    std::string table = "!0";
    std::string record;  ///< in place of !0, the record of @main
    std::string more;
};

dxil::ShaderPtr load(const Source& source) {
    const std::string record = text("!{{ptr @main, {}, {}}}", source.inputs, source.outputs);
    const std::string module = text(R"(target triple = "dxil-pc-shadermodel{}-library"
define void @main() "hlsl.shader"="{}" {{
  %n = add i32 1, 0
  {}
  ret void
}}
define void @helper() {{ ret void }}
declare i32 @llvm.dx.load.input.i32(i32, i32, i8, i32)
declare float @llvm.dx.load.input.f32(i32, i32, i8, i32)
declare <2 x float> @llvm.dx.load.input.v2f32(i32, i32, i8, i32)
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.semantic.signatures = !{{{}}}
!0 = {}
{}
)",
                                    source.model, source.stage, source.body, source.table,
                                    source.record.empty() ? record : source.record, source.more);
    return valueOf(input::loadBytes("case.ll", asBytes(module))).shaders.front();
}

Source withOutputs(const std::vector<Element>& elements, const std::string& stage = "vertex") {
    return {.stage = stage, .outputs = listOf(elements)};
}

Source withInputs(const std::vector<Element>& elements, const std::string& stage = "vertex") {
    return {.stage = stage, .inputs = listOf(elements)};
}

Source withLoad(std::string_view call, const Element& element = {}) {
    return {.inputs = listOf({element}), .body = text("%v = call {}, i32 poison)", call)};
}

constexpr std::string_view kNative16Bit = "!llvm.module.flags = !{!9}\n!9 = !{i32 1, !\"dx.nativelowprec\", i32 1}";

struct RuleCase {
    int rule;
    std::string words;
    Source source;
};

std::vector<RuleCase> recordCases() {
    return {
        {1, "2 operands", {.record = "!{ptr @main, null}"}},
        {2, "defined function", {.record = "!{ptr @llvm.dx.load.input.f32, null, null}"}},
        {3, "'helper'", {.record = "!{ptr @helper, null, null}"}},
        {4, "duplicate", {.table = "!0, !0"}},
        {5, "shader model 6.2", {.model = "6.1", .more = std::string(kNative16Bit)}},
        {6, "input signature", {.inputs = "i32 1"}},
        {7, "too many", withOutputs(std::vector<Element>(129))},
    };
}

std::vector<RuleCase> elementCases() {
    return {
        {8, "13 operands", {.outputs = "!{!{i32 0}}"}},
        {9, "operand 0", withOutputs({{.id = "i8 0"}})},
        {10, "not a string", withOutputs({{.name = "i32 0"}})},
        {11, "indices", withOutputs({{.indices = "!{i8 0}"}})},
        {12, "component type", withOutputs({{.type = 99}})},
        {12, "semantic kind", withOutputs({{.kind = 99}})},
        {12, "interpolation mode", withOutputs({{.mode = 9}})},
        {12, "column count", withOutputs({{.cols = 0}})},
        {12, "start column", withOutputs({{.col = 4}})},
        {12, "only one", withOutputs({{.row = -1}})},
        {12, "stream", withOutputs({{.stream = 4}})},
        {12, "for 2 rows", withOutputs({{.rows = 2}})},
        {13, "dense", withOutputs({{.id = "i32 1"}})},
        {14, "vertex or pixel", withOutputs({Element{}}, "geometry")},
        {15, "row count", withOutputs({{.indices = "!{}", .rows = 0}})},
        {16, "name is invalid", withOutputs({{.name = R"(!"")"}})},
        {16, "name is invalid", withOutputs({{.name = R"(!"A\00B")"}})},
        {17, "unsupported", withOutputs({{.type = 10}})},
        {18, "stream", withOutputs({{.stream = 1}})},
    };
}

std::vector<RuleCase> semanticCases() {
    const std::string vertexId = R"(!"SV_VertexID")";
    const std::string target = R"(!"SV_Target")";
    return {
        {19, "VSOut", withOutputs({{.name = target, .kind = 16}})},
        {19, "unsupported", withOutputs({{.name = R"(!"SV_Unknown")"}})},
        {20, "dedicated intrinsic", withInputs({{.name = R"(!"SV_ViewID")", .type = 5, .kind = 27}})},
        {21, "disagree", withInputs({{.name = R"(!"SV_Position")", .kind = 3, .cols = 4}})},
        {24, "interpolation", withOutputs({{.mode = 8}})},
        {25, "duplicate", withOutputs({{}, {.id = "i32 1", .name = R"(!"a")", .row = 1}})},
        {25, "duplicate", withOutputs({{.indices = "!{i32 3, i32 3}", .rows = 2}})},
        {26, "SV_Position", withOutputs({{.name = R"(!"SV_Position")", .kind = 3, .cols = 3}})},
        {27, "SV_VertexID", withInputs({{.name = vertexId, .kind = 1}})},
        {28, "SV_InstanceID", withInputs({{.name = R"(!"SV_InstanceID")", .type = 4, .kind = 2}})},
        {29, "up to 7", withOutputs({{.name = target, .kind = 16, .indices = "!{i32 8}", .row = 8}}, "pixel")},
        {30, "index 1", withInputs({{.name = vertexId, .type = 4, .kind = 1, .indices = "!{i32 1}"}})},
        {33, "constant interpolation", withInputs({{.type = 1, .mode = 2}}, "pixel")},
    };
}

std::vector<RuleCase> locationCases() {
    const std::string second = R"(!"B")";
    Source mixedWidths = withOutputs({{}, {.id = "i32 1", .name = second, .type = 8, .col = 1}});
    mixedWidths.more = kNative16Bit;
    return {
        {22, "no allocated location", withOutputs({{.row = -1, .col = -1}})},
        {23, "bounds", withOutputs({{.cols = 2, .col = 3}})},
        {23, "bounds", withOutputs({{.row = -2}})},
        {31, "stacked", withInputs({{.row = 1}})},
        {32, "semantic index", withOutputs({{.name = R"(!"SV_Target")", .kind = 16, .row = 1}}, "pixel")},
        {34, "overlaps A", withOutputs({{.cols = 2}, {.id = "i32 1", .name = second, .col = 1}})},
        {35, "interpolation modes", withOutputs({{}, {.id = "i32 1", .name = second, .mode = 2, .col = 1}})},
        {36, "widths", mixedWidths},
    };
}

std::vector<RuleCase> accessCases() {
    return {
        {37, "constant element ID", withLoad("float @llvm.dx.load.input.f32(i32 %n, i32 0, i8 0")},
        {38, "invalid element ID", withLoad("float @llvm.dx.load.input.f32(i32 1, i32 0, i8 0")},
        {39, "component index", withLoad("<2 x float> @llvm.dx.load.input.v2f32(i32 0, i32 0, i8 1", {.cols = 2})},
        {40, "row index", withLoad("float @llvm.dx.load.input.f32(i32 0, i32 1, i8 0")},
        {41, "multi-row", withLoad("float @llvm.dx.load.input.f32(i32 0, i32 %n, i8 0")},
        {42, "disagrees", withLoad("i32 @llvm.dx.load.input.i32(i32 0, i32 0, i8 0")},
        {43,
         "'other'",
         {.more = "define void @other() {\n call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float 0.0)\n ret "
                  "void }"}},
    };
}

std::vector<RuleCase> allCases() {
    std::vector<RuleCase> cases;
    for (const auto& group : {recordCases(), elementCases(), semanticCases(), locationCases(), accessCases()})
        cases.insert(cases.end(), group.begin(), group.end());
    return cases;
}

class LlvmRule : public testing::TestWithParam<int> {};

TEST_P(LlvmRule, RefusesTheModuleAndEmptiesItsSignatures) {
    std::vector<RuleCase> cases = allCases();
    std::erase_if(cases, [](const RuleCase& other) { return other.rule != GetParam(); });
    ASSERT_FALSE(cases.empty());
    for (const RuleCase& broken : cases) {
        const dxil::ShaderPtr shader = load(broken.source);
        const std::optional<Finding> finding = checkLlvmForm(*shader);
        ASSERT_TRUE(finding) << broken.words;
        EXPECT_THAT(finding->message, HasSubstr(text("(rule {})", broken.rule)));
        EXPECT_THAT(finding->message, HasSubstr(broken.words));
        EXPECT_FALSE(finding->fix.empty());
        EXPECT_THAT(shader->entry().signatures, testing::Each(IsEmpty()));
    }
}

INSTANTIATE_TEST_SUITE_P(LlvmForm, LlvmRule, testing::Range(1, 44), testing::PrintToStringParamName());

TEST(LlvmForm, EachFamilyOfRulesIsOneFinding) {
    const std::pair<std::string_view, std::vector<RuleCase>> families[] = {{"llvm-record", recordCases()},
                                                                           {"llvm-element", elementCases()},
                                                                           {"llvm-semantic", semanticCases()},
                                                                           {"llvm-location", locationCases()},
                                                                           {"llvm-access", accessCases()}};
    for (const auto& [name, cases] : families)
        for (const RuleCase& broken : cases)
            EXPECT_EQ(checkLlvmForm(*load(broken.source)).value().rule, name) << broken.rule;
}

TEST(LlvmForm, ComputesMasksTextAndDependencies) {
    const dxil::ShaderPtr shader = test::loadShader("forms/semantic_signatures.ll");
    EXPECT_EQ(shader->profile(), "vs_6_6");
    EXPECT_EQ(llvmFormText(shader->entry()), R"(Semantic signatures for 'skin':
  Inputs: 2 elements, 3 vectors
    0: BONE rows=1 cols=1 at 0:0 usage=1 dynamic=0
    1: WEIGHT rows=2 cols=2 at 1:0 usage=2 dynamic=2
  Outputs: 2 elements, 1 vectors
    0: UV rows=1 cols=2 at 0:0 usage=0 dynamic=0
    1: FOG rows=1 cols=1 at 0:2 usage=4 dynamic=0
)");
    EXPECT_THAT(conservativeState(*shader, shader->entry()), ElementsAre(12, 4, 4, 0, 0, 0, 0, 4, 0, 0, 0, 4, 0, 0));
}

TEST(LlvmForm, AcceptsWhatOnlyDxcsValidatorRefuses) {
    const Element signedId = {.name = R"(!"SV_VertexID")", .type = 4, .kind = 1};
    EXPECT_FALSE(checkLlvmForm(*load(withInputs({signedId}))));
    const Element clip = {.name = R"(!"SV_ClipDistance")", .kind = 6};
    EXPECT_FALSE(checkLlvmForm(*load(withOutputs({clip, {.id = "i32 1", .col = 1}}))));
}

/// A pixel shader that reads a boolean and two of three per-sample columns, and writes one column of its target.
Emitted emittedFor(std::string_view validatorVersion) {
    const dxil::ShaderPtr shader =
        load({.stage = "pixel",
              .inputs = listOf(
                  {{.name = R"(!"sv_isfrontface")", .type = 1, .kind = 13, .mode = 1},
                   {.id = "i32 1", .indices = "!{i32 4, i32 5}", .mode = 6, .rows = 2, .cols = 3, .row = 1, .col = 1}}),
              .outputs = listOf({{.name = R"(!"SV_Target")", .kind = 16, .cols = 2}}),
              .body = "%f = call i32 @llvm.dx.load.input.i32(i32 0, i32 0, i8 0, i32 poison)\n"
                      "%v = call <2 x float> @llvm.dx.load.input.v2f32(i32 1, i32 %f, i8 1, i32 poison)\n"
                      "call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float 1.0)",
              .more = text("!dx.valver = !{{!8}}\n!8 = !{{{}}}", validatorVersion)});
    return emitLlvmForm(*shader, shader->entry());
}

std::vector<container::SignatureRow> rowsOf(const container::OwnedPart& part) {
    const auto& [name, bytes] = part;
    return valueOf(container::readSignaturePart(name, bytes));
}

container::PipelineState pipelineStateOf(const Emitted& emitted) {
    const auto& [name, bytes] = emitted.parts[2];
    return valueOf(container::readPipelineState(bytes));
}

TEST(LlvmForm, EmitsMetadataAndParts) {
    const Emitted emitted = emittedFor("i32 1, i32 8");
    EXPECT_THAT(emitted.metadata, HasSubstr(R"(!"sv_isfrontface", i8 1, i8 13)"));
    EXPECT_THAT(emitted.metadata, HasSubstr("!{i32 2, i32 6, i32 3, i32 6}"));

    const std::vector<container::SignatureRow> inputs = rowsOf(emitted.parts[0]);
    ASSERT_EQ(inputs.size(), 3U);
    EXPECT_EQ(inputs[0].semantic, "SV_IsFrontFace");
    EXPECT_EQ(inputs[0].type, container::RegisterType::U32);
    EXPECT_EQ(inputs[2].semanticIndex, 5U);
    EXPECT_EQ(inputs[2].mask, 0b1110);
    EXPECT_EQ(inputs[2].accessMask, 0b1100);
    EXPECT_EQ(rowsOf(emitted.parts[1])[0].accessMask, 0b1110);

    const container::PipelineState state = pipelineStateOf(emitted);
    EXPECT_EQ(state.stageWords[0], 1U << 8) << "runs per sample";
    EXPECT_EQ(state.inputRows, 3);
    EXPECT_EQ(state.signatures[0][1].dynamicMask, 0b110);
    EXPECT_THAT(state.dependencies.inputsToOutputs[0], ElementsAre(1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1));
}

TEST(LlvmForm, EmitsNoUsageAndNoBooleanTypeForALegacyValidator) {
    const Emitted emitted = emittedFor("i32 1, i32 4");
    EXPECT_THAT(emitted.metadata, HasSubstr("!{i32 2, i32 6}"));
    const std::vector<container::SignatureRow> inputs = rowsOf(emitted.parts[0]);
    EXPECT_EQ(inputs[0].type, container::RegisterType::Unknown);
    EXPECT_EQ(inputs[1].accessMask, 0);
    EXPECT_EQ(rowsOf(emitted.parts[1])[0].accessMask, 0xFC);
    EXPECT_EQ(pipelineStateOf(emitted).signatures[0][0].type, 0);
    EXPECT_EQ(rowsOf(emittedFor("i32 0, i32 0").parts[0])[1].accessMask, 0b1100) << "0.0 is not legacy";
}

}  // namespace
}  // namespace dxlens::signature
