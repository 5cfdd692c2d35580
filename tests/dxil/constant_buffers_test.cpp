#include "core/dxil/constant_buffers.h"

#include "core/dxil/c_names.h"
#include "core/support/files.h"
#include "tests/data/overview/scene_struct.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <random>

namespace dxlens::dxil {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<ConstantBuffer> buffersOf(std::string_view name) {
    return constantBuffers(*test::loadShader(name));
}

std::vector<std::string> variablesOf(const ConstantBuffer& buffer) {
    std::vector<std::string> lines;
    for (const BufferMember& variable : buffer.variables)
        lines.push_back(text("{} {} {}+{}", variable.typeName(), variable.name, variable.offset, variable.sizeBytes()));
    return lines;
}

TEST(ConstantBuffers, HaveTheOffsetsThatDxcPrints) {
    for (const char* name : {"overview/layouts.ps.dxil", "overview/layouts.ps.debug.dxil"})
        EXPECT_THAT(variablesOf(buffersOf(name).front()),
                    ElementsAre("float3 eye 0+12", "float exposure 12+4", "float2 jitter 16+8", "float3 fog 32+12",
                                "float[3] weights 48+36", "float afterArray 84+4", "float3x2 columns 96+28",
                                "row_major float3x2 rows 128+40", "Light[2] lights 176+60", "float tint 236+4",
                                "float3 glow 240+12", "bool isNight 252+4", "double time 256+8",
                                "uint2[2][2] grid 272+56"));
}

TEST(ConstantBuffers, NameTheFieldAtAByte) {
    const ConstantBuffer scene = buffersOf("overview/layouts.ps.dxil").front();
    EXPECT_EQ(scene.fieldAt(64)->name, "weights[1]");
    EXPECT_EQ(scene.fieldAt(112)->name, "columns[1]");
    EXPECT_EQ(scene.fieldAt(235)->name, "lights[1].color");
    EXPECT_EQ(scene.fieldAt(304)->name, "grid[1][0]");
    EXPECT_EQ(scene.fieldAt(24), nullptr);
    EXPECT_EQ(scene.fieldAt(4096), nullptr);
}

TEST(ConstantBuffers, FollowPackoffsetsTemplatesAndNativeHalves) {
    const std::vector<ConstantBuffer> buffers = buffersOf("overview/layouts.ps.dxil");
    EXPECT_THAT(variablesOf(buffers[1]), ElementsAre("int4 early 0+16", "float late 36+4"));
    EXPECT_EQ(buffers[1].variables[0].isUsed, false);
    EXPECT_EQ(buffers[1].variables[1].isUsed, true);
    EXPECT_EQ(buffers[2].fieldAt(7)->name, "fade");
    EXPECT_THAT(variablesOf(buffersOf("overview/layouts.ps.halves.dxil").front()), Contains(HasSubstr("glow 240+6")));
}

TEST(ConstantBuffers, IncludeTextureBuffers) {
    const ConstantBuffer bones = buffersOf("overview/table.ps.dxil").at(0);
    EXPECT_THAT(variablesOf(bones), ElementsAre("float weight 0+4", "float4[8] rotations 16+128"));
    EXPECT_EQ(bones.sizeBytes, 144U);
}

TEST(ConstantBuffers, KeepTheirSizeWithoutReflection) {
    const ConstantBuffer scene = buffersOf("overview/layouts.ps.stripped.dxil").front();
    EXPECT_EQ(scene.sizeBytes, 328U);
    EXPECT_TRUE(scene.variables.empty());
}

TEST(ConstantBuffers, EndInTheRowThatTheCompilerSaysInEveryExample) {
    for (const char* folder : {"examples", "features"})
        for (const std::string& name : test::dataFiles(folder)) {
            const ShaderPtr shader = test::loadShader(name);
            if (!shader->container.find("STAT"))
                continue;
            for (const ConstantBuffer& buffer : constantBuffers(*shader)) {
                ASSERT_FALSE(buffer.fields.empty()) << name << ' ' << buffer.name;
                EXPECT_EQ(buffer.fields.back().offset / 16, (buffer.sizeBytes - 1) / 16) << name << ' ' << buffer.name;
            }
        }
}

// The expected header is also compiled into this file, which checks its assertions.
TEST(ConstantBuffers, BecomeCStructs) {
    EXPECT_EQ(toCStruct(buffersOf("overview/layouts.ps.dxil").front()),
              test::valueOf(readTextFile(test::dataPath("overview/scene_struct.h"))));
    EXPECT_EQ(offsetof(Scene, lights_last.color), 224U);
}

TEST(ConstantBuffers, StayInOrderWhateverBitOfTheReflectionFlips) {
    Shader shader = *test::loadShader("overview/layouts.ps.dxil");
    const container::Part stat = *std::ranges::find(shader.container.parts, "STAT", &container::Part::name);
    std::mt19937 random(1);
    for (int trial = 0; trial < 400; ++trial) {
        uint8_t& byte = shader.container.bytes[stat.offset + random() % stat.size];
        const uint8_t original = std::exchange(byte, byte ^ 1U << random() % 8);
        for (const ConstantBuffer& buffer : constantBuffers(shader)) {
            EXPECT_TRUE(std::ranges::is_sorted(buffer.fields, {}, &BufferField::offset));
            EXPECT_THAT(toCStruct(buffer), HasSubstr("static_assert(sizeof("));
        }
        byte = original;
    }
}

TEST(CNames, AreLegalAndUnique) {
    CNames names;
    EXPECT_EQ(names.claim("$Globals"), "Globals");
    EXPECT_EQ(names.claim("auto"), "auto_");
    EXPECT_EQ(names.claim("2 */ x"), "item2____x");
    EXPECT_NE(names.claim("Globals"), "Globals");
}

}  // namespace
}  // namespace dxlens::dxil
