#include "core/debug/types.h"
#include "core/ir/debug_info.h"

#include <gmock/gmock.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <map>

namespace dxlens::debug {
namespace {

/// A debug node with these references. Its other references are none, and its other numbers 0.
ir::MetadataId addNode(ir::Module& module, uint8_t code, uint64_t tag,
                       const std::map<std::string_view, ir::MetadataId>& references) {
    ir::Metadata node;
    node.kind = ir::MetadataKind::Debug;
    node.debugCode = code;
    for (const ir::DebugField& field : ir::debugSchema(code)->fields) {
        if (field.isReference())
            node.operands.push_back(references.contains(field.name) ? references.at(field.name) : ir::MetadataId());
        else
            node.numbers.push_back(field.name == "tag" ? tag : 0);
    }
    return module.metadata.append(std::move(node));
}

/// A variable whose type has this name and one scalar.
VariableType typeNamed(const std::string& name) {
    constexpr uint8_t kBasicType = 15;
    constexpr uint8_t kDerivedType = 17;
    constexpr uint8_t kCompositeType = 18;
    ir::Module module;
    const ir::MetadataId scalar = addNode(module, kBasicType, llvm::dwarf::DW_TAG_base_type, {});
    const ir::MetadataId member = addNode(module, kDerivedType, llvm::dwarf::DW_TAG_member,
                                          {{"name", module.metadata.string("_11")}, {"baseType", scalar}});
    const ir::MetadataId type =
        addNode(module, kCompositeType, llvm::dwarf::DW_TAG_class_type,
                {{"name", module.metadata.string(name)}, {"elements", module.metadata.tuple(member)}});
    const ir::MetadataId variable =
        addNode(module, ir::kDebugLocalVariable, llvm::dwarf::DW_TAG_variable, {{"type", type}});
    return describeVariable(module, variable, dxil::SourceMap());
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
