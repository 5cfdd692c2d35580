#include "core/container/container_writer.h"
#include "core/container/embedded.h"
#include "core/container/signature_part.h"
#include "core/container/small_parts.h"
#include "core/dxil/debug_module.h"
#include "core/input/input.h"
#include "core/patch/driver.h"
#include "core/signature/linkage.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::input {
namespace {

using container::SignatureRow;
using container::SystemValue;
using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string contentsOf(std::string_view name) {
    return std::string(asText(valueOf(readFile(test::dataPath(name)))));
}

Expected<InputFile> load(const std::string& contents) {
    return loadBytes("input", asBytes(contents));
}

TEST(Forms, EveryBinaryFormGivesTheSameShader) {
    const dxil::ShaderPtr original = test::loadShader("forms/form.vs.dxil");
    const std::string whole = contentsOf("forms/form.vs.dxil");
    const Bytes part = *original->container.find("DXIL");
    std::string wideHeader = "\xFF\xFE";
    for (const char character : contentsOf("forms/form.vs.h"))
        wideHeader += {character, '\0'};
    std::string decimalArray = "// caf\xE9\nconst BYTE g_main[] =\r\n{ /* FXC */\r\n";
    for (const uint8_t byte : asBytes(whole))
        decimalArray += text("{:3}, // {{\n", byte);

    for (const std::string& form :
         {whole + std::string(13, '\0'), "DXB DXBC, not yet" + whole + "end", std::string(asText(part)),
          std::string(asText(valueOf(container::readProgram(part)).bitcode)), contentsOf("forms/form.vs.h"), wideHeader,
          decimalArray + "};", contentsOf("forms/form.vs.pdb")}) {
        const InputFile file = valueOf(load(form));
        ASSERT_EQ(file.shaders.size(), 1U);
        EXPECT_EQ(file.shaders[0]->entry().signatures, original->entry().signatures);
    }
}

TEST(Forms, ACacheGivesItsShadersAndNamesThoseThatAreDamaged) {
    const std::string vertex = contentsOf("forms/form.vs.dxil");
    std::string damaged = vertex;
    damaged[damaged.rfind("BC\xC0\xDE")] = 0;
    const InputFile file =
        valueOf(load(vertex + "x" + damaged + contentsOf("forms/form.ps.dxil") + vertex.substr(0, 99)));
    ASSERT_EQ(file.shaders.size(), 2U);
    EXPECT_EQ(file.shaders[1]->path, "input#2");
    EXPECT_EQ(file.shaders[1]->stage, dxil::Stage::Pixel);
    EXPECT_THAT(file.problems, ElementsAre(HasSubstr("input#1: is damaged"), HasSubstr("is truncated: it has 99 of")));
}

TEST(Forms, FalseStartsDoNotHideAContainer) {
    const std::string vertex = contentsOf("forms/form.vs.dxil");
    const auto found = container::findContainers(asBytes(vertex.substr(0, 32) + vertex.substr(0, 40) + vertex));
    EXPECT_THAT(found.whole, ElementsAre(testing::Field(&container::EmbeddedContainer::offset, 72)));
}

TEST(Forms, ASecondShaderThatIsBarelyBegunIsReported) {
    const std::string vertex = contentsOf("forms/form.vs.dxil");
    for (const char* gap : {"", "padding"})
        EXPECT_THAT(valueOf(load("head" + vertex + gap + vertex.substr(0, 12))).problems,
                    ElementsAre(HasSubstr("is cut inside")));
    EXPECT_THAT(valueOf(load(vertex + vertex.substr(0, 22))).problems, ElementsAre(HasSubstr("container")));
    const std::string header = contentsOf("forms/form.vs.h");
    EXPECT_THAT(valueOf(load(header + header.substr(0, header.rfind('{')))).problems,
                ElementsAre(HasSubstr("2 listings and only 1 whole array")));
}

TEST(Forms, AHeaderThatIsCutAnywhereIsNotReadAsItsListing) {
    const std::string header = contentsOf("forms/form.vs.h");
    const size_t array = header.rfind('{');
    EXPECT_THAT(errorOf(load(header.substr(0, array + 2000))), HasSubstr("of its arrays is truncated"));
    for (const size_t end : {header.find("#endif"), array, array + 20})
        EXPECT_THAT(errorOf(load(header.substr(0, end))), HasSubstr("array of bytes is missing or damaged"));
    std::string mistyped = header;
    mistyped.replace(mistyped.find("0x44", array), 4, "0x45");
    EXPECT_THAT(errorOf(load(mistyped)), HasSubstr("array of bytes is missing or damaged"));
}

TEST(Forms, OtherFilesAreNamedForWhatTheyAre) {
    EXPECT_THAT(errorOf(load("")), HasSubstr("input: is empty"));
    EXPECT_THAT(errorOf(load("\x03\x02\x23\x07")), HasSubstr("SPIR-V"));
    EXPECT_THAT(errorOf(load(std::string("\x00\x03\xFE\xFF", 4))), HasSubstr("Direct3D 9"));
    EXPECT_THAT(errorOf(load(contentsOf("features/build_flags.ps.slim.pdb"))), HasSubstr("slim PDB"));
    EXPECT_THAT(errorOf(load("float4 main() : SV_Target { return 1; }")), HasSubstr("compile HLSL"));
    EXPECT_THAT(errorOf(load(R"( {"version": 1})")), HasSubstr("a manifest with --manifest"));
}

TEST(Forms, AFolderIsSearchedByContent) {
    const test::ScratchFolder folder;
    const std::string entry = folder.write("a.cache", "HEADER" + contentsOf("forms/form.vs.dxil"));
    const std::string plain = folder.write("b", contentsOf("forms/form.ps.dxil"));
    folder.write("c.txt", "DXB, but no shader");
    folder.write("d.pdb", contentsOf("forms/form.ps.pdb"));
    folder.write("build.log", "");
    EXPECT_THAT(expandFolders(std::vector{folder.path()}), ElementsAre(entry, plain));
}

TEST(Forms, AFolderAlsoGivesWhatAFailedCompileLeft) {
    const test::ScratchFolder folder;
    const std::vector<std::string> files = {folder.write("a.bin", contentsOf("forms/form.vs.dxil")),
                                            folder.write("b.bin", ""),
                                            folder.write("c.BIN", "DX"),
                                            folder.write("d.CSO", std::string(4000, '\0')),
                                            folder.write("e.dxil", ""),
                                            folder.write("f.bin", std::string(99, '\0')),
                                            folder.write("g.pso", "")};
    folder.write("mesh.bin", std::string(4000, '\1'));
    EXPECT_EQ(expandFolders(std::vector{folder.path()}), files);
    EXPECT_THAT(errorOf(loadFile(files[2])), HasSubstr("c.BIN: is cut short"));
    EXPECT_THAT(errorOf(loadFile(files[3])), HasSubstr("only zeros"));
}

class PdbSearch : public testing::Test {
protected:
    test::ScratchFolder folder_;
    std::string pdb_ = contentsOf("features/build_flags.ps.split.pdb");
    dxil::ShaderPtr shader_ =
        valueOf(loadShader(folder_.write("renamed.cso", contentsOf("features/build_flags.ps.split.dxil"))));
};

TEST_F(PdbSearch, FindsItByTheNameInTheShader) {
    EXPECT_FALSE(valueOf(findDebugModule(*shader_)));
    folder_.write("build_flags.ps.split.pdb", pdb_);
    EXPECT_THAT(valueOf(findDebugModule(*shader_)).value().metadata.find("llvm.dbg.cu"), testing::SizeIs(1));
}

TEST_F(PdbSearch, FindsItByHashPastOneOfAnotherBuild) {
    folder_.write("build_flags.ps.split.pdb", contentsOf("forms/form.ps.pdb"));
    EXPECT_FALSE(findPdb(*shader_));
    const std::string hash = container::toHex(container::readShaderHash(shader_->container)->digest);
    const std::string path = folder_.write(hash + ".pdb", pdb_);
    EXPECT_EQ(findPdb(*shader_).value().path, path);
}

TEST_F(PdbSearch, FindsOneNamedByHashAfterTheCodeIsEncodedAgain) {
    const std::string name = container::toHex(container::readShaderHash(shader_->container)->digest) + ".pdb";
    folder_.write(name, pdb_);
    ByteWriter part;
    part.u16(0);
    part.u16(name.size());
    part.append(asBytes(name));
    const auto named = std::make_shared<dxil::Shader>(*shader_);
    named->container = container::withPart(shader_->container, "ILDN", part.bytes());
    EXPECT_TRUE(findPdb(*valueOf(patch::applyPatches(std::vector<dxil::ShaderPtr>{named}, "none")).shaders[0]));
}

/// In the layout of ISGN, OSGN and PCSG.
container::OwnedPart legacySignature(std::string name, const std::vector<SignatureRow>& rows) {
    ByteWriter part;
    ByteWriter names;
    part.u32(rows.size());
    part.u32(8);
    for (const SignatureRow& row : rows) {
        part.u32(8 + 24 * rows.size() + names.size());
        names.terminatedText(row.semantic);
        for (const uint32_t word : {row.semanticIndex, static_cast<uint32_t>(row.systemValue), 3U, row.row,
                                    static_cast<uint32_t>(row.mask | row.accessMask << 8)})
            part.u32(word);
    }
    part.append(names.bytes());
    return {std::move(name), part.take()};
}

Expected<InputFile> loadLegacy(dxil::Stage stage, std::vector<container::OwnedPart> parts,
                               const std::vector<uint32_t>& tokens = {}) {
    ByteWriter code;
    code.u32(static_cast<uint32_t>(stage) << 16 | 0x50);
    code.u32(2 + tokens.size());
    for (const uint32_t token : tokens)
        code.u32(token);
    parts.push_back({"SHEX", code.take()});
    return loadBytes("old.cso", container::assembleContainer(parts).bytes);
}

dxil::ShaderPtr legacyPixelShader(uint32_t uvRow) {
    constexpr uint32_t kDeclareLinearInput = 0x03001062;
    constexpr uint32_t kInputZw = 0x001010C2;
    return valueOf(loadLegacy(dxil::Stage::Pixel,
                              {legacySignature("ISGN", {{.semantic = "UV", .row = uvRow, .mask = 12, .accessMask = 4}}),
                               legacySignature("OSGN", {{.semantic = "SV_TARGET", .mask = 15}})},
                              {kDeclareLinearInput, kInputZw, uvRow}))
        .shaders.at(0);
}

TEST(LegacyShader, ShowsItsSignatures) {
    const dxil::ShaderPtr shader = legacyPixelShader(1);
    EXPECT_EQ(shader->form, dxil::Form::Legacy);
    EXPECT_EQ(shader->profile(), "ps_5_0");
    EXPECT_THAT(shader->entry().inputs(),
                ElementsAre(dxil::SignatureElement{.semantic = "UV",
                                                   .indices = {0},
                                                   .interpolation = dxil::Interpolation::Linear,
                                                   .cols = 2,
                                                   .startRow = 1,
                                                   .startCol = 2,
                                                   .usageMask = 1}));
    EXPECT_EQ(shader->entry().outputs()[0].kind, dxil::SemanticKind::Target);
}

TEST(LegacyShader, TakesPartInLinkChecks) {
    const std::vector<SignatureRow> outputs = {
        {.semantic = "SV_Position", .systemValue = SystemValue::Position, .mask = 15},
        {.semantic = "UV", .row = 1, .mask = 12, .accessMask = 3}};
    const dxil::ShaderPtr vertex =
        valueOf(loadLegacy(dxil::Stage::Vertex, {legacySignature("OSGN", outputs)})).shaders.at(0);
    EXPECT_THAT(signature::checkLinkage(std::vector{vertex, legacyPixelShader(1)}), IsEmpty());
    EXPECT_THAT(signature::checkLinkage(std::vector{vertex, legacyPixelShader(2)}),
                ElementsAre(testing::Field(&Finding::rule, "link-register")));
}

TEST(LegacyShader, JoinsTessellationFactorsAndReadsTheDomain) {
    constexpr uint32_t kDeclareThreeInputPoints = 0x01001893;
    constexpr uint32_t kDeclareTriangles = 0x01001095;
    std::vector<SignatureRow> rows;
    for (uint32_t row = 0; row < 3; ++row)
        rows.push_back({.semantic = "SV_TessFactor",
                        .semanticIndex = row,
                        .systemValue = SystemValue::TriangleEdgeFactor,
                        .row = row,
                        .mask = 1});
    const dxil::ShaderPtr shader = valueOf(loadLegacy(dxil::Stage::Domain, {legacySignature("PCSG", rows)},
                                                      {kDeclareThreeInputPoints, kDeclareTriangles}))
                                       .shaders.at(0);
    EXPECT_EQ(shader->entry().tessellation.domain, dxil::TessDomain::Triangle);
    EXPECT_EQ(shader->entry().tessellation.inputControlPoints, 3U);
    EXPECT_THAT(shader->entry().patchConstants(), ElementsAre(testing::Field(&dxil::SignatureElement::rows, 3)));
}

TEST(LegacyShader, RefusesDamage) {
    EXPECT_THAT(errorOf(loadLegacy(dxil::Stage::Vertex, {}, {0})), HasSubstr("instruction at byte 8"));
    EXPECT_THAT(
        errorOf(loadLegacy(dxil::Stage::Vertex, {legacySignature("OSGN", {{.semantic = "A", .row = 40, .mask = 1}})})),
        HasSubstr("A0 lies outside"));
}

}  // namespace
}  // namespace dxlens::input
