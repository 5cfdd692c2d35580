#pragma once

#include "ui/frame/frame.h"
#include "ui/views/run/run_model.h"

namespace dxlens::ui {

/// Text fields for a scenario's inputs. Leaving a changed field replaces the pipeline's scenario.
class InputEditor {
public:
    /// Gives the new scenario if there was an edit.
    std::shared_ptr<const scenario::Scenario> draw(const Frame& frame, const ScenarioInUse& use,
                                                   const scenario::InputGroup& group);

    /// With the edits that `use` is too old to have.
    const scenario::Scenario& latest(const ScenarioInUse& use) const;
    void submit(const Frame& frame, const ScenarioInUse& use, scenario::Scenario edited, bool movesCamera = false);
    /// Forgets its edits if there has been an undo, and gives whether there was.
    bool followUndo(const Frame& frame);

private:
    bool isSuperseded(const ScenarioInUse& use) const;

    /// Those that `edited_` was made from, any of which a slow run can still bring on screen.
    std::vector<std::weak_ptr<const scenario::Scenario>> superseded_;
    std::shared_ptr<const scenario::Scenario> edited_;
    std::string draft_;
    uint64_t undoCount_ = 0;
};

}  // namespace dxlens::ui
