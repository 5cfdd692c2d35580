#include "tests/fuzz/replay.h"

namespace dxlens::fuzz {
namespace {

class WindowReplay : public testing::TestWithParam<size_t> {};

TEST_P(WindowReplay, SurvivesSeededDamageAndNoticesSomeOfIt) {
    replay(windowTargets()[GetParam()]);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, WindowReplay, testing::Range<size_t>(0, windowTargets().size()),
                         [](const auto& info) { return std::string(windowTargets()[info.param].name); });

}  // namespace
}  // namespace dxlens::fuzz
