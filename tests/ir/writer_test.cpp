#include "core/dxil/load.h"
#include "core/ir/builder.h"
#include "core/ir/printer.h"
#include "core/ir/reader.h"
#include "core/ir/writer.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::ir {
namespace {

using test::valueOf;

void expectSameAfterWriting(const Module& module) {
    const ByteBuffer bitcode = writeBitcode(module);
    EXPECT_EQ(Printer(valueOf(readBitcode(bitcode))).module(), Printer(module).module());
}

TEST(BitcodeWriter, KeepsEveryFeatureAndIsNoLargerThanDxc) {
    for (const std::string& name : test::dataFiles("features")) {
        SCOPED_TRACE(name);
        const dxil::ShaderPtr shader = test::loadShader(name);
        expectSameAfterWriting(shader->module);
        EXPECT_LE(writeBitcode(shader->module).size(), shader->container.find("DXIL")->size());
    }
}

TEST(BitcodeWriter, KeepsDebugInformation) {
    for (const std::string_view name : {"features/local_arrays.cs.od_debug.dxil", "features/work_graph.lib.debug.dxil",
                                        "features/dxr_noinline_helper.lib.od_debug.dxil"}) {
        SCOPED_TRACE(name);
        expectSameAfterWriting(valueOf(dxil::readModulePart(test::loadShader(name)->container, "ILDB")));
    }
}

TEST(BitcodeWriter, LeavesOutWhatNothingReaches) {
    Module module = test::loadShader("forms/form.vs.dxil")->module;
    const ByteBuffer before = writeBitcode(module);
    module.metadata.tuple({module.metadata.value(module.undef(module.types.structure("unused", {})))});
    module.eraseFunction(module.addFunction("gone", module.types.function(module.types.integer(7), {})));
    EXPECT_EQ(writeBitcode(module), before);
}

TEST(BitcodeWriter, KeepsExtremeConstants) {
    Module module;
    const TypeId wide = module.types.integer(64);
    const TypeId half = module.types.floating(16);
    const auto addTable = [&](std::string_view name, TypeId element, llvm::ArrayRef<ValueId> parts) {
        const TypeId type = module.types.array(element, parts.size());
        module.setInitializer(module.addGlobal(name, type, 0), module.constantAggregate(type, parts));
    };
    const ValueId lowest = module.constantInteger(wide, uint64_t{1} << 63);
    addTable("plain", wide, {lowest, module.constantInteger(wide, ~uint64_t{0})});
    addTable("with holes", wide, {lowest, module.undef(wide), module.zero(wide)});
    addTable("halves", half, {module.constantFloat(half, -0.0), module.constantFloatBits(half, 0x7C01)});
    addTable("flags", module.types.integer(1), {module.constantBool(true), module.constantBool(false)});
    expectSameAfterWriting(module);
}

TEST(BitcodeWriter, KeepsAUseThatIsLaidOutBeforeItsDefinition) {
    Module module;
    const TypeId word = module.types.integer(32);
    const FunctionId function = module.addFunction("f", module.types.function(word, {word}));
    const BlockId entry = module.addBlock(function);
    const BlockId user = module.addBlock(function);
    const BlockId definer = module.addBlock(function);
    Builder builder(module, entry);
    builder.branch(definer);
    builder.moveToEnd(definer);
    const ValueId sum = builder.binary(Op::Add, module[function].arguments[0], builder.u32(1), kNoSignedWrap);
    const ValueId isZero = builder.compare(Predicate::Eq, sum, builder.u32(0));
    const ValueId cell = builder.allocate(word, 4);
    builder.branch(user);
    builder.moveToEnd(user);
    builder.store(builder.binary(Op::UDiv, sum, sum, kExact), cell);
    builder.ret(builder.select(isZero, sum, builder.load(cell)));
    expectSameAfterWriting(module);
}

}  // namespace
}  // namespace dxlens::ir
