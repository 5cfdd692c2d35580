#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/urb/explain.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using dxil::Stage;

urb::Chain chainOf(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const urb::StageSource source{&shader, &entry};
    return urb::analyzeChain({&source, 1});
}

Json messagesJson(const std::vector<urb::Message>& messages) {
    Json list = Json::array();
    for (const urb::Message& message : messages) {
        Json item = {{"kind", nameOf(message.kind)}, {"entry", nameOf(message.entry)}};
        if (const auto& vertex = message.vertex)
            item["vertex"] = vertex->isConstant() ? Json(vertex->constant) : Json(vertex->toText());
        item["offset"] = message.offset.isConstant() ? Json(message.offset.constant) : Json(message.offset.toText());
        item["mask"] = message.maskFormula.empty() ? Json(message.mask) : Json(message.maskFormula);
        if (message.firstInput)
            item["first_input"] = *message.firstInput;
        item["values"] = message.names;
        list.push_back(std::move(item));
    }
    return list;
}

void addHullLayout(Json& json, const urb::Chain& chain) {
    const urb::HullLayout& hull = chain.layout.hull;
    std::vector<std::pair<int64_t, uint32_t>> constantWrites;
    for (const urb::Message& message : chain.stages.front().merged)
        if (message.isWrite() && message.isConstant())
            constantWrites.emplace_back(message.offset.constant, message.mask);
    std::ranges::sort(constantWrites);
    json["vertex_header_slots"] = chain.layout.vertex.headerSlots;
    json["dispatch"] = nameOf(hull.dispatch);
    json["pushed_attributes"] = hull.pushedAttributes();
    json["control_point_base"] = hull.controlPointBase();
    json["control_point_stride"] = hull.pointAttributes;
    json["used_bytes"] = hull.usedBytes();
    json["constant_writes"] = constantWrites;
}

std::string cellText(const urb::Cell& cell) {
    switch (cell.role) {
    case urb::CellRole::Value: return text("{}.{}", cell.name, cell.note);
    case urb::CellRole::Factor: return text("{} {}", cell.name, cell.note);
    case urb::CellRole::Reserved: return cell.name.empty() ? "reserved" : cell.name;
    case urb::CellRole::Unused: break;
    }
    return "-";
}

/// All points of an entry look alike, so only the first is listed.
std::string entryText(const urb::Entry& entry) {
    std::vector<Row> rows;
    for (size_t index = 0; index < entry.slots.size() && entry.slots[index].point.value_or(0) == 0; ++index) {
        const urb::Slot& slot = entry.slots[index];
        Row& row = rows.emplace_back(Row{std::to_string(index), std::string(nameOf(slot.region))});
        for (const urb::Cell& cell : slot.cells)
            row.push_back(cellText(cell));
    }
    const uint64_t laterSlots = entry.usedBytes / urb::kSlotBytes - rows.size();
    return text("  {}: {} bytes used, {} allocated, {} lost to padding\n{}{}", nameOf(entry.kind), entry.usedBytes,
                entry.allocatedBytes, entry.lostBytes(), table(rows, 4),
                laterSlots == 0 ? "" : text("    and {} for the other points\n", counted(laterSlots, "slot")));
}

std::string messagesText(const urb::ChainStage& stage) {
    std::vector<Row> rows;
    for (const urb::Message& message : stage.merged)
        rows.push_back({std::string(nameOf(message.kind)), std::string(nameOf(message.entry)), message.toText(),
                        message.subject()});
    const urb::MessageCounts merged = urb::countMessages(stage.merged);
    return text("  {}, {} after merging; {}\n{}", counted(urb::countMessages(stage.messages).sent(), "message"),
                merged.sent(), counted(merged.pushed, "pushed input"), table(rows, 4));
}

}  // namespace

void addUrb(Json& json, const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    if (!urb::usesUrb(entry.stage))
        return;
    const urb::Chain chain = chainOf(shader, entry);
    Json section = {{"is_model", chain.isModel()}};
    if (entry.stage == Stage::Hull)
        addHullLayout(section, chain);
    for (const urb::Entry& one : chain.entries)
        section["entries"].push_back({{"name", nameOf(one.kind)},
                                      {"used_bytes", one.usedBytes},
                                      {"allocated_bytes", one.allocatedBytes},
                                      {"lost_bytes", one.lostBytes()}});
    section["messages"] = messagesJson(chain.stages.front().messages);
    section["merged_messages"] = messagesJson(chain.stages.front().merged);
    section["findings"] = section["advice"] = Json::array();
    for (const Finding& finding : chain.findings)
        section["findings"].push_back({{"severity", finding.severity == Severity::Error ? "error" : "warning"},
                                       {"rule", finding.rule},
                                       {"message", finding.message},
                                       {"fix", finding.fix}});
    for (const urb::Advice& advice : chain.advice)
        section["advice"].push_back({{"rule", advice.rule}, {"text", advice.text}});
    // Scripts take "urb" to mean a hull shader's layout.
    json[entry.stage == Stage::Hull ? "urb" : "urb_io"] = std::move(section);
}

std::string urbText(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    if (!urb::usesUrb(entry.stage))
        return {};
    const urb::Chain chain = chainOf(shader, entry);
    std::string report = chain.isModel() ? "URB (a model of Intel's compiler)\n" : "URB\n";
    for (const urb::Entry& one : chain.entries)
        report += entryText(one);
    if (entry.stage == Stage::Hull)
        report += text("  {} dispatch pushes {} of each input point\n", nameOf(chain.layout.hull.dispatch),
                       counted(chain.layout.hull.pushedAttributes(), "attribute"));
    report += messagesText(chain.stages.front());
    for (const Finding& finding : chain.findings)
        report += text("  {}: {}; {}\n", finding.severity == Severity::Error ? "error" : "warning", finding.message,
                       finding.fix);
    for (const urb::Advice& advice : chain.advice)
        report += text("  advice: {}\n", advice.text);
    return report;
}

}  // namespace dxlens::report
