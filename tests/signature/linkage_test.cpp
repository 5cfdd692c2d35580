#include "core/signature/input_layout.h"
#include "core/signature/linkage.h"
#include "tests/signature/declarations.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::signature {
namespace {

using dxil::Shader;
using dxil::Stage;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

testing::Matcher<Finding> isFinding(const std::string& rule, const std::string& words,
                                    Severity severity = Severity::Error) {
    return AllOf(Field(&Finding::rule, rule), Field(&Finding::message, HasSubstr(words)),
                 Field(&Finding::severity, severity), Field(&Finding::fix, Not(IsEmpty())));
}

std::vector<Finding> check(const std::vector<Shader>& shaders, std::optional<uint32_t> stream = {}) {
    std::vector<dxil::ShaderPtr> pointers;
    for (const Shader& shader : shaders)
        pointers.push_back(std::make_shared<Shader>(shader));
    return checkLinkage(pointers, stream);
}

Shader vertex(const std::string& outputs) {
    return shaderOf(Stage::Vertex, {.outputs = outputs});
}

Shader pixel(const std::string& inputs) {
    return shaderOf(Stage::Pixel, {.inputs = inputs});
}

std::vector<Finding> checkLink(const std::string& outputs, const std::string& inputs) {
    return check(std::vector{vertex(outputs), pixel(inputs)});
}

Shader withPatch(Shader shader, dxil::TessDomain domain, uint32_t points) {
    shader.entries.front().tessellation = {.inputControlPoints = points,
                                           .outputControlPoints = points,
                                           .domain = domain,
                                           .output = dxil::TessOutput::TriangleCw};
    return shader;
}

TEST(StagePairs, FollowThePipelineWhateverTheOrderOfFiles) {
    using enum Stage;
    EXPECT_THAT(stagePairs(std::vector{Pixel, Domain, Vertex, Hull}),
                ElementsAre(StagePair{2, 3}, StagePair{3, 1}, StagePair{1, 0}));
    EXPECT_THAT(stagePairs(std::vector{Vertex, Hull, Pixel}), ElementsAre(StagePair{0, 1}));
    EXPECT_THAT(stagePairs(std::vector{Compute, Pixel, Library}), IsEmpty());
}

TEST(Linkage, AcceptsWhatD3D12Accepts) {
    EXPECT_THAT(checkLink("float4 SV_Position; float3 A; float4 B", "float4 SV_Position; float2 a"), IsEmpty());
    EXPECT_THAT(checkLink("float4 A", "centroid float4 A"), IsEmpty());
    EXPECT_THAT(checkLink("float4 A[2]", "float4 A0; float4 A1"), IsEmpty());
    EXPECT_THAT(checkLink("float4 A", "float4 A; uint SV_IsFrontFace; uint SV_SampleIndex"), IsEmpty());
    EXPECT_THAT(checkLink("float4 A", "float4 A; uint SV_ShadingRate"), IsEmpty());
}

TEST(Linkage, RefusesDifferentDeclarations) {
    EXPECT_THAT(checkLink("float A", "float A; float B2"), ElementsAre(isFinding("link-missing", "B2")));
    EXPECT_THAT(checkLink("float A[2]", "float A[4]"), ElementsAre(isFinding("link-missing", "A2-3")));
    EXPECT_THAT(checkLink("uint A", "int A"),
                ElementsAre(isFinding("link-type", "A is uint in the vertex shader but int")));
    EXPECT_THAT(checkLink("float3 A", "float4 A"), ElementsAre(isFinding("link-mask", "float3")));

    Shader native = pixel("half A");
    native.flags = maskOf(dxil::ShaderFlag::NativeLowPrecision);
    EXPECT_THAT(check({vertex("half A"), native}), ElementsAre(isFinding("link-precision", "min16float")));

    Shader plain = vertex("float4 SV_Position");
    plain.entries.front().signatures[1][0].kind = dxil::SemanticKind::Arbitrary;
    EXPECT_THAT(check({plain, pixel("float4 SV_Position")}), ElementsAre(isFinding("link-system-value", "user data")));
}

TEST(Linkage, WantsTheWholeWidthAfterAMeshShader) {
    const Shader mesh = shaderOf(Stage::Mesh, {.outputs = "float4 A", .patchConstants = "uint2 B"});
    EXPECT_THAT(check({mesh, pixel("uint2 B; float4 A")}), IsEmpty());
    EXPECT_THAT(check({mesh, pixel("float2 A; uint B")}),
                ElementsAre(isFinding("link-mask", "A is float4"), isFinding("link-mask", "B is uint2")));
}

TEST(Linkage, GeneratesNoPrimitiveIdAfterAMeshOrGeometryShader) {
    const Shader reader = pixel("float4 A; uint SV_PrimitiveID; uint SV_IsFrontFace");
    EXPECT_THAT(check({vertex("float4 A"), reader}), IsEmpty());
    for (const Stage stage : {Stage::Mesh, Stage::Geometry})
        EXPECT_THAT(check({shaderOf(stage, {.outputs = "float4 A"}), reader}),
                    ElementsAre(isFinding("link-missing", "SV_PrimitiveID")));
    EXPECT_THAT(check({shaderOf(Stage::Geometry, {.outputs = "float4 A; uint SV_PrimitiveID"}), reader}), IsEmpty());
    EXPECT_THAT(
        check({shaderOf(Stage::Mesh, {.outputs = "float4 A", .patchConstants = "uint SV_PrimitiveID"}), reader}),
        IsEmpty());
}

TEST(Linkage, AnUnwrittenInputIsAnErrorOnlyIfNoneOfItIsWritten) {
    Shader producer = vertex("float3 A");
    uint8_t& written = producer.entries.front().signatures[1][0].usageMask;
    written = 0b001;
    EXPECT_THAT(check({producer, pixel("float3 A")}),
                ElementsAre(isFinding("link-unwritten", "A.yz", Severity::Warning)));
    written = 0;
    EXPECT_THAT(check({producer, pixel("float3 A")}), ElementsAre(isFinding("link-unwritten", "A.xyz")));
}

TEST(Linkage, BlamesOnlyTheOmissionThatShiftsAnElement) {
    EXPECT_THAT(
        checkLink("float3 A; float HARMLESS; float4 GUILTY; float4 B", "float3 A; float4 B"),
        ElementsAre(isFinding("link-register", "B is written to register 2.xyzw but read from register 1.xyzw, "
                                               "because the pixel shader omits GUILTY, which comes before it")));
    EXPECT_THAT(checkLink("float2 A; float2 B; float4 C", "float4 C"),
                ElementsAre(isFinding("link-register", "omits A and B")));
    EXPECT_THAT(checkLink("float A; float B", "float B"), ElementsAre(isFinding("link-mask", "omits A")));
}

TEST(Linkage, BlamesOrderModesSizesAndGeneratedValues) {
    EXPECT_THAT(checkLink("float4 A; float4 B", "float4 B; float4 A"),
                ElementsAre(isFinding("link-register", "the vertex shader has A before it"),
                            isFinding("link-register", "the pixel shader has B before it")));
    EXPECT_THAT(checkLink("float2 A; float2 B", "centroid float2 A; float2 B"),
                ElementsAre(isFinding("link-register", "A is linear float2 in the vertex shader but centroid float2")));
    EXPECT_THAT(checkLink("float3 A; float2 B", "float2 A; float2 B"),
                ElementsAre(isFinding("link-register", "A is float3 in the vertex shader but float2")));
    EXPECT_THAT(checkLink("float4 A", "uint SV_IsFrontFace; float4 A"),
                ElementsAre(isFinding("link-register", "SV_IsFrontFace")));
}

TEST(Linkage, BlamesModesThatOnlyShiftAnElementTogether) {
    const std::vector<Finding> findings =
        checkLink("float4 WIDE; float2 A; float B", "centroid float4 WIDE; sample float2 A; noperspective float B");
    ASSERT_THAT(findings, ElementsAre(isFinding("link-register", "because A is linear float2 in the vertex shader")));
    EXPECT_THAT(findings[0].message, HasSubstr("and B is linear float in the vertex shader but noperspective float"));
    EXPECT_THAT(findings[0].fix, HasSubstr("Give A and B the same type and interpolation mode"));
}

TEST(Linkage, BlamesOptimizedPackingOnOneSide) {
    const Shader optimized = shaderOf(Stage::Vertex, {.outputs = "float A; float4 B", .strategy = Strategy::Optimized});
    EXPECT_THAT(
        check({optimized, pixel("float A; float4 B")}),
        AllOf(testing::SizeIs(2), testing::Each(isFinding("link-register", "only the vertex shader was compiled"))));
}

TEST(Linkage, OffersRelinkAndPointsAtTheRead) {
    const std::vector shaders = {test::loadShader("examples/link_mismatch.vs.dxil"),
                                 test::loadShader("examples/link_mismatch.ps.dxil")};
    const std::vector<Finding> findings = checkLinkage(shaders);
    ASSERT_THAT(findings,
                ElementsAre(isFinding("link-register", "omits NORMAL"), isFinding("link-register", "omits NORMAL")));
    EXPECT_EQ(findings[0].patch, "relink");
    EXPECT_EQ(findings[0].subject, "TEXCOORD0");
    EXPECT_EQ(findings[0].file, shaders[1]->path);
    EXPECT_TRUE(findings[0].instruction);
}

TEST(Linkage, FindsTheRasterizedStreamUnlessItIsGiven) {
    Shader geometry = shaderOf(Stage::Geometry, {.outputs = "float4 LOG"});
    const Shader drawn = vertex("float4 SV_Position; float A");
    for (dxil::SignatureElement output : drawn.entry().outputs()) {
        output.stream = 2;
        geometry.entries.front().signatures[1].push_back(output);
    }
    const std::vector shaders = {geometry, pixel("float4 SV_Position")};
    EXPECT_THAT(check(shaders), IsEmpty());
    EXPECT_THAT(check(shaders, 0), ElementsAre(isFinding("link-missing", "in stream 0")));
}

TEST(Linkage, AMeshShaderLinksByName) {
    Shader mesh = shaderOf(Stage::Mesh, {.outputs = "float4 A; float4 B", .patchConstants = "uint C"});
    EXPECT_THAT(check({mesh, pixel("uint C; float4 B")}), IsEmpty());
    EXPECT_THAT(check({mesh, pixel("uint D")}), ElementsAre(isFinding("link-missing", "D")));

    Shader amplification = shaderOf(Stage::Amplification, {});
    amplification.entries.front().payloadBytes = 16;
    EXPECT_THAT(check({amplification, mesh}), IsEmpty());
    mesh.entries.front().payloadBytes = 32;
    EXPECT_THAT(check({amplification, mesh}), ElementsAre(isFinding("link-payload", "16 bytes")));
}

TEST(Linkage, HullAndDomainShadersMustAgreeInFull) {
    using enum dxil::TessDomain;
    const Shader hull =
        withPatch(shaderOf(Stage::Hull, {"", "float3 A; float4 B", "float SV_TessFactor[3]"}), Triangle, 3);
    const Shader domain = shaderOf(Stage::Domain, {"float3 A; float4 B", "", "float SV_TessFactor[3]"});
    EXPECT_THAT(check({hull, withPatch(domain, Triangle, 3)}), IsEmpty());
    EXPECT_THAT(check({hull, withPatch(domain, Quad, 4)}),
                ElementsAre(isFinding("tess-domain", "quad"), isFinding("tess-control-points", "3 control points")));
    EXPECT_THAT(check({hull, shaderOf(Stage::Domain, {"float3 A"})}),
                ElementsAre(isFinding("tess-signature", "B"), isFinding("tess-signature", "SV_TessFactor")));

    EXPECT_THAT(check({vertex(""), hull}), IsEmpty());
    EXPECT_THAT(check({vertex(""), hull, pixel("")}), ElementsAre(isFinding("tess-stage-missing", "no domain shader")));

    Shader geometry = shaderOf(Stage::Geometry, {});
    geometry.entries.front().geometry.input = dxil::InputPrimitive::Line;
    EXPECT_THAT(check({hull, domain, geometry}), ElementsAre(isFinding("link-primitive", "triangles")));
}

std::vector<Finding> checkLayout(const std::string& inputs, const std::vector<InputElement>& layout) {
    return checkInputLayout(shaderOf(Stage::Vertex, {.inputs = inputs}), layout);
}

TEST(InputLayout, FeedsEveryRowButTheGeneratedOnes) {
    const std::vector<InputElement> layout = {{"position", 0, "DXGI_FORMAT_R32G32B32_FLOAT"},
                                              {"WORLD", 0, "R16G16B16A16_SNORM", 1, 0, true, 1},
                                              {"SPARE", 0, "R8_UINT"}};
    EXPECT_THAT(checkLayout("float4 POSITION; uint SV_VertexID; float4 WORLD", layout), IsEmpty());
    EXPECT_THAT(checkLayout("float4 WORLD[2]", layout), ElementsAre(isFinding("input-missing", "WORLD1")));
    EXPECT_THAT(checkLayout("float SPARE", layout), ElementsAre(isFinding("input-type", "R8_UINT", Severity::Warning)));
}

TEST(InputLayout, IsCheckedInItself) {
    const InputElement plain = {"A", 0, "R32_FLOAT"};
    EXPECT_THAT(checkLayout("", {plain, plain}), ElementsAre(isFinding("input-duplicate", "A0")));
    EXPECT_THAT(checkLayout("", {{"A1", 0, "R32_FLOAT"}}), ElementsAre(isFinding("input-semantic-digit", "A1")));
    EXPECT_THAT(checkLayout("", {{"A", 0, "R32_UNORM"}}), ElementsAre(isFinding("input-format", "R32_UNORM")));
    EXPECT_THAT(checkLayout("", {{"A", 0, "R32_FLOAT", 32}}), ElementsAre(isFinding("input-slot", "32")));
    EXPECT_THAT(checkLayout("", {{"A", 0, "R32_FLOAT", 0, 6}}), ElementsAre(isFinding("input-alignment", "byte 6")));
    EXPECT_THAT(checkLayout("", {{"A", 0, "R16_FLOAT", 0, 6}}), IsEmpty());
    EXPECT_THAT(checkLayout("", {{"A", 0, "R32_FLOAT", 0, 0, false, 1}}),
                ElementsAre(isFinding("input-step-rate", "A0")));
    EXPECT_THAT(checkLayout("", {plain, {"B", 0, "R32_FLOAT", 0, 4, true, 1}}),
                ElementsAre(isFinding("input-slot-class", "B0 and A0")));
    std::vector<InputElement> many;
    for (uint32_t index = 0; index < 33; ++index)
        many.push_back({"A", index, "R32_FLOAT"});
    EXPECT_THAT(checkLayout("", many), ElementsAre(isFinding("input-count", "33")));
}

}  // namespace
}  // namespace dxlens::signature
