#include "core/dxil/stages.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

Json membersJson(const std::vector<dxil::BufferMember>& members) {
    Json items = Json::array();
    for (const dxil::BufferMember& member : members) {
        Json item;
        item["name"] = member.name;
        item["type"] = member.typeName();
        item["offset"] = member.offset;
        item["bytes"] = member.sizeBytes();
        if (member.unitCount > 1)
            item["stride"] = member.unitStride();
        if (member.isUsed)
            item["used"] = *member.isUsed;
        if (!member.access.empty())
            item["access"] = member.access;
        if (member.isStruct())
            item["members"] = membersJson(member.members);
        items.push_back(std::move(item));
    }
    return items;
}

}  // namespace

void addConstantBuffers(Json& json, const inspect::Inspection& inspection) {
    for (const inspect::BufferLayout& buffer : inspection.constantBuffers) {
        Json item;
        item["name"] = buffer.name;
        item["resource"] = buffer.resource;
        item["bytes"] = buffer.sizeBytes;
        item["padding_bytes"] = buffer.variables.empty() ? Json() : Json(buffer.paddingBytes);
        item["members"] = membersJson(buffer.variables);
        json["constant_buffers"].push_back(std::move(item));
    }
}

void addLayouts(Json& json, const inspect::Inspection& inspection) {
    using Kind = inspect::MemoryLayout::Kind;
    if (dxil::hasThreadGroup(inspection.shader->stage) && inspection.shader->form != dxil::Form::Legacy)
        json["groupshared_bytes"] = 0;
    for (const inspect::MemoryLayout& layout : inspection.layouts) {
        Json members = membersJson(layout.variables);
        if (layout.kind == Kind::Structured) {
            Json& resource = json["resources"][layout.resource];
            resource["stride"] = layout.sizeBytes;
            resource["members"] = std::move(members);
            continue;
        }
        for (const auto [index, conflict] : llvm::enumerate(layout.bankConflicts))
            members[index]["bank_conflict"] = conflict == 0 ? Json() : Json(conflict);
        if (layout.kind == Kind::GroupMemory)
            json["groupshared_bytes"] = layout.sizeBytes;
        json["layouts"].push_back({{"kind", nameOf(layout.kind)},
                                   {"name", layout.name},
                                   {"bytes", layout.sizeBytes},
                                   {"padding_bytes", layout.paddingBytes},
                                   {"members", std::move(members)}});
    }
}

std::string constantBuffersText(const inspect::Inspection& inspection) {
    std::string lines;
    for (const inspect::BufferLayout& buffer : inspection.constantBuffers)
        lines += (lines.empty() ? "" : "\n") + toText(explainLayout(buffer));
    for (const inspect::MemoryLayout& layout : inspection.layouts)
        lines += (lines.empty() ? "" : "\n") + toText(explainLayout(layout));
    return lines;
}

}  // namespace dxlens::report
