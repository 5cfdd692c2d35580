#include "core/urb/explain.h"

#include "core/support/text.h"

namespace dxlens::urb {
namespace {

using dxil::Stage;

constexpr size_t kMessagesListed = 8;

const VertexLayout& layoutOfEntry(const Chain& chain, EntryKind kind) {
    if (kind == EntryKind::Geometry)
        return chain.layout.geometry.output;
    return kind == EntryKind::Domain ? chain.layout.domain : chain.layout.vertex;
}

std::string whyPushLimit(const HullLayout& hull) {
    return text("The registers hold {} input slots. Shared among {} of {}, and counted in pairs, that is room for {} "
                "of each point.",
                kPushBudget, counted(hull.inputPoints, "point"),
                hull.dispatch == DispatchMode::EightPatch ? "each of 8 patches" : "one patch",
                counted(hull.pushLimit(), "attribute"));
}

std::string whySlot(const Chain& chain, const Entry& entry, const Slot& slot) {
    const HullLayout& hull = chain.layout.hull;
    switch (slot.region) {
    case Region::VertexHeader:
        return "Fixed-function hardware reads the vertex header: the two array indices and the point size in slot 0, "
               "the position in slot 1, and clip and cull distances in slots 2 and 3. Such a value is stored again "
               "among the attributes, which is where a hull shader reads it.";
    case Region::Attribute:
        return text("Row {} of the signature follows a vertex header of {} slots.", slot.attribute,
                    layoutOfEntry(chain, entry.kind).headerSlots);
    case Region::PatchHeader:
        if (hull.factors == FactorOrder::Reversed)
            return "The tessellator reads the factors from the patch header. In the reversed order, quads and "
                   "triangles "
                   "have their outer factors from dword 0 and their inner ones from dword 4; isolines have their "
                   "detail in "
                   "dword 0 and their density in dword 1. Tiger Lake and later GPUs offer it, and Mesa 26 uses it.";
        return "The tessellator reads the factors from the patch header. Quads and triangles fill it from dword 7 "
               "downwards; isolines have their density in dword 6 and their detail in dword 7. Dwords 0 and 1 are "
               "reserved.";
    case Region::PatchConstant:
        return text("Patch-constant row {} follows the 2 slots of the patch header. Rows keep their numbers, so one "
                    "that holds only factors leaves its slot empty.",
                    slot.attribute);
    case Region::ControlPoint:
        return text("Control points start at slot {} and take {} each, with no header: {} + {} * {} + {}.",
                    hull.controlPointBase(), counted(hull.pointAttributes, "slot"), hull.controlPointBase(),
                    slot.point.value_or(0), hull.pointAttributes, slot.attribute);
    case Region::GeometryHeader:
        return "The first two slots hold the number of emitted vertices. Any others hold cut bits or stream IDs.";
    case Region::Padding: break;
    }
    return "The URB is read in pairs of slots, so an odd number of rows is followed by one slot of padding.";
}

std::string whyRead(const Chain& chain, const ChainStage& stage, const Message& message) {
    const bool isPushed = message.kind == MessageKind::Pushed;
    if (!isPushed && (!message.offset.isConstant() || (message.vertex && !message.vertex->isConstant())))
        return "An index is known only at run time, so the value is pulled from the URB with a message.";
    const std::string_view outcome = isPushed
                                         ? "This input is in registers when the thread starts, and costs no message."
                                         : "This input is not among those, so it is pulled with a message.";
    if (stage.stage() == Stage::Hull)
        return text("{} {}", whyPushLimit(chain.layout.hull), outcome);
    if (stage.stage() == Stage::Domain)
        return text("The factors and the first {} slots of the patch are pushed. {}", kPushBudget, outcome);
    return text("A geometry shader's inputs are pushed if all of them fit into {} dwords; these take {}. {}",
                kPushBudget, chain.layout.geometry.inputDwords(), isPushed ? outcome : "So they are pulled.");
}

std::string whyMessage(const Chain& chain, const ChainStage& stage, const Message& message) {
    switch (message.kind) {
    case MessageKind::Pushed:
    case MessageKind::Pulled: return whyRead(chain, stage, message);
    case MessageKind::ReadBack:
        return "The hull shader reads its own output back from the URB. No write merges across such a read.";
    case MessageKind::Padding:
        return message.entry == EntryKind::Hull
                   ? "This block writes every factor, so the header is first filled with undefined data. Merging "
                     "then makes it one full write."
                   : "The other slot of this pair is written, so this one gets undefined data to make the write full.";
    case MessageKind::Write: break;
    }
    if (!message.maskFormula.empty())
        return "The mask is computed at run time, so this write cannot merge.";
    return "Bit k of the mask enables dword 4 * offset + k, so bits 4 to 7 reach the next slot.";
}

std::string inputNumbers(const Message& message) {
    std::vector<std::string> numbers;
    for (uint32_t component = 0; component < kSlotDwords; ++component)
        if ((message.mask >> component & 1) != 0)
            numbers.push_back(std::to_string(*message.firstInput + component));
    return listed(numbers);
}

std::string slotRange(const Footprint& footprint) {
    const std::string range = text("{} to {}", footprint.first, footprint.lastSlot());
    return footprint.points > 1 && footprint.rows < footprint.stride
               ? text("{}: {} in every {}", range, footprint.rows, footprint.stride)
               : range;
}

void addHullFacts(const Chain& chain, Explanation& explanation) {
    const HullLayout& hull = chain.layout.hull;
    explanation.facts.push_back({"Domain", std::string(nameOf(hull.domain))});
    explanation.facts.push_back({"Factor order", std::string(nameOf(hull.factors))});
    explanation.facts.push_back({"Patch constants", counted(hull.patchAttributes, "slot")});
    explanation.facts.push_back(
        {"Control points", text("{} of {}, from slot {}", hull.outputPoints, counted(hull.pointAttributes, "slot"),
                                hull.controlPointBase())});
    explanation.reasons.push_back(
        text("Each patch has one entry: 2 slots of header, {} for the patch constants, which are padded to a pair, and "
             "{} * {} for the control points.",
             roundUpToPair(hull.patchAttributes), hull.outputPoints, hull.pointAttributes));
    if (const ChainStage* stage = chain.find(Stage::Hull)) {
        explanation.facts.push_back({"Dispatch", std::string(nameOf(hull.dispatch))});
        explanation.facts.push_back({"Thread instances", std::to_string(hull.instances(stage->hasBarrier()))});
        explanation.reasons.emplace_back(
            "IGC may later widen masks where nothing can observe it, and writes only the header of a patch that is "
            "culled by a literal factor of 0. Neither step is applied here.");
    }
}

void addVertexFacts(const Chain& chain, const Entry& entry, Explanation& explanation) {
    const VertexLayout& layout = layoutOfEntry(chain, entry.kind);
    explanation.facts.push_back({"Vertex header", counted(layout.headerSlots, "slot")});
    explanation.facts.push_back({"Attributes", std::to_string(layout.attributes)});
    explanation.reasons.emplace_back("A vertex has a header of 2 slots, or of 4 with clip or cull distances, and then "
                                     "one slot for each row of its signature, up to a whole pair.");
    if (entry.kind == EntryKind::Geometry)
        explanation.reasons.push_back(text("Vertex n starts at slot {} + n * {}, for up to {}.",
                                           chain.layout.geometry.firstVertexSlot(), layout.slots(),
                                           counted(chain.layout.geometry.maxVertices, "vertex", "vertices")));
    if (entry.kind == EntryKind::Vertex && chain.find(Stage::Vertex)) {
        explanation.facts.push_back({"Inputs", text("{} bytes", entry.inputBytes)});
        explanation.reasons.emplace_back("The entry holds the VS's inputs until its outputs replace them, so it has "
                                         "room for the larger of the two.");
    } else if (entry.kind == EntryKind::Vertex) {
        explanation.reasons.emplace_back("The VS is not open. If its inputs take more room, the entry is larger.");
    }
    if (entry.kind == EntryKind::Vertex && chain.find(Stage::Hull)) {
        explanation.facts.push_back({"Pushed to the HS", counted(chain.layout.hull.pushedAttributes(), "attribute")});
        explanation.reasons.push_back(whyPushLimit(chain.layout.hull));
    }
}

}  // namespace

std::string summarize(const Chain& chain) {
    if (chain.entries.empty())
        return "No stage uses the URB.";
    size_t before = 0;
    size_t after = 0;
    for (const ChainStage& stage : chain.stages) {
        before += countMessages(stage.messages).sent();
        after += countMessages(stage.merged).sent();
    }
    const Entry& entry = chain.layout.isTessellated ? *chain.find(EntryKind::Hull) : chain.entries.back();
    return text("The {} takes {} bytes, of which {} are lost to padding; {}, {} after merging.", nameOf(entry.kind),
                entry.allocatedBytes, entry.lostBytes(), counted(before, "message"), after);
}

Explanation explainEntry(const Chain& chain, const Entry& entry) {
    Explanation explanation{std::string(nameOf(entry.kind)),
                            {{"Used", text("{} bytes", entry.usedBytes)},
                             {"Allocated", text("{} bytes", entry.allocatedBytes)},
                             {"Data", text("{} bytes", entry.dataBytes)},
                             {"Lost to padding", text("{} bytes", entry.lostBytes())}}};
    if (entry.kind == EntryKind::Hull)
        addHullFacts(chain, explanation);
    else
        addVertexFacts(chain, entry, explanation);
    explanation.reasons.push_back(text("Entries are allocated in units of {} bytes.", kAllocationBytes));
    if (chain.isModel())
        explanation.reasons.emplace_back(kModelNote);
    return explanation;
}

Explanation explainDword(const Chain& chain, const Entry& entry, uint32_t dword) {
    const Slot& slot = entry.slots[dword / kSlotDwords];
    const Cell& cell = slot.cells[dword % kSlotDwords];
    const std::array<std::string, 4> titles = {slot.region == Region::Padding ? "Padding" : "Unused", "Reserved",
                                               text("{}.{}", cell.name, cell.note),
                                               text("{} ({})", cell.name, cell.note)};
    Explanation explanation{titles[static_cast<size_t>(cell.role)],
                            {{"In", text("{}, {}", nameOf(entry.kind), nameOf(slot.region))},
                             {"Slot", text("{}.{}", dword / kSlotDwords, "xyzw"[dword % kSlotDwords])},
                             {"Dword", text("{} (byte {})", dword, dword * sizeof(uint32_t))}},
                            {whySlot(chain, entry, slot)}};
    if (slot.point)
        explanation.facts.push_back({"Point", std::to_string(*slot.point)});
    size_t touching = 0;
    for (const ChainStage& stage : chain.stages)
        for (const Message& message : stage.messages)
            if (message.entry == entry.kind && message.touches(dword) && ++touching <= kMessagesListed)
                explanation.facts.push_back(
                    {text("{} {}", abbreviationOf(stage.stage()), nameOf(message.kind)), message.toText()});
    if (touching > kMessagesListed)
        explanation.facts.push_back({"and", counted(touching - kMessagesListed, "other message")});
    return explanation;
}

Explanation explainMessage(const Chain& chain, const ChainStage& stage, const Message& message) {
    Explanation explanation{text("{} {} {}", abbreviationOf(stage.stage()), nameOf(message.kind), message.toText()),
                            {{"Carries", message.subject()}, {"Entry", std::string(nameOf(message.entry))}},
                            {whyMessage(chain, stage, message)}};
    if (message.vertex)
        explanation.facts.push_back({"Vertex", message.vertex->toText()});
    explanation.facts.push_back({"Offset", message.offset.toText()});
    explanation.facts.push_back({message.isWrite() ? "Mask" : "Dwords used", message.maskText()});
    if (message.firstInput)
        explanation.facts.push_back({"Inputs", inputNumbers(message)});
    for (const Footprint& footprint : message.footprints)
        if (footprint.rows > 1 || footprint.points > 1)
            explanation.facts.push_back({"Can reach slots", slotRange(footprint)});
    if (message.members.size() > 1)
        explanation.reasons.push_back(
            text("It merges {} messages that lie in one block and on one pair of slots.", message.members.size()));
    return explanation;
}

}  // namespace dxlens::urb
