// What patched code reads, for each kind of local root argument.
#include "core/dxil/handles.h"
#include "core/ir/builder.h"
#include "tests/raytracing/patched_libraries.h"
#include "tests/raytracing/record_machine.h"

#include <gmock/gmock.h>

namespace dxlens::raytracing {
namespace {

using dxil::DxOp;
using ir::Op;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Descriptor = RecordMachine::Descriptor;

constexpr uint64_t kRecord = RecordMachine::kRecordOffset;
constexpr uint64_t kConstants = kRecord + 44;  ///< where constants.hlsl has its buffer
constexpr std::string_view kConstantsLibrary = "records/constants.lib.dxil";

constexpr uint64_t wordAt(uint64_t byte) {
    return (byte + 2) << 16 | byte;
}

ir::ValueId firstCall(const dxil::Shader& library, std::string_view function, DxOp op) {
    return dxil::collectCalls(library.module, findDefinition(library, function), op).at(0);
}

class RootConstants : public testing::TestWithParam<std::string_view> {};
INSTANTIATE_TEST_SUITE_P(RecordPatch, RootConstants,
                         testing::Values(kConstantsLibrary, "records/constants.lib.sm69.dxil"));

TEST_P(RootConstants, AreRebuiltInEveryWidth) {
    Libraries libraries({GetParam()});
    const RecordMachine narrow(libraries.patch().front(), "Narrow");
    EXPECT_THAT(narrow.operands(Op::FPExt, 0), ElementsAre(kConstants, kConstants + 2, kConstants + 4));
    EXPECT_THAT(narrow.operands(Op::UIToFP, 0), ElementsAre(kConstants + 6));
    EXPECT_THAT(RecordMachine(libraries.front(), "Wide").operands(Op::Store, 0),
                ElementsAre(wordAt(kConstants + 12) << 32 | wordAt(kConstants + 8),
                            wordAt(kConstants + 20) << 32 | wordAt(kConstants + 16)));
    EXPECT_THAT(libraries.resourceNames(), ElementsAre("CallableShaderTable"));
    EXPECT_THAT(libraries.result.log.notes, IsEmpty());
}

TEST_P(RootConstants, IndexedPastTheirEndReadZero) {
    Libraries libraries({GetParam()});
    RecordMachine machine(libraries.patch().front(), "Indexed");
    const std::pair<uint32_t, uint64_t> cases[] = {
        {1, wordAt(kConstants + 52)}, {2, wordAt(kConstants + 68)}, {3, 0}, {1 << 28, 0}};
    for (const auto& [index, value] : cases) {
        machine.input = index;
        EXPECT_THAT(machine.operands(Op::SIToFP, 0), ElementsAre(value)) << index;
    }
}

TEST(RecordPatch, ReportsAConstantPastTheDeclaredCount) {
    Libraries libraries({kConstantsLibrary});
    libraries.patch(withLocals("RootConstants(num32BitConstants=18, b0), SRV(t0)"));
    EXPECT_THAT(libraries.result.log.notes,
                ElementsAre(HasSubstr("Tail reads byte 72 of Mixed, past its 18 root constants")));
    const RecordMachine machine(libraries.front(), "Tail");
    EXPECT_THAT(machine.operands(Op::Store, 0), ElementsAre(0));
    EXPECT_THAT(machine.tablesRead(), IsEmpty());
}

TEST(RecordPatch, ReadsMinPrecisionConstantsFromWholeWords) {
    Libraries libraries({"records/everything.lib.dxil"});
    const ir::Module& module = libraries.front().module;
    const RecordMachine machine(libraries.patch().front(), "Hit");
    std::vector<uint64_t> narrowed;
    for (const patch::Edit& edit : libraries.result.log.edits)
        if (edit.result && (module[edit.result].is(Op::FPTrunc) || module[edit.result].is(Op::Trunc)))
            narrowed.push_back(machine.evaluate(module[edit.result].operands[0]));
    EXPECT_THAT(narrowed, testing::IsSupersetOf({wordAt(kRecord + 32 + 4), wordAt(kRecord + 32 + 8)}));
}

TEST(RecordPatch, RewritesConstantLoadsByByteOffset) {
    Libraries libraries({kConstantsLibrary});
    ir::Module& module = libraries.front().module;
    const ir::ValueId row = firstCall(libraries.front(), "Indexed", DxOp::CBufferLoadLegacy);
    ir::Builder builder(module, row);
    const ir::ValueId byte =
        dxil::callOp(builder, DxOp::DispatchRaysIndex, module.types.integer(32), {module.constantU8(0)});
    for (const auto& [bits, offset] : {std::pair(16, byte), std::pair(32, builder.u32(24))})
        builder.cast(Op::UIToFP,
                     dxil::callOp(builder, DxOp::CBufferLoad, module.types.integer(bits),
                                  {module[row].operands[1], offset, builder.u32(2)}),
                     module.types.floating(32));
    RecordMachine machine(libraries.patch().front(), "Indexed");
    machine.input = 6;
    EXPECT_THAT(machine.operands(Op::UIToFP, 0), ElementsAre(kConstants + 6, wordAt(kConstants + 24)));
}

TEST(RecordPatch, FollowsAChoiceAmongOneBuffersHandlesAndRefusesAnyOther) {
    for (const bool isMixed : {false, true}) {
        Libraries libraries({"records/views.lib.dxil"});
        ir::Module& module = libraries.front().module;
        const std::vector<ir::ValueId> rows =
            dxil::collectCalls(module, findDefinition(libraries.front(), "Named"), DxOp::CBufferLoadLegacy);
        const ir::ValueId local = module[rows[1]].operands[1];
        ir::Builder builder(module, rows[1]);
        module.setOperand(
            rows[1], 1,
            builder.select(module.constantBool(true), local, isMixed ? module[rows[0]].operands[1] : local));
        const patch::RecordPatchOptions options = withLocals("RootConstants(num32BitConstants=8, b1)");
        if (isMixed)
            EXPECT_THAT(libraries.refusal(options),
                        HasSubstr("Named: a select chooses between Record and another resource"));
        else
            EXPECT_THAT(libraries.patch(options).resourceNames(), Each(testing::Ne("Record")));
    }
}

/// The tables of arrays.hlsl start at descriptor 100 and at sampler 50, across the point where the low words wrap.
class Tables : public testing::TestWithParam<std::string_view> {
protected:
    void SetUp() override { libraries_.patch({.descriptorBytes = 24, .samplerDescriptorBytes = 16}); }

    RecordMachine machineFor(std::string_view function, uint32_t input = 0) {
        RecordMachine machine(libraries_.front(), function);
        machine.input = input;
        machine.resourceHeapStart = 0xFFFFFF00;
        machine.samplerHeapStart = 0x7000;
        machine.table = {{kRecord + 32, machine.resourceHeapStart + 100 * 24},
                         {kRecord + 40, machine.samplerHeapStart + 50 * 16}};
        return machine;
    }
    uint64_t textureIndex(std::string_view function, uint32_t input = 0) {
        return machineFor(function, input).descriptors(DxOp::TextureLoad).at(0).index;
    }

    Libraries libraries_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(RecordPatch, Tables,
                         testing::Values("records/arrays.lib.dxil", "records/arrays.lib.sm66.dxil",
                                         "records/arrays.lib.od.dxil"));

TEST_P(Tables, AddTheFlattenedArrayIndex) {
    // The range starts at descriptor 3 with t2, and grid[2][3] is at t4.
    EXPECT_EQ(textureIndex("Constant"), 100 + 5 + (1 * 3 + 2));
    EXPECT_EQ(textureIndex("Dynamic", 1), 100 + 5 + (1 * 3 + 1));
}

TEST_P(Tables, MatchAnUnboundedRangeAboveRegisterZero) {
    // It is appended after 3 + 8 + 5 descriptors and starts with t10; pool is at t12.
    EXPECT_EQ(textureIndex("Unbounded", 70000), 100 + 16 + 2 + 70000);
}

TEST_P(Tables, OfSamplersUseTheSamplerHeapAndOneViewForEachKind) {
    const RecordMachine machine = machineFor("Sampled");
    EXPECT_THAT(machine.descriptors(DxOp::SampleLevel, 2),
                ElementsAre(Descriptor{"SamplerDescriptorHeapTable", 51}, Descriptor{"fixed", 0}));
    EXPECT_THAT(machine.descriptors(DxOp::SampleCmpLevelZero, 2),
                ElementsAre(Descriptor{"SamplerComparisonDescriptorHeapTable", 57}));
    EXPECT_EQ(libraries_.resource("SamplerComparisonDescriptorHeapTable").shape.samplerKind,
              dxil::SamplerKind::Comparison);
    EXPECT_EQ(libraries_.resource("SamplerComparisonDescriptorHeapTable").space, patch::kTableSpace + 2);
}

TEST_P(Tables, ShareOneViewAmongAllConstantBuffers) {
    const auto at = [](uint64_t index) { return Descriptor{"CBVDescriptorHeapTable", index}; };
    EXPECT_THAT(machineFor("Buffers", 3).descriptors(DxOp::CBufferLoadLegacy),
                UnorderedElementsAre(at(111 + 3), at(111 + 2), at(111 + 4)));
    EXPECT_EQ(libraries_.resource("CBVDescriptorHeapTable").shape.sizeBytes, 65536);
}

TEST_P(Tables, LeaveStaticSamplersToTheGlobalRootSignature) {
    EXPECT_THAT(libraries_.result.staticSamplers, ElementsAre(rootsig::StaticSampler{.shaderRegister = 3}));
    EXPECT_THAT(libraries_.result.log.requirements,
                Contains(testing::Field(&patch::HostRequirement::purpose, HasSubstr("StaticSampler(s3)"))));
}

/// Parameter i of descriptors.hlsl has the byte offset 256 * (i + 1) and the heap index 10 + i.
class RootDescriptors : public testing::TestWithParam<std::string_view> {
protected:
    RecordMachine machineFor(std::string_view function, uint64_t recordOffset = kRecord) {
        RecordMachine machine(libraries_.patch().front(), function);
        machine.input = 7;
        for (uint32_t parameter = 0; parameter < 7; ++parameter) {
            machine.table[recordOffset + 32 + 8 * parameter] = 256 * (parameter + 1);
            machine.table[recordOffset + 36 + 8 * parameter] = 10 + parameter;
        }
        return machine;
    }
    bool hasVectorOps() { return libraries_.front().shaderModel.minor >= 9; }
    DxOp loadOp() { return hasVectorOps() ? DxOp::RawBufferVectorLoad : DxOp::RawBufferLoad; }

    Libraries libraries_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(RecordPatch, RootDescriptors,
                         testing::Values("records/descriptors.lib.dxil", "records/descriptors.lib.sm66.dxil",
                                         "records/descriptors.lib.sm69.dxil"));

TEST_P(RootDescriptors, AddTheirByteOffsetToLoads) {
    const RecordMachine raw = machineFor("Raw");
    EXPECT_THAT(raw.descriptors(loadOp()), ElementsAre(Descriptor{"SRVDescriptorHeapTable0", 10}));
    EXPECT_THAT(raw.operands(loadOp(), 2), ElementsAre(256 + 7));
    const RecordMachine structured = machineFor("Structured");
    EXPECT_THAT(structured.descriptors(loadOp()), ElementsAre(Descriptor{"SRVDescriptorHeapTable0", 11}));
    EXPECT_THAT(structured.operands(loadOp(), 2), ElementsAre(512 + 7 * 24 + 16));
    EXPECT_THAT(machineFor("Rows").operands(DxOp::CBufferLoadLegacy, 2), ElementsAre(1280 / 16 + 2));
}

TEST_P(RootDescriptors, AddTheirByteOffsetToStoresAndAtomics) {
    const RecordMachine machine = machineFor("Write");
    EXPECT_THAT(machine.operands(DxOp::RawBufferStore, 2), Contains(768 + 8));
    EXPECT_THAT(machine.operands(hasVectorOps() ? DxOp::RawBufferVectorStore : DxOp::RawBufferStore, 2),
                Contains(1024 + 7 * 24 + 16));
    EXPECT_THAT(machine.operands(DxOp::AtomicBinOp, 3), ElementsAre(768 + 12));
    EXPECT_THAT(machine.operands(DxOp::AtomicCompareExchange, 2), ElementsAre(1024 + 2 * 24 + 12));
    EXPECT_THAT(machine.descriptors(DxOp::AtomicCompareExchange),
                ElementsAre(Descriptor{"DescriptorHeapBufferTable", 13}));
}

TEST_P(RootDescriptors, AndTablesReachAccelerationStructuresFromTheRaygenRecord) {
    const RecordMachine machine = machineFor("Trace", 0);
    EXPECT_THAT(machine.descriptors(DxOp::TraceRay), ElementsAre(Descriptor{"SRVDescriptorHeapTable1", 15},
                                                                 Descriptor{"SRVDescriptorHeapTable1", 7 * 256 / 32}));
    EXPECT_EQ(libraries_.resource("SRVDescriptorHeapTable1").shape.kind, dxil::ResourceKind::AccelerationStructure);
    EXPECT_THAT(machine.tablesRead(), ElementsAre("RayGenShaderTable t2, space214743647"));
}

TEST(RecordPatch, AnnotatesNewHandlesFromShaderModel66On) {
    Libraries libraries({"records/descriptors.lib.sm66.dxil"});
    dxil::Shader& library = libraries.patch().front();
    const ir::ValueId handle = library.module[firstCall(library, "Structured", DxOp::RawBufferLoad)].operands[1];
    EXPECT_EQ(dxil::opcodeOf(library.module, handle), DxOp::AnnotateHandle);
    EXPECT_EQ(dxil::resolveHandle(library, handle).shape->kind, dxil::ResourceKind::RawBuffer);
    const ir::Type& view =
        library.module[library.module.typeOf(libraries.resource("SRVDescriptorHeapTable0").global).element];
    EXPECT_EQ(view.element, dxil::handleType(library.module));
}

TEST(RecordPatch, StartsTheArgumentsAfterAnIdentifierOfAnySize) {
    Libraries libraries({kConstantsLibrary});
    EXPECT_THAT(RecordMachine(libraries.patch({.identifierBytes = 8}).front(), "Narrow").operands(Op::UIToFP, 0),
                ElementsAre(kRecord + 20 + 6));
}

}  // namespace
}  // namespace dxlens::raytracing
