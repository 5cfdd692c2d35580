#include "core/support/files.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPathTracer = "examples/path_tracer.lib.dxil";
constexpr const char* kWithoutSubobjects = "features/dxr_no_subobjects.lib.dxil";

TEST(RecordsView, ExplainsEachPartOfARecord) {
    Window window({kPathTracer}, "records");
    EXPECT_THAT(window.text(), HasSubstr("7 records; the tables take 576 bytes, of which 216 are padding."));
    window.click("meshGroup/1");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Parameter 1: root SRV"), HasSubstr("44, which rounds up to 48")));
    window.click("meshGroup/padding 1");
    EXPECT_THAT(window.inspector(), HasSubstr("must start on a multiple of 8"));
    window.click("meshGroup/3/range 0");
    EXPECT_THAT(window.inspector(), HasSubstr("First descriptor: 0"));
    window.click("meshGroup/meshMaps");
    EXPECT_EQ(window.selected(), ui::Subject::resource("meshMaps"));
    EXPECT_THAT(window.inspector(), HasSubstr("local parameter 3, descriptor 0"));
}

TEST(RecordsView, DrawsRecordsToScaleWithinTheirRoom) {
    const Window window({kPathTracer}, "records", {1280, 720});
    const ui::Picture& picture = window.picture("records");
    EXPECT_FLOAT_EQ(picture.findRegion("meshGroup/identifier")->rect.width,
                    4 * picture.findRegion("meshGroup/1")->rect.width);
    EXPECT_LT(picture.size().width, 800);
}

TEST(RecordsView, NamesATableThatIsNarrowBesideManyConstants) {
    const Window window({"records/matrices.lib.dxil"}, "records", {1280, 720});
    std::vector<std::string> labels;
    for (const ui::Shape& shape : window.picture("records").shapes())
        if (const auto* label = std::get_if<ui::Label>(&shape))
            labels.push_back(label->text);
    EXPECT_THAT(labels, testing::Contains("table"));
}

TEST(RecordsView, ShowsAResourceThatNothingBinds) {
    Window window({"examples/raytracing_mistakes.lib.dxil"}, "records");
    window.click("surfaceGroup/normalMap");
    EXPECT_THAT(window.inspector(), HasSubstr("Neither root signature has its register"));
}

TEST(RecordsView, FindsTheRecordThatARayRuns) {
    Window window({kPathTracer}, "records");
    window.click("Geometry/+");
    window.click("Instance/+");
    window.click("hit table/selected");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("0 + 1 × 1 + 1 = 2"), HasSubstr("Runs: sphereGroup")));
    window.click("Instance/+");
    EXPECT_THAT(window.text(), HasSubstr("outside the table"));

    window.click("Call");
    window.click("Call/TraceRay in MeshHit (contribution 0, multiplier 1, miss 1)");
    window.click("miss table/selected");
    EXPECT_THAT(window.inspector(), HasSubstr("Runs: ShadowMiss"));
}

TEST(RecordsView, TakesTheApplicationsOwnOrder) {
    Window window({kPathTracer}, "records");
    window.click("hit table");
    window.fill("table/Order", "sphereGroup, null");
    EXPECT_THAT(window.text(), HasSubstr("2 × stride 64"));
    window.fill("table/Order", "SkyMiss");
    EXPECT_THAT(window.text(), HasSubstr("'SkyMiss' cannot be in the hit table"));
}

TEST(RecordsView, CopiesCStructs) {
    Window window({kPathTracer}, "records");
    window.click("meshGroup");
    window.click("Copy C struct");
    EXPECT_THAT(window.clipboard(),
                AllOf(HasSubstr("offsetof(meshGroupRecord, meshTriangles) == 48"), Not(HasSubstr("SkyMiss"))));
    window.click("Copy C structs");
    EXPECT_THAT(window.clipboard(), HasSubstr("SkyMissRecord"));
}

TEST(RecordsView, ReadsADumpedTable) {
    const ScratchFolder folder;
    ByteWriter dump;
    dump.append(ByteBuffer(32, 1));
    dump.f32(0.25F);
    dump.f32(8);
    dump.u32(4711);
    dump.padTo(96);
    Window window({kPathTracer}, "records");
    window.click("Page/Dumped table");
    window.click("Load dump…");
    window.chooseFile(folder.write("hit.bin", asText(dump.bytes())));
    EXPECT_THAT(window.text(), AllOf(HasSubstr("0: meshGroup"), HasSubstr("0.25"), HasSubstr("4711")));
}

TEST(RecordsView, OpensTheStateObjectOfALibraryWithoutSubobjects) {
    Window window({kWithoutSubobjects}, "records");
    window.click("Give its local root signatures and hit groups");
    window.click("Open state object…");
    window.chooseFile(dataPath("records/probes.state.json"));
    window.click("Page/Layout");
    EXPECT_TRUE(window.has("Foliage/lightmap"));
}

TEST(RecordsView, BuildsAStateObjectThatThePatchThenUses) {
    const ScratchFolder folder;
    Window window({kWithoutSubobjects}, "records");
    window.click("Page/State object");
    window.fill("Name", "Material");
    window.fill("Exports", "Wall");
    window.fill("Root signature", "CBV(t1)");
    EXPECT_THAT(window.text(), HasSubstr("expected a register such as b0"));
    window.fill("Root signature", "CBV(b1, space=1)");
    window.click("Add subobject");
    window.click("Add/Hit group");
    window.fill("Name", "Wall");
    window.click("Closest hit");
    window.click("Closest hit/Bounce");
    window.click("Add subobject");
    window.click("Add/Configs");
    window.click("Add subobject");
    window.click("subobjects/4");
    window.click("Remove selected");

    window.click("Save and apply…");
    window.chooseFile(folder.path("walls.json"));
    EXPECT_THAT(valueOf(readTextFile(folder.path("walls.json"))),
                AllOf(HasSubstr("shader_config"), Not(HasSubstr("pipeline_config"))));
    window.click("Page/Layout");
    EXPECT_TRUE(window.has("Wall/Material"));
    window.request(ui::ApplyPatch{"records"});
    EXPECT_THAT(window.scene().shader().resources,
                testing::Contains(testing::Field(&dxil::Resource::name, "HitGroupShaderTable")));
}

}  // namespace
}  // namespace dxlens::test
