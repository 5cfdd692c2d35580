#pragma once

#include "core/scenario/builtin/space.h"
#include "ui/views/run/input_editor.h"

namespace dxlens::ui {

/// All that the Run view can change in a scenario: the draw, the files, the camera and the inputs.
class ScenarioEditor {
public:
    /// The inspector's part.
    void draw(const Frame& frame, const ScenarioInUse& use, size_t& inputGroup);
    /// By a movement of the mouse, in pixels: one that turns the camera, and one that moves it away.
    void orbit(Point turn, float away);
    /// Submits what has come about since the last frame. The camera waits for the run before it.
    void update(const Frame& frame, const ScenarioInUse& use);

    const scenario::Scenario& latest(const ScenarioInUse& use) const { return inputs_.latest(use); }

private:
    void editDraw(const Frame& frame, const ScenarioInUse& use);
    /// Without a name, for the mesh.
    void offerFile(const std::string& resource, const std::string& file, const Frame& frame);
    void startReading(const Frame& frame, const ScenarioInUse& use);

    InputEditor inputs_;
    std::string pipeline_;
    scenario::Camera camera_;
    bool hasCameraMoved_ = false;
    bool hasToldOfNoCamera_ = false;
    std::optional<std::pair<std::string, std::string>> chosen_;  ///< a resource, and a file to read for it
    std::optional<scenario::Scenario> withFile_;
};

}  // namespace dxlens::ui
