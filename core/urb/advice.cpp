#include "core/support/text.h"
#include "core/urb/chain.h"
#include "core/urb/lowering.h"

#include <algorithm>
#include <set>

namespace dxlens::urb {
namespace {

using dxil::Stage;

/// How far beyond a push limit an input still counts as a near miss.
constexpr uint32_t kNearSlots = 2;

std::string listOf(const std::set<std::string>& names) {
    return listed(std::vector(names.begin(), names.end()));
}

/// The inputs with constant indices that are pulled from below slot `end`.
std::set<std::string> pulledBelow(const ChainStage& stage, int64_t end) {
    std::set<std::string> names;
    for (const Message& message : stage.messages)
        if (message.kind == MessageKind::Pulled && message.isConstant() && message.offset.constant < end &&
            (!message.vertex || message.vertex->isConstant()))
            names.insert(message.names.begin(), message.names.end());
    return names;
}

void adviseOnHullInputs(const Chain& chain, const ChainStage& hull, std::vector<Advice>& advice) {
    const HullLayout& layout = chain.layout.hull;
    const uint32_t pushed = layout.pushedAttributes();
    const std::set<std::string> missed = pulledBelow(hull, chain.layout.vertex.headerSlots + pushed + kNearSlots);
    if (missed.empty() || pushed >= layout.inputAttributes)
        return;
    if (pushed > 0) {
        advice.push_back({"nearly-pushed", text("Only rows 0 to {} of the HS's input are pushed, which just leaves out "
                                                "{}. Declare first what the HS reads with a constant point index.",
                                                pushed - 1, listOf(missed))});
        return;
    }
    advice.push_back({"nothing-pushed",
                      text("With {} input points nothing is pushed in {} mode, so the HS pulls {}. Patches of at most "
                           "6 points, and single-patch mode, have room for at least two rows.",
                           layout.inputPoints, nameOf(layout.dispatch), listOf(missed))});
}

void adviseOnFactors(const Chain& chain, const ChainStage& hull, std::vector<Advice>& advice) {
    std::set<ir::BlockId> blocks;
    bool hasDynamicIndex = false;
    for (const Message& message : hull.messages) {
        if (message.kind == MessageKind::Write && factorKindOf(message.target)) {
            blocks.insert(message.block);
            hasDynamicIndex |= !message.maskFormula.empty();
        }
    }
    if (hasDynamicIndex)
        advice.push_back({"dynamic-factors", "A factor is written with a run-time index, so that write cannot merge. "
                                             "Unroll the loop to write the whole header with one message."});
    else if (blocks.size() > blocksWithAllFactors(hull.accesses, chain.layout.hull.domain).size() && blocks.size() > 1)
        advice.push_back({"spread-factors", text("The factors are written in {} blocks, so the header takes several "
                                                 "partial writes. Store them together to make it one full write.",
                                                 blocks.size())});
}

void adviseOnEmptyRows(const Chain& chain, std::vector<Advice>& advice) {
    const auto emptyRows =
        static_cast<uint32_t>(std::ranges::count_if(chain.find(EntryKind::Hull)->slots, [](auto& slot) {
            return slot.region == Region::PatchConstant &&
                   std::ranges::count(slot.cells, CellRole::Unused, &Cell::role) == kSlotDwords;
        }));
    HullLayout compact = chain.layout.hull;
    compact.patchAttributes -= emptyRows;
    if (const uint32_t saved = chain.layout.hull.usedBytes() - compact.usedBytes(); saved > 0 && chain.isModel())
        advice.push_back({"empty-patch-rows",
                          text("Factors leave {} among the patch constants. Declaring the factors last would save up "
                               "to {} bytes for each patch.",
                               counted(emptyRows, "empty slot"), saved)});
}

void adviseOnDomainInputs(const ChainStage& domain, std::vector<Advice>& advice) {
    if (const std::set<std::string> missed = pulledBelow(domain, INT64_MAX); !missed.empty())
        advice.push_back({"domain-pulls", text("The DS gets only the first {} slots pushed, and pulls {} from beyond "
                                               "them. Fewer rows for each control point would bring more of it in.",
                                               kPushBudget, listOf(missed))});
}

void adviseOnGeometryInputs(const GeometryLayout& layout, std::vector<Advice>& advice) {
    GeometryLayout smaller = layout;
    smaller.input.attributes -= std::min(kNearSlots, smaller.input.attributes);
    if (!layout.pushesInputs() && smaller.pushesInputs())
        advice.push_back({"nearly-pushed", text("The GS's inputs take {} dwords, and are pushed only up to {}. With "
                                                "at most {} they would fit.",
                                                layout.inputDwords(), kPushBudget,
                                                counted(roundUpToPair(smaller.input.attributes), "input row"))});
}

}  // namespace

std::vector<Advice> adviseOn(const Chain& chain) {
    std::vector<Advice> advice;
    if (const ChainStage* hull = chain.find(Stage::Hull)) {
        adviseOnHullInputs(chain, *hull, advice);
        adviseOnFactors(chain, *hull, advice);
    }
    if (chain.layout.isTessellated)
        adviseOnEmptyRows(chain, advice);
    if (const ChainStage* domain = chain.find(Stage::Domain))
        adviseOnDomainInputs(*domain, advice);
    if (chain.find(Stage::Geometry))
        adviseOnGeometryInputs(chain.layout.geometry, advice);
    return advice;
}

}  // namespace dxlens::urb
