#include "core/raytracing/record_members.h"
#include "core/raytracing/table_dump.h"
#include "core/support/files.h"
#include "tests/raytracing/libraries.h"

// What `tableStructs` gives for the two libraries below. Including it has the compiler check its assertions.
#include "tests/data/records/records.inc"

#include <gmock/gmock.h>

namespace dxlens::raytracing {
namespace {

using test::errorOf;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TableOptions hitTable(std::vector<std::string> order, std::optional<uint32_t> stride = {}) {
    TableOptions options;
    options[TableKind::HitGroup] = {std::move(order), stride};
    return options;
}

std::vector<std::string> linesOf(const DumpedRecord& record) {
    std::vector<std::string> lines;
    for (const DumpedField& field : std::span(record.fields).subspan(1))
        lines.push_back(text("{} {} = {}{}", field.offset, field.name, field.value,
                             field.warning.empty() ? "" : " ! " + field.warning));
    return lines;
}

TEST(ShaderTables, ShareStridesAndStartOnMultiplesOf64) {
    const ShaderTables tables = valueOf(layOutTables(forest(), hitTable({"Leaf", "Plain", "null"})));
    EXPECT_EQ(tables[TableKind::RayGeneration].size, 32);
    EXPECT_EQ(tables[TableKind::Miss].start, 64);
    EXPECT_EQ(tables[TableKind::Miss].gapBefore, 32);
    EXPECT_EQ(tables[TableKind::HitGroup].start, 128);
    EXPECT_EQ(tables[TableKind::HitGroup].stride, 96);
    EXPECT_EQ(tables[TableKind::HitGroup].wastedBytes(), (4 + 24) + 64 + 64);
    EXPECT_EQ(tables.size, 128 + 3 * 96);
    EXPECT_EQ(tables.wastedBytes, 32 + 24 + 156);
}

TEST(ShaderTables, AlignEachOfSeveralRaygenRecordsTo64) {
    TableOptions options;
    options[TableKind::RayGeneration].order = {"UpdateProbe", "UpdateProbe"};
    EXPECT_EQ(valueOf(layOutTables(forest(), options))[TableKind::RayGeneration].stride, 64);
}

TEST(ShaderTables, RefuseIllegalChoices) {
    const LoadedState state = forest();
    EXPECT_THAT(errorOf(layOutTables(state, hitTable({"Sky"}))), HasSubstr("'Sky' cannot be in the hit table"));
    EXPECT_THAT(errorOf(layOutTables(state, hitTable({}, 64))), HasSubstr("it needs 96"));
    EXPECT_THAT(errorOf(layOutTables(state, hitTable({}, 100))), HasSubstr("multiple of 32"));
    EXPECT_THAT(errorOf(layOutTables(state, hitTable({}, 4128))), HasSubstr("at most 4096"));
}

TEST(ShaderTables, SelectRecordsWithOnlyTheBitsThatCount) {
    const LoadedState state = forest();
    const ShaderTables tables = valueOf(layOutTables(state, hitTable(std::vector<std::string>(9, "Leaf"), 128)));
    const SelectedRecord hit = selectRecord(tables[TableKind::HitGroup], {0x11, 0x12, 3, 0x1000001});
    EXPECT_EQ(hit.formula, "1 + 2 × 3 + 1 = 8");
    EXPECT_EQ(hit.offset, 8 * 128);
    EXPECT_EQ(hit.entry, 8);
    EXPECT_FALSE(selectRecord(tables[TableKind::HitGroup], {.geometry = 9}).entry);
    EXPECT_EQ(selectRecord(tables[TableKind::Miss], {.missIndex = 0x10000}).entry, 0);
    const ShaderTables strideless = valueOf(layOutTables(state, hitTable({}, 0)));
    EXPECT_EQ(selectRecord(strideless[TableKind::HitGroup], {.geometry = 500}).entry, 0);
}

TEST(ShaderTables, TakePresetsFromTheConstantsOfEachCall) {
    const std::vector<CallSite> sites = callSitesOf(LoadedState({"records/descriptors.lib.dxil"}));
    ASSERT_EQ(sites.size(), 2);
    EXPECT_EQ(sites[1].label(), "TraceRay in Trace (contribution 17, multiplier 2, miss varies)");
    EXPECT_EQ(sites[1].applyTo({.geometry = 4, .missIndex = 3}), (RayIndices{17, 2, 4, 0, 3}));
}

TEST(ShaderTables, SuggestAnOrderOnlyIfItShrinksTheStride) {
    const auto suggestion = [](std::string_view hlsl) {
        return suggestOrder(localRootSignature("", hlsl).rootSignature.parameters);
    };
    const ParameterOrder order =
        suggestion("RootConstants(num32BitConstants=1, b0), SRV(t0), RootConstants(num32BitConstants=3, b1), CBV(b2)")
            .value();
    EXPECT_THAT(order.positions, ElementsAre(1, 3, 0, 2));
    EXPECT_EQ(order.stride, 64);
    EXPECT_FALSE(suggestion("RootConstants(num32BitConstants=1, b0), SRV(t0)"));
}

TEST(TableDump, DecodesFieldsAndRecognisesLaterRecordsByTheirIdentifiers) {
    const LoadedState state = forest();
    ByteWriter dump;
    for (const uint8_t identifier : {1, 2, 0, 1, 3}) {
        dump.append(ByteBuffer(32, identifier));
        dump.u32(24);
        dump.u32(12);
        dump.f32(0.5F);
        dump.u32(0);
        for (const uint64_t address : {0x1000, 0x2010, 0})
            dump.u64(address);
        dump.padTo(96);
    }
    const ShaderTables tables = valueOf(layOutTables(state));
    const TableDump decoded = valueOf(decodeTable(state, tables, TableKind::HitGroup, dump.bytes()));
    std::vector<std::string> names;
    for (const DumpedRecord& record : decoded.records)
        names.push_back(record.name);
    EXPECT_THAT(names, ElementsAre("Leaf", "Plain", "null", "Leaf", "unknown"));
    EXPECT_THAT(linesOf(decoded.records[3]), ElementsAre("32 stride = 24", "36 uvOffset = 12", "40 cutoff = 0.5",
                                                         "48 vertexBytes = 0x0000000000001000",
                                                         "56 Material = 0x0000000000002010 ! not a multiple of 256",
                                                         "64 albedoTable = 0x0000000000000000 ! null"));
    EXPECT_THAT(decoded.notes, IsEmpty());

    for (size_t size = 32; size < 96; ++size)
        EXPECT_THAT(valueOf(decodeTable(state, tables, TableKind::HitGroup, dump.bytes().first(size))).notes,
                    ElementsAre(HasSubstr("no multiple of the stride")));
    EXPECT_THAT(errorOf(decodeTable(state, tables, TableKind::HitGroup, {})),
                HasSubstr("less than one shader identifier"));
}

TEST(RecordStructs, AreTheOnesThatThisTestWasCompiledWith) {
    const LoadedState state({"examples/path_tracer.lib.dxil", "records/constants.lib.dxil"});
    EXPECT_EQ(tableStructs(state, valueOf(layOutTables(state))),
              valueOf(readTextFile(test::dataPath("records/records.inc"))));
}

TEST(RecordStructs, KeepMatricesAndGaplessArraysWhole) {
    const LoadedState state({"records/matrices.lib.dxil"});
    EXPECT_THAT(recordStructs(state, recordsOf(state)),
                testing::AllOf(HasSubstr("float world[3][4];"), HasSubstr("float bones[2][4][4];"),
                               HasSubstr("float weights_0;\n    uint8_t padding212[12];\n    float weights_1;"),
                               HasSubstr("float layers_1_tint[3];")));
}

TEST(RecordStructs, FillRecordsThatDecodeToTheSameValues) {
    const NarrowRecord record = {
        .identifier = {1}, .small = {0x3C00, 0xC000, 0x3800}, .tag = 7, .wide = 0.25, .big = uint64_t{1} << 40};
    const LoadedState state({"records/constants.lib.dxil"});
    const Bytes bytes(reinterpret_cast<const uint8_t*>(&record), sizeof record);
    const TableDump decoded = valueOf(decodeTable(state, valueOf(layOutTables(state)), TableKind::Callable, bytes));
    EXPECT_THAT(linesOf(decoded.records.at(0)), testing::IsSupersetOf({"44 small = 1, -2, 0.5", "50 tag = 7",
                                                                       "52 wide = 0.25", "60 big = 1099511627776"}));
}

}  // namespace
}  // namespace dxlens::raytracing
