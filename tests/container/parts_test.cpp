#include "core/container/container_writer.h"
#include "core/container/pdb.h"
#include "core/container/pipeline_state.h"
#include "core/container/runtime_tables.h"
#include "core/container/signature_part.h"
#include "core/container/small_parts.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::container {
namespace {

using test::errorOf;
using test::valueOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

Container containerOf(std::string_view name) {
    return valueOf(readContainer(valueOf(readFile(test::dataPath(name)))));
}

ByteBuffer partOf(std::string_view file, std::string_view name) {
    const Container container = containerOf(file);
    const Bytes part = container.find(name).value();
    return {part.begin(), part.end()};
}

TEST(ContainerWriter, AssemblingThePartsGivesTheSignedFileBack) {
    for (const std::string& name : test::dataFiles("examples")) {
        const Container original = containerOf(name);
        EXPECT_EQ(assembleContainer(copyParts(original)).bytes, original.bytes) << name;
    }
}

TEST(ContainerWriter, ANewPartGoesInFrontOfTheCodeAndAKnownOneIsReplaced) {
    const Container original = containerOf("forms/form.vs.dxil");
    const Container added = withPart(original, "PRIV", asBytes("abcd"));
    const Container replaced = valueOf(readContainer(withPart(added, "PRIV", asBytes("efgh")).bytes));
    ASSERT_EQ(replaced.parts.size(), original.parts.size() + 1);
    EXPECT_EQ(replaced.parts.back().name, "DXIL");
    EXPECT_EQ(asText(replaced.find("PRIV").value()), "efgh");
    EXPECT_EQ(replaced.hash, HashStatus::Valid);
}

TEST(ContainerReader, RefusesPartsThatShareTheirBytes) {
    constexpr size_t kPartOffsets = 32;
    ByteBuffer bytes = assembleContainer(std::vector<OwnedPart>{{"PRIV", ByteBuffer(256)}, {"PRIV", {}}}).bytes;
    std::copy_n(bytes.begin() + kPartOffsets, 4, bytes.begin() + kPartOffsets + 4);
    EXPECT_THAT(errorOf(readContainer(bytes)), HasSubstr("part 1 at byte 40 overlaps another"));
}

TEST(SignaturePart, HasOneRowForEachRegister) {
    const auto rows = valueOf(readSignaturePart("PSG1", partOf("examples/isoline_hair.hs.dxil", "PSG1")));
    ASSERT_GE(rows.size(), 2U);
    EXPECT_EQ(rows[0].semantic, "SV_TessFactor");
    EXPECT_EQ(rows[0].systemValue, SystemValue::LineDensityFactor);
    EXPECT_EQ(rows[0].mask, 0b1000);
    EXPECT_THAT(rows, Contains(Field(&SignatureRow::systemValue, SystemValue::LineDetailFactor)));
}

TEST(SignaturePart, OnlyTheCompactFormSharesAndPadsNames) {
    const std::vector<std::vector<SignatureRow>> elements = {{{.semantic = "UV", .row = 1}},
                                                             {{.semantic = "UV", .semanticIndex = 1}}};
    EXPECT_EQ(writeSignaturePart(elements, true).size(), 8U + 64 + 4);
    EXPECT_EQ(writeSignaturePart(elements, false).size(), 8U + 64 + 6);
    EXPECT_THAT(valueOf(readSignaturePart("OSG1", writeSignaturePart(elements, true))),
                ElementsAre(elements[1][0], elements[0][0]));
}

TEST(PipelineState, DecodesTheStageAndItsBindings) {
    const PipelineState state = valueOf(readPipelineState(partOf("examples/tiled_blur.cs.dxil", "PSV0")));
    const dxil::ShaderPtr shader = test::loadShader("examples/tiled_blur.cs.dxil");
    EXPECT_EQ(state.version, 3U);
    EXPECT_EQ(state.threads, shader->entry().threads);
    EXPECT_EQ(state.entryName, shader->entry().name);
    EXPECT_EQ(state.bindings.size(), shader->resources.size());
    EXPECT_THAT(state.bindings, Contains(Field(&PipelineBinding::type, BindingType::UavTyped)));
}

TEST(PipelineState, EveryVersionIsWrittenAsItWasRead) {
    for (const std::string& name : test::dataFiles("features")) {
        const Container container = containerOf(name);
        if (const std::optional<Bytes> part = container.find("PSV0"))
            EXPECT_THAT(writePipelineState(valueOf(readPipelineState(*part))), testing::ElementsAreArray(*part))
                << name;
    }
}

TEST(RuntimeData, NamesEachFunctionWithItsResources) {
    const dxil::ShaderPtr library = test::loadShader("examples/path_tracer.lib.dxil");
    const RuntimeData data = valueOf(runtimeDataOf(library->container));
    EXPECT_EQ(data.resources.size(), library->resources.size());
    ASSERT_EQ(data.functions.size(), library->entries.size());
    for (const RuntimeFunction& function : data.functions) {
        const dxil::EntryPoint* entry = library->findEntry(function.name);
        ASSERT_NE(entry, nullptr) << function.name;
        EXPECT_EQ(function.stage, static_cast<uint32_t>(entry->stage));
        EXPECT_EQ(function.payloadBytes, entry->payloadBytes);
    }
}

TEST(RuntimeData, EveryKindOfSubobjectSurvivesWriting) {
    using enum SubobjectKind;
    const std::vector<Subobject> subobjects = {
        {.kind = StateObjectConfig, .name = "config", .flags = 4},
        {.kind = GlobalRootSignature, .name = "global", .rootSignature = {1, 2, 3, 4}},
        {.kind = LocalRootSignature, .name = "local", .rootSignature = {5, 6, 7, 8}},
        {.kind = Association, .name = "some", .associated = "local", .exports = {"Hit", "Miss"}},
        {.kind = Association, .name = "all", .associated = "global"},
        {.kind = ShaderConfig, .name = "sizes", .maxPayloadBytes = 16, .maxAttributeBytes = 8},
        {.kind = PipelineConfig, .name = "depth", .maxRecursionDepth = 2},
        {.kind = PipelineConfig1, .name = "skips", .flags = 0x100, .maxRecursionDepth = 3},
        {.kind = HitGroup, .name = "Hit", .isProcedural = true, .closestHit = "Shade", .intersection = "Sphere"},
    };
    RuntimeDataWriter writer(/*sharesRecords=*/true);
    for (const Subobject& subobject : subobjects)
        writer.add(subobject);
    EXPECT_EQ(valueOf(readRuntimeData(writer.finish())).subobjects, subobjects);
}

TEST(RuntimeData, RefusesAPartThatWouldDecodeToGigabytes) {
    RuntimeDataWriter writer(/*sharesRecords=*/false);
    const std::vector<uint32_t> exports(10'000, writer.string(std::string(100'000, 'x')));
    writer.record(RuntimeTable::Subobjects,
                  {static_cast<uint32_t>(SubobjectKind::Association), 0, 0, writer.array(exports), 0, 0});
    EXPECT_THAT(errorOf(readRuntimeData(writer.finish())), HasSubstr("subobject 0 is damaged"));
}

TEST(Parts, EveryTruncatedPrefixIsRefused) {
    const ByteBuffer library = partOf("examples/path_tracer.lib.dxil", "RDAT");
    const ByteBuffer state = partOf("features/viewid_dependencies.hs.dxil", "PSV0");
    const ByteBuffer signature = partOf("features/validator_versions.vs.val14.dxil", "OSG1");
    for (size_t size = 0; size < library.size(); ++size)
        EXPECT_NE(errorOf(readRuntimeData(Bytes(library).first(size))), "") << size;
    for (size_t size = 0; size < state.size(); ++size)
        EXPECT_NE(errorOf(readPipelineState(Bytes(state).first(size))), "") << size;
    for (size_t size = 0; size < signature.size(); ++size)
        EXPECT_NE(errorOf(readSignaturePart("OSG1", Bytes(signature).first(size))), "") << size;
}

TEST(SmallParts, NameTheFeaturesTheCompilerAndThePdb) {
    EXPECT_THAT(featureNames(readFeatures(containerOf("examples/stereo_viewid.vs.dxil")).value()),
                Contains("view instancing"));
    EXPECT_THAT(featureNames(uint64_t{1} << 40 | uint64_t{1} << 35), ElementsAre("unknown feature 35", "derivatives"));
    EXPECT_EQ(readCompilerVersion(containerOf("forms/form.lib.dxil")).value().major, 1);
    EXPECT_THAT(readDebugName(containerOf("features/build_flags.ps.split.dxil")).value(), testing::EndsWith(".pdb"));
    EXPECT_FALSE(readDebugName(containerOf("forms/form.lib.dxil")));
}

TEST(SmallParts, TheShaderHashIsOfTheBitcode) {
    const ByteBuffer code = partOf("forms/form.lib.dxil", "DXIL");
    EXPECT_EQ(writeShaderHash(valueOf(readProgram(code)).bitcode), partOf("forms/form.lib.dxil", "HASH"));
}

TEST(Pdb, CarriesTheDebugModuleAndItsShadersHash) {
    const ByteBuffer file = valueOf(readFile(test::dataPath("features/build_flags.ps.split.pdb")));
    const Pdb pdb = valueOf(readPdb(file));
    EXPECT_TRUE(pdb.container.find("ILDB"));
    EXPECT_EQ(pdb.shaderHash, readShaderHash(containerOf("features/build_flags.ps.split.dxil")).value().digest);
    EXPECT_THAT(errorOf(readPdb(Bytes(file).first(file.size() / 2))), HasSubstr("truncated"));
}

}  // namespace
}  // namespace dxlens::container
