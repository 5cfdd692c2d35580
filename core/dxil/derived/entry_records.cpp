#include "core/dxil/derived/entry_records.h"

#include "core/dxil/derived/part_builders.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/stages.h"

namespace dxlens::dxil {
namespace {

using container::RuntimeDataWriter;
using container::RuntimeTable;

enum EntryFlag : uint8_t { kProgramEntry = 1, kWritesPosition = 2, kWritesDepth = 4, kPerSample = 8, kUsesViewId = 16 };

// clang-format off
enum NodeTag : uint8_t {
    kLaunchTag = 13, kProgramEntryTag, kIdTag, kRootTableTag, kSharedInputTag, kGridTag, kRecursionTag, kInputsTag,
    kOutputsTag, kMaxGridTag,
};
enum NodeAttribute : uint8_t { kId = 1, kThreads, kSharedInput, kGrid, kRecursion, kRootTable, kMaxGrid };

enum PortTag : uint8_t {
    kOutputIdTag, kPortFlagsTag, kRecordTypeTag, kMaxRecordsTag, kSharedRecordsTag, kArraySizeTag, kSparseTag,
};
enum RecordTypeTag : uint8_t { kRecordBytesTag, kGridFieldTag, kRecordAlignmentTag };
enum PortAttribute : uint8_t {
    kOutputId = 1, kMaxRecords, kSharedRecords, kRecordBytes, kGridField, kArraySize, kSparse, kRecordAlignment,
};
// clang-format on

/// A list of records that each hold a kind and one word.
class AttributeList {
public:
    AttributeList(RuntimeDataWriter& writer, RuntimeTable table) : writer_(writer), table_(table) {}

    void add(uint32_t kind, uint32_t word) { records_.push_back(writer_.record(table_, {kind, word})); }
    void addUnlessZero(uint32_t kind, MetadataView number) {
        if (number.u32() != 0)
            add(kind, number.u32());
    }
    void addUnlessNegative(uint32_t kind, MetadataView number) {
        if (static_cast<int32_t>(number.u32(~0U)) >= 0)
            add(kind, number.u32());
    }
    void addGrid(uint32_t kind, std::array<uint32_t, 3> grid) {
        if (grid != std::array<uint32_t, 3>{})
            add(kind, writer_.array(grid));
    }
    void addNodeId(uint32_t kind, MetadataView id) {
        add(kind, writer_.record(RuntimeTable::NodeIds, {writer_.string(id[0].string().value_or("")), id[1].u32()}));
    }
    uint32_t finish() { return writer_.array(records_); }

private:
    RuntimeDataWriter& writer_;
    RuntimeTable table_;
    std::vector<uint32_t> records_;
};

uint32_t addPort(RuntimeDataWriter& writer, MetadataView port, bool isOutput) {
    AttributeList attributes(writer, RuntimeTable::NodePortAttributes);
    if (isOutput) {
        attributes.addNodeId(kOutputId, port.tagged(kOutputIdTag));
        attributes.add(kArraySize, port.tagged(kArraySizeTag).u32());
    }
    attributes.addUnlessZero(kMaxRecords, port.tagged(kMaxRecordsTag));
    if (port.tagged(kMaxRecordsTag).u32() == 0)
        attributes.addUnlessNegative(kSharedRecords, port.tagged(kSharedRecordsTag));
    attributes.addUnlessZero(kSparse, port.tagged(kSparseTag));

    const MetadataView type = port.tagged(kRecordTypeTag);
    attributes.addUnlessZero(kRecordBytes, type.tagged(kRecordBytesTag));
    if (const MetadataView field = type.tagged(kGridFieldTag); field.isTuple())
        attributes.add(kGridField, field[0].u32() | field[2].u32() << 16 | field[1].u32() << 18);
    attributes.addUnlessZero(kRecordAlignment, type.tagged(kRecordAlignmentTag));
    return writer.record(RuntimeTable::NodePorts, {port.tagged(kPortFlagsTag).u32(), attributes.finish()});
}

uint32_t addPorts(RuntimeDataWriter& writer, MetadataView ports, bool areOutputs) {
    std::vector<uint32_t> records;
    for (size_t index = 0; index < ports.size(); ++index)
        records.push_back(addPort(writer, ports[index], areOutputs));
    return writer.array(records);
}

EntryRecord addNode(RuntimeDataWriter& writer, const EntryPoint& entry, MetadataView properties, uint32_t sharedBytes) {
    AttributeList attributes(writer, RuntimeTable::NodeAttributes);
    const auto addNamed = [&](NodeAttribute kind, NodeTag tag) {
        if (!properties.tagged(tag)[0].string().value_or("").empty())
            attributes.addNodeId(kind, properties.tagged(tag));
    };
    const auto addGrid = [&](NodeAttribute kind, NodeTag tag) {
        const MetadataView grid = properties.tagged(tag);
        attributes.addGrid(kind, {grid[0].u32(), grid[1].u32(), grid[2].u32()});
    };
    addNamed(kId, kIdTag);
    attributes.addGrid(kThreads, entry.threads);
    attributes.addUnlessNegative(kRootTable, properties.tagged(kRootTableTag));
    addNamed(kSharedInput, kSharedInputTag);
    addGrid(kGrid, kGridTag);
    attributes.addUnlessZero(kRecursion, properties.tagged(kRecursionTag));
    addGrid(kMaxGrid, kMaxGridTag);

    const uint32_t list = attributes.finish();
    const uint32_t inputs = addPorts(writer, properties.tagged(kInputsTag), false);
    const uint32_t outputs = addPorts(writer, properties.tagged(kOutputsTag), true);
    return {
        writer.record(RuntimeTable::Nodes, {properties.tagged(kLaunchTag).u32(), sharedBytes, list, outputs, inputs}),
        static_cast<uint16_t>(properties.tagged(kProgramEntryTag).u32() != 0 ? kProgramEntry : 0)};
}

template <class... Fields>
uint32_t packBytes(Fields... fields) {
    uint32_t word = 0;
    unsigned position = 0;
    ((word |= uint32_t{static_cast<uint8_t>(fields)} << 8 * position++), ...);
    return word;
}

uint32_t addSignature(RuntimeDataWriter& writer, const Signature& signature) {
    std::vector<uint32_t> records;
    for (const SignatureElement& element : signature)
        records.push_back(
            writer.record(RuntimeTable::SignatureElements,
                          {writer.string(element.semantic), writer.array(element.indices),
                           packBytes(element.kind, element.type, element.interpolation, element.startRow),
                           packBytes((element.cols - 1) | (element.startCol & 3) << 2 | element.stream << 4,
                                     element.usageMask | element.dynamicMask << 4)}));
    return writer.array(records);
}

/// The zeros are references to ViewID masks, which DXC leaves empty.
uint32_t addStage(RuntimeDataWriter& writer, const EntryPoint& entry, uint32_t sharedBytes) {
    const auto inputs = [&] { return addSignature(writer, entry.inputs()); };
    const auto outputs = [&] { return addSignature(writer, entry.outputs()); };
    const auto patchConstants = [&] { return addSignature(writer, entry.patchConstants()); };
    const TessellationState& tessellation = entry.tessellation;
    uint32_t streams = 0;
    for (const SignatureElement& element : entry.outputs())
        streams |= 1U << element.stream;

    switch (entry.stage) {
    case Stage::Vertex: return writer.record(RuntimeTable::VertexShaders, {inputs(), outputs(), 0, 0});
    case Stage::Pixel: return writer.record(RuntimeTable::PixelShaders, {inputs(), outputs()});
    case Stage::Hull:
        return writer.record(RuntimeTable::HullShaders,
                             {inputs(), outputs(), patchConstants(), 0, 0, 0, 0, 0, 0, 0, 0,
                              packBytes(tessellation.inputControlPoints, tessellation.outputControlPoints,
                                        tessellation.domain, tessellation.output)});
    case Stage::Domain:
        return writer.record(RuntimeTable::DomainShaders,
                             {inputs(), outputs(), patchConstants(), 0, 0, 0, 0, 0, 0,
                              packBytes(tessellation.inputControlPoints, tessellation.domain)});
    case Stage::Geometry:
        return writer.record(RuntimeTable::GeometryShaders, {inputs(), outputs(), 0, 0, 0, 0,
                                                             packBytes(entry.geometry.input, entry.geometry.topology,
                                                                       entry.geometry.maxVertices, streams)});
    case Stage::Compute: return writer.record(RuntimeTable::ComputeShaders, {writer.array(entry.threads), sharedBytes});
    case Stage::Mesh:
        return writer.record(RuntimeTable::MeshShaders,
                             {outputs(), patchConstants(), 0, 0, 0, 0, writer.array(entry.threads), sharedBytes, 0,
                              entry.payloadBytes, entry.mesh.maxVertices | entry.mesh.maxPrimitives << 16,
                              packBytes(entry.mesh.topology)});
    case Stage::Amplification:
        return writer.record(RuntimeTable::AmplificationShaders,
                             {writer.array(entry.threads), sharedBytes, entry.payloadBytes});
    default: return container::kNoRecord;
    }
}

}  // namespace

EntryRecord addEntryRecord(RuntimeDataWriter& writer, const Shader& shader, const EntryPoint& entry,
                           uint32_t groupSharedBytes, bool usesViewId) {
    constexpr size_t kProperties = 4;
    if (entry.stage == Stage::Node)
        return addNode(writer, entry, MetadataView(shader.module, entry.record)[kProperties], groupSharedBytes);
    if (shader.validatorVersion != Version{})
        return {};
    uint16_t flags = usesViewId ? kUsesViewId : 0;
    if (entry.stage == Stage::Pixel)
        flags |= (writesDepth(entry) ? kWritesDepth : 0) | (runsPerSample(entry) ? kPerSample : 0);
    else if (entry.stage != Stage::Hull && writesPosition(entry))
        flags |= kWritesPosition;
    return {addStage(writer, entry, groupSharedBytes), flags};
}

}  // namespace dxlens::dxil
