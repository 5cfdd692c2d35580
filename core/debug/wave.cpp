#include "core/debug/wave.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::debug {
namespace {

void noteNonFinite(const Session& session, uint32_t index, WaveRow& row) {
    const Trace& trace = session.trace;
    const Event& event = trace.events[index];
    if (!event.isFloat || session.isAnnotation(event))
        return;
    const uint32_t laneCount = trace.activations[event.activation].laneCount;
    const uint32_t each = event.bits == 64 ? 2 : 1;
    // Without its sign, an infinity is its exponent's bits, and a NaN is more.
    const uint64_t infinity = event.bits == 16 ? 0x7C00 : event.bits == 64 ? uint64_t{0x7FF} << 52 : 0x7F800000;
    const auto note = [&](uint32_t lane, const uint32_t* low, size_t stride) {
        const uint64_t bits = llvm::Make_64(each == 2 ? low[stride] : 0, *low) & llvm::maxUIntN(event.bits - 1);
        if (bits >= infinity)
            (bits == infinity ? row.withInfinity : row.withNan).add(lane);
        if (bits > infinity && lane == row.ownLane)
            row.nanEvent = std::min(row.nanEvent, index);
    };
    for (size_t word = 0; word + each <= event.rows; word += each) {
        note(row.ownLane, &trace.wordsOf(event)[word], 1);
        for (const uint32_t lane : event.firstLaneWord == kNone ? cpu::LaneMask() : trace.masks[event.mask])
            note(lane, &trace.laneWords[event.firstLaneWord + word * laneCount + lane], laneCount);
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
