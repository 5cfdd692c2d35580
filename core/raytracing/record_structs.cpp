#include "core/dxil/c_names.h"
#include "core/raytracing/record_members.h"

#include <llvm/ADT/StringExtras.h>
#include <utility>

namespace dxlens::raytracing {
namespace {

using dxil::ComponentType;
using MemberKind = RecordMember::Kind;

/// A member of a C struct, which may stand for all vectors of a matrix or an array.
struct CMember : RecordMember {
    std::string extents;  ///< of constants: "[4][4]"
};

CMember toCMember(const RecordMember& member) {
    CMember result{member};
    const uint64_t count = member.size / (dxil::bitWidth(member.type) / 8);
    if (member.kind == MemberKind::Constants && count != 1)
        result.extents = text("[{}]", count);
    if (member.kind == MemberKind::Padding)
        result.name += std::to_string(member.offset);
    return result;
}

/// Turns each gapless run of "world[0]", "world[1]" and so on into one "world".
std::vector<CMember> joinElements(std::span<const CMember> members) {
    std::vector<CMember> joined;
    for (size_t first = 0, count = 0; first < members.size(); first += count) {
        CMember& member = joined.emplace_back(members[first]);
        llvm::StringRef stem = members[first].name;
        const bool isFirstElement = stem.consume_back("[0]");
        count = 1;
        while (isFirstElement && first + count < members.size() && members[first + count].extents == member.extents &&
               members[first + count].name == text("{}[{}]", stem.str(), count))
            ++count;
        if (count == 1)
            continue;
        member.name = stem.str();
        member.size *= count;
        member.extents.insert(0, text("[{}]", count));
    }
    return joined;
}

std::vector<CMember> cMembersOf(std::span<const RecordMember> members) {
    std::vector<CMember> result;
    for (const RecordMember& member : members)
        result.push_back(toCMember(member));
    // Each round joins one dimension.
    for (size_t previous = 0; std::exchange(previous, result.size()) != result.size();)
        result = joinElements(result);
    for (CMember& member : result)
        std::erase(member.name, ']');
    return result;
}

std::string declarationOf(const CMember& member, const std::string& name) {
    if (member.kind == MemberKind::Address)
        return text("uint64_t {}; /* D3D12_GPU_VIRTUAL_ADDRESS */", name);
    if (member.kind == MemberKind::DescriptorHandle)
        return text("uint64_t {}; /* D3D12_GPU_DESCRIPTOR_HANDLE */", name);
    if (member.kind != MemberKind::Constants)
        return text("uint8_t {}[{}];", name, member.size);
    const uint32_t bits = dxil::bitWidth(member.type);
    const bool isSigned =
        member.type == ComponentType::I16 || member.type == ComponentType::I32 || member.type == ComponentType::I64;
    std::string type = text("{}int{}_t", isSigned ? "" : "u", bits);
    if (dxil::isFloat(member.type) && bits != 16)
        type = bits == 32 ? "float" : "double";
    return text("{} {}{};{}", type, name, member.extents, member.type == ComponentType::F16 ? " /* half */" : "");
}

std::string structFor(const std::string& name, std::span<const RecordMember> members, uint64_t stride) {
    dxil::CNames names;
    std::string body;
    std::string assertions;
    for (const CMember& member : cMembersOf(members)) {
        const std::string identifier = names.claim(member.name);
        body += text("    {}\n", declarationOf(member, identifier));
        if (member.kind != MemberKind::Padding)
            assertions += text("static_assert(offsetof({0}, {1}) == {2}, \"{1}\");\n", name, identifier, member.offset);
    }
    return text("\ntypedef struct {0} {{\n{1}}} {0};\n{2}static_assert(sizeof({0}) == {3}, \"{0}\");\n", name, body,
                assertions, stride);
}

}  // namespace

std::string recordStructs(const StateObject& state, std::span<const Record> records) {
    // Packed, because constants start on any multiple of 4, even a double.
    std::string header = "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n\n#pragma pack(push, 1)\n";
    RecordReflection reflection(state);
    dxil::CNames names;
    for (const Record& record : records)
        if (record.layout.stride != 0)
            header += structFor(names.claim(state.exports[record.owner].name + "Record"), reflection.membersOf(record),
                                record.layout.stride);
    return header + "\n#pragma pack(pop)\n";
}

std::string tableStructs(const StateObject& state, const ShaderTables& tables) {
    std::string header = recordStructs(state, tables.records);
    header += "\n/* Record i of a table is at start + i * stride; the stride may exceed a struct's size. */\nenum {\n";
    for (const ShaderTable& table : tables.tables)
        if (!table.entries.empty())
            header += text("    {0}_TABLE_START = {1},\n    {0}_TABLE_STRIDE = {2},\n",
                           llvm::StringRef(nameOf(table.kind)).upper(), table.start, table.stride);
    return header + text("    SHADER_TABLES_SIZE = {}\n}};\n", tables.size);
}

}  // namespace dxlens::raytracing
