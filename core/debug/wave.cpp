#include "core/debug/wave.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::debug {
namespace {

void noteNonFinite(const Session& session, uint32_t index, WaveRow& row) {
    const Trace& trace = session.trace;
    const Event& event = trace.events[index];
    if (!event.isFloat || session.isAnnotation(event))
        return;
    // A double's exponent is in its second word.
    const uint32_t exponent = event.bits == 16 ? 0x7C00 : event.bits == 64 ? 0x7FF00000 : 0x7F800000;
    const uint32_t each = event.bits == 64 ? 2 : 1;
    const uint32_t laneCount = trace.activations[event.activation].laneCount;
    for (uint32_t word = each - 1; word < event.rows; word += each) {
        if ((trace.wordsOf(event)[word] & exponent) == exponent) {
            row.nonFinite.add(row.ownLane);
            row.nonFiniteEvent = std::min(row.nonFiniteEvent, index);
        }
        for (const uint32_t lane : event.firstLaneWord == kNone ? cpu::LaneMask() : trace.masks[event.mask])
            if ((trace.laneWords[event.firstLaneWord + word * laneCount + lane] & exponent) == exponent)
                row.nonFinite.add(lane);
    }
}

std::string codeAt(const Session& session, const Event& event) {
    const dxil::SourceMap& sources = session.sourcesOf(event);
    if (const std::optional<dxil::SourceLocation> place = sources.find(event.instruction))
        if (const llvm::StringRef line = llvm::StringRef(sources.lineAt(*place)).trim(); !line.empty())
            return line.str();
    return llvm::StringRef(session.printerOf(event).instruction(event.instruction)).trim().str();
}

}  // namespace

std::vector<WaveRow> waveRows(const Session& session, size_t first, size_t count) {
    const std::vector<Stop>& stops = session.stops();
    std::map<std::pair<std::string, uint32_t>, uint32_t> visits;
    std::vector<WaveRow> rows;
    for (size_t index = 0; index < std::min(first + count, stops.size()); ++index) {
        const Event& event = session.eventAt(stops[index].cursor);
        const dxil::SourceLine line = session.lineOf(event);
        const uint32_t visit = ++visits[{line.file, line.line}];
        if (index < first)
            continue;
        const Activation& activation = session.trace.activations[event.activation];
        WaveRow row = {stops[index].cursor,
                       line,
                       codeAt(session, event),
                       {},
                       visit,
                       activation.laneCount,
                       activation.lane,
                       session.trace.masks[event.mask]};
        const Cursor end = index + 1 < stops.size() ? stops[index + 1].cursor : session.end();
        for (uint32_t inside = row.cursor; inside < end; ++inside)
            noteNonFinite(session, inside, row);
        row.values = line ? session.lineValuesAt(end)[line.line] : session.valueText(event);
        rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace dxlens::debug
