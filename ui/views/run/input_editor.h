#pragma once

#include "ui/frame.h"
#include "ui/views/run/run_model.h"

namespace dxlens::ui {

/// Text fields for a scenario's inputs. Leaving a changed field replaces the pipeline's scenario.
class InputEditor {
public:
    /// Gives the new scenario if there was an edit.
    std::shared_ptr<const scenario::Scenario> draw(const Frame& frame, const ScenarioInUse& use,
                                                   const scenario::InputGroup& group);

    /// With the edits that `use` is too old to have.
    const scenario::Scenario& latest(const ScenarioInUse& use) const {
        return use.scenario == base_ ? *edited_ : *use.scenario;
    }
    void submit(const Frame& frame, const ScenarioInUse& use, scenario::Scenario edited);

private:
    std::shared_ptr<const scenario::Scenario> base_;
    std::shared_ptr<const scenario::Scenario> edited_;
    std::string draft_;
};

}  // namespace dxlens::ui
