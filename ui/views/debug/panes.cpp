#include "ui/views/debug/panes.h"

#include "core/cpu/numbers.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/listing.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

namespace dxlens::ui {
namespace {

/// Room for the values beside a line, in characters.
constexpr size_t kValueRoom = 60;

/// At the line's end or, where that is out of sight, over its right edge.
void drawBeside(Rect rect, std::string_view code, std::string_view value) {
    const float width = ImGui::CalcTextSize(value.data(), value.data() + value.size()).x + px(10);
    const float edge = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - px(2);
    const float after = rect.x + ImGui::CalcTextSize(code.data(), code.data() + code.size()).x + px(14);
    const float left = std::min(after, std::max(edge - width, (rect.x + edge) / 2));
    if (left < after) {  // so that the code does not run into the value, or come out behind it
        const float gap = ImGui::CalcTextSize("…").x + px(6);
        fillRect({left - gap, rect.y, rect.right() - left + gap, rect.height}, Role::Panel);
        drawToken({left - gap + px(2), rect.y}, "…", Role::DimText);
    }
    fillRect({left, rect.y, width, rect.height}, Role::Cell, px(3));
    drawText({left + px(5), rect.y}, value, Role::Accent);
}

}  // namespace

Halt::Halt(const debug::Session& session, debug::Cursor cursor)
    : cursor(cursor), variables(session.variablesAt(cursor)), lineValues(session.lineValuesAt(cursor)),
      stack(session.stackAt(cursor)) {
    const debug::Event& event = session.eventAt(cursor);
    const ir::Module& module = session.trace.moduleOf(event);
    if (module[event.instruction].isInstruction())
        instructions = module.instructions(module.functionOf(event.instruction));
    std::erase_if(instructions,
                  [&](ir::ValueId id) { return session.isAnnotation({.instruction = id, .shader = event.shader}); });
    for (uint32_t earlier = cursor; earlier-- > 0 && lastValue == debug::kNone;)
        if (session.trace.events[earlier].bits != 0 && session.trace.events[earlier].activation == event.activation)
            lastValue = earlier;
}

void drawSource(const debug::Session& session, const Halt& halt, Breaks& breaks, float width, bool reveals) {
    const debug::Event& event = session.eventAt(session.stopAt(halt.cursor).cursor);
    const dxil::SourceLocation place = session.sourcesOf(event).find(event.instruction).value();
    const dxil::SourceFile& file = session.sourcesOf(event).files[place.file];
    std::map<size_t, Color> marks;
    for (const auto& [name, line] : breaks)
        if (name == file.name)
            marks[line - 1] = soft(Role::Error);
    if (halt.cursor < session.end())
        marks[place.line - 1] = faint(Role::Warning);
    Listing options{.name = "hlsl", .lineCount = file.lines.size(), .width = width, .marks = &marks};
    for (const std::string& line : file.lines)
        options.widestLine = std::max(options.widestLine, line.size() + kValueRoom);
    if (reveals)
        options.reveal = place.line - 1;
    const std::optional<size_t> clicked = listing(options, [&](size_t index, Rect rect) {
        drawCode({rect.x, rect.y}, file.lines[index], Language::Hlsl);
        if (const auto values = halt.lineValues.find(index + 1); values != halt.lineValues.end())
            drawBeside(rect, file.lines[index], values->second);
    });
    if (clicked && breaks.erase({file.name, *clicked + 1}) == 0)
        breaks.emplace(file.name, *clicked + 1);
}

std::optional<uint32_t> drawInstructions(const debug::Session& session, const Halt& halt, float width, bool reveals) {
    constexpr size_t kUsualWidth = 200;
    const debug::Event& event = session.eventAt(halt.cursor);
    const size_t current = llvm::find(halt.instructions, event.instruction) - halt.instructions.begin();
    const std::map<size_t, Color> marks = {{current, faint(Role::Warning)}};
    const auto lastRunOf = [&](size_t index) {
        return session.definitionOf(std::min(halt.cursor, session.end() - 1), halt.instructions[index]);
    };
    const Listing options{
        "ir", halt.instructions.size(), kUsualWidth, width, reveals ? std::optional(current) : std::nullopt, &marks};
    const std::optional<size_t> clicked = listing(options, [&](size_t index, Rect rect) {
        const std::string whole = session.printerOf(event).instruction(halt.instructions[index]);
        const std::string_view code = llvm::StringRef(whole).split('\n').first.split(", !dbg").first;
        drawCode({rect.x, rect.y}, code, Language::Ir);
        if (const uint32_t run = lastRunOf(index); run != debug::kNone && session.trace.events[run].bits != 0)
            drawBeside(rect, code, session.valueText(session.trace.events[run]));
    });
    return clicked && lastRunOf(*clicked) != debug::kNone ? std::optional(lastRunOf(*clicked)) : std::nullopt;
}

void drawLanes(const debug::Session& session, const Halt& halt, uint32_t event) {
    const debug::Event& shown = event == debug::kNone ? session.eventAt(halt.cursor) : session.trace.events[event];
    const debug::Activation& activation = session.trace.activations[shown.activation];
    const cpu::LaneMask active = session.trace.masks[shown.mask];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float each = std::min(px(24), ImGui::GetContentRegionAvail().x / static_cast<float>(activation.laneCount));
    const std::string own = session.valueText(shown);
    for (uint32_t lane = 0; lane < activation.laneCount; ++lane) {
        const Rect cell = {corner.x + each * static_cast<float>(lane), corner.y, each - px(2), px(16)};
        const std::string value = active.has(lane) ? session.valueText(shown, lane) : "";
        fillRect(cell,
                 !active.has(lane)               ? Role::Cell
                 : value == own || value.empty() ? Role::Accent
                                                 : Role::Neutral,
                 px(2));
        if (lane == activation.lane)
            outlineRect(cell, Role::Text, px(2), px(2));
        ImGui::SetCursorScreenPos({cell.x, cell.y});
        ImGui::Dummy({each, cell.height});
        nameLastItem(text("lanes/{}", lane));
        tooltip(text("Lane {}: {}", lane, !active.has(lane) ? "not active" : value.empty() ? "active" : value));
    }
}

std::optional<std::pair<std::string, uint32_t>> drawVariables(const Frame& frame, const Halt& halt) {
    // A component of ~0 stands for the whole variable.
    std::vector<std::pair<const debug::Variable*, size_t>> rows;
    for (const debug::Variable& variable : halt.variables) {
        rows.emplace_back(&variable, variable.values.size() == 1 ? 0 : ~size_t{0});
        for (size_t index = 0; variable.values.size() > 1 && index < variable.values.size(); ++index)
            if (variable.values[index])
                rows.emplace_back(&variable, index);
    }
    const auto nameOf = [&](size_t row) {
        const auto [variable, index] = rows[row];
        return variable->name + (index < variable->values.size() ? variable->type->components[index].path : "");
    };
    const std::optional<size_t> clicked =
        table(frame, "variables", {{"Variable"}, {"Value", 0, true}}, rows.size(), [&](size_t row) {
            const auto [variable, index] = rows[row];
            const bool isWhole = index >= variable->values.size() || variable->values.size() == 1;
            const std::string value = isWhole
                                          ? variable->valueText()
                                          : toText(*variable->values[index], variable->type->components[index].type);
            Explanation explanation{nameOf(row), {{"Type", variable->type->name}, {"Value", value}}};
            return TableRow{.cells = {isWhole ? text("{} {}", variable->type->name, variable->name)
                                              : "    " + variable->type->components[index].path,
                                      value},
                            .subject = Subject::other("variable " + nameOf(row)),
                            .explain = [explanation] { return explanation; },
                            .textColor = isWhole ? Role::Text : Role::DimText};
        });
    if (!clicked)
        return std::nullopt;
    const auto [variable, index] = rows[*clicked];
    return std::pair(nameOf(*clicked), index < variable->sources.size() ? variable->sources[index] : debug::kNone);
}

void drawGroupMemory(const Frame& frame, const debug::Session& session, const Halt& halt) {
    std::vector<size_t> ends;
    for (const debug::SharedVariable& variable : session.trace.shared)
        ends.push_back((ends.empty() ? 0 : ends.back()) + variable.bytes / 4);
    table(frame, "group memory", {{"Word"}, {"Value", 0, true}}, ends.empty() ? 0 : ends.back(), [&](size_t row) {
        const size_t which = std::ranges::upper_bound(ends, row) - ends.begin();
        const debug::SharedVariable& variable = session.trace.shared[which];
        const size_t word = row - (which == 0 ? 0 : ends[which - 1]);
        const debug::MemoryFact* fact = session.memoryAt(variable.address + 4 * word, halt.cursor, true);
        return TableRow{.cells = {text("{}[{}]", variable.name, word), !fact ? "not written"
                                                                       : variable.isFloat
                                                                           ? text("{}", cpu::asFloat(fact->word))
                                                                           : text("{}", fact->word)},
                        .textColor = fact ? Role::Text : Role::DimText};
    });
}

}  // namespace dxlens::ui
