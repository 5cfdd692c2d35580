#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/debug_module.h"
#include "core/dxil/load.h"
#include "core/dxil/symbols.h"
#include "core/input/input.h"
#include "core/ir/printer.h"
#include "tests/project/engine_files.h"

namespace dxlens::test {
namespace {

TEST(PatchManifest, GivesASharedStageOneLayout) {
    const ScratchFolder folder;
    const nlohmann::json report = lastJson(
        {"patch", "repack", "--manifest", enginePath("shared-vertex-shader/pipelines.json"), "-o", folder.path()});
    EXPECT_EQ(report["rows_before"], 5);
    EXPECT_EQ(report["rows_after"], 3);
    EXPECT_EQ(report["vertex_bytes_saved"], 32);
    EXPECT_THAT(rulesIn(lastJson({"check", "--manifest", folder.path("pipelines.json")})), IsEmpty());
    for (const std::string name : {"lit.run.json", "fog.run.json"}) {
        const ProgramResult run =
            runDxlens({"run", copyInto(folder, enginePath("shared-vertex-shader/" + name), name), "--device", "cpu"});
        EXPECT_EQ(run.status, 0) << run.output << run.errors;
    }
}

TEST(PatchManifest, LeavesALinkAloneThatAnUnlistedStageMayShare) {
    const ScratchFolder folder;
    for (const std::string name : {"mesh.vs.dxil", "lit.ps.dxil"})
        copyInto(folder, enginePath("shared-vertex-shader/shaders/" + name), "build/" + name);
    const std::string manifest = folder.write("lists/all.json", R"({"version": 1, "comment": "mine", "pipelines": [
        {"shaders": ["../build/mesh.vs.dxil", "../build/lit.ps.dxil"]}, {"shaders": ["../build/lit.ps.dxil"]}]})");
    EXPECT_EQ(lastJson({"patch", "repack", "--manifest", manifest, "-o", folder.path("out")})["changed"], 0);
    EXPECT_THAT(valueOf(readTextFile(folder.path("out/all.json"))),
                AllOf(HasSubstr("\"build/lit.ps.dxil\""), HasSubstr("mine")));
    EXPECT_THAT(runDxlens({"patch", "none", "--manifest", manifest, "-o", folder.path()}).errors,
                HasSubstr("is an input"));
}

TEST(ManifestCommands, WarnOnceOfEachIgnoredKey) {
    const ScratchFolder folder;
    copyInto(folder, enginePath("shared-vertex-shader/shaders/lit.ps.dxil"), "lit.ps.dxil");
    const std::string manifest = folder.write("all.json", R"({"version": 1, "version": 1, "pipelines": [
        {"shaders": ["lit.ps.dxil"]}, {"shaders": ["lit.ps.dxil"], "owner": "me"}]})");
    const std::string warnings = text("dxlens: {0}: pipelines[1].owner is no key of a manifest, and is ignored\n"
                                      "dxlens: {0}: version is repeated, and only the last counts; merge them\n",
                                      manifest);
    EXPECT_THAT(runDxlens({"patch", "none", "--manifest", manifest, "-o", folder.path("out")}),
                testing::FieldsAre(0, testing::_, warnings));
    EXPECT_THAT(runDxlens({"cost", manifest}), testing::FieldsAre(0, testing::_, warnings));
}

TEST(PatchManifest, TakesTheExampleThroughItsGate) {
    const ScratchFolder folder;
    const nlohmann::json report =
        lastJson({"patch", "repack,strip", "--manifest", projectPath("pipelines.json"), "-o", folder.path()});
    EXPECT_EQ(report["rows_saved"], 8);
    EXPECT_GT(report["bytes_saved"], report["bytes_after"]);
    EXPECT_THAT(rulesIn(lastJson({"check", "--manifest", folder.path("pipelines.json")})), IsEmpty());

    const dxil::ShaderPtr shader = valueOf(input::loadShader(folder.path("shaders/scene/mesh.vs.dxil")));
    EXPECT_FALSE(shader->container.find("STAT") || shader->container.find("ILDB"));
    EXPECT_TRUE(dxil::findSources(*shader).empty());
    dxil::setSymbolSearch({{folder.path("symbols")}});
    EXPECT_FALSE(dxil::findSources(*shader).empty());
    EXPECT_TRUE(dxil::findPdb(*shader).value().container.find("STAT"));
    dxil::setSymbolSearch({});
}

TEST(Strip, KeepsTheCodeAndTheOldPdbsLines) {
    const ScratchFolder folder;
    const std::string original = enginePath("symbol-folder/rel/s.ps.dxil");
    ASSERT_EQ(runDxlens({"patch", "strip", original, "-o", folder.path()}).status, 0);
    const dxil::ShaderPtr stripped = valueOf(input::loadShader(folder.path("s.ps.dxil")));
    EXPECT_FALSE(stripped->container.find("STAT"));
    EXPECT_EQ(stripped->container.hash, container::HashStatus::Valid);
    EXPECT_FALSE(dxil::findSources(*stripped).empty());
    EXPECT_EQ(lastJson({"survey", original, stripped->path})["duplicates"].size(), 1U);
}

TEST(Strip, KeepsTheDataOfEachOfTwoShadersWithOneCode) {
    const ScratchFolder folder;
    const std::string first = copyInto(folder, dataPath("verdict_edges/twins_a.ps.dxil"), "a.dxil");
    const std::string second = copyInto(folder, dataPath("verdict_edges/twins_b.ps.dxil"), "b.dxil");
    const std::string manifest =
        folder.write("m.json", R"({"version": 1, "pipelines": [{"shaders": ["a.dxil"]}, {"shaders": ["b.dxil"]}]})");
    ASSERT_EQ(runDxlens({"patch", "strip", first, second, "-o", folder.path("loose")}).status, 0);
    ASSERT_EQ(runDxlens({"patch", "strip", "--manifest", manifest, "-o", folder.path("listed")}).status, 0);
    for (const auto& [output, symbols] : {std::pair("loose", "loose"), {"listed", "listed/symbols"}}) {
        for (const auto& [file, constant] : {std::pair("a.dxil", "tint"), {"b.dxil", "glow"}}) {
            const dxil::ShaderPtr shader = valueOf(input::loadShader(folder.path(text("{}/{}", output, file))));
            const auto pdb = dxil::findAnyPdb(*shader, std::vector{folder.path(symbols)});
            const ir::Module reflection = valueOf(dxil::readModulePart(pdb.value().container, "STAT"));
            EXPECT_THAT(ir::Printer(reflection).module(), HasSubstr(constant)) << output << ' ' << file;
        }
    }
}

TEST(Strip, LeavesAShaderTheNameOfAPdbThatIsKeptElsewhere) {
    const ScratchFolder folder;
    const dxil::ShaderPtr original =
        valueOf(input::loadShader(copyInto(folder, enginePath("symbol-folder/rel/s.ps.dxil"), "s.ps.dxil")));
    EXPECT_THAT(runDxlens({"patch", "strip", original->path, "-o", folder.path("out")}).output,
                HasSubstr("which was not found"));
    EXPECT_EQ(container::readDebugName(valueOf(input::loadShader(folder.path("out/s.ps.dxil")))->container),
              container::readDebugName(original->container));
}

}  // namespace
}  // namespace dxlens::test
