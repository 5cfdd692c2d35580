#include "tests/urb/support.h"

namespace dxlens::urb {
namespace {

using dxil::TessDomain;

/// The eight dwords of the patch header, with a dash for each that holds no factor.
std::string reversedHeaderOf(TessDomain domain) {
    const Entry entry = hullEntry({}, {.domain = domain, .factors = FactorOrder::Reversed});
    std::string names;
    for (const Slot& slot : entry.slots)
        for (const Cell& cell : slot.cells)
            names += cell.role == CellRole::Factor ? cell.name + " " : "- ";
    return names;
}

TEST(UrbFactorOrder, ReversedHeadersStartAtDwordZero) {
    EXPECT_EQ(reversedHeaderOf(TessDomain::Quad), "outer[0] outer[1] outer[2] outer[3] inner[0] inner[1] - - ");
    EXPECT_EQ(reversedHeaderOf(TessDomain::Triangle), "outer[0] outer[1] outer[2] - inner[0] - - - ");
    EXPECT_EQ(reversedHeaderOf(TessDomain::Isoline), "outer[1] outer[0] - - - - - - ");
}

TEST(UrbFactorOrder, MovesTheWritesAndKeepsTheSize) {
    const std::vector<dxil::ShaderPtr> shaders = test::loadStages("urb/example_a");
    const Chain legacy = analyzeChain(shaders, {.padsFactors = false});
    const Chain reversed = analyzeChain(shaders, {.padsFactors = false, .factors = FactorOrder::Reversed});
    EXPECT_THAT(test::writesOf(legacy.find(dxil::Stage::Hull)->merged), testing::Contains("(1, 0xF)"));
    EXPECT_THAT(test::writesOf(reversed.find(dxil::Stage::Hull)->merged), testing::Contains("(0, 0x17)"));
    EXPECT_EQ(reversed.layout.hull.usedBytes(), legacy.layout.hull.usedBytes());
}

TEST(UrbFactorOrder, FindsEachValueInALegacyEntry) {
    const HullLayout quad{.domain = TessDomain::Quad, .factors = FactorOrder::Reversed};
    for (uint32_t dword = 0; dword < 6; ++dword)
        EXPECT_EQ(legacyDwordOf(quad, dword), 7 - dword);
    EXPECT_EQ(legacyDwordOf(quad, 9), 9U);
    EXPECT_EQ(legacyDwordOf({.domain = TessDomain::Quad}, 7), 7U);
}

}  // namespace
}  // namespace dxlens::urb
