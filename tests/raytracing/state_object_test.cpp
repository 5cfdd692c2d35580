#include "core/raytracing/records.h"
#include "tests/raytracing/libraries.h"

#include <gmock/gmock.h>

namespace dxlens::raytracing {
namespace {

using test::errorOf;
using test::valueOf;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kDefaults = "check/dxr_default_association.lib.dxil";

std::string localOf(const LoadedState& state, std::string_view name) {
    const Subobject* subobject = state.associated(state[name], Role::LocalRootSignature);
    return subobject ? subobject->name : "none";
}

auto finding(std::string_view rule, std::string_view subject) {
    return AllOf(Field(&Finding::rule, rule), Field(&Finding::subject, subject));
}

BoundBy sourceOf(const LoadedState& state, std::string_view resource) {
    const std::vector<dxil::Resource>& resources = state.libraries[0]->resources;
    return boundBy(state, 0).at(std::ranges::find(resources, resource, &dxil::Resource::name) - resources.begin());
}

TEST(Subobjects, AreReadFromRuntimeData) {
    std::vector<std::string> declarations;
    for (const Subobject& subobject :
         valueOf(readSubobjects(*test::loadShader("examples/raytracing_mistakes.lib.dxil"))))
        declarations.push_back(toHlsl(subobject));
    EXPECT_THAT(
        declarations,
        testing::IsSupersetOf({
            R"x(LocalRootSignature surfaceSignature = { "RootConstants(num32BitConstants=3, b0, space=1), DescriptorTable(SRV(t0, space=1))" };)x",
            R"(TriangleHitGroup surfaceGroup = { "", "SurfaceHit" };)",
            R"(ProceduralPrimitiveHitGroup puddleGroup = { "", "PuddleHit", "PuddleIntersect" };)",
            R"(SubobjectToExportsAssociation surfaceAssociation = { "surfaceSignature", "surfaceGroup" };)",
            "RaytracingShaderConfig shaderConfig = { 16, 8 };",
            "RaytracingPipelineConfig pipelineConfig = { 1 };",
        }));
}

TEST(Subobjects, AreReadFromMetadataInItsOwnOrder) {
    dxil::Shader library = *test::loadShader(kBareLibrary);
    ir::Module& module = library.module;
    const auto number = [&](uint32_t value) { return module.metadata.value(module.constantU32(value)); };
    const auto string = [&](std::string_view value) { return module.metadata.string(value); };
    const Subobject local = localRootSignature("Local", "SRV(t4)");
    std::vector<ir::ValueId> bytes;
    for (const uint8_t byte : rootsig::writeRootSignature(local.rootSignature))
        bytes.push_back(module.constantU8(byte));
    const ir::ValueId array =
        module.constantAggregate(module.types.array(module.types.integer(8), bytes.size()), bytes);
    module.metadata.setNamed(
        "dx.subobjects",
        {module.metadata.tuple({string("Group"), number(11), number(1), string("I"), string("A"), string("C")}),
         module.metadata.tuple({string("Local"), number(2), module.metadata.tuple({module.metadata.value(array)})})});

    const std::vector<Subobject> subobjects = valueOf(readSubobjects(library));
    ASSERT_EQ(subobjects.size(), 2);
    EXPECT_EQ(subobjects[0].hitGroup, (HitGroup{true, "A", "C", "I"}));
    EXPECT_EQ(subobjects[1], local);
}

TEST(Associations, ADefaultYieldsToAnExplicitOne) {
    const LoadedState state({kDefaults});
    EXPECT_EQ(localOf(state, "PlainGroup"), "PlainLocals");
    EXPECT_EQ(localOf(state, "Camera"), "PlainLocals");
    EXPECT_EQ(localOf(state, "MosaicGroup"), "MosaicLocals");
    EXPECT_EQ(localOf(state, "MosaicHit"), "MosaicLocals");
    EXPECT_THAT(state.findings, IsEmpty());
}

TEST(Associations, ADefaultStaysInItsLibrary) {
    const LoadedState state({"run/rt_two_libraries.lib.dxil", "run/rt_two_libraries.hit.lib.dxil", kBareLibrary});
    EXPECT_EQ(localOf(state, "Miss"), "MainLocals");
    EXPECT_EQ(localOf(state, "Group"), "HitLocals");
    EXPECT_EQ(localOf(state, "Sky"), "none");
    EXPECT_THAT(state.findings, IsEmpty());
}

TEST(Associations, TwoExplicitOnesConflictOnlyIfTheyDiffer) {
    EXPECT_THAT(LoadedState({"check/dxr_conflicting_associations.lib.dxil"}).findings,
                ElementsAre(finding("association-conflict", "GlassHit")));
    const ApplicationState equal = {{localRootSignature("A", "SRV(t0)"), localRootSignature("B", "SRV(t0)"),
                                     associationSubobject("A", {"Sky"}), associationSubobject("B", {"Sky"})}};
    EXPECT_THAT(LoadedState({kBareLibrary}, equal).findings, IsEmpty());
}

TEST(Associations, TwoDefaultsAreAmbiguousUnlessOneHasAnEmptyList) {
    ApplicationState application = {{localRootSignature("A", "SRV(t0)"), localRootSignature("B", "SRV(t1)")}};
    EXPECT_THAT(LoadedState({kBareLibrary}, application).findings,
                ElementsAre(Field(&Finding::rule, "association-ambiguous")));
    application.subobjects.push_back(associationSubobject("B", {}));
    const LoadedState state({kBareLibrary}, application);
    EXPECT_EQ(localOf(state, "Sky"), "B");
    EXPECT_THAT(state.findings, IsEmpty());
}

TEST(Associations, TheApplicationOverridesLibrariesButNotCollections) {
    ApplicationState application = {{localRootSignature("Own", "UAV(u7)")}};
    const LoadedState direct({kDefaults}, application);
    EXPECT_EQ(localOf(direct, "MosaicGroup"), "Own");
    EXPECT_TRUE(direct["MosaicHit"].association(Role::LocalRootSignature)->overridden);
    EXPECT_THAT(direct.findings, IsEmpty());

    application.collections = {{"Materials", {"dxr_default_association.lib.dxil"}}};
    EXPECT_EQ(localOf(LoadedState({kDefaults}, application), "MosaicGroup"), "MosaicLocals");
    application.subobjects.push_back(associationSubobject("Own", {"PlainHit"}));
    EXPECT_THAT(LoadedState({kDefaults}, application).findings,
                ElementsAre(finding("association-conflict", "PlainHit")));
}

TEST(HitGroups, ShareOneLocalRootSignature) {
    ApplicationState application = applicationOf(R"x(
        "hit_groups": [{"name": "Leaf", "closest_hit": "Bounce", "any_hit": "Cutout"}],
        "local_root_signatures": [{"name": "A", "text": "SRV(t0)", "exports": ["Bounce"]}])x");
    EXPECT_EQ(localOf(LoadedState({kBareLibrary}, application), "Leaf"), "A");
    application.subobjects.push_back(localRootSignature("Default", "SRV(t1)"));
    EXPECT_THAT(LoadedState({kBareLibrary}, application).findings, ElementsAre(finding("hit-group-mismatch", "Leaf")));
}

TEST(HitGroups, TakeAssociationsThroughShadersOfAbsentLibraries) {
    constexpr std::string_view kGroups = "unchecked/groups.lib.dxil";
    const LoadedState alone({kGroups});
    EXPECT_EQ(localOf(alone, "Wall"), "Paint");
    EXPECT_EQ(localOf(alone, "Sky"), "none");
    EXPECT_EQ(doubtAboutRecord(alone, alone["Wall"]), "");
    EXPECT_EQ(localOf(LoadedState({kGroups}, {{localRootSignature("Own", "UAV(u7)")}}), "Wall"), "Own");

    const LoadedState state({kBareLibrary}, applicationOf(R"x(
        "hit_groups": [{"name": "Mixed", "closest_hit": "Bounce", "any_hit": "Far"}, {"name": "Open", "any_hit": "Gone"}],
        "local_root_signatures": [{"name": "A", "text": "SRV(t0)", "exports": ["Bounce"]},
                                  {"name": "B", "text": "SRV(t1)", "exports": ["Far"]}])x"));
    EXPECT_THAT(state.findings, Contains(finding("hit-group-mismatch", "Mixed")));
    EXPECT_THAT(doubtAboutRecord(state, state["Open"]), HasSubstr("no given library defines Gone"));
}

TEST(HitGroups, ReportAConflictOnAnAbsentShaderOnce) {
    const LoadedState state({kBareLibrary}, applicationOf(R"x(
        "hit_groups": [{"name": "One", "closest_hit": "Far"}, {"name": "Two", "closest_hit": "Far"}],
        "local_root_signatures": [{"name": "A", "text": "SRV(t0)", "exports": ["Far"]},
                                  {"name": "B", "text": "SRV(t1)", "exports": ["Far"]}])x"));
    EXPECT_THAT(state.findings, Contains(finding("association-conflict", "Far")).Times(1));
}

TEST(HitGroups, NeedShadersOfTheRightKinds) {
    EXPECT_THAT(LoadedState({"check/dxr_hit_group_wrong_kind.lib.dxil"}).findings,
                Contains(finding("hit-group-shader", "FenceHit")));
    const LoadedState state({kBareLibrary}, applicationOf(R"(
        "hit_groups": [{"name": "Box", "type": "procedural", "closest_hit": "Elsewhere"}, {"name": "Sky"}],
        "associations": [{"subobject": "Box", "exports": ["Bounce"]}])"));
    EXPECT_THAT(state.findings,
                ElementsAre(finding("unresolved-name", "Elsewhere"), finding("hit-group-type", "Box"),
                            finding("duplicate-export", "Sky"), finding("association-target", "BoxAssociation")));
}

TEST(Records, PlaceEachArgumentAtItsAlignment) {
    const RecordLayout layout = layOutRecord(
        localRootSignature(
            "", "RootConstants(num32BitConstants=3, b1), DescriptorTable(SRV(t2, numDescriptors=4), UAV(u0, offset=8)),"
                "SRV(t9), RootConstants(num32BitConstants=1, b2), StaticSampler(s0)")
            .rootSignature.parameters);
    const auto at = [](uint64_t offset) { return Field(&RecordField::offset, offset); };
    EXPECT_THAT(layout.fields, ElementsAre(at(32), at(48), at(56), at(64)));
    EXPECT_EQ(layout.fields[1].paddingBefore, 4);
    EXPECT_EQ(layout.size, 68);
    EXPECT_EQ(layout.stride, 96);
}

TEST(Records, SayWhatBindsEachResource) {
    const LoadedState state({"features/dxr_samplers_unbounded.lib.dxil"});
    EXPECT_EQ(sourceOf(state, "textures"), BoundBy::Local);
    EXPECT_EQ(sourceOf(state, "scene"), BoundBy::Global);
    EXPECT_EQ(sourceOf(state, "sharp"), BoundBy::Static);
    EXPECT_EQ(sourceOf(LoadedState({"features/dxr_noinline_helper.lib.sm66.dxil"}), "faceNormals"), BoundBy::Local);
    EXPECT_EQ(sourceOf(LoadedState({kBareLibrary}), "albedo"), BoundBy::Unknown);
    const ApplicationState one = {
        {localRootSignature("A", "DescriptorTable(SRV(t1, space=1))"), associationSubobject("A", {"Bounce"})}};
    EXPECT_EQ(sourceOf(LoadedState({kBareLibrary}, one), "albedo"), BoundBy::Mixed);
}

TEST(StateObjectFile, IsWrittenAsItIsRead) {
    const ApplicationState state = applicationOf(R"x(
        "global_root_signatures": [{"name": "Frame", "file": "dxr_no_subobjects.global.rts"}],
        "local_root_signatures": [{"name": "Material", "text": "CBV(b1)"}],
        "hit_groups": [{"name": "Ball", "closest_hit": "C", "intersection": "I"}],
        "associations": [{"subobject": "Material", "exports": ["Ball"]}],
        "shader_config": {"max_payload_bytes": 12, "max_attribute_bytes": 8},
        "pipeline_config": {"max_recursion_depth": 2, "flags": 256},
        "collections": [{"name": "Sky", "libraries": ["sky.dxil"], "state_object_config": {"flags": 1}}])x");
    ASSERT_EQ(state.subobjects.size(), 6);
    EXPECT_EQ(state.subobjects[0].rootSignature.parameters.size(), 2);
    EXPECT_TRUE(state.subobjects[1].rootSignature.isLocal());
    EXPECT_TRUE(state.subobjects[2].hitGroup.isProcedural);
    EXPECT_EQ(valueOf(parseApplicationState(writeApplicationState(state), "")), state);
}

TEST(StateObjectFile, ErrorsNameThePlace) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"{\n\"version\": 1,,", "line 2"},
        {"[]", "the file must be an object"},
        {"{}", "version is missing"},
        {R"({"version": 2})", "version is 2"},
        {R"({"version": 1, "hit_groups": [{"name": "A", "closesthit": "B"}]})",
         "hit_groups[0].closesthit is no key of a state object; write `closest_hit`"},
        {R"({"version": 1, "pipeline_config": {"max_recursion_depth": -1}})",
         "max_recursion_depth must be a whole number"},
        {R"({"version": 1, "local_root_signatures": [{"name": "A", "text": "SRV("}]})",
         "[0] is unusable: line 1, column 5"},
        {R"({"version": 1, "associations": [{"subobject": "A", "exports": "B"}]})", "exports must be a list"},
    };
    for (const auto& [json, message] : cases)
        EXPECT_THAT(errorOf(parseApplicationState(json, "")), HasSubstr(message));
}

}  // namespace
}  // namespace dxlens::raytracing
