#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/debug_module.h"
#include "core/dxil/load.h"
#include "core/dxil/opcodes.h"
#include "core/dxil/source_map.h"
#include "core/input/input.h"
#include "core/patch/driver.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace dxlens::patch {
namespace {

using test::valueOf;

/// "place: text" of each instruction in layout order; empty where it has none.
std::vector<std::string> linesOf(const dxil::Shader& shader, const dxil::SourceMap& map) {
    std::vector<std::string> lines;
    for (const ir::FunctionId function : shader.module.functions())
        for (const ir::ValueId id : shader.module.instructions(function))
            lines.push_back(map.find(id) ? text("{}: {}", map.placeOf(id), map.lineAt(*map.find(id))) : "");
    return lines;
}

TEST(SourceLines, AShaderWithoutEditsStillFindsItsPdb) {
    const test::ScratchFolder folder;
    folder.write("pair.ps.pdb", asText(valueOf(readFile(test::dataPath("patch/pair.ps.pdb")))));
    const dxil::ShaderPtr original = test::loadShader("patch/pair.ps.dxil");
    for (const std::string_view passes : {"none", "view=1"}) {
        dxil::Shader written = *valueOf(applyPatches({&original, 1}, passes)).shaders[0];
        EXPECT_EQ(container::readShaderHash(written.container)->digest,
                  container::readShaderHash(original->container)->digest);
        written.path = folder.path("renamed.dxil");
        EXPECT_TRUE(dxil::findPdb(written)) << passes;
    }
}

TEST(SourceLines, StayEmbeddedThroughEveryPass) {
    const std::pair<std::string_view, std::vector<std::string>> cases[] = {
        {"view=1,repack", {"stereo_viewid.vs", "stereo_viewid.ps"}},
        {"relink", {"link_mismatch.vs", "link_mismatch.ps"}},
        {"urb", {"pn_triangles.vs", "pn_triangles.hs", "pn_triangles.ds"}},
        {"records", {"path_tracer.lib"}}};
    for (const auto& [passes, names] : cases) {
        std::vector<dxil::ShaderPtr> originals;
        for (const std::string& name : names)
            originals.push_back(test::loadShader(text("examples/{}.dxil", name)));
        const Result result = valueOf(applyPatches(originals, passes));
        for (const auto [original, patched] : llvm::zip(originals, result.shaders)) {
            const dxil::Shader written = valueOf(dxil::shaderFromContainer("", patched->container));
            const std::vector<std::string> lines = linesOf(written, dxil::mapSources(written));
            // IDs survive, so the original's map says where each old instruction came from.
            const std::vector<std::string> expected = linesOf(*patched, dxil::mapSources(*original));
            EXPECT_LT(std::ranges::count(expected, ""), std::ssize(expected)) << original->path;
            for (const auto [line, wanted] : llvm::zip_equal(lines, expected))
                EXPECT_TRUE(wanted.empty() || line == wanted) << original->path << ": " << wanted;
        }
    }
}

TEST(SourceLines, NewCodeHasTheLineOfWhatItReplaces) {
    std::vector<dxil::ShaderPtr> originals;
    for (const std::string_view stage : {"vs", "hs", "ds"})
        originals.push_back(test::loadShader(text("examples/pn_triangles.{}.dxil", stage)));
    const dxil::ShaderPtr patched = valueOf(applyPatches(originals, "urb")).shaders[0];
    const auto placeOfFirst = [](const dxil::Shader& shader, dxil::DxOp op) {
        return dxil::mapSources(shader).placeOf(dxil::collectCalls(shader.module, op).front());
    };
    EXPECT_NE(placeOfFirst(*patched, dxil::DxOp::BufferStore), "");
    EXPECT_EQ(placeOfFirst(*patched, dxil::DxOp::BufferStore), placeOfFirst(*originals[0], dxil::DxOp::StoreOutput));
}

TEST(SourceLines, AStrippedShaderStaysStrippedAndGetsANewPdb) {
    const test::ScratchFolder folder;
    const std::string path = test::dataPath("patch/eyes.vs.dxil");
    ASSERT_EQ(test::runDxlens({"patch", "view=1", path, "-o", folder.path()}).status, 0);
    const dxil::ShaderPtr written = valueOf(input::loadShader(folder.path("eyes.vs.dxil")));
    EXPECT_FALSE(written->container.find("ILDB"));
    const dxil::SourceMap map = dxil::mapSources(*written, dxil::findPdb(*written).value().container);
    EXPECT_THAT(linesOf(*written, map), testing::Contains("eyes.hlsl:6:     at.x += shift;"));
    EXPECT_THAT(linesOf(*written, map), testing::Each(testing::Not(testing::HasSubstr("shift * 2"))));
}

TEST(SourceLines, TheirLossIsReported) {
    const test::ScratchFolder folder;
    const dxil::ShaderPtr alone = valueOf(
        input::loadShader(folder.write("eyes.dxil", asText(valueOf(readFile(test::dataPath("patch/eyes.vs.dxil")))))));
    const Result result = valueOf(applyPatches({&alone, 1}, "view=1"));
    EXPECT_THAT(result.logs[0].notes, testing::Contains(testing::HasSubstr("source lines are lost")));
    EXPECT_FALSE(result.shaders[0]->container.find("ILDN"));
}

}  // namespace
}  // namespace dxlens::patch
