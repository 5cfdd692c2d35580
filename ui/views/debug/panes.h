#pragma once

#include "ui/views/debug/model.h"

#include <set>

namespace dxlens::ui {

/// By file and line.
using Breaks = std::set<std::pair<std::string, uint32_t>>;

/// What the panes show of one cursor, worked out when it moves and not for each frame.
struct Halt {
    Halt(const debug::Session& session, debug::Cursor cursor);

    debug::Cursor cursor;
    std::vector<debug::Variable> variables;
    std::map<uint32_t, std::string> lineValues;
    std::vector<debug::CallLevel> stack;
    std::vector<ir::ValueId> instructions;  ///< of the function, without its annotations
    uint32_t lastValue = debug::kNone;      ///< the latest event with a value
};

/// A click on a line sets or clears its break. With `reveals`, the cursor's line is scrolled into sight.
void drawSource(const debug::Session& session, const Halt& halt, Breaks& breaks, float width, bool reveals);
/// Gives the event of the instruction that was clicked, if it has run.
std::optional<uint32_t> drawInstructions(const debug::Session& session, const Halt& halt, float width, bool reveals);
/// The lanes of the wave, each with its value of `event`.
void drawLanes(const debug::Session& session, const Halt& halt, uint32_t event);
/// Gives the event that made the value which was clicked. Variables of several components take a row for each.
std::optional<std::pair<std::string, uint32_t>> drawVariables(const Frame& frame, const Halt& halt);
void drawGroupMemory(const Frame& frame, const debug::Session& session, const Halt& halt);

}  // namespace dxlens::ui
