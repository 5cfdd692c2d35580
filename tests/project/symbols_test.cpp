#include "core/container/container_writer.h"
#include "core/dxil/source_info.h"
#include "tests/project/engine_files.h"
#include "tests/support/mock_tool.h"

namespace dxlens::test {
namespace {

/// Where `check` places the link error of the pixel shader, with `tools` as the only folder of programs.
std::string placeOfFault(const std::string& pixel, const std::string& symbols, const ScratchFolder& tools) {
    const ProgramResult result = runDxlensWith({"PATH=" + tools.path(), "VULKAN_SDK="},
                                               {"check", enginePath("symbol-folder/bin/s.vs.dxil"),
                                                enginePath("symbol-folder/" + pixel), "--symbols", symbols});
    const std::string place = result.output.substr(0, result.output.find(": error"));
    return place.substr(place.find_last_of("/\\") + 1);
}

TEST(Symbols, AreFoundByNameAndByTheHashInside) {
    const ScratchFolder folder;
    EXPECT_EQ(placeOfFault("bin/s.ps.dxil", folder.path(), folder), "s.ps.dxil");
    EXPECT_EQ(placeOfFault("bin/s.ps.dxil", enginePath("symbol-folder/symbols"), folder), "s.hlsl:3:42");
    EXPECT_EQ(placeOfFault("rel/s.ps.dxil", folder.path(), folder), "s.hlsl:3:42");
    copyInto(folder, dataPath("forms/form.ps.pdb"), "s.ps.pdb");
    EXPECT_EQ(placeOfFault("bin/s.ps.dxil", folder.path(), folder), "s.ps.dxil");
    copyInto(folder, enginePath("symbol-folder/rel/sym/s.pdb"), "deep/down/Renamed.PDB");
    EXPECT_EQ(placeOfFault("bin/s.ps.dxil", folder.path(), folder), "s.hlsl:3:42");
    EXPECT_THAT(runDxlens({"check", dataPath("forms/form.ps.dxil"), "--symbols", folder.path("absent")}).errors,
                HasSubstr("is no folder"));
}

TEST(Symbols, ASlimPdbIsCompiledAgainWithoutItsOutputs) {
    const ScratchFolder folder;
    EXPECT_EQ(placeOfFault("slim/s.ps.dxil", folder.path(), folder), "s.ps.dxil");
    mockTool(folder, "dxc", "reject-argument slim/\nemit-pdb " + enginePath("symbol-folder/rel/sym/s.pdb"));
    EXPECT_EQ(placeOfFault("slim/s.ps.dxil", folder.path(), folder), "s.hlsl:3:42");
}

TEST(Symbols, ASlimPdbGivesItsSourcesAndFlags) {
    const ScratchFolder folder;
    const nlohmann::json report =
        lastJson({"symbols", enginePath("symbol-folder/slim/s.ps.dxil"), "-o", folder.path()});
    EXPECT_EQ(report["kind"], "slim");
    EXPECT_EQ(report["flags"], "-E P -T ps_6_0 -Zs -Fd slim/ -Fo slim/s.ps.dxil");
    EXPECT_EQ(valueOf(readFile(folder.path("s.hlsl"))), valueOf(readFile(enginePath("symbol-folder/s.hlsl"))));
}

TEST(Symbols, DamagedDebugInformationGivesNoLines) {
    const ScratchFolder folder;
    const container::Container whole = loadShader("examples/pbr_forward.ps.dxil")->container;
    const auto hasLines = [&](Bytes part) {
        return lastJson({"symbols", folder.write("a.dxil", asText(withPart(whole, "ILDB", part).bytes))})["has_lines"];
    };
    EXPECT_EQ(hasLines(whole.find("ILDB").value()), true);
    EXPECT_EQ(hasLines(whole.find("ILDB").value().first(100)), false);
}

TEST(Symbols, SourcesKeepTheirPlacesInsideOneFolder) {
    const std::vector<dxil::EmbeddedSource> sources = {{"a.hlsl"}, {"..\\common/./b.hlsli"}};
    EXPECT_EQ(dxil::confinedPath("a.hlsl", sources), "_/a.hlsl");
    EXPECT_EQ(dxil::confinedPath(sources[1].name, sources), "common/b.hlsli");
    EXPECT_EQ(dxil::confinedPath("../../../c", sources), "c");
    EXPECT_EQ(dxil::confinedPath("C:\\game\\d.hlsl", sources), "C/game/d.hlsl");
    EXPECT_EQ(dxil::confinedPath("/game/../../e", sources), "e");
}

}  // namespace
}  // namespace dxlens::test
