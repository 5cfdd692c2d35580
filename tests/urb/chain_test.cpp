#include "core/urb/explain.h"
#include "tests/urb/support.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::urb {
namespace {

using dxil::Stage;
using test::spelled;
using test::writesOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::UnorderedElementsAre;

struct Pipeline {
    explicit Pipeline(std::vector<dxil::ShaderPtr> loaded, const Options& options = {})
        : shaders(std::move(loaded)), chain(analyzeChain(shaders, options)) {}
    explicit Pipeline(const std::string& stem, const Options& options = {})
        : Pipeline(test::loadStages(stem), options) {}

    const ChainStage& operator[](Stage stage) const { return *chain.find(stage); }
    const Entry& operator[](EntryKind kind) const { return *chain.find(kind); }

    /// What a dword holds: "NORMAL z", "outer[0] U=0".
    std::string cell(EntryKind kind, uint32_t dword) const {
        const Cell& found = (*this)[kind].slots.at(dword / kSlotDwords).cells[dword % kSlotDwords];
        return found.name.empty() ? "" : found.name + " " + found.note;
    }

    std::vector<dxil::ShaderPtr> shaders;
    Chain chain;
};

uint32_t pushedInSinglePatchMode(const std::string& stem) {
    return Pipeline(stem, {.dispatch = DispatchMode::SinglePatch}).chain.layout.hull.pushedAttributes();
}

TEST(UrbChain, TrianglesWithThreeRows) {
    const Pipeline tri("urb/example_a");
    EXPECT_THAT(tri.chain.findings, IsEmpty());
    EXPECT_THAT(writesOf(tri[Stage::Vertex].merged), UnorderedElementsAre("(0, 0xFF)", "(2, 0xFF)", "(4, 0xFF)"));
    EXPECT_EQ(tri[EntryKind::Vertex].usedBytes, 96U);
    EXPECT_EQ(tri[EntryKind::Vertex].allocatedBytes, 128U);

    EXPECT_EQ(tri.chain.layout.hull.pushedAttributes(), 4U);
    EXPECT_EQ(pushedInSinglePatchMode("urb/example_a"), 4U);
    const ChainStage& hull = tri[Stage::Hull];
    EXPECT_THAT(spelled(hull.merged, MessageKind::Pushed), ElementsAre("(2, 3) as 36"));
    EXPECT_THAT(spelled(hull.merged, MessageKind::Pulled), ElementsAre("(id, 2)", "(id, 4)"));
    EXPECT_EQ(tri[EntryKind::Hull].usedBytes, 176U);
    EXPECT_EQ(tri[EntryKind::Hull].allocatedBytes, 192U);
    EXPECT_THAT(writesOf(hull.messages),
                ElementsAre("(3*id + 2, 0xF)", "(3*id + 3, 0x7)", "(3*id + 4, 0x3)", "(0, 0xF)", "(1, 0xF)", "(1, 0x8)",
                            "(1, 0x4)", "(1, 0x2)", "(1, 0x1)"));
    EXPECT_THAT(writesOf(hull.merged), ElementsAre("(3*id + 2, 0x7F)", "(3*id + 4, 0x3)", "(0, 0xFF)"));

    EXPECT_THAT(spelled(tri[Stage::Domain].messages, MessageKind::Pushed),
                UnorderedElementsAre("(9) as 36", "(1) as 4"));
    EXPECT_EQ(tri.cell(EntryKind::Hull, 4), "inner[0] inside");
    EXPECT_EQ(tri.cell(EntryKind::Hull, 38), "NORMAL z");
    // 3 points of 9 values and 4 factors, in 48 dwords.
    EXPECT_EQ(tri[EntryKind::Hull].lostBytes(), (48U - 31) * 4);
}

TEST(UrbChain, AVertexEntryHasRoomForItsInputs) {
    const auto shader = std::make_shared<dxil::Shader>(*test::loadShader("urb/example_b.vs.dxil"));
    dxil::Signature& inputs = shader->entries[0].signature(dxil::SignatureKind::Input);
    const auto allocated = [&] { return analyzeChain(std::vector<dxil::ShaderPtr>{shader}).entries[0].allocatedBytes; };
    ASSERT_EQ(dxil::usedRows(inputs), 1U);
    EXPECT_EQ(allocated(), 64U);
    inputs.push_back({.semantic = "WORLD", .indices = {0, 1, 2, 3, 4, 5}, .rows = 6, .startRow = 1, .startCol = 0});
    inputs.push_back({.indices = {0}, .kind = dxil::SemanticKind::VertexID, .startRow = 7, .startCol = 0});
    inputs.push_back({.indices = {0}, .kind = dxil::SemanticKind::InstanceID, .startRow = 8, .startCol = 0});
    EXPECT_EQ(allocated(), 128U);  // the two IDs share a slot
    inputs.push_back({.semantic = "TINT", .indices = {0}, .startRow = 9, .startCol = 0});
    EXPECT_EQ(allocated(), 192U);
}

TEST(UrbChain, QuadsWithSixteenPoints) {
    const Pipeline quad("urb/example_b");
    EXPECT_THAT(writesOf(quad[Stage::Vertex].merged), ElementsAre("(2, 0xFF)"));
    EXPECT_EQ(quad[EntryKind::Vertex].usedBytes, 64U);
    EXPECT_EQ(quad.chain.layout.hull.pushedAttributes(), 0U);
    EXPECT_EQ(pushedInSinglePatchMode("urb/example_b"), 2U);
    EXPECT_EQ(quad[EntryKind::Hull].usedBytes, 416U);
    EXPECT_EQ(quad[EntryKind::Hull].allocatedBytes, 448U);
    EXPECT_EQ(quad[EntryKind::Hull].slots[9].region, Region::Padding);

    const ChainStage& hull = quad[Stage::Hull];
    EXPECT_THAT(writesOf(hull.messages),
                ElementsAre("(id + 10, 0x7)", "(0, 0xF)", "(1, 0xF)", "(1, 0x8)", "(1, 0x4)", "(1, 0x2)", "(1, 0x1)",
                            "(0, 0x8)", "(0, 0x4)", "(2, 0x7)", "(8, 0xF)"));
    EXPECT_THAT(writesOf(hull.merged), ElementsAre("(id + 10, 0x7)", "(0, 0xFF)", "(2, 0x7)", "(8, 0xF)"));
    EXPECT_THAT(spelled(quad[Stage::Domain].messages, MessageKind::Pushed),
                UnorderedElementsAre("(8) as 32", "(15) as 60", "(0) as 0"));
    EXPECT_EQ(quad.cell(EntryKind::Hull, 2), "inner[1] V");
    EXPECT_THAT(test::rulesOf(quad.chain.advice), ElementsAre("nothing-pushed", "empty-patch-rows"));
}

TEST(UrbChain, IsolinesWithAnInputThatMissesThePush) {
    const Pipeline lines("urb/example_c");
    EXPECT_THAT(writesOf(lines[Stage::Vertex].merged), ElementsAre("(2, 0xFF)", "(4, 0xFF)"));
    EXPECT_EQ(lines.chain.layout.hull.pushedAttributes(), 2U);
    EXPECT_EQ(pushedInSinglePatchMode("urb/example_c"), 4U);
    const ChainStage& hull = lines[Stage::Hull];
    EXPECT_THAT(spelled(hull.messages, MessageKind::Pushed), ElementsAre("(3, 3) as 28"));
    EXPECT_THAT(spelled(hull.messages, MessageKind::Pulled), Contains("(3, 4)"));
    EXPECT_EQ(lines[EntryKind::Hull].allocatedBytes, 128U);
    EXPECT_THAT(writesOf(hull.merged), ElementsAre("(2*id + 4, 0x3F)", "(0, 0xFF)", "(2, 0x1)"));
    EXPECT_EQ(lines.cell(EntryKind::Hull, 6), "outer[0] density");
    EXPECT_EQ(lines.cell(EntryKind::Hull, 7), "outer[1] detail");
    EXPECT_THAT(spelled(lines[Stage::Domain].messages, MessageKind::Pushed),
                testing::IsSupersetOf({"(2) as 8", "(7) as 28"}));
    ASSERT_THAT(test::rulesOf(lines.chain.advice), ElementsAre("nearly-pushed"));
    EXPECT_THAT(lines.chain.advice[0].text, HasSubstr("leaves out C."));
}

TEST(UrbChain, ClipDistancesAndDynamicIndices) {
    const Pipeline quad("urb/example_d");
    EXPECT_THAT(writesOf(quad[Stage::Vertex].merged),
                UnorderedElementsAre("(0, 0xFF)", "(2, 0xFF)", "(4, 0xFF)", "(6, 0xFF)", "(8, 0xFF)"));
    EXPECT_EQ(quad[EntryKind::Vertex].usedBytes, 160U);
    EXPECT_EQ(quad.cell(EntryKind::Vertex, 9), "SV_ClipDistance y");
    EXPECT_EQ(quad.cell(EntryKind::Vertex, 21), "SV_ClipDistance y");
    EXPECT_EQ(pushedInSinglePatchMode("urb/example_d"), 6U);
    EXPECT_EQ(quad[EntryKind::Hull].usedBytes, 480U);
    EXPECT_EQ(quad[EntryKind::Hull].allocatedBytes, 512U);

    const ChainStage& hull = quad[Stage::Hull];
    EXPECT_THAT(spelled(hull.merged, MessageKind::Pushed), ElementsAre("(1, 5) as 12"));
    EXPECT_THAT(spelled(hull.merged, MessageKind::Pulled), ElementsAre(MatchesRegex(R"(\(%.+, %.+ \+ 6\))")));
    EXPECT_THAT(writesOf(hull.merged),
                UnorderedElementsAre("(5*id + 10, 0x3F)", MatchesRegex(R"(\(5\*id \+ %.+ \+ 12, 0xF\))"),
                                     MatchesRegex(R"(\(1, 8 >> %.+\))"), "(0, 0xC)",
                                     MatchesRegex(R"(\(%.+ \+ 8, 0xF\))")));
    const auto factor = llvm::find_if(hull.merged, [](const Message& message) { return message.factorStep != 0; });
    ASSERT_NE(factor, hull.merged.end());
    for (uint32_t dword = 0; dword < 12; ++dword)
        EXPECT_EQ(factor->touches(dword), dword >= 4 && dword < 8) << dword;

    const ChainStage& domain = quad[Stage::Domain];
    EXPECT_THAT(spelled(domain.messages, MessageKind::Pushed), UnorderedElementsAre("(29) as 116", "(9) as 36"));
    ASSERT_THAT(spelled(domain.messages, MessageKind::Pulled), ElementsAre(MatchesRegex(R"(\(5\*%.+ \+ %.+ \+ 12\))")));
    const auto pulled = std::ranges::find(domain.messages, MessageKind::Pulled, &Message::kind);
    for (uint32_t slot = 0; slot < 36; ++slot)
        EXPECT_EQ(pulled->touches(slot * kSlotDwords), slot >= 10 && slot < 30 && slot % 5 >= 2) << slot;
    EXPECT_THAT(test::rulesOf(quad.chain.advice), Contains("dynamic-factors"));
}

TEST(UrbChain, OptionsChangeTheHeaderAndThePadding) {
    const Pipeline bare("urb/example_a", {.headerSlots = 0, .padsFactors = false});
    EXPECT_THAT(writesOf(bare[Stage::Vertex].merged), ElementsAre("(0, 0xFF)", "(2, 0xFF)"));
    EXPECT_THAT(spelled(bare[Stage::Hull].merged, MessageKind::Pushed), ElementsAre("(2, 1) as 36"));
    EXPECT_THAT(writesOf(bare[Stage::Hull].merged), Contains("(1, 0xF)"));

    const Pipeline wide("urb/example_a", {.headerSlots = 4});
    EXPECT_THAT(spelled(wide[Stage::Hull].merged, MessageKind::Pulled), ElementsAre("(id, 4)", "(id, 6)"));
}

TEST(UrbChain, DomainAndGeometrySides) {
    const Pipeline layers(test::loadStages("urb/layers", {"ds", "gs"}));
    EXPECT_THAT(writesOf(layers[Stage::Domain].merged), UnorderedElementsAre("(0, 0xF6)", "(2, 0xFF)", "(4, 0xFF)"));
    EXPECT_THAT(test::rulesOf(layers.chain.findings), ElementsAre("urb-dynamic-factor-read"));
    EXPECT_EQ(layers.cell(EntryKind::Domain, 1), "SV_RenderTargetArrayIndex x");

    // 3 vertices of 6 slots are 72 dwords. A count and cut bits come before the first emitted vertex.
    const ChainStage& geometry = layers[Stage::Geometry];
    EXPECT_THAT(spelled(geometry.merged, MessageKind::Pushed), UnorderedElementsAre("(2, 1)", "(2, 3)", "(2, 4)"));
    EXPECT_THAT(writesOf(geometry.merged),
                UnorderedElementsAre("(6*n + 4, 0xFF)", "(6*n + 6, 0xFF)", "(6*n + 8, 0xFF)"));
    EXPECT_EQ(layers[EntryKind::Geometry].usedBytes, (4U + 3 * 6) * kSlotBytes);
    EXPECT_EQ(layers[EntryKind::Geometry].allocatedBytes, 384U);
}

TEST(UrbChain, APassThroughHullShaderCopiesEachRow) {
    dxil::Shader hull = *test::loadShader("urb/example_a.hs.dxil");
    hull.entries.front().function = {};
    const StageSource source{&hull, &hull.entry()};
    EXPECT_THAT(writesOf(analyzeChain({&source, 1}).stages.front().merged),
                ElementsAre("(3*id + 2, 0x7F)", "(3*id + 4, 0x3)", "(0, 0xFF)"));
}

TEST(UrbChain, AReaderTakesItsWritersLayoutAndNamesTheMismatch) {
    const Pipeline mixed({test::loadShader("urb/example_d.vs.dxil"), test::loadShader("urb/example_a.hs.dxil"),
                          test::loadShader("urb/example_b.ds.dxil")});
    EXPECT_THAT(spelled(mixed[Stage::Hull].merged, MessageKind::Pushed), ElementsAre("(2, 5) as 36"));
    EXPECT_THAT(test::rulesOf(mixed.chain.findings), testing::IsSupersetOf({"urb-header-size", "urb-link", "urb-domain",
                                                                            "urb-point-count", "urb-point-stride"}));
    EXPECT_EQ(mixed.chain.findings.front().message, "the HS reads NORMAL, which the VS does not write");
}

TEST(UrbChain, EveryAccessOfTheCorpusLandsOnTheValueThatItNames) {
    for (const std::string folder : {"examples", "features", "generated", "run"}) {
        for (const std::string suffix : {".hs.dxil", ".ds.dxil"}) {
            for (const std::string& name : test::dataFiles(folder, suffix)) {
                const Pipeline alone({test::loadShader(name)});
                const ChainStage& stage = alone.chain.stages.front();
                for (const Message& message : stage.messages) {
                    const Entry& entry = alone[message.entry];
                    for (const Part& part : message.parts) {
                        const auto dword =
                            static_cast<uint32_t>(message.footprints[0].first * kSlotDwords + part.dword);
                        EXPECT_NE(alone.cell(entry.kind, dword), "") << name << " " << message.toText();
                        EXPECT_FALSE(explainDword(alone.chain, entry, dword).reasons.empty());
                    }
                    EXPECT_THAT(explainMessage(alone.chain, stage, message).title, HasSubstr(message.toText()));
                }
            }
        }
    }
}

TEST(UrbLayout, PushLimits) {
    const std::vector<std::pair<uint32_t, uint32_t>> limits = {{0, 96}, {1, 12}, {2, 6},  {3, 4}, {4, 2},
                                                               {6, 2},  {7, 0},  {13, 0}, {32, 0}};
    for (const auto& [points, limit] : limits)
        EXPECT_EQ(HullLayout{.inputPoints = points}.pushLimit(), limit) << points;
    EXPECT_EQ((HullLayout{.dispatch = DispatchMode::SinglePatch, .inputPoints = 32}.pushLimit()), 2U);
}

TEST(UrbLayout, DispatchModeFollowsThePlatform) {
    const HullLayout large{.inputPoints = 29, .outputPoints = 16};
    EXPECT_EQ(chooseDispatchMode({}, large, true), DispatchMode::EightPatch);
    EXPECT_EQ(chooseDispatchMode({.generation = 9}, large, false), DispatchMode::EightPatch);
    EXPECT_EQ(chooseDispatchMode({.generation = 9}, large, true), DispatchMode::SinglePatch);
    EXPECT_EQ(chooseDispatchMode({11, true}, large, false), DispatchMode::SinglePatch);
    EXPECT_EQ(chooseDispatchMode({.generation = 8}, large, false), DispatchMode::SinglePatch);
    EXPECT_EQ(large.instances(true), 16U);
    EXPECT_EQ((HullLayout{.dispatch = DispatchMode::SinglePatch, .outputPoints = 17}.instances(true)), 3U);
}

TEST(UrbLayout, GeometryControlData) {
    EXPECT_EQ(GeometryLayout{}.firstVertexSlot(), 2U);
    EXPECT_EQ((GeometryLayout{.hasStreams = true, .hasCuts = true}.firstVertexSlot()), 6U);
    EXPECT_EQ((GeometryLayout{.maxVertices = 256, .hasCuts = true}.firstVertexSlot()), 6U);
}

}  // namespace
}  // namespace dxlens::urb
