#include "core/container/pipeline_state.h"

#include "core/container/copy_budget.h"

#include <algorithm>

namespace dxlens::container {
namespace {

/// The size of the leading structure in each version, which is how a part tells its version.
constexpr std::array<uint32_t, 5> kInfoBytes = {24, 36, 48, 52, 56};
constexpr uint32_t kOldBindingBytes = 16;
constexpr uint32_t kBindingBytes = 24;
constexpr uint32_t kElementBytes = 16;
constexpr uint8_t kAllocatedBit = 0x40;

constexpr uint8_t kGeometry = 2;
constexpr uint8_t kHull = 3;
constexpr uint8_t kDomain = 4;
constexpr uint8_t kMesh = 13;

/// Sizes the masks and tables that the stage has, and lists them in the order they are stored.
std::vector<std::vector<uint32_t>*> layOutDependencies(PipelineState& state) {
    std::vector<std::vector<uint32_t>*> stored;
    const auto add = [&](std::vector<uint32_t>& words, uint32_t masks, uint32_t outputRows) {
        words.resize(size_t{masks} * ((outputRows + 7) / 8));
        stored.push_back(&words);
    };
    PipelineDependencies& dependencies = state.dependencies;
    const size_t streams = state.stage == kGeometry ? 4 : 1;
    for (size_t stream = 0; state.usesViewId && stream < streams; ++stream)
        add(dependencies.viewIdToOutputs[stream], 1, state.outputRows[stream]);
    if (state.usesViewId && (state.stage == kHull || state.stage == kMesh))
        add(dependencies.viewIdToPatchConstants, 1, state.patchConstantRows);
    for (size_t stream = 0; state.stage != kMesh && stream < streams; ++stream)
        add(dependencies.inputsToOutputs[stream], 4 * state.inputRows, state.outputRows[stream]);
    if (state.stage == kHull)
        add(dependencies.inputsToPatchConstants, 4 * state.inputRows, state.patchConstantRows);
    if (state.stage == kDomain)
        add(dependencies.patchConstantsToOutputs, 4 * state.patchConstantRows, state.outputRows[0]);
    return stored;
}

/// Gives the offset of the entry's name. What an older version lacks reads as zeros.
uint32_t readInfo(ByteReader info, PipelineState& state) {
    for (uint32_t& word : state.stageWords)
        word = info.u32();
    state.minWaveLanes = info.u32();
    state.maxWaveLanes = info.u32();
    state.stage = info.u8();
    state.usesViewId = info.u8() != 0;
    if (state.stage == kGeometry) {
        state.maxVertices = info.u16();
    } else {
        state.patchConstantRows = info.u8();
        state.meshTopology = info.u8();
    }
    for (std::vector<PipelineElement>& signature : state.signatures)
        signature.resize(info.u8());
    state.inputRows = info.u8();
    for (uint8_t& rows : state.outputRows)
        rows = info.u8();
    for (uint32_t& count : state.threads)
        count = info.u32();
    const uint32_t nameOffset = info.u32();
    state.groupSharedBytes = info.u32();
    return nameOffset;
}

bool readBindings(ByteReader& reader, PipelineState& state) {
    const uint32_t count = reader.u32();
    const uint32_t stride = count > 0 ? reader.u32() : kBindingBytes;
    if (stride < kOldBindingBytes || !reader.holds(count, stride))
        return false;
    for (uint32_t index = 0; index < count; ++index) {
        ByteReader record(reader.take(stride));
        state.bindings.push_back({static_cast<BindingType>(record.u32()), record.u32(), record.u32(), record.u32(),
                                  record.u32(), (record.u32() & 1) != 0});
    }
    return !reader.overran();
}

bool readElement(ByteReader record, Bytes strings, Bytes indices, PipelineElement& element) {
    ByteReader name(strings, record.u32());
    ByteReader firstIndex(indices, uint64_t{4} * record.u32());
    element.semantic = name.terminatedText();
    element.indices.resize(record.u8());
    for (uint32_t& index : element.indices)
        index = firstIndex.u32();
    element.startRow = record.u8();
    const uint8_t columns = record.u8();
    element.cols = columns & 0xF;
    element.startCol = columns >> 4 & 3;
    element.isAllocated = (columns & kAllocatedBit) != 0;
    element.kind = record.u8();
    element.type = record.u8();
    element.interpolation = record.u8();
    const uint8_t maskAndStream = record.u8();
    element.dynamicMask = maskAndStream & 0xF;
    element.stream = maskAndStream >> 4 & 3;
    return !record.overran() && !name.overran() && !firstIndex.overran();
}

bool hasElements(const PipelineState& state) {
    return std::ranges::any_of(state.signatures, [](const auto& signature) { return !signature.empty(); });
}

void writeInfo(ByteWriter& part, const PipelineState& state, uint32_t nameOffset) {
    ByteWriter info;
    for (const uint32_t word : state.stageWords)
        info.u32(word);
    info.u32(state.minWaveLanes);
    info.u32(state.maxWaveLanes);
    info.u8(state.stage);
    info.u8(state.usesViewId ? 1 : 0);
    info.u16(state.stage == kGeometry ? state.maxVertices : state.patchConstantRows | state.meshTopology << 8);
    for (const std::vector<PipelineElement>& signature : state.signatures)
        info.u8(signature.size());
    info.u8(state.inputRows);
    info.append(state.outputRows);
    for (const uint32_t count : state.threads)
        info.u32(count);
    info.u32(nameOffset);
    info.u32(state.groupSharedBytes);
    part.u32(kInfoBytes[state.version]);
    part.append(info.bytes().first(kInfoBytes[state.version]));
}

void writeBindings(ByteWriter& part, const PipelineState& state) {
    part.u32(state.bindings.size());
    if (!state.bindings.empty())
        part.u32(state.version >= 2 ? kBindingBytes : kOldBindingBytes);
    for (const PipelineBinding& binding : state.bindings) {
        for (const uint32_t word :
             {static_cast<uint32_t>(binding.type), binding.space, binding.lowerBound, binding.upperBound})
            part.u32(word);
        if (state.version >= 2) {
            part.u32(binding.kind);
            part.u32(binding.usesAtomic64 ? 1 : 0);
        }
    }
}

/// The element records with the names and semantic indices that they point into.
struct ElementTables {
    ByteWriter strings;
    std::vector<uint32_t> indices;
    ByteWriter records;

    uint32_t addString(std::string_view characters) {
        const size_t offset = strings.size();
        strings.terminatedText(characters);
        return offset;
    }

    uint32_t addIndices(const std::vector<uint32_t>& run) {
        const auto offset = static_cast<uint32_t>(std::ranges::search(indices, run).begin() - indices.begin());
        if (offset == indices.size())
            indices.insert(indices.end(), run.begin(), run.end());
        return offset;
    }

    void add(const PipelineElement& element) {
        records.u32(element.semantic.empty() ? 0 : addString(element.semantic));
        records.u32(addIndices(element.indices));
        records.u8(element.indices.size());
        records.u8(element.startRow);
        records.u8(element.cols | element.startCol << 4 | (element.isAllocated ? kAllocatedBit : 0));
        records.u8(element.kind);
        records.u8(element.type);
        records.u8(element.interpolation);
        records.u8(element.dynamicMask | element.stream << 4);
        records.u8(0);
    }
};

}  // namespace

Expected<PipelineState> readPipelineState(Bytes part) {
    ByteReader reader(part);
    const Bytes info = reader.take(reader.u32());
    if (reader.overran() || info.size() < kInfoBytes[0])
        return failure("the PSV0 part is truncated");
    PipelineState state;
    state.version = std::ranges::upper_bound(kInfoBytes, info.size()) - kInfoBytes.begin() - 1;
    const uint32_t nameOffset = readInfo(ByteReader(info.first(kInfoBytes[state.version])), state);
    if (!readBindings(reader, state))
        return failure("the PSV0 part's resource list is truncated");
    if (state.version == 0)
        return state;

    const Bytes strings = reader.take(reader.u32());
    const Bytes indices = reader.take(uint64_t{4} * reader.u32());
    if (state.version >= 3)
        state.entryName = ByteReader(strings, nameOffset).terminatedText();
    const uint32_t stride = hasElements(state) ? reader.u32() : 0;
    CopyBudget budget(part);
    for (std::vector<PipelineElement>& signature : state.signatures)
        for (PipelineElement& element : signature)
            if (!readElement(ByteReader(reader.take(stride)), strings, indices, element) ||
                !budget.spend(element.semantic.size()))
                return failure("the PSV0 part has a damaged signature element");
    for (std::vector<uint32_t>* words : layOutDependencies(state))
        for (uint32_t& word : *words)
            word = reader.u32();
    if (reader.overran())
        return failure("the PSV0 part's tables are truncated");
    return state;
}

ByteBuffer writePipelineState(PipelineState state) {
    ElementTables tables;
    tables.addString("");
    for (const std::vector<PipelineElement>& signature : state.signatures)
        for (const PipelineElement& element : signature)
            tables.add(element);

    ByteWriter part;
    writeInfo(part, state, state.version >= 3 ? tables.addString(state.entryName) : 0);
    writeBindings(part, state);
    if (state.version == 0)
        return part.take();

    tables.strings.padTo(4);
    part.u32(tables.strings.size());
    part.append(tables.strings.bytes());
    part.u32(tables.indices.size());
    for (const uint32_t index : tables.indices)
        part.u32(index);
    if (hasElements(state))
        part.u32(kElementBytes);
    part.append(tables.records.bytes());
    for (const std::vector<uint32_t>* words : layOutDependencies(state))
        for (const uint32_t word : *words)
            part.u32(word);
    return part.take();
}

}  // namespace dxlens::container
