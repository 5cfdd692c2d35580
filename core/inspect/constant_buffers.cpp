#include "core/inspect/constant_buffers.h"

#include "core/dxil/buffer_packing.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>

namespace dxlens::inspect {
namespace {

using dxil::BufferField;
using dxil::BufferMember;
using dxil::ConstantBuffer;

constexpr std::string_view kStrippedLayout = "was stripped with the reflection data (-Qstrip_reflect)";

/// "20 (c1.y)".
std::string offsetText(uint32_t offset) {
    return text("{} (c{}.{})", offset, offset / dxil::kBufferRowBytes, "xyzw"[offset / 4 % 4]);
}

std::string memberText(const BufferMember& member) {
    return text("{} {}, {}{}{}", member.typeName(), member.name, counted(member.sizeBytes(), "byte"),
                member.unitCount > 1 ? text(" with a stride of {}", member.unitStride()) : "",
                member.isUsed == false  ? ", never read"
                : member.access.empty() ? ""
                                        : ", " + member.access);
}

/// A line for each member and each gap, by offset. The members of a struct, or of an array's first, are indented.
void addLayout(std::vector<Fact>& facts, const std::vector<BufferMember>& members, uint32_t start, uint32_t sizeBytes,
               const std::string& indent) {
    const auto placeText = [isTight = !members.empty() && members.front().isTight](uint32_t offset) {
        return isTight ? std::to_string(offset) : offsetText(offset);
    };
    uint32_t end = 0;
    const auto padTo = [&](uint32_t offset) {
        if (offset > end)
            facts.push_back({placeText(start + end), text("{}padding, {}", indent, counted(offset - end, "byte"))});
    };
    for (const BufferMember& member : members) {
        padTo(member.offset);
        facts.push_back({placeText(start + member.offset), indent + memberText(member)});
        if (member.isStruct())
            addLayout(facts, member.members, start + member.offset, member.unitBytes, indent + "  ");
        end = std::max(end, member.offset + member.sizeBytes());
    }
    padTo(sizeBytes);
}

Explanation explainVariable(const ConstantBuffer& buffer, size_t position) {
    const BufferMember& variable = buffer.variables[position];
    Explanation explanation = {text("{} in constant buffer {}", variable.name, buffer.name),
                               {{offsetText(variable.offset), memberText(variable)}},
                               {placementReason(buffer, position)}};
    if (variable.isStruct())
        addLayout(explanation.facts, variable.members, variable.offset, variable.unitBytes, "  ");
    return explanation;
}

Explanation explainPartOfVariable(const ConstantBuffer& buffer, const BufferField& field) {
    const BufferMember& variable = buffer.variables[field.variable];
    const BufferMember value = {.type = field.type, .columns = field.components};
    return {text("{} in constant buffer {}", field.name, buffer.name),
            {{offsetText(field.offset), text("{}, {}", value.typeName(), counted(field.sizeBytes, "byte"))}},
            {text("It is part of {} {}, which starts at {}.", variable.typeName(), variable.name, variable.offset)}};
}

std::optional<Explanation> explainMember(const ConstantBuffer& buffer, llvm::StringRef name) {
    name.consume_front(buffer.name + '.');
    for (size_t position = 0; position < buffer.variables.size(); ++position)
        if (buffer.variables[position].name == name)
            return explainVariable(buffer, position);
    for (const BufferField& field : buffer.fields)
        if (field.name == name)
            return explainPartOfVariable(buffer, field);
    return std::nullopt;
}

}  // namespace

std::vector<BufferLayout> bufferLayouts(const dxil::Shader& shader) {
    std::vector<BufferLayout> layouts;
    for (ConstantBuffer& buffer : dxil::constantBuffers(shader)) {
        const uint32_t padding = dxil::paddingBytes(buffer);
        layouts.push_back({std::move(buffer), padding});
    }
    return layouts;
}

Explanation explainLayout(const BufferLayout& buffer) {
    Explanation layout = {text("Constant buffer {}: {}", buffer.name, counted(buffer.sizeBytes, "byte"))};
    if (buffer.variables.empty()) {
        layout.reasons.push_back(text("Its layout {}.", kStrippedLayout));
        return layout;
    }
    if (buffer.paddingBytes > 0)
        layout.title += text(", {} of them padding", buffer.paddingBytes);
    addLayout(layout.facts, buffer.variables, 0, buffer.sizeBytes, "");
    return layout;
}

Explanation explainLayout(const MemoryLayout& layout) {
    Explanation explanation = {titleOf(layout)};
    if (layout.variables.empty())
        explanation.reasons.emplace_back("Its code does not tell its members.");
    else
        addLayout(explanation.facts, layout.variables, 0, layout.sizeBytes, "");
    if (!layout.hasNames)
        explanation.reasons.emplace_back(
            "The names and signs of its members are in the debug information (-Zi), or were stripped.");
    for (const auto [variable, conflict] : llvm::zip(layout.variables, layout.bankConflicts))
        if (conflict > 1)
            explanation.reasons.push_back(text("An access to {} has a {}-way conflict on {} banks of 4 bytes.",
                                               variable.name, conflict, kBankCount));
    return explanation;
}

std::vector<Explanation> explainConstants(const dxil::Shader& shader, std::string_view name) {
    std::vector<Explanation> explanations;
    for (const BufferLayout& buffer : bufferLayouts(shader)) {
        if (buffer.name == name)
            explanations.push_back(explainLayout(buffer));
        else if (std::optional<Explanation> member = explainMember(buffer, name))
            explanations.push_back(std::move(*member));
    }
    for (const MemoryLayout& layout : memoryLayouts(shader))
        if (layout.name == name || (layout.kind == MemoryLayout::Kind::GroupMemory &&
                                    std::ranges::count(layout.variables, name, &BufferMember::name) > 0))
            explanations.push_back(explainLayout(layout));
    return explanations;
}

Expected<std::string> constantBufferInC(const dxil::Shader& shader, std::string_view name) {
    std::vector<ConstantBuffer> buffers = dxil::constantBuffers(shader);
    llvm::append_range(buffers, memoryLayouts(shader));
    std::vector<std::string> names;
    for (const ConstantBuffer& buffer : buffers) {
        names.push_back(buffer.name);
        if (buffer.name != name)
            continue;
        if (buffer.variables.empty())
            return failure("{}: the layout of {} {}; give a build that keeps it", shader.path, name, kStrippedLayout);
        return toCStruct(buffer);
    }
    return failure("{}: no constant buffer is named {}, nor any other layout; {}", shader.path, name,
                   names.empty() ? "it has none" : "try " + listed(names, "or"));
}

}  // namespace dxlens::inspect
