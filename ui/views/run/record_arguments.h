#pragma once

#include "ui/views/run/image_grid.h"
#include "ui/views/run/input_editor.h"

namespace dxlens::ui {

/// For the inspector: the arguments that the pipeline's scenario gives to an export's records, and the image that they
/// make. An edit runs the scenario again.
class RecordArguments {
public:
    void draw(const Frame& frame, std::string_view exportName);

private:
    void load(const Frame& frame);
    void render(const Frame& frame, std::shared_ptr<const scenario::Scenario> edited);
    void drawImage(const Frame& frame);

    uint64_t loadedVersion_ = 0;
    std::vector<dxil::ShaderPtr> shaders_;
    ScenarioInUse use_;
    size_t chosen_ = 0;
    InputEditor editor_;
    uint64_t renderings_ = 0;
    std::shared_ptr<const run::RunResult> finished_;  ///< until it has been published
    std::shared_ptr<const run::RunResult> shown_;
    std::vector<ImageTile> tiles_;
    ImageGrid grid_;
};

}  // namespace dxlens::ui
