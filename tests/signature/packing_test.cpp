#include "core/signature/conservative.h"
#include "core/signature/draft.h"
#include "core/signature/explain.h"
#include "core/signature/hlsl_struct.h"
#include "core/signature/validity.h"
#include "tests/signature/declarations.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::signature {
namespace {

using dxil::SignatureKind;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Locations = std::vector<Location>;

constexpr std::string_view kMixed = "float2 UV; float SV_ClipDistance; uint ID; float W[2]; float4 SV_Position; "
                                    "uint SV_RenderTargetArrayIndex";

Locations packed(std::string_view members, Strategy strategy, Site site = {Point::VSOut}) {
    return pack(declare(members, site.point), site, strategy).locations;
}

SignatureAnalysis outputsOf(std::string_view members) {
    const dxil::Shader shader = shaderOf(dxil::Stage::Vertex, {.outputs = std::string(members)});
    return analyzeSignatures(shader, shader.entry())[1];
}

/// The rule that refuses the last member at `spot`, once the others lie at `taken`.
std::optional<Rule> ruleAt(std::string_view members, const Locations& taken, Location spot, Site site = {Point::PSIn}) {
    const dxil::Signature elements = declare(members, site.point);
    Grid grid;
    for (uint32_t id = 0; id < taken.size(); ++id)
        grid.place(shapeOf(elements[id], id, site), taken[id]);
    const std::optional<Refusal> refusal = grid.check(shapeOf(elements.back(), taken.size(), site), spot);
    return refusal ? std::optional(refusal->rule) : std::nullopt;
}

std::vector<std::string> brokenRules(const dxil::Signature& elements, Point point) {
    std::vector<std::string> rules;
    for (const Finding& finding : checkSignature(elements, {point}))
        rules.push_back(finding.rule);
    return rules;
}

TEST(SignaturePoints, ASemanticMeansDifferentThingsAtDifferentPoints) {
    using enum dxil::SemanticKind;
    EXPECT_EQ(interpretationOf(Position, Point::VSIn), Interpretation::Arbitrary);
    EXPECT_EQ(interpretationOf(Position, Point::MSOut), Interpretation::SystemValue);
    EXPECT_EQ(interpretationOf(Position, Point::MSPOut), Interpretation::Illegal);
    EXPECT_EQ(interpretationOf(PrimitiveID, Point::PSIn), Interpretation::SystemGenerated);
    EXPECT_EQ(interpretationOf(PrimitiveID, Point::GSVIn), Interpretation::Shadow);
    EXPECT_EQ(interpretationOf(PrimitiveID, Point::DSIn), Interpretation::NotInSignature);
    EXPECT_EQ(semanticKindOf("sv_TARGET"), Target);
    EXPECT_EQ(semanticKindOf("SV_Nothing"), std::nullopt);
}

TEST(SignatureGrid, EachRuleRefusesItsOwnCase) {
    EXPECT_EQ(ruleAt("float A[2]", {}, {31, 0}), Rule::PastLastRow);
    EXPECT_EQ(ruleAt("uint A[2]; uint SV_PrimitiveID", {{0, 0}}, {1, 1}), Rule::SystemValueInRange);
    EXPECT_EQ(ruleAt("uint SV_ViewportArrayIndex; uint A[2]", {{1, 3}}, {0, 0}), Rule::RangeOverSystemValue);
    EXPECT_EQ(ruleAt("float A[3]; float SV_TessFactor[2]", {{0, 0}}, {0, 3}, {Point::PCOut}), Rule::RangeBeyondFactor);
    EXPECT_EQ(ruleAt("float A; centroid float B", {{0, 0}}, {0, 1}), Rule::Interpolation);
    EXPECT_EQ(ruleAt("float A; half B", {{0, 0}}, {0, 1}, {Point::PSIn, true}), Rule::DataWidth);
    EXPECT_EQ(ruleAt("float3 A", {}, {0, 2}), Rule::PastLastColumn);
    EXPECT_EQ(ruleAt("float2 A; float2 B", {{0, 0}}, {0, 1}), Rule::Overlap);
    EXPECT_EQ(ruleAt("uint SV_PrimitiveID; uint A", {{0, 0}}, {0, 1}), Rule::ComponentOrder);
}

TEST(SignatureGrid, MinimumPrecisionSharesARowWithFullPrecision) {
    EXPECT_EQ(ruleAt("float A; half B", {{0, 0}}, {0, 1}), std::nullopt);
}

TEST(SignaturePacker, BothStrategiesPlaceAMixedSignature) {
    EXPECT_EQ(packed(kMixed, Strategy::PrefixStable), (Locations{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {5, 0}, {2, 1}}));
    EXPECT_EQ(packed(kMixed, Strategy::Optimized), (Locations{{2, 1}, {2, 3}, {1, 0}, {2, 0}, {0, 0}, {1, 1}}));
}

TEST(SignaturePacker, FixedPointsIgnoreTheStrategy) {
    for (const Strategy strategy : kStrategies) {
        EXPECT_EQ(packed("float A; float B[2]; float C", strategy, {Point::VSIn}), (Locations{{0, 0}, {1, 0}, {3, 0}}));
        EXPECT_EQ(packed("float SV_Target3; float SV_Depth", strategy, {Point::PSOut}), (Locations{{3, 0}, {}}));
    }
}

TEST(SignaturePacker, LeavesUnallocatedWhatDoesNotFit) {
    for (const Strategy strategy : kStrategies) {
        const Packing packing = pack(declare("float4 A[32]; float B"), {Point::VSOut}, strategy);
        EXPECT_EQ(packing.locations, (Locations{{0, 0}, {}}));
        EXPECT_FALSE(packing.isComplete());
    }
}

TEST(SignaturePacker, TracesEachRefusedSpotWithItsBlocker) {
    const Packing packing = pack(declare("uint A; float3 B; float2 C"), {Point::VSOut}, Strategy::PrefixStable);
    std::vector<std::tuple<Location, Rule, uint32_t>> trace;
    for (const Refusal& refusal : packing.stepOf(2)->refusals)
        trace.emplace_back(refusal.spot, refusal.rule, refusal.blocker);
    EXPECT_EQ(trace, (decltype(trace){{{0, -1}, Rule::Interpolation, 0},
                                      {{1, 0}, Rule::Overlap, 1},
                                      {{1, 1}, Rule::Overlap, 1},
                                      {{1, 2}, Rule::Overlap, 1}}));
}

TEST(SignaturePacker, ReproducesAndReportsDxcsOverlappingCullArray) {
    const SignatureAnalysis analysis = outputsOf("float SV_ClipDistance; float4 A; float SV_CullDistance[2]");
    EXPECT_EQ(locationOf(analysis.elements[2]), (Location{0, 1}));
    EXPECT_THAT(explainElement(analysis, 2).reasons, Contains(HasSubstr("A is in the way")));
    EXPECT_THAT(brokenRules(analysis.elements, Point::VSOut), ElementsAre("signature-placement"));
}

TEST(SignaturePacker, PrefixStablePackingOfAPrefixIsAPrefix) {
    std::mt19937 random(1);
    for (int round = 0; round < 100; ++round) {
        std::vector<std::string> members = randomMembers(random);
        Locations whole = packed(llvm::join(members, ";"), Strategy::PrefixStable);
        members.pop_back();
        whole.pop_back();
        EXPECT_EQ(packed(llvm::join(members, ";"), Strategy::PrefixStable), whole);
    }
}

TEST(SignatureCorpus, LocationsMasksAndValidityAgreeWithDxc) {
    for (const char* folder : {"examples", "features", "signature"}) {
        for (const std::string& name : test::dataFiles(folder)) {
            SCOPED_TRACE(name);
            const dxil::ShaderPtr shader = test::loadShader(name);
            EXPECT_THAT(checkSignatures(*shader), IsEmpty());
            dxil::Shader refreshed = *shader;
            refreshMasks(refreshed);
            for (size_t index = 0; index < shader->entries.size(); ++index) {
                EXPECT_EQ(refreshed.entries[index].signatures, shader->entries[index].signatures);
                for (const SignatureAnalysis& analysis : analyzeSignatures(*shader, shader->entries[index]))
                    EXPECT_TRUE(analysis.compiledWith());
            }
        }
    }
}

TEST(SignatureMasks, TheTrueMaskHasWhatDxcMisses) {
    const dxil::ShaderPtr shader = test::loadShader("signature/evaluated.ps.dxil");
    const SignatureUse inputs = analyzeUse(*shader, shader->entry())[SignatureKind::Input];
    EXPECT_EQ(inputs[0].dxc, Masks{});
    EXPECT_EQ(inputs[0].actual, Masks{0b10});
    EXPECT_EQ(inputs[1].dxc, Masks{});
    EXPECT_EQ(inputs[1].actual, Masks{0b1});
    EXPECT_EQ(inputs[2].actual, (Masks{0b101, 0b100}));
    EXPECT_EQ(inputs[2].usageByRow[0], 0b100);
    EXPECT_EQ(inputs[2].usageByRow[1], 0b101);
    EXPECT_THAT(explainElement(analyzeSignatures(*shader, shader->entry()).front(), 0).reasons,
                Contains(HasSubstr("DXC's usage mask lacks y")));
}

TEST(ConservativeMap, JoinsEveryReadInputToEveryWrittenOutput) {
    const dxil::ShaderPtr shader = test::loadShader("signature/evaluated.ps.dxil");
    EXPECT_THAT(conservativeState(*shader, shader->entry()),
                ElementsAre(16, 4, 0, 15, 0, 0, 15, 15, 0, 0, 15, 0, 15, 0, 15, 0, 15, 0));
}

TEST(ConservativeMap, ADomainShadersPatchConstantsAreInputs) {
    const dxil::Shader shader = shaderOf(dxil::Stage::Domain, {"float A", "float2 B", "float3 C"});
    EXPECT_THAT(conservativeState(shader, shader.entry()), ElementsAre(4, 4, 3, 0, 0, 0, 4, 3, 3, 3, 0));
}

TEST(SignatureValidity, NamesEachKindOfFault) {
    const auto rulesOf = [](std::string_view members, Point point = Point::VSOut) {
        const dxil::Signature elements = declare(members, point);
        return brokenRules(movedTo(elements, pack(elements, {point}, Strategy::PrefixStable).locations), point);
    };
    EXPECT_THAT(rulesOf(kMixed), IsEmpty());
    EXPECT_THAT(rulesOf("float UV[2]; float uv1"), ElementsAre("signature-duplicate"));
    EXPECT_THAT(rulesOf("float SV_Depth"), ElementsAre("signature-semantic"));
    EXPECT_THAT(rulesOf("float " + std::string(65, 'N')), ElementsAre("signature-semantic"));
    EXPECT_THAT(rulesOf("float3 SV_Position"), ElementsAre("signature-type"));
    EXPECT_THAT(rulesOf("float4 SV_Position1"), ElementsAre("signature-index"));
    EXPECT_THAT(rulesOf("float4 SV_Position[2]"), ElementsAre("signature-index"));
    EXPECT_THAT(rulesOf("float SV_Target8", Point::PSOut), ElementsAre("signature-index"));
    EXPECT_THAT(rulesOf("float4 A[32]; float B"), ElementsAre("signature-placement"));

    const dxil::Signature threeRows = declare("float SV_ClipDistance; float SV_ClipDistance1; float SV_CullDistance");
    EXPECT_THAT(brokenRules(movedTo(threeRows, Locations{{0, 0}, {1, 0}, {2, 0}}), Point::VSOut),
                ElementsAre("signature-clip-cull"));
    dxil::Signature linearInteger = movedTo(declare("uint A"), Locations{{0, 0}});
    linearInteger[0].interpolation = dxil::Interpolation::Linear;
    EXPECT_THAT(brokenRules(linearInteger, Point::VSOut), ElementsAre("signature-interpolation"));
}

TEST(SignatureValidity, AMeshShadersTwoSignaturesShareTheRows) {
    dxil::Shader shader = shaderOf(dxil::Stage::Mesh, {.outputs = "float4 A[20]", .patchConstants = "float4 B[13]"});
    shader.form = dxil::Form::Listing;
    EXPECT_THAT(checkSignatures(shader), ElementsAre(testing::Field(&Finding::rule, "signature-mesh-rows")));
}

TEST(SignatureExplanation, MergesRowsThatWereRefusedForOneReason) {
    const SignatureAnalysis analysis = outputsOf("float3 A; float3 B; uint C; float2 D");
    EXPECT_THAT(explainElement(analysis, 3).reasons,
                ElementsAre(HasSubstr("declaration order"),
                            "Not in registers 0 to 1: there are no 2 free columns side by side.",
                            "Not in register 2: C is nointerpolation, and a register has one interpolation mode.",
                            "The first spot that accepts it is register 3.xy."));
    EXPECT_EQ(summarize(outputsOf(kMixed), 0), "6 of 32 rows; optimized packing would save 2");
}

TEST(SignatureDraft, SortingNeverCostsARow) {
    const SignatureAnalysis wasteful = outputsOf("float A; float B; float3 C; float3 D");
    EXPECT_EQ(usedRows(wasteful.elements), 3U);
    EXPECT_EQ(usedRows(analyzeDraft(wasteful, sortedForPacking(draftOf(wasteful.elements, 0), wasteful.site)).elements),
              2U);

    std::mt19937 random(2);
    for (int round = 0; round < 50; ++round) {
        const SignatureAnalysis analysis = outputsOf(llvm::join(randomMembers(random), ";"));
        const Draft sorted = sortedForPacking(draftOf(analysis.elements, 0), analysis.site);
        EXPECT_EQ(sorted.size(), analysis.elements.size());
        EXPECT_LE(usedRows(analyzeDraft(analysis, sorted).elements), usedRows(analysis.elements));
    }
}

TEST(SignatureDraft, TheModeFollowsTheType) {
    dxil::SignatureElement element = declare("centroid float A").front();
    setType(element, dxil::ComponentType::F16, Point::VSOut);
    EXPECT_EQ(element.interpolation, dxil::Interpolation::Centroid);
    setType(element, dxil::ComponentType::U32, Point::VSOut);
    EXPECT_EQ(element.interpolation, dxil::Interpolation::Constant);
    setType(element, dxil::ComponentType::F32, Point::VSOut);
    EXPECT_EQ(element.interpolation, dxil::Interpolation::Linear);
}

TEST(HlslStruct, IsValidWhateverTheSemanticsAreCalled) {
    dxil::Signature elements = declare("float4 SV_Position; float3 POSITION; centroid half2 SAMPLE1[2]; uint X");
    elements[3].semantic = "A;\n}";
    EXPECT_EQ(hlslStruct(elements, {Point::VSOut}), R"(struct VSOut
{
    float4 position : SV_Position;
    float3 position_2 : POSITION;
    centroid min16float2 sample1Value[2] : SAMPLE1;
    uint a___ : A___;
};
)");
}

}  // namespace
}  // namespace dxlens::signature
