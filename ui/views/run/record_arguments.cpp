#include "ui/views/run/record_arguments.h"

#include "core/devices/devices.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

namespace dxlens::ui {

void RecordArguments::load(const Frame& frame) {
    loadedVersion_ = frame.modelVersion;
    if (std::exchange(shaders_, frame.scene.originals) != shaders_) {
        use_ = {};
        ++renderings_;
    }
    frame.request(RunJob{
        "Reading the scenario", [this, scene = frame.scene, version = loadedVersion_]() -> Expected<RunJob::Finish> {
            // The Run view says why there is none.
            const ScenarioInUse use = llvm::expectedToOptional(scenarioOf(scene)).value_or(ScenarioInUse());
            return [this, use, version] {
                if (version == loadedVersion_)
                    use_ = use;
            };
        }});
}

void RecordArguments::render(const Frame& frame, std::shared_ptr<const scenario::Scenario> edited) {
    frame.request(RunJob{
        "Tracing rays",
        [this, edited = std::move(edited), shaders = shaders_, turn = ++renderings_]() -> Expected<RunJob::Finish> {
            DXLENS_ASSIGN(run::RunResult result, devices::runOnce({}, *edited, shaders));
            return [this, turn, shared = std::make_shared<const run::RunResult>(std::move(result))] {
                if (turn == renderings_)
                    finished_ = shared;
            };
        }});
}

void RecordArguments::drawImage(const Frame& frame) {
    if (finished_)
        frame.request(PublishRun{std::exchange(finished_, nullptr)});
    if (std::exchange(shown_, frame.lastRun) != shown_) {
        const run::Output* image = shown_ ? shown_->mainImage() : nullptr;
        tiles_ = image ? std::vector{ImageTile::of(image->name, *image, 0)} : std::vector<ImageTile>();
    }
    grid_.draw(tiles_, px(260));
    if (button("arguments\tTrace"))
        render(frame, std::make_shared<const scenario::Scenario>(editor_.latest(use_)));
    sameLineOrWrap();
    if (button("arguments\tOpen Run"))
        frame.request(ShowView{"run"});
}

void RecordArguments::draw(const Frame& frame, std::string_view exportName) {
    if (frame.modelVersion != loadedVersion_)
        load(frame);
    std::vector<const scenario::InputGroup*> groups;
    std::vector<std::string> titles;
    for (const scenario::InputGroup& group : use_.inputs) {
        if (group.exportName == exportName && !exportName.empty()) {
            groups.push_back(&group);
            titles.push_back(group.title);
        }
    }
    if (groups.empty())
        return;
    heading("Arguments");
    paragraph(text("From {}. Change one to trace the image again.", use_.origin), Role::DimText);
    chosen_ = std::min(chosen_, groups.size() - 1);
    if (groups.size() > 1)
        dropdown("Record\t", chosen_, titles);
    if (auto edited = editor_.draw(frame, use_, *groups[chosen_]))
        render(frame, std::move(edited));
    drawImage(frame);
}

}  // namespace dxlens::ui
