#include "core/dxil/signature_access.h"
#include "core/viewid/conservative.h"
#include "core/viewid/misses.h"
#include "core/viewid/names.h"
#include "core/viewid/serialized.h"
#include "core/viewid/storage.h"
#include "tests/support/data.h"

#include <deque>
#include <gmock/gmock.h>

namespace dxlens::viewid {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct GapCase {
    const char* file;
    Gap gap;
    std::vector<uint32_t> soundWords;
};

void PrintTo(const GapCase& gapCase, std::ostream* stream) {
    *stream << gapCase.file;
}

class SoundAnalysis : public testing::TestWithParam<GapCase> {};

TEST_P(SoundAnalysis, FindsWhatDxcMissesAndSaysWhy) {
    const dxil::ShaderPtr shader = test::loadShader(text("viewid_gaps/{}.dxil", GetParam().file));
    const Analysis sound(*shader, shader->entry(), Mode::Sound);
    EXPECT_EQ(toMetadataWords(sound.state()), GetParam().soundWords);
    const std::vector<Miss> misses = findMisses(shader->entry(), computeState(*shader, shader->entry()), sound);
    EXPECT_EQ(misses.empty(), GetParam().gap == Gap::None);
    EXPECT_THAT(misses, Each(Field(&Miss::gap, GetParam().gap)));
}

INSTANTIATE_TEST_SUITE_P(
    Gaps, SoundAnalysis,
    testing::Values(GapCase{"c1.ps", Gap::None, {1, 3, 7, 7}},
                    GapCase{"u1.vs", Gap::PhiChoice, {5, 2, 1, 3, 0, 0, 0, 3}},
                    GapCase{"u2.vs", Gap::PhiChoice, {5, 2, 1, 3, 0, 0, 0, 3}},
                    GapCase{"u3.vs", Gap::StoreIndex, {0, 5, 17}}, GapCase{"u4.ps", Gap::EvaluatedRead, {1, 1, 1}},
                    GapCase{"u5.vs", Gap::RayQuery, {0, 1, 1}}, GapCase{"u6.vs", Gap::Call, {0, 1, 1}},
                    GapCase{"u7.vs", Gap::UavRoundTrip, {1, 1, 1, 1}}, GapCase{"u8.ps", Gap::Discard, {1, 1, 1, 1}},
                    GapCase{"u9.gs", Gap::Topology, {4, 4, 0, 1, 2, 4, 8, 0, 0, 0}},
                    GapCase{"u10.ms", Gap::StoreIndex, {0, 4, 15, 0}}));

TEST(SoundPrecision, KeepsCallsQueriesAndUavsApart) {
    for (const char* entry : {"calls", "queries", "uavs"}) {
        const dxil::ShaderPtr shader = test::loadShader(text("viewid/precision.{}.dxil", entry));
        EXPECT_EQ(computeState(*shader, shader->entry(), Mode::Sound).outputs[0].viewIdMask(), ScalarSet(0b01))
            << entry;
    }
}

TEST(Analyses, EachHoldsTheOneBefore) {
    for (const std::string& name : test::dataFiles("features")) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        if (!hasState(*shader))
            continue;
        ASSERT_TRUE(canAnalyze(*shader)) << name;
        const State sound = computeState(*shader, shader->entry(), Mode::Sound);
        EXPECT_THAT(cellsBeyond(computeState(*shader, shader->entry()), sound), IsEmpty()) << name;
        EXPECT_THAT(cellsBeyond(sound, conservativeMap(*shader, shader->entry())), IsEmpty()) << name;
    }
}

TEST(Analyses, TheSoundOneWithoutItsGapsIsDxcs) {
    size_t withGaps = 0;
    for (const char* folder : {"features", "generated", "viewid", "viewid_gaps"}) {
        for (const std::string& name : test::dataFiles(folder)) {
            const dxil::ShaderPtr shader = test::loadShader(name);
            if (!hasState(*shader))
                continue;
            ASSERT_TRUE(canAnalyze(*shader)) << name;
            const Analysis sound(*shader, shader->entry(), Mode::Sound);
            const State dxc = computeState(*shader, shader->entry());
            EXPECT_TRUE(sound.stateWithoutGaps() == dxc) << name;
            withGaps += sound.state() == dxc ? 0 : 1;
        }
    }
    EXPECT_GT(withGaps, 5U);
}

TEST(Analyses, BoundWhatDxcCopiesBetweenControlPoints) {
    const dxil::ShaderPtr shader = test::loadShader("viewid/shared_static.hs.dxil");
    const State least = computeState(*shader, shader->entry(), Mode::DxcAtLeast);
    const State most = computeState(*shader, shader->entry());
    const State stored = *test::valueOf(storedState(*shader));
    EXPECT_EQ(least.outputs[0].viewIdMask(), ScalarSet(0b10));
    EXPECT_EQ(most.outputs[0].viewIdMask(), ScalarSet(0b11));
    EXPECT_THAT(cellsBeyond(least, stored), IsEmpty());
    EXPECT_THAT(cellsBeyond(stored, most), IsEmpty());
}

TEST(Chains, RunFromTheReadToTheStoreForEveryCell) {
    for (const char* stage : {"vs", "hs", "ds"}) {
        const dxil::ShaderPtr shader = test::loadShader(text("features/viewid_dependencies.{}.dxil", stage));
        const dxil::EntryPoint& entry = shader->entry();
        const Analysis analysis(*shader, entry, Mode::Dxc);
        for (const Cell& cell : cellsBeyond(analysis.state(), {})) {
            const Chain chain = analysis.chain(cell);
            ASSERT_GE(chain.size(), 2U);
            EXPECT_EQ(chain.front().link, Link::Read);
            EXPECT_EQ(gapOf(chain), Gap::None);
            const auto read = dxil::signatureAccess(shader->module, chain.front().instruction, entry.stage);
            if (cell.source.kind == Source::Kind::ViewId)
                EXPECT_EQ(dxil::opcodeOf(shader->module, chain.front().instruction), dxil::DxOp::ViewID);
            else
                EXPECT_TRUE(scalarsOf(entry.signature(read->signature)[read->element])[cell.source.scalar]);
            const auto store = dxil::signatureAccess(shader->module, chain.back().instruction, entry.stage);
            EXPECT_TRUE(scalarsOf(entry.signature(store->signature)[store->element])[cell.output]);
        }
    }
}

TEST(Chains, MarkEachLinkAsDataControlOrMemory) {
    const auto linksOf = [](std::string_view name) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        std::string links;
        for (const Step& step : Analysis(*shader, shader->entry(), Mode::Sound).chain({}))
            links += text("{} ", nameOf(step.link));
        return links;
    };
    EXPECT_EQ(linksOf("viewid_gaps/u2.vs.dxil"), "read data data control data ");
    EXPECT_EQ(linksOf("viewid_gaps/u7.vs.dxil"), "read data memory data data ");
    EXPECT_EQ(linksOf("viewid_gaps/u4.ps.dxil"), "");
}

class ViewStorage : public testing::Test {
protected:
    Instancing propagate(std::initializer_list<std::string_view> names) {
        std::vector<StageState> stages;
        for (const std::string_view name : names) {
            const dxil::Shader& shader = *shaders_.emplace_back(test::loadShader(text("{}.dxil", name)));
            stages.push_back({&shader.entry(), &states_.emplace_back(computeState(shader, shader.entry()))});
        }
        return propagateViews(stages);
    }

private:
    std::vector<dxil::ShaderPtr> shaders_;
    std::deque<State> states_;
};

TEST_F(ViewStorage, FollowsTheViewThroughEveryStage) {
    const Instancing result =
        propagate({"viewid/chain.vs", "viewid/chain.hs", "viewid/chain.ds", "viewid/chain.gs", "viewid/chain.ps"});
    EXPECT_THAT(result.mismatches, IsEmpty());
    EXPECT_THAT(result.perViewTessFactors, ElementsAre("SV_TessFactor"));
    EXPECT_EQ(result.effectiveMasks[1][0], ScalarSet(0xF0));
    EXPECT_EQ(result.effectiveMasks[2][0], ScalarSet(0xF1));
    EXPECT_EQ(result.effectiveMasks[4][0], ScalarSet(0x0F));

    // HS inputs, DS inputs and patch constants, GS inputs, the stream in rows and in scalars, PS inputs.
    ASSERT_EQ(result.storage.size(), 7U);
    EXPECT_THAT(result.storage[0].needed, ElementsAre(2, 3, 4, 5));
    // Both factors stay in one column, though only the first depends on the view.
    EXPECT_THAT(result.storage[2].needed, ElementsAre(2, 4, 6, 8));
    EXPECT_THAT(result.storage[5].needed, ElementsAre(64 * 8, 64 * 13, 64 * 18, 64 * 23));
    EXPECT_TRUE(result.storage[5].fits(2));
    EXPECT_FALSE(result.storage[5].fits(3));
}

TEST_F(ViewStorage, CountsRowsNotScalars) {
    const Storage storage = propagate({"check/viewid_four_views.vs", "check/viewid_four_views.ps"}).storage.at(0);
    EXPECT_EQ(storage.perViewScalars, 32U);
    EXPECT_EQ(storage.sharedScalars, 2U);
    EXPECT_THAT(storage.needed, ElementsAre(9, 17, 25, 33));
}

TEST_F(ViewStorage, PairsElementsByPosition) {
    const Instancing result = propagate({"viewid/chain.vs", "viewid/chain.face"});
    ASSERT_EQ(result.mismatches.size(), 1U);
    EXPECT_EQ(result.mismatches[0].produced.semantic, "EYE");
    EXPECT_EQ(result.mismatches[0].consumed.semantic, "SV_IsFrontFace");
}

TEST_F(ViewStorage, ChargesAMeshShaderForWholeGroupsAndTheViewportIndex) {
    constexpr uint64_t kPerView = 4 * 16 * 256;
    constexpr uint64_t kViewportIndex = 4 * 32;
    const Storage storage = propagate({"viewid/chain.ms"}).storage.at(0);
    EXPECT_EQ(storage.needed[0], kPerView + kViewportIndex);
    EXPECT_EQ(storage.needed[1], 2 * kPerView + kViewportIndex);
    EXPECT_FALSE(storage.fits(2));
}

}  // namespace
}  // namespace dxlens::viewid
