#include "core/container/runtime_data.h"

#include "core/container/container.h"
#include "core/container/copy_budget.h"
#include "core/container/runtime_tables.h"

#include <algorithm>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace dxlens::container {
namespace {

constexpr uint32_t kResourceBytes = 32;
constexpr uint32_t kFunctionBytes = 44;
constexpr uint32_t kSubobjectBytes = 24;

/// Resolves references into the shared tables. One that leads nowhere gives nothing and marks the part as damaged.
class RuntimeDataDecoder {
public:
    explicit RuntimeDataDecoder(Bytes part) : part_(part), budget_(part) {}

    Expected<RuntimeData> decode() {
        DXLENS_TRY(findTables());
        RuntimeData data;
        DXLENS_TRY(readTable(RuntimeTable::Resources, "resource", kResourceBytes,
                             [&](ByteReader& record) { data.resources.push_back(resource(record)); }));
        DXLENS_TRY(readTable(RuntimeTable::Functions, "function", kFunctionBytes, [&](ByteReader& record) {
            data.functions.push_back(function(record, data.resources.size()));
        }));
        DXLENS_TRY(readTable(RuntimeTable::Subobjects, "subobject", kSubobjectBytes,
                             [&](ByteReader& record) { data.subobjects.push_back(subobject(record)); }));
        return data;
    }

private:
    Error findTables() {
        ByteReader header(part_);
        const uint32_t version = header.u32();
        const uint32_t count = header.u32();
        if (header.overran() || !header.holds(count, 4))
            return failure("its header is truncated");
        if (version < kRuntimeDataVersion)
            return failure("it has the layout of a prerelease compiler; compile the library again");
        for (uint32_t index = 0; index < count; ++index) {
            ByteReader table(part_, header.u32());
            const uint32_t type = table.u32();
            tables_[type] = table.take(table.u32());
            if (table.overran())
                return failure("table {} lies outside the part", index);
        }
        return Error::success();
    }

    Bytes table(RuntimeTable type) { return tables_[static_cast<uint32_t>(type)]; }

    Error readTable(RuntimeTable type, std::string_view noun, uint32_t leastBytes,
                    llvm::function_ref<void(ByteReader&)> readRecord) {
        ByteReader records(table(type));
        const uint32_t count = records.u32();
        const uint32_t stride = records.u32();
        if (count > 0 && (stride < leastBytes || !records.holds(count, stride)))
            return failure("the {} table is truncated", noun);
        for (uint32_t index = 0; index < count; ++index) {
            ByteReader record(records.take(stride));
            readRecord(record);
            if (isDamaged_)
                return failure("{} {} is damaged", noun, index);
        }
        return Error::success();
    }

    bool accept(const ByteReader& reader, uint64_t copiedBytes) {
        isDamaged_ = isDamaged_ || reader.overran() || !budget_.spend(copiedBytes);
        return !isDamaged_;
    }

    std::string string(uint32_t offset) {
        if (isDamaged_)
            return {};
        ByteReader reader(table(RuntimeTable::Strings), offset);
        const std::string_view characters = reader.terminatedText();
        return accept(reader, characters.size() + sizeof(std::string)) ? std::string(characters) : std::string();
    }

    std::vector<uint32_t> array(uint32_t position) {
        if (position == kNoRecord)
            return {};
        ByteReader reader(table(RuntimeTable::Indices), uint64_t{4} * position);
        ByteReader items(reader.take(uint64_t{4} * reader.u32()));
        std::vector<uint32_t> words(accept(reader, items.remaining()) ? items.remaining() / 4 : 0);
        for (uint32_t& word : words)
            word = items.u32();
        return words;
    }

    std::vector<std::string> strings(uint32_t position) {
        std::vector<std::string> names;
        for (const uint32_t offset : array(position))
            names.push_back(string(offset));
        return names;
    }

    ByteBuffer rawBytes(ByteReader& record) {
        ByteReader reader(table(RuntimeTable::RawBytes), record.u32());
        const Bytes bytes = reader.take(record.u32());
        return accept(reader, bytes.size()) ? ByteBuffer(bytes.begin(), bytes.end()) : ByteBuffer();
    }

    RuntimeResource resource(ByteReader& record) {
        RuntimeResource resource;
        for (uint32_t* field : {&resource.resourceClass, &resource.kind, &resource.id, &resource.space,
                                &resource.lowerBound, &resource.upperBound})
            *field = record.u32();
        resource.name = string(record.u32());
        resource.flags = record.u32();
        return resource;
    }

    /// An old record ends early, which leaves the newer members zero.
    RuntimeFunction function(ByteReader& record, size_t resourceCount) {
        RuntimeFunction function{.symbolName = string(record.u32()),
                                 .name = string(record.u32()),
                                 .resources = array(record.u32()),
                                 .dependencies = strings(record.u32()),
                                 .stage = record.u32(),
                                 .payloadBytes = record.u32(),
                                 .attributeBytes = record.u32(),
                                 .features = record.u64(),
                                 .allowedStages = record.u32(),
                                 .minimumTarget = record.u32(),
                                 .minWaveLanes = record.u8(),
                                 .maxWaveLanes = record.u8(),
                                 .flags = record.u16()};
        if (std::ranges::any_of(function.resources, [&](uint32_t position) { return position >= resourceCount; }))
            isDamaged_ = true;
        return function;
    }

    Subobject subobject(ByteReader& record) {
        const uint32_t kind = std::min<uint32_t>(record.u32(), UINT8_MAX);
        Subobject subobject{.kind = static_cast<SubobjectKind>(kind), .name = string(record.u32())};
        switch (subobject.kind) {
        case SubobjectKind::StateObjectConfig: subobject.flags = record.u32(); break;
        case SubobjectKind::GlobalRootSignature:
        case SubobjectKind::LocalRootSignature: subobject.rootSignature = rawBytes(record); break;
        case SubobjectKind::Association:
            subobject.associated = string(record.u32());
            subobject.exports = strings(record.u32());
            break;
        case SubobjectKind::ShaderConfig:
            subobject.maxPayloadBytes = record.u32();
            subobject.maxAttributeBytes = record.u32();
            break;
        case SubobjectKind::PipelineConfig:
        case SubobjectKind::PipelineConfig1:
            subobject.maxRecursionDepth = record.u32();
            subobject.flags = subobject.kind == SubobjectKind::PipelineConfig1 ? record.u32() : 0;
            break;
        case SubobjectKind::HitGroup:
            subobject.isProcedural = record.u32() != 0;
            subobject.anyHit = string(record.u32());
            subobject.closestHit = string(record.u32());
            subobject.intersection = string(record.u32());
            break;
        default: isDamaged_ = true;
        }
        return subobject;
    }

    Bytes part_;
    CopyBudget budget_;
    std::map<uint32_t, Bytes> tables_;
    bool isDamaged_ = false;
};

}  // namespace

Expected<RuntimeData> readRuntimeData(Bytes part) {
    return within("the RDAT part", RuntimeDataDecoder(part).decode());
}

Expected<RuntimeData> runtimeDataOf(const Container& container) {
    if (const std::optional<Bytes> part = container.find("RDAT"))
        return readRuntimeData(*part);
    return RuntimeData{};
}

}  // namespace dxlens::container
