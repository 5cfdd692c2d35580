#include "tests/project/engine_files.h"

namespace dxlens::test {
namespace {

nlohmann::json reportOn(std::initializer_list<std::string_view> names, const char* command = "check") {
    std::vector<std::string> arguments = {command};
    for (const std::string_view name : names)
        arguments.push_back(enginePath(text("{}.dxil", name)));
    return lastJson(arguments);
}

TEST(Warnings, AnIndexIsSuspectOnlyIfLanesAreKnownToDiffer) {
    EXPECT_THAT(rulesIn(reportOn({"indices.uniform"})), IsEmpty());
    EXPECT_THAT(rulesIn(reportOn({"indices.uniform.od"})), IsEmpty());
    const nlohmann::json report = reportOn({"indices.varying"});
    std::vector<std::string> places;
    for (const nlohmann::json& finding : report["findings"])
        places.push_back(text("{} {}", finding["subject"].get<std::string>(), finding["source"]["line"].get<int>()));
    EXPECT_THAT(places, ElementsAre("tables 22", "ResourceDescriptorHeap 24", "tables 28"));
}

TEST(Warnings, AShaderThatWritesNothingHasItsLine) {
    const nlohmann::json report = reportOn({"indices.idle"});
    ASSERT_THAT(rulesIn(report), ElementsAre("writes-nothing?"));
    EXPECT_EQ(report["findings"][0]["source"]["line"], 35);
    EXPECT_THAT(rulesIn(lastJson({"check", dataPath("features/pixel_system_values.ps.empty.dxil")})), IsEmpty());
}

TEST(Warnings, CheckBlamesARayOnlyIfNoOrderOfTheTableHelps) {
    EXPECT_THAT(rulesIn(reportOn({"wrong-payload/s.lib"})), Contains("ray-payload?"));
    EXPECT_THAT(rulesIn(reportOn({"misses.same"})), Contains("ray-payload?"));
    EXPECT_THAT(reportOn({"misses.past"}).dump(), HasSubstr("selects record 2 of the miss table, which has 2"));
    EXPECT_THAT(rulesIn(reportOn({"misses.swapped"})), Not(Contains("ray-payload?")));
    EXPECT_THAT(rulesIn(reportOn({"misses.swapped"}, "sbt")), ElementsAre("ray-payload?", "ray-payload?"));
    EXPECT_FALSE(lastJson({"sbt", enginePath("misses.swapped.dxil"), "--miss", "Lit,Sky"}).contains("findings"));
    // Its miss shader has arguments, and two records.
    const std::string repeating = dataPath("run/rt_recursion.lib.dxil");
    EXPECT_FALSE(lastJson({"sbt", repeating}).contains("findings"));
    EXPECT_THAT(rulesIn(lastJson({"sbt", repeating, "--miss", "Miss"})), ElementsAre("ray-payload?"));
}

TEST(Warnings, ADepthPassAndItsColorPassNeedPrecise) {
    const auto findingsAmong = [](std::initializer_list<std::string_view> names) {
        const ScratchFolder folder;
        for (const std::string_view name : names)
            copyInto(folder, enginePath(text("passes.{}.dxil", name)), text("{}.dxil", name));
        return lastJson({"check", folder.path()})["findings"];
    };
    const nlohmann::json both = findingsAmong({"color", "depth", "shadow"});
    ASSERT_EQ(both.size(), 2U);
    EXPECT_EQ(both[1]["rule"], "position-not-precise");
    EXPECT_EQ(both[1]["source"]["line"], 10);
    EXPECT_THAT(both[1]["other_file"].dump(), HasSubstr("color.dxil"));
    EXPECT_EQ(findingsAmong({"color.precise", "depth"}).size(), 1U);
    EXPECT_EQ(findingsAmong({"color.precise", "depth.precise"}).size(), 0U);
    EXPECT_EQ(findingsAmong({"color", "color.precise", "shadow"}).size(), 0U);
}

}  // namespace
}  // namespace dxlens::test
