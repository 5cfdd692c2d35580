#include "core/report/json_builders.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/urb/chain.h"

#include <algorithm>

namespace dxlens::report {
namespace {

using dxil::Stage;

/// A number, or the formula as a string.
template <class IndexOrOffset>
Json constantOrFormula(const IndexOrOffset& value) {
    return value.isConstant() ? Json(value.constant) : Json(value.toText());
}

Json urbMessageJson(const urb::Message& message) {
    return jsonObject(
        {{"kind", nameOf(message.kind)},
         {"entry", nameOf(message.entry)},
         {"vertex", message.vertex ? constantOrFormula(*message.vertex) : Json(), message.vertex.has_value()},
         {"offset", constantOrFormula(message.offset)},
         {"mask", message.maskFormula.empty() ? Json(message.mask) : Json(message.maskFormula)},
         {"first_input", message.firstInput.value_or(0), message.firstInput.has_value()},
         {"values", message.names}});
}

Json urbEntryJson(const urb::Entry& entry) {
    return {{"name", nameOf(entry.kind)},
            {"used_bytes", entry.usedBytes},
            {"allocated_bytes", entry.allocatedBytes},
            {"lost_bytes", entry.lostBytes()}};
}

Json urbFindingJson(const Finding& finding) {
    return {{"severity", nameOf(finding.severity)},
            {"rule", finding.rule},
            {"message", finding.message},
            {"fix", finding.fix}};
}

Json adviceJson(const urb::Advice& advice) {
    return {{"rule", advice.rule}, {"text", advice.text}};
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
    const std::string inputs = entry.inputBytes > entry.usedBytes ? text(" ({} by the inputs)", entry.inputBytes) : "";
    return text("  {}: {} bytes used{}, {} allocated, {} lost to padding\n{}{}", nameOf(entry.kind), entry.usedBytes,
                inputs, entry.allocatedBytes, entry.lostBytes(), table(rows, 4),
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

void addUrb(Json& json, const inspect::EntryInspection& inspected) {
    if (!inspected.urb)
        return;
    const urb::Chain& chain = *inspected.urb;
    Json section = objectWithRoom(16);
    section["is_model"] = chain.isModel();
    if (inspected.entry->stage == Stage::Hull)
        addHullLayout(section, chain);
    section["entries"] = jsonArray(chain.entries, urbEntryJson);
    section["messages"] = jsonArray(chain.stages.front().messages, urbMessageJson);
    section["merged_messages"] = jsonArray(chain.stages.front().merged, urbMessageJson);
    section["advice"] = jsonArray(chain.advice, adviceJson);
    section["findings"] = jsonArray(chain.findings, urbFindingJson);
    // Scripts take "urb" to mean a hull shader's layout.
    json[inspected.entry->stage == Stage::Hull ? "urb" : "urb_io"] = std::move(section);
}

std::string urbText(const inspect::EntryInspection& inspected) {
    if (!inspected.urb)
        return {};
    const urb::Chain& chain = *inspected.urb;
    std::string report = chain.isModel() ? "URB (a model of Intel's compiler)\n" : "URB\n";
    for (const urb::Entry& one : chain.entries)
        report += entryText(one);
    if (inspected.entry->stage == Stage::Hull)
        report += text("  {} dispatch pushes {} of each input point\n", nameOf(chain.layout.hull.dispatch),
                       counted(chain.layout.hull.pushedAttributes(), "attribute"));
    report += messagesText(chain.stages.front());
    for (const Finding& finding : chain.findings)
        report += text("  {}: {}; {}\n", nameOf(finding.severity), finding.message, finding.fix);
    for (const urb::Advice& advice : chain.advice)
        report += text("  advice: {}\n", advice.text);
    return report;
}

}  // namespace dxlens::report
