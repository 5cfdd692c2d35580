#pragma once

#include "core/support/explanation.h"
#include "ui/picture/legend.h"

#include <span>

// Text widgets. Any string is safe here: `%` and `##` mean nothing. Tests can read whatever they draw.
namespace dxlens::ui {

/// One line.
void label(std::string_view characters, Color color = Role::Text, Font font = Font::Body);
/// Wraps at the edge of the window.
void paragraph(std::string_view characters, Color color = Role::Text, Font font = Font::Body);
/// The sentence at the top of a view.
void summary(std::string_view sentence);
/// The title of a section, with space above it.
void heading(std::string_view title);
/// A small coloured pill.
void badge(std::string_view characters, Color color);
/// Marks figures that come from a model of Intel's compiler, and says so in a tooltip.
void modelBadge();
/// A tinted, wrapped strip for a warning, an error or a verdict.
void banner(std::string_view message, Color color);
/// Fills the rest of the window with a centred message, for a view with nothing to draw.
void emptyState(std::string_view title, std::string_view advice = {});
/// Dim labels beside bright values.
void factSheet(std::span<const Fact> facts);

/// For the last item.
void tooltip(std::string_view characters);
/// For the last item: the title and the facts.
void tooltip(const Explanation& explanation);

/// A wrapping row of swatches. Exports of the view's next canvas carry it too.
void legend(const std::vector<LegendItem>& items);

}  // namespace dxlens::ui
