// What the record patch does to whole libraries: their bindings, their shared functions, and what it refuses.
#include "core/dxil/listing.h"
#include "tests/raytracing/patched_libraries.h"
#include "tests/raytracing/record_machine.h"

#include <gmock/gmock.h>

namespace dxlens::raytracing {
namespace {

using dxil::ResourceKind;
using test::valueOf;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr std::string_view kViews = "records/views.lib.dxil";
constexpr std::string_view kArrays = "records/arrays.lib.dxil";
constexpr std::string_view kTenViews = "DescriptorTable(SRV(t0, numDescriptors=10), UAV(u0, numDescriptors=3))";

/// The function of either library that `caller` calls, apart from DXIL's and the host's.
std::string calleeOf(const dxil::Shader& library, std::string_view caller) {
    const ir::Module& module = library.module;
    for (const ir::ValueId instruction : module.instructions(findDefinition(library, caller)))
        if (module[instruction].is(ir::Op::Call) && dxil::opcodeOf(module, instruction) == dxil::DxOp::None)
            return std::string(dxil::unmangled(module.nameOf(module[instruction].callee)));
    return {};
}

TEST(RecordPatch, BindsTheFallbackLayersNamesAndRegisters) {
    Libraries libraries({"run/rt_every_stage.lib.dxil", kArrays});
    std::vector<std::string> required;
    for (const patch::HostRequirement& requirement : libraries.patch().result.log.requirements)
        required.push_back(requirement.name + " " + requirement.binding);
    EXPECT_THAT(required,
                testing::IsSupersetOf({"HitGroupShaderTable t0, space214743647", "MissShaderTable t1, space214743647",
                                       "RayGenShaderTable t2, space214743647", "CallableShaderTable t3, space214743647",
                                       "Constants b0, space214743647", "SRVDescriptorHeapTable0 t0, space214743648",
                                       "CBVDescriptorHeapTable b0, space214743648", "Fallback_ShaderRecordOffset "}));
    EXPECT_EQ(libraries.result.tables.size(), 4);
    EXPECT_THAT(
        dxil::disassemble(libraries.shaders[1]),
        AllOf(HasSubstr(
                  R"(@"\01?MissShaderTable@@3UByteAddressBuffer@@A" = external constant %struct.ByteAddressBuffer)"),
              HasSubstr(R"(= external constant [0 x %"class.Texture2D<vector<float, 4> >"])"),
              HasSubstr(R"(declare i32 @"\01?Fallback_ShaderRecordOffset@@YAIXZ"())")));
}

TEST(RecordPatch, KeepsTheDispatchConstantsAt32BytesAndLeavesAddressingToTheHost) {
    Libraries libraries({kArrays});
    EXPECT_EQ(libraries.patch().resource("Constants").shape.sizeBytes, 32);
    EXPECT_THAT(dxil::disassemble(libraries.front()),
                HasSubstr("%Constants = type { i32, i32, i32, i32, i32, i32, i32, i32 }"));
    // The machine knows no constant but the heap starts.
    EXPECT_THAT(RecordMachine(libraries.front(), "Constant").descriptors(dxil::DxOp::TextureLoad), testing::SizeIs(1));
}

TEST(RecordPatch, GivesEachDeclaredTypeAViewWithAllItsProperties) {
    for (const std::string_view name : {kViews, std::string_view("records/views.lib.sm66.dxil")}) {
        Libraries libraries({name});
        const std::vector<dxil::Resource> before = libraries.front().resources;
        libraries.patch(withLocals(kTenViews));
        for (const dxil::Resource& resource : before)
            if (resource.lowerBound < 10 && resource.resourceClass() != dxil::ResourceClass::Cbv)
                EXPECT_THAT(libraries.front().resources,
                            Contains(AllOf(Field(&dxil::Resource::shape, resource.shape),
                                           Field(&dxil::Resource::count, dxil::Resource::kUnbounded))))
                    << resource.name;
        EXPECT_EQ(libraries.result.views.size(), 10 + 1 + 3);
        EXPECT_EQ(libraries.result.views.front().shape.kind, ResourceKind::RawBuffer);
    }
}

TEST(RecordPatch, SharesViewSpacesAmongLibrariesAndCalls) {
    Libraries first({kViews});
    first.patch(withLocals("DescriptorTable(SRV(t6))"));
    Libraries second({kArrays});
    second.patch({.views = first.result.views});
    EXPECT_EQ(second.resource("SRVDescriptorHeapTable0").shape, first.resource("SRVDescriptorHeapTable0").shape);

    Libraries apart({kArrays});
    apart.patch().shaders.push_back(first.front());
    EXPECT_THAT(apart.refusal(), HasSubstr("patch the original libraries in one call"));
}

TEST(RecordPatch, RefusesAnEleventhViewAndAWrongFirstUav) {
    EXPECT_THAT(Libraries({kViews}).refusal(withLocals("DescriptorTable(SRV(t0, numDescriptors=11))")),
                AllOf(HasSubstr("Reads: "), HasSubstr("one more than the 10 kinds of SRV")));
    const patch::HeapView texture{
        "", patch::kTableSpace + 1, {.resourceClass = dxil::ResourceClass::Uav, .kind = ResourceKind::Texture2D}};
    EXPECT_THAT(Libraries({kArrays}).refusal({.views = {texture}}), HasSubstr("must be one of RWByteAddressBuffer"));
}

TEST(RecordPatch, RemovesReplacedResourcesAndRebuildsRuntimeData) {
    Libraries libraries({"records/descriptors.lib.dxil"});
    libraries.patch();
    std::vector<std::string> names;
    for (const container::RuntimeResource& resource :
         valueOf(container::runtimeDataOf(libraries.front().container)).resources)
        names.push_back(text("{} {}", resource.name, resource.id));
    EXPECT_THAT(names, UnorderedElementsAre("MissShaderTable 0", "SRVDescriptorHeapTable0 1", "RayGenShaderTable 2",
                                            "SRVDescriptorHeapTable1 3", "DescriptorHeapBufferTable 0",
                                            "CBVDescriptorHeapTable 0", "Constants 1"));
    EXPECT_EQ(libraries.front().module.globals().size(), names.size());

    Libraries constants({"records/constants.lib.dxil"});
    EXPECT_FALSE(constants.front().has(dxil::ShaderFlag::RawAndStructuredBuffers));
    EXPECT_TRUE(constants.patch().front().has(dxil::ShaderFlag::RawAndStructuredBuffers));
}

TEST(RecordPatch, ReusesItsBindingsInASecondRun) {
    Libraries atOnce({kArrays});
    Libraries inSteps({kArrays});
    EXPECT_THAT(inSteps.patch({.exports = {"Constant"}}).resourceNames(), Contains("grid"));
    EXPECT_THAT(inSteps.patch().resourceNames(), testing::UnorderedElementsAreArray(atOnce.patch().resourceNames()));
    EXPECT_THAT(inSteps.patch().result.log.edits, IsEmpty());
}

TEST(RecordPatch, CopiesAHelperForEachRecordThatReachesIt) {
    for (const std::string_view variant : {"dxil", "sm66.dxil", "od_debug.dxil"}) {
        Libraries libraries({text("features/dxr_noinline_helper.lib.{}", variant)});
        EXPECT_THAT(libraries.patch().resourceNames(), Each(AllOf(testing::Ne("Surface"), testing::Ne("faceNormals"))));
        EXPECT_TRUE(findDefinition(libraries.front(), "Lit_for_MirrorHit"));
        EXPECT_TRUE(findDefinition(libraries.front(), "FaceNormal_for_MirrorHit"));
    }
}

TEST(RecordPatch, FollowsCallsIntoOtherLibraries) {
    Libraries libraries({"records/linked.callers.dxil", "records/linked.callee.dxil"});
    const dxil::Shader& callers = libraries.patch().shaders[0];
    const auto tintRead = [&](std::string_view shader) {
        return RecordMachine(libraries.shaders[1], calleeOf(callers, calleeOf(callers, shader)))
                   .operands(ir::Op::Ret, 0)
                   .at(0) &
               0xFFFF;
    };
    EXPECT_EQ(tintRead("Near"), RecordMachine::kRecordOffset + 32 + 4);
    EXPECT_EQ(tintRead("Far"), RecordMachine::kRecordOffset + 40 + 4);
    EXPECT_EQ(calleeOf(callers, "Twin"), calleeOf(callers, "Near"));
    // Global has no local root signature, so its callee keeps the binding.
    EXPECT_EQ(calleeOf(callers, "Global"), "Tint");
    EXPECT_THAT(RecordMachine(libraries.shaders[1], "Tint").tablesRead(), IsEmpty());
    EXPECT_THAT(Libraries({"records/linked.callers.dxil"}).patch().result.log.notes,
                ElementsAre(HasSubstr("No library here defines Tint")));
}

TEST(RecordPatch, TakesEachLibrarysOwnAssociationsForExportsOfOneName) {
    Libraries libraries({"features/dxr_table_offsets.lib.dxil", "features/dxr_table_offsets.lib.sm66.dxil"});
    libraries.patch();
    EXPECT_EQ(libraries.shaders[0].resources.size(), libraries.shaders[1].resources.size());
    EXPECT_EQ(libraries.shaders[1].findResource(dxil::ResourceClass::Srv, 1)->space,
              libraries.shaders[0].findResource(dxil::ResourceClass::Srv, 1)->space);
}

TEST(RecordPatch, ReadsTheRaygenTableInFunctionsThatTheHostLaunches) {
    Libraries libraries({"records/linked.callee.dxil"});
    ir::Module& module = libraries.front().module;
    module.editFunction(findDefinition(libraries.front(), "Tint")).attributes =
        module.internAttributes({{{.attributes = {{.key = "exp-shader"}}}}});
    libraries.patch(withLocals("RootConstants(num32BitConstants=4, b0)"));
    EXPECT_THAT(RecordMachine(libraries.front(), "Tint").tablesRead(),
                ElementsAre("RayGenShaderTable t2, space214743647"));
    EXPECT_THAT(libraries.front().entries, IsEmpty());
}

TEST(RecordPatch, StepsAsideForTheUsersNamesAndRefusesItsSpaces) {
    Libraries libraries({kViews});
    libraries.patch(withLocals("DescriptorTable(SRV(t6))"));
    EXPECT_EQ(libraries.resource("Constants").binding(), "b0");
    EXPECT_EQ(libraries.resource("Constants.1").binding(), "b0, space214743647");

    Libraries squatter({kViews});
    squatter.resource("volume").space = patch::kTableSpace + 10;
    EXPECT_THAT(squatter.refusal(withLocals("SRV(t0)")),
                HasSubstr("volume (t10, space214743657) is in a space that the patch needs"));
}

TEST(RecordPatch, RefusesBindingsThatCannotWork) {
    const std::tuple<std::string_view, std::string_view, std::string_view> cases[] = {
        {kArrays, "DescriptorTable(SRV(t4, numDescriptors=5))",
         "Constant: grid takes t4-t9, but parameter 0, range 0 has only t4-t8"},
        {kArrays, "DescriptorTable(SRV(t5, numDescriptors=9))", "grid takes t4-t9"},
        {kArrays, "DescriptorTable(SRV(t12, numDescriptors=unbounded), SRV(t2))",
         "is appended after an unbounded range"},
        {kViews, "SRV(t6)", "floatMap is a texture, which the root descriptor in parameter 0 cannot back"},
        {kViews, "SRV(t8)", "typed is a typed buffer"},
        {kViews, "UAV(u0)", "appended is a UAV with a counter"},
        {kViews, "SRV(t11)", "Measures: sized goes to GetDimensions, which cannot be done on a root descriptor"},
        {kViews, "SRV(t0, visibility=SHADER_VISIBILITY_PIXEL)", "is visible to one stage only"},
        {kViews, "RootConstants(num32BitConstants=1017, b1)", "makes a record of 4100 bytes"},
    };
    for (const auto& [library, signature, message] : cases)
        EXPECT_THAT(Libraries({library}).refusal(withLocals(signature)), HasSubstr(message));
    EXPECT_THAT(Libraries({"check/dxr_conflicting_associations.lib.dxil"}).refusal(),
                HasSubstr("GlassHit: it has two different local root signatures"));
}

TEST(RecordPatch, TakesVersion12AndNeedsTheLocalFlag) {
    patch::RecordPatchOptions options = withLocals("CBV(b1), StaticSampler(s5, flags=UINT_BORDER_COLOR)");
    EXPECT_THAT(Libraries({kViews}).patch(options).resourceNames(), Not(Contains("Record")));
    options.application.subobjects[0].rootSignature.flags = 0;
    EXPECT_THAT(Libraries({kViews}).refusal(options), HasSubstr("lacks the flag LOCAL_ROOT_SIGNATURE"));
}

TEST(RecordPatch, ChecksItsOptionsAndChangesNothingWhenItFails) {
    Libraries libraries({kViews});
    const std::string before = dxil::disassemble(libraries.front());
    EXPECT_THAT(libraries.refusal({.exports = {"Nowhere"}}), HasSubstr("'Nowhere'"));
    EXPECT_THAT(libraries.refusal({.descriptorBytes = 0}), HasSubstr("cannot be 0"));
    EXPECT_THAT(libraries.refusal({.samplerDescriptorBytes = 0}), HasSubstr("cannot be 0"));
    EXPECT_THAT(libraries.refusal({.identifierBytes = 30}), HasSubstr("multiple of 4"));
    EXPECT_THAT(libraries.refusal(withLocals("DescriptorTable(SRV(t0)), SRV(t11)")), HasSubstr("Measures"));
    EXPECT_EQ(dxil::disassemble(libraries.front()), before);
    EXPECT_THAT(Libraries({"records/linked.callee.dxil"}).refusal({.exports = {"Tint"}}),
                HasSubstr("no ray-tracing shader"));
}

TEST(RecordPatch, KeepsSharedHelpersAsTheyAreForOtherEntryPoints) {
    for (const std::string_view name : {"records/everything.lib.dxil", "records/everything.lib.sm69.dxil"}) {
        Libraries libraries({name});
        EXPECT_EQ(calleeOf(libraries.patch().front(), "CS"), "H");
        EXPECT_EQ(calleeOf(libraries.front(), "G"), "H_for_Hit");
        EXPECT_THAT(libraries.resourceNames(), AllOf(Contains("mats"), Not(Contains("img"))));
    }
}

TEST(RecordPatch, ExtendsTheGlobalRootSignaturesOfAllLibrariesAlike) {
    Libraries libraries({"run/rt_two_libraries.lib.dxil", "run/rt_two_libraries.hit.lib.dxil"});
    libraries.patch();
    const StateObject state =
        valueOf(buildStateObject(std::array<const dxil::Shader*, 2>{&libraries.front(), &libraries.shaders[1]}));
    EXPECT_EQ(*state.globalRootSignature(*state.findExport("Hit")),
              *state.globalRootSignature(*state.findExport("Miss")));
    EXPECT_THAT(boundBy(state, 0), Each(BoundBy::Global));
    EXPECT_THAT(boundBy(state, 1), Each(BoundBy::Global));
    EXPECT_THAT(libraries.result.log.notes,
                Contains(HasSubstr("MainGlobals now has, from parameter 3 on: SRV(t0, space=214743647)")));
}

TEST(RecordPatch, LeavesNoLocalBindingInAnyRunnableLibrary) {
    for (const std::string& name : test::dataFiles("run", ".lib.dxil")) {
        Libraries libraries({name});
        const StateObject state = valueOf(buildStateObject(libraries.patch().front()));
        EXPECT_THAT(boundBy(state, 0), Not(Contains(BoundBy::Local))) << name;
    }
}

}  // namespace
}  // namespace dxlens::raytracing
