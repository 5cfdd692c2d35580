#include "core/dxil/listing.h"
#include "core/ir/parser.h"
#include "core/ir/printer.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::ir {
namespace {

using testing::HasSubstr;

std::string refusalOfBody(std::string_view body) {
    return test::errorOf(parseAssembly(text("define void @f(i32 %a, i1 %c) {{\n{}\n}}", body)));
}

TEST(Parser, ReadsBackEveryListingThatWePrint) {
    for (const std::string& name : test::dataFiles("features")) {
        const std::string listing = dxil::disassemble(*test::loadShader(name));
        Expected<Module> module = parseAssembly(listing);
        ASSERT_TRUE(static_cast<bool>(module)) << name << ": " << messageOf(module.takeError());
        EXPECT_TRUE(dxil::disassemble(*module) == listing) << name;
    }
}

TEST(Parser, GivesLaterSyntaxItsMeaningInOurs) {
    const Module module = test::valueOf(parseAssembly(R"(
        source_filename = "a.hlsl"
        define hidden noundef nofpclass(nan inf) float @f(ptr noundef align 4 %p) local_unnamed_addr #0 {
          %v = load float, ptr %p, align 4, !dbg !1
            #dbg_value(float %v, !1, !DIExpression(), !1)
          %n = fneg reassoc nnan float %v
          %w = insertelement <2 x float> splat (float 1.0), float %n, i64 0
          ret float poison
        }
        attributes #0 = { mustprogress nounwind memory(argmem: read) "hlsl.shader"="pixel" }
        !1 = !DILocation(line: 1, column: 2, scope: !1))"));
    const std::string listing = Printer(module).module();
    EXPECT_THAT(listing, HasSubstr("%1 = bitcast i8* %p to float*\n  %v = load float, float* %1, align 4\n"));
    EXPECT_THAT(listing, HasSubstr("%n = fsub nnan float -0.000000e+00, %v"));
    EXPECT_THAT(listing, HasSubstr("<float 1.000000e+00, float 1.000000e+00>"));
    EXPECT_THAT(listing, HasSubstr("{ nounwind \"hlsl.shader\"=\"pixel\" }"));
}

TEST(Parser, DeclaresIntrinsicsFromTheirCallsAndAppendsToNamedLists) {
    const Module module = test::valueOf(parseAssembly(R"(
        define void @f() {
          %a = call float @llvm.dx.load.input(i32 0)
          %b = call i32 @llvm.dx.load.input(i32 1)
          %c = call float @llvm.dx.load.input(i32 2)
          ret void
        }
        !list = !{!0}
        !list = !{!0}
        !0 = !{})"));
    EXPECT_EQ(module.functions().size(), 3U);
    EXPECT_EQ(module.metadata.find("list").size(), 2U);
}

TEST(Parser, TakesAnyLineEnding) {
    for (const std::string_view end : {"\n", "\r\n", "\r"})
        EXPECT_THAT(test::errorOf(parseAssembly(text("; one{0}declare void @f(){0}declare void @f(){0}", end))),
                    testing::StartsWith("line 3: @f is defined twice"));
}

TEST(Parser, NamesTheLineOfAFault) {
    EXPECT_EQ(refusalOfBody("\n%b = add i32 %a 1\nret void"), "line 3: expected ',', but found '1'");
    EXPECT_EQ(refusalOfBody("%b = fadd float %a, 1.0\nret void"),
              "line 2: %a does not have the type that is written before it");
    EXPECT_THAT(refusalOfBody("br label %nowhere"), HasSubstr("block %nowhere"));
    EXPECT_THAT(test::errorOf(parseAssembly("%t = type { %t }\n@g = external global %t")),
                HasSubstr("contains itself"));
}

TEST(Parser, EveryTruncatedListingGivesAnErrorOrASmallerModule) {
    const std::string listing = dxil::disassemble(*test::loadShader("features/switch_fallthrough.cs.dxil"));
    for (size_t size = 0; size < listing.size(); size += 41)
        if (const std::optional<Module> module = llvm::expectedToStdOptional(parseAssembly(listing.substr(0, size))))
            EXPECT_LT(Printer(*module).module().size(), listing.size());
}

TEST(Verifier, RefusesTypesThatGrowThroughTheirNames) {
    const auto refusalOfChain = [](int length, int width) {
        std::string source = "%t0 = type { i32 }\n";
        for (int link = 1; link <= length; ++link)
            source += text("%t{} = type {{ %t{}{} }}\n@g{} = external global %t{}\n", link, link - 1,
                           width == 2 ? text(", %t{}", link - 1) : "", link, link);
        return test::errorOf(parseAssembly(source));
    };
    EXPECT_EQ(refusalOfChain(100, 1), "");
    EXPECT_THAT(refusalOfChain(200, 1), HasSubstr("nested more than 128 levels"));
    EXPECT_THAT(refusalOfChain(60, 2), HasSubstr("too large"));
    EXPECT_THAT(test::errorOf(parseAssembly("declare void @f(void)")), HasSubstr("cannot hold data"));
}

TEST(Verifier, RefusesWhatLaterCodeCouldNotTrust) {
    EXPECT_THAT(refusalOfBody("%b = fadd i32 %a, 1\nret void"),
                HasSubstr("instruction 1 (fadd) has operands or a result"));
    EXPECT_THAT(refusalOfBody("%b = zext i32 %a to i16\nret void"), HasSubstr("wrong type"));
    EXPECT_THAT(refusalOfBody("ret i32 %a"), HasSubstr("wrong type"));
    EXPECT_THAT(refusalOfBody("%b = add i32 %a, 1"), HasSubstr("without an end"));
    EXPECT_THAT(refusalOfBody("entry:\nbr label %entry"), HasSubstr("leads to the entry block"));
    EXPECT_THAT(refusalOfBody("switch i32 %a, label %e [ i32 1, label %e i32 1, label %e ]\ne:\nret void"),
                HasSubstr("(switch)"));
    constexpr std::string_view kDiamond =
        "entry:\nbr i1 %c, label %l, label %e\nl:\n%b = add i32 %a, 1\nbr label %e\ne:\n";
    EXPECT_THAT(refusalOfBody(text("{}%d = add i32 %b, 1\nret void", kDiamond)),
                HasSubstr("uses operand 0 where it is not defined"));
    EXPECT_THAT(refusalOfBody(text("{}%d = phi i32 [ %b, %l ]\nret void", kDiamond)),
                HasSubstr("one value for each edge"));
    EXPECT_EQ(refusalOfBody(text("{}%d = phi i32 [ %b, %l ], [ 0, %entry ]\nret void", kDiamond)), "");
    EXPECT_THAT(refusalOfBody("ret void\nlost:\n%b = add i32 %b, 1\nret void"), HasSubstr("where it is not defined"));
}

}  // namespace
}  // namespace dxlens::ir
