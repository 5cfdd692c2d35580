#include "ui/views/run/scenario_editor.h"

#include "core/run/data_files.h"
#include "core/run/program.h"
#include "core/scenario/generate.h"
#include "core/scenario/spelling.h"
#include "core/support/files.h"
#include "core/viewid/storage.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace dxlens::ui {
namespace {

constexpr size_t kMostFiles = 24;

std::vector<std::string> choicesOf(std::span<const std::string_view> words) {
    return {words.begin(), words.end()};
}

}  // namespace

void ScenarioEditor::editDraw(const Frame& frame, const ScenarioInUse& use) {
    const auto& old = std::get<scenario::Draw>(latest(use).work);
    scenario::Draw draw{.mesh = old.mesh, .views = old.views, .cull = old.cull, .blend = old.blend};
    bool isEdited = false;
    if (draw.mesh && draw.mesh->file.empty() && old.vertices.empty() && old.indices.empty() && old.count == 0) {
        isEdited |= dropdown("Mesh", draw.mesh->shape, choicesOf(scenario::spelling::kShapes));
        isEdited |= stepper("Cells", draw.mesh->detail, 1, 256);
    }
    isEdited |= stepper("Views", draw.views, 1, viewid::kMaxViews);
    isEdited |= dropdown("Cull", draw.cull, choicesOf(scenario::spelling::kCulls));
    sameLineOrWrap();
    isEdited |= dropdown("Blend", draw.blend, choicesOf(scenario::spelling::kBlends));
    const auto editedPart = [](auto& work) { return std::tie(work.mesh, work.views, work.cull, work.blend); };
    if (!isEdited || editedPart(draw) == editedPart(old))
        return;
    scenario::Scenario edited = latest(use);
    editedPart(std::get<scenario::Draw>(edited.work)) = editedPart(draw);
    edited.outdateExpectations();
    inputs_.submit(frame, use, std::move(edited));
}

void ScenarioEditor::offerFile(const std::string& resource, const std::string& file, const Frame& frame) {
    const std::string name = resource.empty() ? "the mesh" : resource;
    if (link(text("file/{}\t{}{}", name, name, file.empty() ? "" : ": " + fileName(file)))) {
        frame.request(ChooseFile{.title = text("A file for {}", name),
                                 .use = [this, resource](const std::string& path) -> Expected<std::string> {
                                     chosen_ = {resource, path};
                                     return "";
                                 },
                                 .beside = file});
    }
    std::string& dropped = Context::current().droppedFile;
    if (!dropped.empty() && ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()))
        chosen_ = {resource, std::exchange(dropped, {})};
}

void ScenarioEditor::draw(const Frame& frame, const ScenarioInUse& use, size_t& inputGroup) {
    if (std::holds_alternative<scenario::Draw>(use.scenario->work))
        editDraw(frame, use);
    std::vector<std::pair<std::string, std::string>> files;
    if (const auto* work = std::get_if<scenario::Draw>(&latest(use).work); work && !work->groups)
        files.emplace_back("", work->mesh ? work->mesh->file : "");
    for (const auto& [name, resource] : latest(use).resources)
        if (files.size() < kMostFiles &&
            (std::holds_alternative<scenario::Buffer>(resource) || std::holds_alternative<scenario::Texture>(resource)))
            files.emplace_back(name, fileOf(resource));
    if (!files.empty()) {
        label("Your own data: click one, or drop a file on it", Role::DimText, Font::Small);
        for (const auto& entry : files) {
            if (&entry != &files.front())
                sameLineOrWrap();
            offerFile(entry.first, entry.second, frame);
        }
    }
    if (!use.inputs.empty()) {
        std::vector<std::string> titles;
        for (const scenario::InputGroup& group : use.inputs)
            titles.push_back(group.title);
        inputGroup = std::min(inputGroup, titles.size() - 1);
        dropdown("Inputs\t", inputGroup, titles);
        inputs_.draw(frame, use, use.inputs[inputGroup]);
    }
}

void ScenarioEditor::startReading(const Frame& frame, const ScenarioInUse& use) {
    if (!chosen_)
        return;
    const auto read = [this, old = latest(use), chosen = *std::exchange(chosen_, {}), shaders = frame.scene.originals,
                       pipeline = pipeline_]() -> Expected<RunJob::Finish> {
        DXLENS_ASSIGN(scenario::Scenario edited, run::withFile(old, chosen.first, chosen.second));
        // A file that does not fit the shaders, such as a cube for a 2D texture, must not take the picture away.
        if (llvm::expectedToOptional(run::prepare(old, shaders)))
            DXLENS_TRY(within(chosen.second, run::prepare(edited, shaders).takeError()));
        return [this, pipeline, edited = std::move(edited)] {
            if (pipeline == pipeline_)
                withFile_ = edited;
        };
    };
    frame.request(RunJob{"Reading the file", read});
}

void ScenarioEditor::orbit(Point turn, float away) {
    constexpr float kPerPixel = 0.008F;
    if (turn.x == 0 && turn.y == 0 && away == 0)
        return;
    camera_ = camera_.orbited(-turn.x * kPerPixel, turn.y * kPerPixel, std::exp(away * kPerPixel));
    hasCameraMoved_ = true;
}

void ScenarioEditor::update(const Frame& frame, const ScenarioInUse& use) {
    if (inputs_.followUndo(frame))
        camera_ = {};
    if (std::exchange(pipeline_, frame.scene.name) != pipeline_) {
        camera_ = {};
        hasCameraMoved_ = hasToldOfNoCamera_ = false;
        withFile_.reset();
        chosen_.reset();
    }
    if (withFile_)
        inputs_.submit(frame, use, *std::exchange(withFile_, {}));
    startReading(frame, use);
    if (frame.isRebuilding || !std::exchange(hasCameraMoved_, false))
        return;
    scenario::Scenario edited = latest(use);
    if (moveCamera(edited, frame.scene.originals, camera_))
        inputs_.submit(frame, use, std::move(edited), /*movesCamera=*/true);
    else if (!std::exchange(hasToldOfNoCamera_, true))
        frame.request(Toast{"There is no camera to turn: no constant has a name such as viewProjection or eye."});
}

}  // namespace dxlens::ui
