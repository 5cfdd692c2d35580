#include "core/dxil/opcodes.h"
#include "tests/ui/window.h"
#include "ui/views/code/model.h"

#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kWithSource = "overview/layouts.ps.debug.dxil";

ir::ValueId firstCall(const Window& window, dxil::DxOp op) {
    return dxil::collectCalls(window.scene().shader().module, op).front();
}

TEST(CodeView, NamesOpcodesSemanticsResourcesAndVariables) {
    Window window({kWithSource}, "code");
    EXPECT_THAT(window.text(),
                AllOf(HasSubstr("= LoadInput(TEXCOORD.y)"), HasSubstr("= Sample(albedo, bilinear, coord0: %"),
                      HasSubstr("= Scene.jitter.y from %"), Not(HasSubstr("@dx.op"))));
    window.click("Raw IR");
    EXPECT_THAT(window.text(), HasSubstr("call float @dx.op.loadInput.f32(i32 4"));
}

TEST(CodeView, NamesTheComponentOfAMinimumPrecisionVariable) {
    Window window({"calls/narrow.ps.dxil"}, "code");
    EXPECT_THAT(window.text(), HasSubstr("= Narrow.tint.z from %"));
}

TEST(CodeView, FollowsASourceLineToItsInstructionsAndBack) {
    Window window({kWithSource}, "code");
    window.click("hlsl/37");
    EXPECT_THAT(window.inspector(), HasSubstr("layouts.hlsl:38"));
    window.click("Instructions/0");
    EXPECT_THAT(window.inspector(), HasSubstr("albedo.Sample("));

    window.request(ui::ShowInstruction{firstCall(window, dxil::DxOp::Dot3)});
    EXPECT_THAT(window.inspector(),
                AllOf(HasSubstr("Source: lights.hlsli:7"), HasSubstr("Inlined at: layouts.hlsl:40")));
    EXPECT_THAT(window.text(), HasSubstr("struct Light {"));
}

TEST(CodeView, JumpsToUsesAndDefinitions) {
    Window window({kWithSource}, "code");
    const ir::ValueId dot = firstCall(window, dxil::DxOp::Dot3);
    window.request(ui::ShowInstruction{dot});
    window.click("Uses/0");
    EXPECT_EQ(window.selected().asInstruction(), firstCall(window, dxil::DxOp::Saturate));
    window.click("Operands/0");
    EXPECT_EQ(window.selected().asInstruction(), dot);
    window.press(ImGuiMod_Alt | ImGuiKey_LeftArrow);
    EXPECT_EQ(window.selected().asInstruction(), firstCall(window, dxil::DxOp::Saturate));
}

TEST(CodeView, JumpsFromAnOperandThatIsClicked) {
    Window window({"examples/pbr_forward.ps.dxil"}, "code");
    window.command("%60 in PSMain");
    EXPECT_THAT(window.inspector(), HasSubstr("%60 = Saturate"));
    window.click("ir/61/%59");
    EXPECT_THAT(window.inspector(), HasSubstr("%59 = fsub"));
}

TEST(CodeView, ListsEveryInstructionOfEachKindOfShader) {
    for (const std::string& name : dataFiles("features")) {
        const dxil::ShaderPtr shader = loadShader(name);
        const ui::code::Model model = ui::code::buildModel(*shader, *shader, false);
        for (const ir::FunctionId function : model.functions) {
            for (const ir::ValueId id : shader->module.instructions(function))
                ASSERT_THAT(model.lines.at(model.instructionLines.at(id)).text, Not(HasSubstr("@dx.op"))) << name;
            EXPECT_EQ(layOutGraph(model, function, {}, {400, 400}).regions().size(),
                      shader->module[function].blocks.size());
        }
    }
}

TEST(CodeView, SearchesAndStepsThroughMatches) {
    Window window({kWithSource}, "code");
    window.press(ImGuiMod_Ctrl | ImGuiKey_F);
    window.driver().type("storeoutput");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("1 of 4"), HasSubstr("StoreOutput(SV_Target.x")));
    window.press(ImGuiKey_Enter);
    window.press(ImGuiKey_KeypadEnter);
    EXPECT_THAT(window.text(), HasSubstr("3 of 4"));
    window.click("Search/←");
    EXPECT_THAT(window.text(), HasSubstr("2 of 4"));
}

TEST(CodeView, DrawsTheGraphWhereThereIsNoSourceAndSpirvOnRequest) {
    Window window({"overview/layouts.ps.dxil"}, "code");
    const ir::Module& module = window.scene().shader().module;
    const std::vector<ui::Region>& blocks = window.picture("graph").regions();
    ASSERT_EQ(blocks.size(), module[window.scene().entry()->function].blocks.size());
    window.click(std::string(blocks.back().name));
    EXPECT_THAT(window.inspector(), HasSubstr("It ends with: ret void"));
    window.click("Beside/HLSL");
    EXPECT_THAT(window.text(), HasSubstr("-Qembed_debug"));
    window.click("Beside/SPIR-V");
    EXPECT_THAT(window.text(), HasSubstr("OpEntryPoint Fragment"));
}

TEST(CodeView, FindsTheSourceInAPdbAndKeepsItThroughAPatch) {
    Window window({"overview/table.ps.dxil"}, "code");
    EXPECT_THAT(window.text(), HasSubstr("return rotations[bone] * weight;"));
    EXPECT_FALSE(window.has("File")) << "there is only one";
    window.open({"overview/table.ps.pdb"});
    EXPECT_THAT(window.text(), AllOf(HasSubstr("table.ps.pdb"), HasSubstr("return rotations[bone] * weight;")));
    window.open({"examples/stereo_viewid.vs.dxil"});
    window.request(ui::ApplyPatch{"view=1"});
    EXPECT_THAT(window.text(), AllOf(HasSubstr("of HLSL"), Not(HasSubstr("ViewID()"))));
}

}  // namespace
}  // namespace dxlens::test
