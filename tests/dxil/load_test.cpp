#include "core/dxil/handles.h"
#include "core/dxil/listing.h"
#include "core/dxil/load.h"
#include "core/dxil/op_types.h"
#include "core/input/text_forms.h"
#include "core/report/inspection.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::dxil {
namespace {

/// A shader whose listing has one piece replaced.
Expected<Shader> loadedAfter(std::string_view old, std::string_view replacement) {
    std::string listing = disassemble(*test::loadShader("forms/form.vs.dxil"));
    listing.replace(listing.find(old), old.size(), replacement);
    return input::shaderFromAssembly("edited", listing);
}

std::string faultAfter(std::string_view old, std::string_view replacement) {
    const Shader shader = test::valueOf(loadedAfter(old, replacement));
    EXPECT_EQ(shader.badInstructions.size(), 1U);
    EXPECT_EQ(opcodeOf(shader.module, shader.badInstructions.at(0).instruction), DxOp::None);
    EXPECT_THAT(disassemble(shader), testing::HasSubstr("; BAD INSTRUCTION"));
    EXPECT_FALSE(test::valueOf(report::inspectionJson(shader)).contains("view_id"));
    return test::errorOf(requireKnownCode(shader, "run"));
}

TEST(Load, AgreesWithDxcOnStagesHashesAndResources) {
    const std::string lines = test::valueOf(readTextFile(test::dataPath("features/expected.jsonl")));
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(lines).trim(), '\n')) {
        const nlohmann::json expected = nlohmann::json::parse(line);
        const ShaderPtr shader = test::loadShader("features/" + expected["file"].get<std::string>());
        SCOPED_TRACE(shader->path);
        EXPECT_EQ(nameOf(shader->stage), expected["stage"].get<std::string>());
        EXPECT_EQ(nameOf(shader->container.hash), expected["hash"].get<std::string>());
        if (!expected.contains("resources"))
            continue;
        ASSERT_EQ(shader->resources.size(), expected["resources"].size());
        for (size_t index = 0; index < shader->resources.size(); ++index)
            EXPECT_EQ(static_cast<int32_t>(shader->resources[index].lowerBound),
                      expected["resources"][index]["register"].get<int>());
    }
}

TEST(Load, TakesResourceNamesFromReflection) {
    EXPECT_EQ(test::loadShader("forms/form.vs.dxil")->resources.front().name, "Scene");
    EXPECT_EQ(test::loadShader("forms/form.vs.stripped.dxil")->resources.front().displayName(), "b0");
}

TEST(Load, OpensAShaderWithACallThatDoesNotFitAndNamesIt) {
    using testing::HasSubstr;
    EXPECT_THAT(faultAfter("(i32 4, i32 2,", "(i32 4, i32 9,"),
                HasSubstr("names element 9, but the input signature has 3"));
    EXPECT_THAT(faultAfter("(i32 4, i32 2, i32 0, i8 0", "(i32 4, i32 2, i32 0, i8 2"),
                HasSubstr("column 2 of TEXCOORD"));
    EXPECT_THAT(faultAfter("(i32 4, i32 2,", "(i32 6, i32 2,"), HasSubstr("does not have the type of opcode 6 (FAbs)"));
    EXPECT_THAT(faultAfter("(i32 4, i32 2,", "(i32 9999, i32 2,"), HasSubstr("opcode 9999"));
    EXPECT_THAT(faultAfter("(i32 57, i8 2,", "(i32 57, i8 1,"), HasSubstr("which is not declared"));
}

TEST(Load, RefusesAnElementOutsideTheRegisters) {
    EXPECT_THAT(test::errorOf(loadedAfter("i8 2, i32 2, i8 0,", "i8 2, i32 2, i8 3,")),
                testing::HasSubstr("outside the 32 by 4 registers"));
}

TEST(Load, TakesAnElementsPositionForItsId) {
    EXPECT_EQ(test::valueOf(loadedAfter("!{i32 2, !\"TEXCOORD\"", "!{i32 7, !\"TEXCOORD\"")).entry().signatures,
              test::loadShader("forms/form.vs.dxil")->entry().signatures);
}

TEST(Opcodes, AreDeclaredAsDxcDeclaresThem) {
    size_t compared = 0;
    for (const std::string& name : test::dataFiles("features")) {
        const ShaderPtr shader = test::loadShader(name);
        ir::Module copy = shader->module;
        for (const ir::FunctionId original : shader->module.functions()) {
            const ir::Module::Users calls = copy.users(copy[original].value);
            const DxOp op = calls.empty() ? DxOp::None : opcodeOf(copy, calls.front());
            if (op == DxOp::None || !infoOf(op).overloads.empty())
                continue;
            copy.setName(copy[original].value, {});
            const ir::FunctionId ours = declareOp(copy, op);
            EXPECT_EQ(copy.nameOf(ours), shader->module.nameOf(original));
            EXPECT_EQ(copy[ours].type, copy[original].type) << copy.nameOf(ours);
            EXPECT_TRUE(fitsOp(copy, copy[ours].type, infoOf(op)));
            ++compared;
        }
    }
    EXPECT_GT(compared, 300U);
}

TEST(Handles, ResolveToTheSameResourcesInEveryShaderModel) {
    for (const std::string_view name :
         {"features/bindless_arrays.ps.dxil", "features/bindless_arrays.ps.sm66.dxil",
          "features/dxr_table_offsets.lib.dxil", "features/dxr_table_offsets.lib.sm66.dxil"}) {
        const ShaderPtr shader = test::loadShader(name);
        const std::vector<ir::ValueId> loads = collectCalls(shader->module, DxOp::CBufferLoadLegacy);
        ASSERT_FALSE(loads.empty());
        for (const ir::ValueId load : loads) {
            const HandleInfo info = resolveHandle(*shader, shader->module[load].operands[1]);
            ASSERT_EQ(info.sources.front().kind, HandleSource::Kind::Declared) << name;
            EXPECT_EQ(info.shape.value().sizeBytes, shader->resources[info.sources.front().resource].shape.sizeBytes);
        }
        EXPECT_EQ(resourcesUsedBy(*shader, shader->module.functions()).size(), shader->resources.size()) << name;
    }
}

TEST(Handles, PropertiesSurviveBothWays) {
    const ShaderPtr shader = test::loadShader("features/texture_types.ps.sm66.dxil");
    for (const Resource& resource : shader->resources)
        EXPECT_TRUE(decodeProperties(encodeProperties(resource.shape)) == resource.shape) << resource.name;
}

}  // namespace
}  // namespace dxlens::dxil
