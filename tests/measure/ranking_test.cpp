#include "core/measure/ranking.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::measure {
namespace {

using test::valueOf;
using testing::HasSubstr;
using Judged = LimitVerdict::Outcome;

Summary changed(std::string_view figure, Value before, Value after, std::string path = {}) {
    Summary summary{
        .path = std::move(path), .before = Values(allFigures().size()), .after = Values(allFigures().size())};
    summary.before[valueOf(findFigure(figure))] = before;
    summary.after[valueOf(findFigure(figure))] = after;
    return summary;
}

Judged judged(std::string_view limit, Value before, Value after) {
    return judge(valueOf(parseLimit(limit)), changed(limit.substr(0, limit.find('=')), before, after)).outcome;
}

TEST(Limits, AFigureMayReachItsLimitButNotPassIt) {
    EXPECT_EQ(judged("registers=64", 1, 64), Judged::Kept);
    EXPECT_EQ(judged("registers=64", 99, 65), Judged::Broken);
    EXPECT_EQ(judged("spills=+0", 3, 3), Judged::Kept);
    EXPECT_EQ(judged("spills=+0", 0, 1), Judged::Broken);
    EXPECT_EQ(judged("instructions=+5%", 100, 105), Judged::Kept);
    EXPECT_EQ(judged("instructions=+5%", 100, 106), Judged::Broken);
    EXPECT_EQ(judged("instructions=+5%", 0, 1), Judged::Broken);
}

TEST(Limits, FewerWavesAreWorse) {
    EXPECT_EQ(judged("waves=8", 1, 8), Judged::Kept);
    EXPECT_EQ(judged("waves=8", 1, 7), Judged::Broken);
    EXPECT_EQ(judged("waves=-0", 8, 16), Judged::Kept);
    EXPECT_EQ(judged("waves=-25%", 16, 10), Judged::Broken);
}

TEST(Limits, AnUnknownFigureKeepsNone) {
    EXPECT_EQ(judged("waves=8", 8, std::nullopt), Judged::Unknown);
    EXPECT_EQ(judged("unrolled_instructions=+1", std::nullopt, 5), Judged::Unknown);
}

TEST(Limits, AMistakeIsRefusedWithTheRightForm) {
    for (const char* limit :
         {"spills", "spills=", "spills=-1", "spills=5%", "spills=nan", "spills=1.2.3", "spills=++1"})
        EXPECT_THAT(test::errorOf(parseLimit(limit)), HasSubstr("spills=+8%")) << limit;
    EXPECT_THAT(test::errorOf(parseLimit("waves=+1")), HasSubstr("waves=-8"));
    EXPECT_THAT(test::errorOf(parseLimit("regsters=1")), HasSubstr("did you mean registers"));
}

TEST(Ranking, TheWorstComesFirstAndTheUnknownLast) {
    const auto sorted = [](std::string_view order, std::string_view figure) {
        std::vector<Summary> all = {changed(figure, 1, std::nullopt, "u"), changed(figure, 16, 12, "a"),
                                    changed(figure, 4, 8, "b"), changed(figure, 16, 16, "c")};
        sortBy(valueOf(parseOrder(order)), all);
        return all[0].path + all[1].path + all[2].path + all[3].path;
    };
    EXPECT_EQ(sorted("gpu.instructions", "gpu.instructions"), "cabu");
    EXPECT_EQ(sorted("change:loops", "loops"), "bcau");
    EXPECT_EQ(sorted("waves", "waves"), "bacu");
    EXPECT_EQ(sorted("change:waves", "waves"), "acbu");
}

TEST(Occupancy, TheSentenceNamesTheNextStepOrSaysThatRegistersAreNotTheLimit) {
    chips::Executable program{.figures = {.registers = 144},
                              .occupancy = {.waves = 10, .mostWaves = 16, .next = chips::OccupancyStep{120, 12}}};
    EXPECT_THAT(occupancySentence(program),
                HasSubstr("10 of 16 waves; it would hold 12 with at most 120 registers, 24 fewer"));
    program.occupancy.next.reset();
    EXPECT_THAT(occupancySentence(program), HasSubstr("fewer registers would not help"));
    EXPECT_EQ(occupancySentence({}), "");
}

}  // namespace
}  // namespace dxlens::measure
