// Whole tasks, from opening the files to the answer.
#include "core/support/files.h"
#include "tests/support/mock_tool.h"
#include "tests/support/program.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

void copyInto(const ScratchFolder& folder, std::string_view name, std::string_view example) {
    folder.write(name, asText(valueOf(readFile(dataPath(text("examples/{}", example))))));
}

/// Stands in for dxc on link_mismatch.hlsl: "flaot" is an error, and "MENDED" gives the pixel shader that links.
std::string writeStandInCompiler(const ScratchFolder& folder) {
    return mockTool(folder, "tools/dxc",
                    text("reject flaot\nemit vs,,{0}.vs.dxil\nemit ps,MENDED,{0}.ps.fixed.dxil\nemit ps,,{0}.ps.dxil",
                         dataPath("examples/link_mismatch")));
}

TEST(Task, FindWhatACompilerUpgradeBroke) {
    const ScratchFolder folder;
    for (const std::string build : {"old", "new"}) {
        copyInto(folder, build + "/forward/unlit.vs.dxil", "link_mismatch.vs.dxil");
        copyInto(folder, build + "/forward/unlit.ps.dxil",
                 build == "old" ? "link_mismatch.ps.fixed.dxil" : "link_mismatch.ps.dxil");
        copyInto(folder, build + "/blur.cs.dxil", "tiled_blur.cs.dxil");
    }
    Window window({folder.path("new")});
    window.command("compare with folder");
    window.chooseFile(folder.path("old"));
    window.click("Show");
    window.click("Show/Changed");
    EXPECT_FALSE(window.has("files/blur"));
    window.click("files/unlit/PS");
    EXPECT_THAT(window.text(),
                HasSubstr("Inputs, TEXCOORD: float2 in register 2.xy, linear → float2 in register 1.xy"));
    window.click("findings/0");
    window.click("finding/Show in Code");
    EXPECT_THAT(window.inspector(), HasSubstr("Source: link_mismatch.hlsl:54"));
    window.open({folder.path("old")});
    window.click("Show");
    window.click("Show/All");
    EXPECT_TRUE(window.has("files/old/unlit") && window.has("files/new/unlit"));
    EXPECT_EQ(
        runDxlens({"check", folder.path("new/forward/unlit.vs.dxil"), folder.path("new/forward/unlit.ps.dxil")}).status,
        1);
    EXPECT_EQ(
        runDxlens({"check", folder.path("old/forward/unlit.vs.dxil"), folder.path("old/forward/unlit.ps.dxil")}).status,
        0);
}

TEST(Task, MendTheHlsl) {
    const ScratchFolder folder;
    const std::string source =
        folder.write("unlit.hlsl", "// dxc -T vs_6_0 -E VSMain\r\n// dxc -T ps_6_0 -E PSMain\r\nflaot\r\n");
    Window window;
    window.workspace().settings.compiler = folder.path("missing");
    window.open({source});
    EXPECT_THAT(window.text(), HasSubstr("Choose HLSL compiler"));
    window.command("choose hlsl compiler");
    window.chooseFile(writeStandInCompiler(folder));
    EXPECT_THAT(window.text(), HasSubstr("unlit.hlsl:3: unknown type name 'flaot'"));

    window.click("messages/0");
    window.press(ImGuiMod_Shift | ImGuiKey_End);
    window.driver().type("// typed");
    window.press(ImGuiMod_Ctrl | ImGuiKey_S);
    EXPECT_THAT(valueOf(readTextFile(source)), testing::EndsWith("PSMain\r\n// typed\r\n"));
    EXPECT_EQ(window.scene().findings.size(), 2U);

    window.driver().type(" MENDED");
    window.click("Save and compile");
    EXPECT_THAT(window.scene().findings, IsEmpty());
    window.click("files/unlit.hlsl/PS");
    EXPECT_THAT(window.text(), HasSubstr("Inputs, NORMAL is new"));
    window.fill("target 1/flags", "-Od");
    EXPECT_EQ(window.workspace().settings.targets.at(source).at(1).flags, "-Od");
}

TEST(Task, FindWhyARayTracedFrameHangs) {
    const ScratchFolder folder;
    copyInto(folder, "dump/0a1b.bin", "tiled_blur.cs.dxil");
    copyInto(folder, "dump/5c2d.bin", "stereo_viewid.ps.dxil");
    copyInto(folder, "dump/77e0.bin", "raytracing_mistakes.lib.dxil");
    Window window({folder.path("dump")});
    window.click("Show");
    window.click("Show/Findings");
    window.click("files/77e0");
    const std::vector<Finding>& findings = window.scene().findings;
    window.click(
        text("findings/{}", std::ranges::find(findings, "config-recursion", &Finding::rule) - findings.begin()));
    EXPECT_THAT(window.inspector(), HasSubstr("recursion depth 2"));
    window.click("finding/Show in Code");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("TraceRay"), HasSubstr("raytracing_mistakes.hlsl:52")));

    window.click("tab/Records");
    window.click("Page/Dumped table");
    window.click("Load dump…");
    window.chooseFile(folder.write("hit table.bin", std::string(32, '\1') + std::string(32, '\0')));
    EXPECT_THAT(window.text(), HasSubstr("null"));
}

TEST(Task, PrepareALabWithSlides) {
    const ScratchFolder folder;
    Window window({"examples/wasteful_signature.vs.dxil", "examples/wasteful_signature.ps.dxil"}, "signatures");
    window.command("light theme");
    window.rightClick("output/FOG");
    window.click("Export as SVG…");
    window.chooseFile(folder.write("packing.svg", "<svg/>"));
    EXPECT_EQ(valueOf(readTextFile(folder.path("packing.svg"))), "<svg/>");
    window.click("browser/Replace");
    EXPECT_THAT(valueOf(readTextFile(folder.path("packing.svg"))),
                AllOf(HasSubstr("would save 3"), HasSubstr(">VELOCITY</text>")));

    window.command("export pipeline html");
    window.chooseFile(folder.path("handout.html"));
    EXPECT_THAT(valueOf(readTextFile(folder.path("handout.html"))),
                AllOf(HasSubstr("<h2>wasteful_signature.ps.dxil</h2>"), HasSubstr("<h3>Signatures</h3>\n<svg"),
                      Not(HasSubstr("src=")), Not(HasSubstr("href=")), Not(HasSubstr(dataPath("examples")))));

    window.open({"examples/path_tracer.lib.dxil"});
    window.click("tab/Records");
    window.command("export png");
    window.chooseFile(folder.path("records.png"));
    EXPECT_THAT(std::string(asText(valueOf(readFile(folder.path("records.png"))))), testing::StartsWith("\x89PNG"));
    EXPECT_THAT(window.errors(), IsEmpty());
}

}  // namespace
}  // namespace dxlens::test
