#include "core/dxil/c_names.h"
#include "core/dxil/constant_buffers.h"

namespace dxlens::dxil {
namespace {

std::string scalarInC(const BufferMember& member) {
    using enum ComponentType;
    if (isFloat(member.type) && member.scalarBytes > 2)
        return member.scalarBytes == 8 ? "double" : "float";
    const bool isSigned = member.type == I16 || member.type == I32 || member.type == I64;
    return text("{}int{}_t", isSigned ? "" : "u", member.scalarBytes * 8);
}

/// Writes the members of one struct, with explicit padding between them.
class StructBody {
public:
    StructBody(const std::vector<BufferMember>& members, uint32_t sizeBytes, std::string indent)
        : indent_(std::move(indent)) {
        for (size_t index = 0; index < members.size(); ++index)
            add(members[index], index + 1 < members.size() ? members[index + 1].offset : sizeBytes);
        padTo(sizeBytes);
    }

    std::string lines;
    std::vector<std::pair<std::string, uint32_t>> offsets;

private:
    void add(const BufferMember& member, uint32_t nextOffset) {
        if (member.offset < end_)
            return;  // overlapping packoffsets have no C equivalent
        padTo(member.offset);
        const std::string name = names_.claim(member.name);
        offsets.emplace_back(name, member.offset);
        const bool isRun = member.unitCount > 1 || !member.dimensions.empty();
        // HLSL packs what follows an array into the padding of its last element, so that one may have to stand apart.
        const bool splitsLast = member.offset + member.unitCount * member.unitStride() > nextOffset;
        const uint32_t padded = !isRun ? 0 : member.unitCount - (splitsLast ? 1 : 0);
        if (padded > 0)
            declare(member, text("{}[{}]", name, padded), member.unitStride(), padded);
        if (padded < member.unitCount)
            declare(member, padded > 0 ? names_.claim(name + "_last") : name, member.unitBytes, 1);
    }

    void declare(const BufferMember& member, const std::string& declarator, uint32_t unitBytes, uint32_t count) {
        end_ += unitBytes * count;
        if (member.isStruct()) {
            const StructBody inner(member.members, unitBytes, indent_ + "    ");
            lines += text("{0}struct {{\n{1}{0}}} {2};\n", indent_, inner.lines, declarator);
            return;
        }
        const uint32_t scalars = unitBytes / member.scalarBytes;
        lines += text("{}{} {}{}; /* {} */\n", indent_, scalarInC(member), declarator,
                      scalars > 1 ? text("[{}]", scalars) : "",
                      member.typeName() + (member.access.empty() ? "" : " : " + member.access));
    }

    void padTo(uint32_t offset) {
        if (offset <= end_)
            return;
        lines += text("{}uint8_t {}[{}];\n", indent_, names_.claim(text("padding_at_{}", end_)), offset - end_);
        end_ = offset;
    }

    std::string indent_;
    CNames names_;
    uint32_t end_ = 0;
};

}  // namespace

std::string toCStruct(const ConstantBuffer& buffer) {
    uint32_t sizeBytes = std::max(buffer.sizeBytes, 1U);
    for (const BufferMember& variable : buffer.variables)
        sizeBytes = std::max(sizeBytes, variable.offset + variable.sizeBytes());
    const std::string name = CNames().claim(buffer.name);
    const StructBody body(buffer.variables, sizeBytes, "    ");
    std::string header = text("#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n\n#pragma pack(push, 1)\n"
                              "typedef struct {0} {{\n{1}}} {0};\n#pragma pack(pop)\n\n",
                              name, body.lines);
    for (const auto& [member, offset] : body.offsets)
        header += text("static_assert(offsetof({0}, {1}) == {2}, \"{1}\");\n", name, member, offset);
    return header + text("static_assert(sizeof({0}) == {1}, \"{0}\");\n", name, sizeBytes);
}

}  // namespace dxlens::dxil
