#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace dxlens::urb {
namespace {

TEST(PatchUrbRun, InstancesViewsAndNarrowValuesKeepTheirResults) {
    const test::ProgramResult run =
        test::runDxlens({"run", test::dataPath("urb/instanced.run.json"), "--patch", "urb"});
    EXPECT_EQ(run.status, 0) << run.errors;
    EXPECT_THAT(run.output, testing::HasSubstr("48 values are as expected"));
}

}  // namespace
}  // namespace dxlens::urb
