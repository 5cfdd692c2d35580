#include "core/dxil/listing.h"
#include "core/dxil/load.h"
#include "core/ir/printer.h"
#include "core/ir/reader.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <random>

namespace dxlens::ir {
namespace {

using test::valueOf;
using testing::HasSubstr;

ByteBuffer bitcodeOf(std::string_view name, std::string_view part = "DXIL") {
    const dxil::ShaderPtr shader = test::loadShader(name);
    const Bytes bitcode = valueOf(container::readProgram(shader->container.find(part).value())).bitcode;
    return {bitcode.begin(), bitcode.end()};
}

TEST(Reader, PrintsWhatDxcPrints) {
    for (const std::string stem : {"forms/form.vs", "forms/form.ps", "forms/form.lib"}) {
        const std::string ours = dxil::disassemble(*test::loadShader(stem + ".dxil"));
        const std::string theirs = valueOf(readTextFile(test::dataPath(stem + ".txt")));
        const auto functions = [](const std::string& listing) {
            const size_t start = listing.find("\ndefine ");
            return listing.substr(start, listing.rfind("\n}\n") - start);
        };
        EXPECT_EQ(functions(ours), functions(theirs)) << stem;
    }
}

TEST(Reader, ReadsEveryModuleOfEveryFeature) {
    size_t modules = 0;
    for (const std::string& name : test::dataFiles("features")) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        for (const std::string_view part : {"STAT", "ILDB"}) {
            if (shader->container.find(part)) {
                EXPECT_EQ(test::errorOf(dxil::readModulePart(shader->container, part)), "") << name << ' ' << part;
                ++modules;
            }
        }
    }
    EXPECT_GT(modules, 100U);
}

TEST(Reader, KeepsDebugInformation) {
    const Module module = valueOf(readBitcode(bitcodeOf("features/build_flags.ps.od_debug.dxil", "ILDB")));
    const std::string listing = dxil::disassemble(module);
    EXPECT_THAT(listing, HasSubstr("distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1,"));
    EXPECT_THAT(listing, HasSubstr("call void @llvm.dbg.value(metadata float %"));
    EXPECT_THAT(listing, HasSubstr("!DIExpression(DW_OP_bit_piece, 32, 32)"));
}

TEST(Reader, RefusesEveryTruncatedPrefix) {
    const ByteBuffer bitcode = bitcodeOf("forms/form.vs.dxil");
    // The last word only closes the stream.
    for (size_t size = 0; size + 4 < bitcode.size(); size += 3)
        EXPECT_NE(test::errorOf(readBitcode(Bytes(bitcode).first(size))), "") << size;
}

TEST(Reader, FlippedBitsGiveAnErrorOrAModuleThatPrints) {
    std::mt19937 random(1);
    size_t refused = 0;
    size_t printed = 0;
    for (const std::string_view name : {"features/nested_loops.ps.dxil", "features/groupshared_aggregates.cs.dxil"}) {
        const ByteBuffer original = bitcodeOf(name);
        for (int round = 0; round < 300; ++round) {
            ByteBuffer damaged = original;
            damaged[random() % damaged.size()] ^= 1 << random() % 8;
            if (const std::optional<Module> module = llvm::expectedToStdOptional(readBitcode(damaged)))
                printed += Printer(*module).module().size();
            else
                ++refused;
        }
    }
    EXPECT_GT(printed, 0U);
    EXPECT_GT(refused, 200U);
}

}  // namespace
}  // namespace dxlens::ir
