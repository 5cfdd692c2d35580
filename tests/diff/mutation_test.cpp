// Whatever is changed in a shader, one thing at a time, `diff` must see. The changes are made to the text of a listing
// and to the bytes of a container, so they owe nothing to the comparison's own idea of what a shader holds.
#include "core/container/container_writer.h"
#include "core/diff/diff.h"
#include "core/input/input.h"
#include "core/ir/printer.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <random>
#include <regex>

namespace dxlens::diff {
namespace {

struct TextEdit {
    const char* pattern;
    const char* replacement;  ///< null counts the number in group 2 up by one
};

const TextEdit kTextEdits[] = {
    {R"(([ \[(<])(\d+)(?=[,\])> }]|$))", nullptr},
    {R"((%)(\d+)(?! =|\d))", nullptr},
    {R"(([ {]!)(\d+))", nullptr},
    {R"(( #)(\d+)(?! =|\d))", nullptr},
    {R"((e[+-]0)(\d))", nullptr},
    {R"( (fast|nsw|nuw|exact|inbounds|internal|unnamed_addr|nounwind|readnone|readonly|noalias|nocapture|noinline) )",
     " "},
    {R"((= f(add|sub|mul|div)) fast)", "$1 nnan"},
    {R"(= (add|sub|mul|shl) i)", "= $1 nsw i"},
    {R"(= (lshr|udiv) i)", "= $1 exact i"},
    {R"((= load|  store) )", "$1 volatile "},
    {R"(= call )", "= tail call "},
    {R"( constant )", " global "},
    {R"(^define )", "define internal "},
    {R"(seq_cst$)", "monotonic"},
    {R"(atomicrmw \w+)", "atomicrmw nand"},
    {R"((icmp|fcmp fast) u)", "$1 s"},
    {R"(fcmp fast o)", "fcmp fast u"},
    {R"(i1 false)", "i1 true"},
    {R"((i32|i8) undef)", "$1 0"},
    {R"(label (%\d+), label (%\d+))", "label $2, label $1"},
    {R"(\[ ([^\[\]]+), (%\d+) \], \[ ([^\[\]]+), (%\d+) \])", "[ $3, $2 ], [ $1, $4 ]"},
    {R"((= (sub|fsub fast|fdiv fast|shl) \w+) (\S+), (\S+)$)", "$1 $4, $3"},
    {R"(, ![a-z.]+ !\d+)", ""},
    {R"(^(  ret void)$)", "$1, !custom !0"},
    {R"(^(attributes .*) \}$)", R"($1 "custom"="1" })"},
    {R"(^(!dx\.version = .*)$)", "$1\n!custom = !{!0}"},
    {R"((^target datalayout = .[^"]*))", "$1-v128:32"},
    {R"(\{i32 (0|8), (i64|i32) (\d+), )", "{i32 $1, $2 $3, i32 99, i32 1, "},
};

/// Without what is no difference by design.
std::string relevantListingOf(const dxil::Shader& shader) {
    ir::Module module = shader.module;
    for (const std::string_view list : {"llvm.ident", "dx.typeAnnotations"})
        module.metadata.setNamed(list, {});
    for (const ir::FunctionId function : std::vector(module.functions()))
        if (!module[function].isDefined() && !module.isUsed(module[function].value))
            module.eraseFunction(function);
    return ir::Printer(module).module();
}

dxil::ShaderPtr shaderIn(Bytes bytes) {
    const auto file = llvm::expectedToOptional(input::loadBytes("mutant", bytes));
    return file && file->shaders.size() == 1 ? file->shaders.front() : nullptr;
}

bool areReportedSame(const dxil::Shader& before, const dxil::Shader& after) {
    const auto diff = llvm::expectedToOptional(compare(before, after));
    return diff && diff->isEmpty();
}

struct Mutant {
    size_t line = 0;
    std::string replacement;
};

std::vector<Mutant> mutantsOf(const std::vector<std::string>& lines, const TextEdit& edit) {
    const std::regex pattern(edit.pattern);
    std::vector<Mutant> mutants;
    for (size_t index = 0; index < lines.size(); ++index) {
        const std::string line = llvm::StringRef(lines[index]).split("; ").first.rtrim().str();
        for (std::sregex_iterator match(line.begin(), line.end(), pattern), end; match != end; ++match) {
            const std::string middle = edit.replacement
                                           ? match->format(edit.replacement)
                                           : match->str(1) + std::to_string(std::stoull(match->str(2)) + 1);
            mutants.push_back({index, line.substr(0, match->position()) + middle + match->suffix().str()});
        }
    }
    return mutants;
}

/// The validator and dxlens go by a signature element's position, and ignore its stored ID.
bool renumbersElement(llvm::StringRef line, const Mutant& mutant) {
    const llvm::StringRef rest = line.split(", !\"").second;
    return line.contains("!{i32 ") && rest.contains("\", i8 ") &&
           rest == llvm::StringRef(mutant.replacement).split(", !\"").second;
}

class DiffMutation : public testing::TestWithParam<std::string> {};

TEST_P(DiffMutation, SeesEachChangeToTheModule) {
    constexpr size_t kMutantsOfEachKind = 12;
    const std::string listing = relevantListingOf(*test::loadShader(GetParam()));
    const dxil::ShaderPtr original = shaderIn(asBytes(listing));
    ASSERT_NE(original, nullptr);
    ASSERT_TRUE(areReportedSame(*original, *shaderIn(asBytes(listing))));
    std::vector<std::string> lines;
    for (const llvm::StringRef line : llvm::split(listing, '\n'))
        lines.push_back(line.str());

    std::mt19937 random(1);
    size_t tried = 0;
    for (const TextEdit& edit : kTextEdits) {
        std::vector<Mutant> mutants = mutantsOf(lines, edit);
        std::ranges::shuffle(mutants, random);
        // Or the code would crowd out the few lines of metadata and globals.
        std::array<size_t, 2> counts = {};
        for (const Mutant& mutant : mutants) {
            const bool isCode = lines[mutant.line].starts_with(' ');
            if (++counts[isCode] > (isCode ? 1 : 4) * kMutantsOfEachKind)
                continue;
            std::vector<std::string> changed = lines;
            changed[mutant.line] = mutant.replacement;
            const dxil::ShaderPtr shader = shaderIn(asBytes(llvm::join(changed, "\n")));
            if (!shader || ir::Printer(shader->module).module() == listing ||
                renumbersElement(lines[mutant.line], mutant))
                continue;
            ++tried;
            EXPECT_FALSE(areReportedSame(*original, *shader)) << lines[mutant.line] << "\n" << mutant.replacement;
        }
    }
    EXPECT_GE(tried, 30U);
}

TEST_P(DiffMutation, SeesEachChangeToTheOtherParts) {
    const dxil::ShaderPtr original = test::loadShader(GetParam());
    const ByteBuffer secret = {1, 2, 3, 4};
    const dxil::ShaderPtr extended = shaderIn(container::withPart(original->container, "PRIV", secret).bytes);
    EXPECT_FALSE(areReportedSame(*original, *extended));

    std::mt19937 random(1);
    for (const container::Part& part : extended->container.parts) {
        // The bytes of these all have a meaning, where the other parts also have padding.
        if (part.name != "PRIV" && part.name != "SFI0" && part.name != "RDAT" && part.name != "PSV0")
            continue;
        for (int round = 0; round < 4; ++round) {
            ByteBuffer bytes = extended->container.bytes;
            const size_t offset = part.name == "PSV0" ? 20 + random() % 8 : random() % part.size;
            bytes[part.offset + offset] ^= 1U << random() % 8;
            const dxil::ShaderPtr shader = shaderIn(bytes);
            EXPECT_FALSE(shader && areReportedSame(*extended, *shader)) << part.name << " at " << offset;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Shaders, DiffMutation,
                         testing::Values("diff_pairs/pick.before.dxil", "diff_pairs/table.before.dxil",
                                         "diff_pairs/export.before.dxil", "diff_pairs/feedback.before.dxil",
                                         "diff_pairs/early_depth.after.dxil", "diff_kinds/kinds.a.dxil",
                                         "forms/form.lib.dxil", "run/cs_atomics.cs.dxil", "run/draw_gs_sprites.gs.dxil",
                                         "examples/pn_triangles.hs.dxil", "examples/meshlet_culling.ms.dxil",
                                         "examples/stereo_viewid.vs.dxil"));

}  // namespace
}  // namespace dxlens::diff
