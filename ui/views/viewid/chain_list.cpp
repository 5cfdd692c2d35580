#include "ui/views/viewid/chain_list.h"

#include "core/support/files.h"
#include "core/viewid/names.h"
#include "ui/frame/frame.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

namespace dxlens::ui {
namespace {

constexpr size_t kStepsAtEachEnd = 25;
constexpr float kBadgeColumn = 64;

Color colorOf(const viewid::TraceStep& step) {
    if (step.gap != viewid::Gap::None)
        return Role::Warning;
    switch (step.link) {
    case viewid::Link::Read: return Role::Accent;
    case viewid::Link::Control: return Role::Keyword;
    case viewid::Link::Memory: return Role::Type;
    default: return Role::Neutral;
    }
}

void drawStep(const Frame& frame, const viewid::TraceStep& step, size_t index, size_t shader) {
    const float left = ImGui::GetCursorPosX();
    badge(viewid::nameOf(step.link), colorOf(step));
    ImGui::SameLine(left + px(kBadgeColumn));
    if (link(text("step {}\t{}", index, elided(step.text, ImGui::GetContentRegionAvail().x / px(1)))))
        frame.request(ShowInstruction{step.instruction, shader});
    tooltip(step.source ? text("{}\n{}:{}", step.text, fileName(step.source.file), step.source.line) : step.text);
    if (step.gap != viewid::Gap::None)
        paragraph(text("{}.", viewid::describe(step.gap)), Role::Warning, Font::Small);
}

}  // namespace

void drawChain(const Frame& frame, std::span<const viewid::TraceStep> steps, size_t shader) {
    if (steps.empty())
        return;
    heading(text("Chain of {}", counted(steps.size(), "instruction")));
    size_t skipped = 0;
    uint32_t line = 0;
    for (size_t index = 0; index < steps.size(); ++index) {
        const viewid::TraceStep& step = steps[index];
        if (index >= kStepsAtEachEnd && index + kStepsAtEachEnd < steps.size() && step.link == viewid::Link::Data &&
            step.gap == viewid::Gap::None) {
            ++skipped;
            continue;
        }
        if (skipped > 0)
            label(text("… {}", counted(std::exchange(skipped, 0), "more data link")), Role::DimText, Font::Small);
        if (step.source && step.source.line != std::exchange(line, step.source.line))
            label(text("{}:{}", fileName(step.source.file), line), Role::DimText, Font::Small);
        drawStep(frame, step, index, shader);
    }
}

}  // namespace dxlens::ui
