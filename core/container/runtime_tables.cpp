#include "core/container/runtime_tables.h"

#include <algorithm>

namespace dxlens::container {
namespace {

/// The order of the tables in a part differs from their numbers in a few places.
int placeOfTable(RuntimeTable table) {
    using enum RuntimeTable;
    constexpr std::array kFirst = {Strings,    Resources, Functions,      Indices,           RawBytes,
                                   Subobjects, NodeIds,   NodeAttributes, NodePortAttributes};
    const auto* found = std::ranges::find(kFirst, table);
    return found != kFirst.end() ? static_cast<int>(found - kFirst.begin()) : static_cast<int>(table);
}

}  // namespace

RuntimeDataWriter::RuntimeDataWriter(bool sharesRecords) : sharesRecords_(sharesRecords) {
    string("");
}

uint32_t RuntimeDataWriter::store(RuntimeTable table, ByteBuffer item, bool isShared) {
    Pool& pool = pools_[table];
    const auto end = static_cast<uint32_t>(pool.contents.size());
    const auto [entry, isNew] = pool.offsets.try_emplace(std::move(item), end);
    if (!isNew && isShared)
        return entry->second;
    pool.contents.append(entry->first);
    return end;
}

uint32_t RuntimeDataWriter::string(std::string_view characters) {
    ByteWriter item;
    item.terminatedText(characters);
    return store(RuntimeTable::Strings, item.take());
}

uint32_t RuntimeDataWriter::array(std::span<const uint32_t> items) {
    ByteWriter item;
    item.u32(items.size());
    for (const uint32_t word : items)
        item.u32(word);
    return store(RuntimeTable::Indices, item.take()) / 4;
}

uint32_t RuntimeDataWriter::record(RuntimeTable table, std::span<const uint32_t> words) {
    ByteWriter item;
    for (const uint32_t word : words)
        item.u32(word);
    const uint32_t size = pools_[table].recordBytes = item.size();
    return store(table, item.take(), sharesRecords_) / size;
}

void RuntimeDataWriter::add(const RuntimeResource& resource) {
    record(RuntimeTable::Resources, {resource.resourceClass, resource.kind, resource.id, resource.space,
                                     resource.lowerBound, resource.upperBound, string(resource.name), resource.flags});
}

std::array<uint32_t, 4> RuntimeDataWriter::fieldsOf(const Subobject& subobject) {
    switch (subobject.kind) {
    case SubobjectKind::StateObjectConfig: return {subobject.flags};
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
        return {store(RuntimeTable::RawBytes, subobject.rootSignature),
                static_cast<uint32_t>(subobject.rootSignature.size())};
    case SubobjectKind::Association: {
        const uint32_t associated = string(subobject.associated);
        std::vector<uint32_t> exports;
        for (const std::string& name : subobject.exports)
            exports.push_back(string(name));
        return {associated, array(exports)};
    }
    case SubobjectKind::ShaderConfig: return {subobject.maxPayloadBytes, subobject.maxAttributeBytes};
    case SubobjectKind::PipelineConfig:
    case SubobjectKind::PipelineConfig1: return {subobject.maxRecursionDepth, subobject.flags};
    case SubobjectKind::HitGroup:
        return {subobject.isProcedural ? 1U : 0U, string(subobject.anyHit), string(subobject.closestHit),
                string(subobject.intersection)};
    }
    return {};
}

void RuntimeDataWriter::add(const Subobject& subobject) {
    const uint32_t name = string(subobject.name);
    const std::array<uint32_t, 4> fields = fieldsOf(subobject);
    record(RuntimeTable::Subobjects,
           {static_cast<uint32_t>(subobject.kind), name, fields[0], fields[1], fields[2], fields[3]});
}

ByteBuffer RuntimeDataWriter::finish() const {
    std::vector<RuntimeTable> tables;
    for (const auto& [table, pool] : pools_)
        if (pool.contents.size() > 0)
            tables.push_back(table);
    std::ranges::sort(tables, {}, placeOfTable);

    ByteWriter part;
    part.u32(kRuntimeDataVersion);
    part.u32(tables.size());
    const size_t offsets = part.size();
    part.append(ByteBuffer(4 * tables.size()));
    for (size_t index = 0; index < tables.size(); ++index) {
        const Pool& pool = pools_.at(tables[index]);
        const size_t start = part.size();
        part.overwriteU32(offsets + 4 * index, start);
        part.u32(static_cast<uint32_t>(tables[index]));
        part.u32(0);
        if (pool.recordBytes != 0) {
            part.u32(pool.contents.size() / pool.recordBytes);
            part.u32(pool.recordBytes);
        }
        part.append(pool.contents.bytes());
        part.padTo(4);
        part.overwriteU32(start + 4, part.size() - start - 8);
    }
    return part.take();
}

}  // namespace dxlens::container
