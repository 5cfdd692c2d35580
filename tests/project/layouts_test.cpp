#include "core/input/input.h"
#include "core/inspect/layouts.h"
#include "tests/project/engine_files.h"
#include "tests/support/model5_shader.h"

namespace dxlens::test {
namespace {

inspect::MemoryLayout layoutNamed(const std::string& path, std::string_view name) {
    for (inspect::MemoryLayout& layout : inspect::memoryLayouts(*valueOf(input::loadShader(path))))
        if (layout.name == name)
            return std::move(layout);
    throw std::runtime_error(text("{} has no layout {}", path, name));
}

std::vector<std::string> membersIn(const dxil::ConstantBuffer& layout) {
    std::vector<std::string> members;
    for (const dxil::BufferMember& member : layout.variables)
        members.push_back(text("{} {} {}", member.offset, member.typeName(), member.name));
    return members;
}

TEST(Layouts, StructuredBuffersAreTightAndAlignedToTheirScalars) {
    const inspect::MemoryLayout grains = layoutNamed(enginePath("structured-layout/s.cs.dxil"), "grains");
    EXPECT_THAT(membersIn(grains), ElementsAre("0 int16_t kind", "4 float mass", "8 int16_t age"));
    EXPECT_EQ(grains.paddingBytes, 4U);
    EXPECT_THAT(toCStruct(grains), AllOf(HasSubstr("offsetof(grains, age) == 8"), HasSubstr("sizeof(grains) == 12")));
    EXPECT_THAT(membersIn(layoutNamed(dataPath("features/buffer_types.cs.dxil"), "items")),
                ElementsAre("0 float3 position", "12 bool live", "16 row_major float2x3 basis", "40 int2[2] tags"));
    EXPECT_THAT(membersIn(layoutNamed(projectPath("shaders/scene/skinned.vs.dxil"), "bones")),
                ElementsAre("0 float3x4 value"));
}

TEST(Layouts, EveryStructuredBufferFillsItsStride) {
    size_t count = 0;
    for (const std::string& name : dataFiles("features"))
        for (const inspect::MemoryLayout& layout : inspect::memoryLayouts(*loadShader(name))) {
            ASSERT_THAT(layout.fields, Not(IsEmpty())) << name << ' ' << layout.name;
            EXPECT_LT(layout.sizeBytes - (layout.fields.back().offset + layout.fields.back().sizeBytes), 8U)
                << name << ' ' << layout.name;
            ++count;
        }
    EXPECT_GT(count, 40U);
}

TEST(Layouts, PayloadsAndRecordsHaveTheirMembers) {
    const inspect::MemoryLayout payload = layoutNamed(dataPath("features/dxr_payload_qualifiers.lib.dxil"), "Payload");
    EXPECT_THAT(membersIn(payload),
                ElementsAre("0 half3 color", "6 uint16_t layers", "8 Cone cone", "16 uint64_t key"));
    EXPECT_EQ(payload.variables[1].access, "read(caller, anyhit) : write(caller, anyhit)");
    EXPECT_EQ(payload.variables[2].members.at(1).access, "read(closesthit, miss) : write(caller)");
    EXPECT_EQ(layoutNamed(dataPath("features/mesh_variants.as.dxil"), "Payload").sizeBytes, 52U);
    EXPECT_EQ(layoutNamed(dataPath("features/work_graph.lib.dxil"), "Tile").kind,
              inspect::MemoryLayout::Kind::NodeRecord);
}

TEST(Layouts, GroupMemoryTellsItsBankConflicts) {
    const auto path = [](int padded) {
        return projectPath(text("shaders/compute/transpose.PADDED={}.cs.dxil", padded));
    };
    EXPECT_THAT(layoutNamed(path(0), "groupshared").bankConflicts, ElementsAre(32));
    EXPECT_THAT(layoutNamed(path(1), "groupshared").bankConflicts, ElementsAre(1));
    EXPECT_EQ(lastJson({"inspect", path(1)})["groupshared_bytes"], 32 * 33 * 4);
}

TEST(OldShaders, HaveTheirBindingsChecked) {
    const nlohmann::json report =
        lastJson({"check", dataPath("unchecked/b3.cso"), dataPath("unchecked/only_b0.rts")}, 1);
    ASSERT_THAT(rulesIn(report), ElementsAre("root-unbound"));
    EXPECT_EQ(report["findings"][0]["subject"], "b3");
}

TEST(OldShaders, GiveRangesSpacesNamesAndConstants) {
    const auto load = [](ByteBuffer definitions) {
        return valueOf(input::loadBytes("old.cso", model5Shader(std::move(definitions)))).shaders.at(0);
    };
    const ByteBuffer reflection = model5Reflection();
    const dxil::ShaderPtr shader = load(reflection);
    ASSERT_EQ(shader->resources.size(), 3U);
    EXPECT_EQ(shader->resources[0].binding(), "t4, space1");
    EXPECT_EQ(shader->resources[0].count, dxil::Resource::kUnbounded);
    EXPECT_TRUE(shader->resources[1].shape.hasCounter);
    EXPECT_EQ(shader->resources[2].name, "View");
    EXPECT_THAT(membersIn(dxil::constantBuffers(*shader).at(0)), ElementsAre("16 float3x3 turn"));
    EXPECT_EQ(dxil::constantBuffers(*shader).at(0).sizeBytes, 60U);
    for (size_t size = 0; size < 132; size += 4)
        EXPECT_THAT(dxil::constantBuffers(*load({reflection.begin(), reflection.begin() + size})).at(0).variables,
                    IsEmpty());
}

}  // namespace
}  // namespace dxlens::test
