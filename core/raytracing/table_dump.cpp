#include "core/raytracing/table_dump.h"

#include "core/raytracing/record_members.h"
#include "core/support/half.h"

#include <algorithm>
#include <bit>
#include <llvm/ADT/StringExtras.h>
#include <map>

namespace dxlens::raytracing {
namespace {

using dxil::ComponentType;
using MemberKind = RecordMember::Kind;

bool isZero(Bytes bytes) {
    return std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
}

std::string nextScalar(ByteReader& reader, ComponentType type) {
    switch (type) {
    case ComponentType::F16: return text("{}", fromHalf(reader.u16()));
    case ComponentType::F32: return text("{}", reader.f32());
    case ComponentType::F64: return text("{}", std::bit_cast<double>(reader.u64()));
    case ComponentType::I16: return std::to_string(static_cast<int16_t>(reader.u16()));
    case ComponentType::U16: return std::to_string(reader.u16());
    case ComponentType::I32: return std::to_string(static_cast<int32_t>(reader.u32()));
    case ComponentType::I64: return std::to_string(static_cast<int64_t>(reader.u64()));
    case ComponentType::U64: return std::to_string(reader.u64());
    default: return std::to_string(reader.u32());
    }
}

std::string valueOf(const RecordMember& member, Bytes bytes) {
    ByteReader reader(bytes);
    if (member.kind == MemberKind::Address || member.kind == MemberKind::DescriptorHandle)
        return text("{:#018x}", reader.u64());
    if (member.kind != MemberKind::Constants)
        return llvm::toHex(llvm::ArrayRef(bytes.data(), bytes.size()), true);
    std::vector<std::string> scalars;
    while (reader.remaining() > 0)
        scalars.push_back(nextScalar(reader, member.type));
    return llvm::join(scalars, ", ");
}

std::string addressWarning(const rootsig::RootParameter& parameter, uint64_t address) {
    const uint64_t alignment = parameter.kind == rootsig::RootParameterKind::Cbv ? 256 : 4;
    if (address == 0)
        return "null";
    return parameter.isDescriptor() && address % alignment != 0 ? text("not a multiple of {}", alignment) : "";
}

class DumpDecoder {
public:
    DumpDecoder(const StateObject& state, const ShaderTables& tables, const ShaderTable& table)
        : state_(state), tables_(tables), table_(table), reflection_(state) {}

    DumpedRecord decode(size_t index, Bytes bytes) {
        const Bytes identifier = bytes.first(std::min<size_t>(tables_.identifierBytes, bytes.size()));
        DumpedRecord result{.name = std::string(kNullRecordName)};
        if (!identifier.empty() && isZero(identifier))
            return result;
        std::string warning;
        result.record = recognise(index, asText(identifier), warning);
        result.name = result.record ? entryName(state_, tables_, result.record) : "unknown";
        const std::vector<RecordMember> unknown = {
            {MemberKind::Identifier, "identifier", 0, identifier.size()},
            {MemberKind::Padding, "arguments", identifier.size(), bytes.size() - identifier.size()}};
        for (const RecordMember& member : result.record ? membersOfRecord(*result.record) : unknown)
            if (member.size != 0 && (member.kind != MemberKind::Padding || !result.record))
                result.fields.push_back(decodeField(member, result.record, bytes));
        if (!warning.empty())
            result.fields.front().warning = warning;
        return result;
    }

private:
    std::optional<size_t> recognise(size_t index, std::string_view identifier, std::string& warning) {
        const std::optional<size_t> expected = index < table_.entries.size() ? table_.entries[index] : std::nullopt;
        if (identifier.empty())
            return expected;
        if (const auto known = byIdentifier_.find(identifier); known != byIdentifier_.end()) {
            if (expected && expected != known->second)
                warning = text("the table's order has {} here", entryName(state_, tables_, expected));
            return known->second;
        }
        if (expected)
            byIdentifier_.emplace(identifier, *expected);
        return expected;
    }

    const std::vector<RecordMember>& membersOfRecord(size_t record) {
        const auto [place, isNew] = members_.try_emplace(record);
        if (isNew)
            place->second = reflection_.membersOf(tables_.records[record]);
        return place->second;
    }

    DumpedField decodeField(const RecordMember& member, std::optional<size_t> record, Bytes bytes) const {
        if (member.offset + member.size > bytes.size())
            return {member.name, member.offset, "", "the dump ends before it"};
        const Bytes contents = bytes.subspan(member.offset, member.size);
        DumpedField field{member.name, member.offset, valueOf(member, contents)};
        if (member.kind == MemberKind::Address || member.kind == MemberKind::DescriptorHandle) {
            const Export& owner = state_.exports[tables_.records[*record].owner];
            field.warning = addressWarning(parametersOf(state_, owner)[*member.parameter], ByteReader(contents).u64());
        }
        return field;
    }

    const StateObject& state_;
    const ShaderTables& tables_;
    const ShaderTable& table_;
    RecordReflection reflection_;
    std::map<std::string_view, size_t> byIdentifier_;
    std::map<size_t, std::vector<RecordMember>> members_;
};

}  // namespace

Expected<TableDump> decodeTable(const StateObject& state, const ShaderTables& tables, TableKind kind, Bytes bytes) {
    const ShaderTable& table = tables[kind];
    if (table.size == 0)
        return failure("the libraries have no record for a {} table; choose another table", nameOf(kind));
    if (bytes.size() < std::max(tables.identifierBytes, 1U))
        return failure("the dump has {}, less than one shader identifier", counted(bytes.size(), "byte"));
    const uint64_t step = table.stride == 0 ? table.size : table.stride;
    if (table.stride == 0)
        bytes = bytes.first(std::min<uint64_t>(step, bytes.size()));

    TableDump dump{.kind = kind};
    DumpDecoder decoder(state, tables, table);
    size_t fieldCount = 0;
    uint64_t offset = 0;
    for (; offset < bytes.size() && fieldCount < kMaxDumpedFields; offset += step) {
        dump.records.push_back(
            decoder.decode(dump.records.size(), bytes.subspan(offset, std::min(step, bytes.size() - offset))));
        dump.records.back().offset = offset;
        fieldCount += 1 + dump.records.back().fields.size();
    }
    if (offset < bytes.size())
        dump.notes.push_back(text("Only the first {} are decoded.", counted(dump.records.size(), "record")));
    if (bytes.size() % step != 0)
        dump.notes.push_back(
            text("The dump's {} bytes are no multiple of the stride, {}. If the application uses another "
                 "stride, give that one.",
                 bytes.size(), step));
    return dump;
}

}  // namespace dxlens::raytracing
