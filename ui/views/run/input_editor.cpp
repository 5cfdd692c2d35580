#include "ui/views/run/input_editor.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {

bool InputEditor::isSuperseded(const ScenarioInUse& use) const {
    return std::ranges::any_of(superseded_, [&](const auto& old) { return old.lock() == use.scenario; });
}

const scenario::Scenario& InputEditor::latest(const ScenarioInUse& use) const {
    return isSuperseded(use) ? *edited_ : *use.scenario;
}

bool InputEditor::followUndo(const Frame& frame) {
    if (std::exchange(undoCount_, frame.undoCount) == frame.undoCount)
        return false;
    superseded_.clear();
    return true;
}

void InputEditor::submit(const Frame& frame, const ScenarioInUse& use, scenario::Scenario edited, bool movesCamera) {
    if (isSuperseded(use))
        superseded_.push_back(edited_);
    else
        superseded_ = {use.scenario};
    edited_ = std::make_shared<const scenario::Scenario>(std::move(edited));
    frame.request(SetScenario{edited_, movesCamera});
}

std::shared_ptr<const scenario::Scenario> InputEditor::draw(const Frame& frame, const ScenarioInUse& use,
                                                            const scenario::InputGroup& group) {
    followUndo(frame);
    std::shared_ptr<const scenario::Scenario> result;
    for (size_t index = 0; index < group.inputs.size(); ++index) {
        const scenario::Input& input = group.inputs[index];
        // A matrix's later rows need no caption of their own.
        const size_t bracket = input.name.rfind('[');
        if (index == 0 || !input.name.ends_with(']') ||
            !group.inputs[index - 1].name.starts_with(input.name.substr(0, bracket + 1)))
            label(input.name.ends_with(']') ? input.name.substr(0, bracket) : input.name, Role::DimText, Font::Small);
        ImGui::PushID(static_cast<int>(index));
        std::string value = textOf(latest(use), input);
        if (textField(text("inputs/{}\t", input.name), value, 0))
            draft_ = value;
        const bool isDone = ImGui::IsItemDeactivatedAfterEdit();
        ImGui::PopID();
        if (!isDone || draft_ == textOf(latest(use), input))
            continue;
        scenario::Scenario edited = latest(use);
        if (Error error = setValue(edited, input, draft_)) {
            frame.request(Toast{messageOf(std::move(error)), true});
            continue;
        }
        submit(frame, use, std::move(edited));
        result = edited_;
    }
    return result;
}

}  // namespace dxlens::ui
