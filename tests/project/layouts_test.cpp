#include "core/container/container_writer.h"
#include "core/input/input.h"
#include "core/inspect/layouts.h"
#include "tests/project/engine_files.h"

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

ByteBuffer wordsAsBytes(const std::vector<uint32_t>& words, std::string_view tail = {}) {
    ByteWriter writer;
    for (const uint32_t word : words)
        writer.u32(word);
    writer.append(asBytes(tail));
    return writer.take();
}

TEST(OldShaders, GiveRangesSpacesNamesAndConstants) {
    // clang-format off
    const ByteBuffer code = wordsAsBytes({0x51, 23,
        0x07000059, 0x00308E46, 0, 2, 2, 1, 3,                    // cbuffer b2, space3, of one row
        0x07001858, 0x00307E46, 0, 4, ~0U, 0x5555, 1,             // Texture2D<float> t4 and up, space1
        0x0780009E, 0x0031EE46, 0, 1, 1, 12, 0});                 // a structured UAV u1 with a counter
    const ByteBuffer reflection = wordsAsBytes({1, 28, 1, 52, 0xFFFF0501, 0, 0,
        168, 1, 92, 64, 0, 0,                                     // the buffer
        168, 0, 0, 0, 0, 2, 1, 0, 3, 0,                           // its binding
        173, 16, 44, 2, 132, 0, 0, 0, 0, 0,                       // its variable
        0x00030003, 0x00030003, 0, 0, 0, 0, 0, 0, 0},             // a column-major float3x3
        std::string_view("View\0turn\0\0\0", 12));
    // clang-format on
    const auto load = [&](ByteBuffer definitions) {
        const std::vector<container::OwnedPart> parts = {{"RDEF", std::move(definitions)}, {"SHEX", code}};
        return valueOf(input::loadBytes("old.cso", container::assembleContainer(parts).bytes)).shaders.at(0);
    };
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
