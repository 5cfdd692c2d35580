#include "core/report/plain_text.h"
#include "core/report/sections.h"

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

std::string constantBuffersText(const inspect::Inspection& inspection) {
    std::string lines;
    for (const inspect::BufferLayout& buffer : inspection.constantBuffers)
        lines += (lines.empty() ? "" : "\n") + toText(explainLayout(buffer));
    return lines;
}

}  // namespace dxlens::report
