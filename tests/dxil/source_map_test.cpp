#include "core/dxil/source_map.h"

#include "core/dxil/opcodes.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::dxil {
namespace {

using testing::HasSubstr;

TEST(SourceMap, LeadsFromAnInstructionToItsLine) {
    const ShaderPtr shader = test::loadShader("overview/layouts.ps.debug.dxil");
    const SourceMap map = mapSources(*shader);
    const ir::ValueId sample = collectCalls(shader->module, DxOp::Sample).front();
    EXPECT_EQ(map.placeOf(sample), "layouts.hlsl:38");
    EXPECT_THAT(std::string(map.lineAt(*map.find(sample))), HasSubstr("albedo.Sample("));
}

TEST(SourceMap, FollowsInliningIntoAnIncludedFile) {
    const ShaderPtr shader = test::loadShader("overview/layouts.ps.debug.dxil");
    const SourceMap map = mapSources(*shader);
    const ir::ValueId dot = collectCalls(shader->module, DxOp::Dot3).front();
    EXPECT_EQ(map.files.size(), 2U);
    EXPECT_EQ(map.placeOf(dot), "lights.hlsli:7");
    EXPECT_THAT(std::string(map.lineAt(map.locations.lookup(dot).back())), HasSubstr("shade(lights[index]"));
}

TEST(SourceMap, CoversEveryFunctionOfTheExamples) {
    for (const std::string& name : test::dataFiles("examples")) {
        const ShaderPtr shader = test::loadShader(name);
        const SourceMap map = mapSources(*shader);
        for (const ir::FunctionId function : shader->module.functions())
            if (shader->module[function].isDefined() && shader->container.find("ILDB"))
                EXPECT_TRUE(llvm::any_of(shader->module.instructions(function), [&](ir::ValueId id) {
                    return map.find(id);
                })) << name;
    }
}

TEST(SourceMap, IsEmptyWithoutDebugInformation) {
    EXPECT_TRUE(mapSources(*test::loadShader("overview/layouts.ps.dxil")).empty());
}

}  // namespace
}  // namespace dxlens::dxil
