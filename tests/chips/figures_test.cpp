#include "core/chips/chips.h"
#include "core/chips/figures.h"
#include "core/chips/reply.h"
#include "tests/support/data.h"

namespace dxlens::chips {
namespace {

constexpr RegisterFile kGcn{256, 4, 10};
constexpr RegisterFile kRdna2{512, 4, 16};
constexpr RegisterFile kRdna3{768, 4, 16};

Occupancy occupancyWith(RegisterFile file, uint32_t waveSize, double registers, double reportedWaves) {
    Executable executable{.waveSize = waveSize,
                          .statistics = {{"VGPRs", "", registers}, {"Subgroups per SIMD", "", reportedWaves}}};
    executable.figures = figuresOf(executable.statistics);
    return occupancyOf(executable, file);
}

TEST(Chips, AreFoundInAnyCaseOrByTheirVendor) {
    EXPECT_EQ(findChip("NAVI21")->name, "navi21");
    EXPECT_EQ(findChip("amd")->name, "navi31");
    EXPECT_EQ(findChip("Intel")->name, "b580");
    EXPECT_EQ(findChip("llvmpipe"), nullptr);
    EXPECT_EQ(findChip(""), nullptr);
}

TEST(DriverFigures, AreOnlyThoseThatTheDriverTells) {
    const std::vector<Statistic> statistics = {
        {"Spilled VGPRs", "", 3}, {"Spilled SGPRs", "", 4}, {"Instruction Count", "", 90}, {"Latency", "", 7}};
    EXPECT_EQ(figuresOf(statistics), (Figures{.spills = 7, .instructions = 90}));
}

TEST(DriverFigures, AddUpCodeAndTakeTheMostRegisters) {
    const Executable first{.figures = {.registers = 24, .codeBytes = 100}};
    const Executable second{.figures = {.registers = 48, .codeBytes = 50}};
    EXPECT_EQ(totalOf({&first, &second}), (Figures{.registers = 48, .codeBytes = 150}));
}

TEST(DriverOccupancy, NamesTheNextStepUp) {
    EXPECT_EQ(occupancyWith(kGcn, 64, 44, 5).next, (OccupancyStep{40, 6}));
    EXPECT_EQ(occupancyWith(kRdna2, 64, 104, 8).next, (OccupancyStep{96, 5}));
    EXPECT_EQ(occupancyWith(kRdna2, 32, 80, 12).next, (OccupancyStep{64, 16}));
    EXPECT_EQ(occupancyWith(kRdna3, 32, 120, 12).next, (OccupancyStep{96, 16}));
}

TEST(DriverOccupancy, HasNoNextStepAtTheTopOrUnderAnotherLimit) {
    EXPECT_EQ(occupancyWith(kRdna2, 32, 64, 16).next, std::nullopt);
    EXPECT_EQ(occupancyWith(kRdna2, 32, 80, 4).next, std::nullopt);
}

TEST(DriverOccupancy, CountsAWideWaveOnceOnRdna) {
    const Occupancy occupancy = occupancyWith(kRdna2, 64, 64, 16);
    EXPECT_EQ(occupancy.waves, 8U);
    EXPECT_EQ(occupancy.next, (OccupancyStep{56, 9}));
}

TEST(CompiledReply, ComesBackWhole) {
    const Executable executable{.name = "compute",
                                .stages = {dxil::Stage::Compute},
                                .waveSize = 32,
                                .figures = {.registers = 80},
                                .occupancy = occupancyWith(kRdna2, 32, 80, 12),
                                .statistics = {{"VGPRs", "vector registers", 80}},
                                .assembly = "s_endpgm"};
    const Compiled compiled{"device", "driver", "navi21", {executable}, {"a note"}};
    EXPECT_EQ(test::valueOf(decodeReply(encodeReply(compiled))), compiled);
}

}  // namespace
}  // namespace dxlens::chips
