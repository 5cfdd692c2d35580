#include "core/container/container_writer.h"
#include "core/diff/diff.h"
#include "core/diff/folders.h"
#include "core/input/input.h"
#include "core/ir/builder.h"
#include "core/ir/edit/clone.h"
#include "core/ir/printer.h"
#include "core/patch/driver.h"
#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <random>

namespace dxlens::diff {
namespace {

using test::loadShader;
using test::valueOf;
using testing::FieldsAre;
using testing::HasSubstr;

ShaderDiff between(std::string_view before, std::string_view after) {
    return valueOf(compare(*loadShader(before), *loadShader(after)));
}

std::string contentsOf(std::string_view name) {
    return std::string(asText(valueOf(readFile(test::dataPath(name)))));
}

std::string changeIn(const ShaderDiff& diff, Topic topic, std::string_view name) {
    for (const SectionDiff& section : diff.sections)
        for (const Change& change : section.changes)
            if (section.after.topic == topic && change.name == name)
                return text("{} -> {}", change.before, change.after);
    return "unchanged";
}

TEST(Diff, ASmallEditIsAsSmallAsItCanBe) {
    EXPECT_THAT(between("diff/edits.base.dxil", "diff/edits.constant.dxil").instructions, FieldsAre(0, 0, 1));
    EXPECT_THAT(between("diff/edits.base.dxil", "diff/edits.inserted.dxil").instructions, FieldsAre(1, 0, 1));
    EXPECT_THAT(between("diff/edits.base.dxil", "diff/edits.branch.dxil").instructions, FieldsAre(4, 0, 0));
    EXPECT_THAT(between("diff/edits.branch.dxil", "diff/edits.base.dxil").instructions, FieldsAre(0, 4, 0));
}

TEST(Diff, TheFormOfAShaderIsNoDifference) {
    for (const std::string_view other : {"debug.dxil", "stripped.dxil", "pdb", "txt", "h"})
        for (const std::string_view stem : {"forms/form.vs", "forms/form.ps"})
            EXPECT_TRUE(between(text("{}.dxil", stem), text("{}.{}", stem, other)).isEmpty()) << other;
    EXPECT_EQ(between("forms/form.ps.dxil", "forms/form.ps.h").summary(), "No difference.");
    EXPECT_THAT(between("forms/form.ps.txt", "forms/form.ps.txt").summary(), HasSubstr("subobjects were not compared"));
}

TEST(Diff, StrippingALibrarysReflectionIsNoDifference) {
    const dxil::ShaderPtr library = loadShader("forms/form.lib.dxil");
    std::vector<container::OwnedPart> parts = container::copyParts(library->container);
    ASSERT_EQ(std::erase_if(parts, [](const container::OwnedPart& part) { return part.name == "STAT"; }), 1U);
    const input::InputFile stripped = valueOf(input::loadBytes("stripped", container::assembleContainer(parts).bytes));
    EXPECT_EQ(valueOf(compare(*library, *stripped.shaders.front())).summary(), "No difference.");
}

TEST(Diff, RenumberingEverythingIsNoDifference) {
    dxil::Shader renumbered = *loadShader("large/uber_x1.ps.dxil");
    ir::FunctionId& entry = renumbered.entries.front().function;
    renumbered.module.eraseFunction(std::exchange(entry, ir::cloneFunction(renumbered.module, entry, "copy")));
    EXPECT_TRUE(valueOf(compare(*loadShader("large/uber_x1.ps.dxil"), renumbered)).isEmpty());
}

TEST(Diff, FindsEachOfManyInsertionsInRepetitiveCode) {
    constexpr size_t kInsertions = 40;
    const dxil::ShaderPtr original = loadShader("large/uber_x1.ps.dxil");
    std::vector<ir::ValueId> products = original->module.instructions(original->entry().function);
    std::erase_if(products, [&](ir::ValueId id) { return original->module[id].op != ir::Op::FMul; });
    for (unsigned seed = 0; seed < 3; ++seed) {
        std::ranges::shuffle(products, std::mt19937(seed));
        dxil::Shader edited = *original;
        for (const ir::ValueId product : std::span(products).first(kInsertions)) {
            const ir::ValueId operand = edited.module[product].operands[0];
            edited.module.setOperand(product, 0,
                                     ir::Builder(edited.module, product).binary(ir::Op::FRem, operand, operand));
        }
        EXPECT_THAT(valueOf(compare(*original, edited)).instructions, FieldsAre(kInsertions, 0, kInsertions)) << seed;
    }
}

TEST(Diff, SeesAnOperandThatWasSwappedForItsLookalike) {
    const dxil::ShaderPtr original = loadShader("forms/form.vs.dxil");
    dxil::Shader edited = *original;
    const std::vector<ir::ValueId> code = edited.module.instructions(edited.entry().function);
    const ir::ValueId lastStore = code[code.size() - 2];
    edited.module.setOperand(lastStore, 4, edited.module[code[code.size() - 3]].operands[4]);
    const ShaderDiff diff = valueOf(compare(*original, edited));
    EXPECT_THAT(diff.instructions, FieldsAre(0, 0, 1));
    EXPECT_EQ(changeIn(diff, Topic::ViewId, "UV.y"), "TEXCOORD.y -> TEXCOORD.x");
}

TEST(Diff, ComparesLayouts) {
    const ShaderDiff packing =
        between("examples/wasteful_signature.vs.dxil", "examples/wasteful_signature.vs.optimized.dxil");
    EXPECT_EQ(packing.summary(), "The code is the same; the signatures and URB entries differ.");
    EXPECT_EQ(changeIn(packing, Topic::Signatures, "FOG"),
              "float in register 2.w, linear -> float in register 8.w, linear");
    EXPECT_EQ(changeIn(packing, Topic::Urb, "FOG"), "slot 4 -> slot 10");
    EXPECT_THAT(between("features/cbuffer_layouts.vs.dxil", "features/cbuffer_layouts.vs.row_major.dxil").summary(),
                HasSubstr("constant buffers"));
    EXPECT_THAT(between("stack/triangles.lib.dxil", "examples/path_tracer.lib.dxil").summary(), HasSubstr("records"));
}

TEST(Diff, SeesChangesOutsideTheCode) {
    const ShaderDiff diff = between("diff_kinds/kinds.a.dxil", "diff_kinds/kinds.b.dxil");
    EXPECT_EQ(changeIn(diff, Topic::Properties, "fp32-denorm-mode"), "ftz -> preserve");
    EXPECT_EQ(changeIn(diff, Topic::Properties, "dispatch grid"), "{2, 1, 1} -> {4, 1, 1}");
    EXPECT_THAT(changeIn(diff, Topic::Resources, "samples"), testing::ContainsRegex("4 samples -> .*8 samples"));
    EXPECT_THAT(changeIn(diff, Topic::Resources, "items"), testing::ContainsRegex("i32, float. -> .*float, i32."));
}

ShaderDiff ofPair(std::string_view stem) {
    return between(text("diff_pairs/{}.before.dxil", stem), text("diff_pairs/{}.after.dxil", stem));
}

/// Against its own listing, with each `from` in it replaced.
ShaderDiff afterReplacing(std::string_view name, const std::vector<std::pair<std::string, std::string>>& edits) {
    const dxil::ShaderPtr original = loadShader(name);
    std::string listing = ir::Printer(original->module).module();
    for (const auto& [from, to] : edits) {
        EXPECT_THAT(listing, HasSubstr(from));
        for (size_t at = listing.find(from); at != std::string::npos; at = listing.find(from, at + to.size()))
            listing.replace(at, from.size(), to);
    }
    return valueOf(compare(*original, *valueOf(input::loadBytes("edited", asBytes(listing))).shaders.front()));
}

TEST(Diff, NamesPropertiesThatNoInstructionShows) {
    EXPECT_EQ(changeIn(ofPair("early_depth"), Topic::Properties, "early depth and stencil"), " -> flag set");
    EXPECT_THAT(changeIn(ofPair("export"), Topic::Properties, "Wave"),
                testing::ContainsRegex("external.* -> .*internal"));
    EXPECT_THAT(changeIn(ofPair("feedback"), Topic::Resources, "f"), testing::ContainsRegex("least mip -> .*regions"));
}

TEST(Diff, SeesVectorConstantsThatAPhiTakesFromOtherEdges) {
    EXPECT_THAT(ofPair("pick").instructions, FieldsAre(0, 0, 1));
}

TEST(Diff, ShowsTheValuesThatChangedInATable) {
    const ShaderDiff diff = ofPair("table");
    EXPECT_EQ(diff.summary(), "The code is the same; the global variables differ.");
    EXPECT_THAT(diff.sections.at(0).changes,
                testing::ElementsAre(FieldsAre(Status::Changed, "weights[3]", "4.0", "9.0")));

    const std::string table = "diff_pairs/table.before.dxil";
    const std::string values = "[float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 4.000000e+00]";
    EXPECT_TRUE(afterReplacing(table, {{"@weights", "@renamed"}}).isEmpty());
    EXPECT_EQ(changeIn(afterReplacing(table, {{"@weights", "@renamed"}, {values, "zeroinitializer"}}), Topic::Globals,
                       "renamed[1]"),
              "2.0 -> 0.0");
    EXPECT_EQ(
        changeIn(afterReplacing(table, {{"[4 x float]", "[5 x float]"}, {"4.000000e+00]", "4.000000e+00, float 0.5]"}}),
                 Topic::Globals, "weights[4]"),
        " -> 0.5");
}

TEST(Diff, ShowsTheBitsOfAnIntegerThatMayBeUnsigned) {
    EXPECT_EQ(changeIn(ofPair("members"), Topic::Globals, "table[1]"), "2 -> -294967296 (0xee6b2800)");
}

TEST(Diff, SeesTheTypeOfAMemberAtAnyDepthOfAConstantBuffer) {
    const ShaderDiff diff = ofPair("members");
    EXPECT_EQ(changeIn(diff, Topic::ConstantBuffers, "outer.rows"),
              "float4x4 at byte 0 of outer -> float4[4] at byte 0 of outer");
    EXPECT_EQ(changeIn(diff, Topic::ConstantBuffers, "outer.inner[0].turn"),
              "row_major float4x4 at byte 64 of outer -> float4x4 at byte 64 of outer");
}

TEST(Diff, ComparesUndecodedCodeByItsBytes) {
    const ShaderDiff diff = between("diff_pairs/red.cso", "diff_pairs/green.cso");
    EXPECT_EQ(diff.summary(), "The bytes of the code differ.");
    EXPECT_THAT(diff.sections.at(0).changes.at(0).before, HasSubstr("with 0x3f800000 at byte"));
    EXPECT_TRUE(between("diff_pairs/red.cso", "diff_pairs/red.cso").isEmpty());
}

TEST(DiffCommand, ComparesARootSignatureThatIsStoredBesideAShader) {
    const test::ScratchFolder folder;
    const auto cacheWith = [&](std::string_view name, std::string_view source) {
        const container::OwnedPart part{"RTS0",
                                        rootsig::writeRootSignature(valueOf(rootsig::parseRootSignature(source)))};
        return folder.write(
            name, contentsOf("forms/form.vs.dxil").append(asText(container::assembleContainer({&part, 1}).bytes)));
    };
    EXPECT_THAT(test::runDxlens({"diff", cacheWith("old/cache.bin", "CBV(b0)"), cacheWith("new/cache.bin", "CBV(b1)")}),
                FieldsAre(1, HasSubstr("+ CBV(b1)"), ""));
    EXPECT_EQ(compareFolders(folder.path("old"), folder.path("new")).at(0).status, Status::Changed);
}

TEST(DiffCommand, RefusesAContextThatHasNoEffect) {
    const std::string shader = test::dataPath("diff/edits.base.dxil");
    const std::string legacy = test::dataPath("diff_pairs/red.cso");
    const std::vector<std::string> calls[] = {
        {shader, shader, "--json"}, {test::dataPath("diff"), test::dataPath("diff")}, {legacy, legacy}};
    for (std::vector<std::string> arguments : calls) {
        arguments.insert(arguments.begin(), {"diff", "--context", "1"});
        EXPECT_THAT(test::runDxlens(arguments), FieldsAre(2, "", HasSubstr("--context has no effect")));
    }
    EXPECT_EQ(test::runDxlens({"diff", "--context", "1", shader, shader}).status, 0);
}

TEST(Diff, APatchIsPairedByItsIds) {
    const dxil::ShaderPtr original = loadShader("examples/stereo_viewid.vs.dxil");
    const patch::Result result = valueOf(patch::applyPatches(std::span(&original, 1), "view=1"));
    const ShaderDiff diff = valueOf(compare(*original, *result.shaders.front(), Kinship::Patched));
    EXPECT_EQ(diff.instructions.added, 0U);
    EXPECT_EQ(static_cast<int64_t>(diff.instructions.removed), result.logs.front().figures.back().value);
    for (const Row& row : diff.functions.front().rows)
        if (row.before.instruction && row.after.instruction)
            EXPECT_EQ(row.before.instruction, row.after.instruction);
}

TEST(Diff, ARepeatedRootParameterIsPairedWithItsOwnRepeat) {
    rootsig::RootSignature signature = valueOf(rootsig::parseRootSignature("CBV(b0)"));
    const ByteBuffer once = rootsig::writeRootSignature(signature);
    signature.parameters.push_back(signature.parameters.front());
    const ByteBuffer twice = rootsig::writeRootSignature(signature);
    EXPECT_TRUE(valueOf(compareRootSignatures(twice, twice)).isEmpty());
    EXPECT_THAT(valueOf(compareRootSignatures(once, twice)).sections.at(0).changes,
                testing::ElementsAre(FieldsAre(Status::Added, "CBV(b0) (2)", "", "item 2")));
}

TEST(DiffFolders, ADamagedShaderAmongSoundOnesIsAnError) {
    std::string both = contentsOf("forms/form.vs.dxil") + contentsOf("forms/form.ps.dxil");
    both[both.rfind("BC\xC0\xDE")] = 0;
    const test::ScratchFolder folder;
    folder.write("old/cache.bin", contentsOf("forms/form.vs.dxil"));
    folder.write("new/cache.bin", both);
    EXPECT_THAT(compareFolders(folder.path("old"), folder.path("new")).at(0).error,
                HasSubstr("cache.bin#1: is damaged"));
}

TEST(DiffFolders, EqualFilesThatCannotBeReadAreNotTheSame) {
    const test::ScratchFolder folder;
    for (const std::string_view side : {"old", "new"}) {
        folder.write(text("{}/cut.dxil", side), contentsOf("forms/form.vs.dxil").substr(0, 500));
        folder.write(text("{}/cut_header.h", side),
                     contentsOf("forms/form.vs.h").substr(0, contentsOf("forms/form.vs.h").size() - 500));
        folder.write(text("{}/empty.dxil", side), "");
    }
    const std::vector<FileDiff> files = compareFolders(folder.path("old"), folder.path("new"));
    EXPECT_EQ(files.size(), 3U);
    for (const FileDiff& file : files)
        EXPECT_THAT(file.error, HasSubstr(file.name));
}

TEST(DiffFolders, ComparesEveryFormThatRepeatsNoContainer) {
    const test::ScratchFolder folder;
    for (const auto& [side, stem] : {std::pair{"old", "forms/form.vs"}, {"new", "forms/form.ps"}}) {
        for (const std::string_view form : {"h", "pdb", "txt"}) {
            folder.write(text("{}/alone.{}", side, form), contentsOf(text("{}.{}", stem, form)));
            folder.write(text("{}/shader.{}", side, form), contentsOf(text("{}.{}", stem, form)));
        }
        folder.write(text("{}/shader.dxil", side), contentsOf(text("{}.dxil", stem)));
        folder.write(text("{}/deep.pak", side), std::string(8192, 'x') + contentsOf(text("{}.dxil", stem)));
        folder.write(text("{}/source.hlsl", side), contentsOf("forms/form.hlsl"));
    }
    std::vector<std::string> names;
    for (const FileDiff& file : compareFolders(folder.path("old"), folder.path("new"))) {
        EXPECT_EQ(file.status, Status::Changed) << file.name;
        names.push_back(file.name);
    }
    EXPECT_THAT(names, testing::ElementsAre("alone.h", "alone.pdb", "alone.txt", "deep.pak", "shader.dxil"));
}

TEST(DiffFolders, NamesEachTopicOnceForAFileOfSeveralShaders) {
    const std::string loose = contentsOf("examples/wasteful_signature.vs.dxil");
    const std::string tight = contentsOf("examples/wasteful_signature.vs.optimized.dxil");
    const test::ScratchFolder folder;
    folder.write("old/cache.bin", loose + loose);
    folder.write("new/cache.bin", tight + tight);
    EXPECT_EQ(compareFolders(folder.path("old"), folder.path("new")).at(0).shader.summary(),
              "The code is the same; the signatures and URB entries differ.");
}

TEST(DiffCommand, ComparesRootSignatureFiles) {
    const test::ProgramResult result = test::runDxlens({"diff", test::dataPath("features/root_signatures.v10.rts"),
                                                        test::dataPath("features/root_signatures.v11.rts")});
    EXPECT_THAT(result, FieldsAre(1, HasSubstr("1.0  ->  1.1"), ""));
}

TEST(DiffCommand, SummarizesFoldersAndGoesOnPastABadFile) {
    const test::ScratchFolder folder;
    const auto copy = [&](std::string_view from, std::string_view to, size_t size = ~size_t{0}) {
        folder.write(to, contentsOf(from).substr(0, size));
    };
    for (const std::string_view name : {"old/same.dxil", "old/sub/edited.dxil", "old/gone.dxil", "new/fresh.dxil"})
        copy("diff/edits.base.dxil", name);
    copy("diff/edits.debug.dxil", "new/same.dxil");
    copy("diff/edits.constant.dxil", "new/sub/edited.dxil");
    const std::vector<std::string> command = {"diff", folder.path("old"), folder.path("new/")};
    const test::ProgramResult result = test::runDxlens(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("changed  sub/edited.dxil  1 instruction changed."));
    EXPECT_THAT(result.output, HasSubstr("4 files: 1 changed, 1 added, 1 removed, 1 the same."));

    copy("diff/edits.base.dxil", "new/gone.dxil", 100);
    const test::ProgramResult damaged = test::runDxlens(command);
    EXPECT_EQ(damaged.status, 2);
    EXPECT_THAT(damaged.errors, HasSubstr("gone.dxil: is truncated"));
    EXPECT_THAT(damaged.output, HasSubstr("sub/edited.dxil"));
}

}  // namespace
}  // namespace dxlens::diff
