#include "core/debug/types.h"
#include "core/ir/parser.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::debug {
namespace {

/// A variable whose type has this name and one float.
VariableType typeNamed(const std::string& name) {
    const ir::Module module = test::valueOf(ir::parseAssembly(text(R"(
!variables = !{{!0}}
!0 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "value", scope: !1, type: !1)
!1 = !DICompositeType(tag: DW_TAG_class_type, name: "{}", size: 32, elements: !2)
!2 = !{{!3}}
!3 = !DIDerivedType(tag: DW_TAG_member, name: "_11", baseType: !4, size: 32)
!4 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
)",
                                                                   name)));
    return describeVariable(module, module.metadata.find("variables").front(), dxil::SourceMap());
}

TEST(VariableTypes, ADamagedNameStillGivesTheComponents) {
    EXPECT_EQ(typeNamed("matrix<unsigned int, 1, 1>").name, "uint1x1");
    EXPECT_THAT(typeNamed("matrix<").components, testing::ElementsAre(testing::Field(&Component::path, "._11")));
    std::string nested;
    for (int level = 0; level < 200'000; ++level)
        nested += "vector<";
    EXPECT_EQ(typeNamed(nested).components.size(), 1U);
}

}  // namespace
}  // namespace dxlens::debug
