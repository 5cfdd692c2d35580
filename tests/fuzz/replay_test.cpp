#include "tests/fuzz/replay.h"

#include "tests/fuzz/readers.h"

#include <gtest/gtest.h>

namespace dxlens::fuzz {

Expected<run::FileContents> serveFile(const run::FileRequest& request) {
    Expected<run::FileContents> contents = run::serveInChild(request);
    if (contents)
        return contents;
    // A crash of the child is an error too, but it does not begin with the file.
    const std::string message = messageOf(contents.takeError());
    EXPECT_TRUE(message.starts_with(request.path)) << message;
    return failureFromText(message);
}

namespace {

class Replay : public testing::TestWithParam<size_t> {};

TEST_P(Replay, SurvivesSeededDamageAndNoticesSomeOfIt) {
    replay(coreTargets()[GetParam()]);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::Range<size_t>(0, coreTargets().size()),
                         [](const auto& info) { return std::string(coreTargets()[info.param].name); });

}  // namespace
}  // namespace dxlens::fuzz
