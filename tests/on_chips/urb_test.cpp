#include "core/chips/chips.h"
#include "core/run/child.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/urb/chain.h"
#include "tests/support/data.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

// ANV is not IGC, so these hold our model to it only where the hardware leaves a compiler no choice. Skylake has the
// legacy order of the factors in every version of Mesa.
namespace dxlens::urb {
namespace {

using llvm::StringRef;

/// ANV's dump of the hull shader, and of the commands that size the URB. Those appear only when work is submitted,
/// so this is a run, whose results mean nothing.
std::string dumpOfAnv(const scenario::Scenario& scenario, std::span<const dxil::ShaderPtr> shaders) {
    std::string dump;
    run::ChildSetting setting{.environment = test::valueOf(environmentFor(*chips::findChip("skylake"))),
                              .output = &dump};
    setting.environment.insert(setting.environment.end(),
                               {"INTEL_DEBUG=tcs,bat", "INTEL_DECODE_FILTERS=3DSTATE_URB_HS"});
    llvm::consumeError(run::askChild({.device = "Intel"}, scenario, shaders, setting).takeError());
    return dump;
}

uint32_t numberAfter(StringRef dump, StringRef words) {
    uint32_t number = 0;
    if (dump.rsplit(words).second.consumeInteger(10, number))
        throw std::runtime_error(text("ANV printed no number after '{}'", words.str()));
    return number;
}

/// The dwords of the patch header to which the hull shader's final form stores this kind of factor.
std::set<uint32_t> dwordsStored(StringRef dump, FactorKind kind) {
    const StringRef location = kind == FactorKind::Outer ? "SLOT_TESS_LEVEL_OUTER" : "SLOT_TESS_LEVEL_INNER";
    std::set<uint32_t> dwords;
    for (const StringRef line : llvm::split(dump.rsplit("NIR (final form)").second, '\n')) {
        if (!line.contains("@store_output") || !line.contains(location))
            continue;
        const uint32_t first = kSlotDwords * numberAfter(line, "(base=") + numberAfter(line, "component=");
        for (const char component : line.split("wrmask=").second.split(',').first)
            dwords.insert(first + static_cast<uint32_t>(StringRef("xyzw").find(component)));
    }
    return dwords;
}

std::set<uint32_t> dwordsOf(const FactorRun& run) {
    std::set<uint32_t> dwords;
    for (uint32_t index = 0; index < run.count; ++index)
        dwords.insert(run.dword(index));
    return dwords;
}

std::vector<std::string> tessellatedScenarios() {
    std::vector<std::string> files = {"examples/pn_triangles.run.json", "examples/terrain_quads.run.json",
                                      "urb/instanced.run.json"};
    llvm::copy_if(test::dataFiles("run", scenario::kFileSuffix), std::back_inserter(files),
                  [](StringRef file) { return file.starts_with("run/tess_"); });
    return files;
}

class UrbOnAnv : public testing::TestWithParam<std::string> {};

TEST_P(UrbOnAnv, HasOurHeadersAndStride) {
    const scenario::Scenario scenario = test::valueOf(scenario::loadScenario(test::dataPath(GetParam())));
    const std::vector<dxil::ShaderPtr> shaders = test::valueOf(run::loadShaders(scenario));
    const HullLayout ours = analyzeChain(shaders).layout.hull;
    const std::string dump = dumpOfAnv(scenario, shaders);

    const StringRef vertexMap = StringRef(dump).rsplit("TCS Input VUE map").second.split("\n\n").first;
    EXPECT_TRUE(vertexMap.contains(text("[{}] VARYING_SLOT_POS\n", kPositionSlot))) << vertexMap.str();
    EXPECT_TRUE(vertexMap.contains(text("[{}] VARYING_SLOT_CLIP_DIST0\n", kFirstClipSlot))) << vertexMap.str();

    const StringRef patchMap = StringRef(dump).rsplit("TCS Output PUE map").second.split("\n\n").first;
    EXPECT_EQ(patchMap.count("TESS_LEVEL"), kPatchHeaderSlots);
    for (const FactorKind kind : {FactorKind::Outer, FactorKind::Inner})
        EXPECT_EQ(dwordsStored(dump, kind), dwordsOf(factorRun(ours.domain, kind)));
    EXPECT_EQ(numberAfter(patchMap, "/patch, "), ours.pointAttributes);

    // ANV places the patch constants its own way, so their size is taken from it. The field counts from 0.
    const uint32_t slots = numberAfter(patchMap, " slots, ") + ours.outputPoints * ours.pointAttributes;
    EXPECT_EQ((numberAfter(dump, "HS URB Entry Allocation Size: ") + 1) * kAllocationBytes,
              allocatedFor(slots * kSlotBytes));
}

INSTANTIATE_TEST_SUITE_P(OnChips, UrbOnAnv, testing::ValuesIn(tessellatedScenarios()));

}  // namespace
}  // namespace dxlens::urb
