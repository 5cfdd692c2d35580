#include "core/ir/parser.h"
#include "core/ir/pointers.h"
#include "tests/support/data.h"

namespace dxlens::ir {
namespace {

TEST(Pointers, LeadToTheirBaseAndStopInACycle) {
    Module module = test::valueOf(parseAssembly(R"(
@shared = addrspace(3) global [4 x i32] zeroinitializer
define void @main() {
  %element = getelementptr [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 1
  %flat = addrspacecast i32 addrspace(3)* %element to i32*
  %real = bitcast i32* %flat to float*
  %next = getelementptr float, float* %real, i32 1
  ret void
}
)"));
    const ValueId next = module.instructions(module.findFunction("main"))[3];
    EXPECT_EQ(derivationOf(module, next).size(), 5U);
    EXPECT_EQ(baseOf(module, next), module.findGlobal("shared"));
    module.setOperand(next, 0, next);
    EXPECT_EQ(baseOf(module, next), next);
}

}  // namespace
}  // namespace dxlens::ir
