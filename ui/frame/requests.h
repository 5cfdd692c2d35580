#pragma once

#include "core/project/description.h"
#include "core/support/error.h"
#include "core/support/explanation.h"
#include "core/support/progress.h"
#include "ui/picture/subject.h"

#include <variant>

namespace dxlens::run {
struct RunResult;
}
namespace dxlens::scenario {
struct Scenario;
}

// What a view may ask for. Nothing changes while a frame is drawn: the workspace applies the requests after it.
namespace dxlens::ui {

/// Canvases and tables ask for these three by themselves.
struct Select {
    Subject subject;
    /// Without a title, it is taken from the first region on screen that has the subject.
    Explanation explanation;
};
/// Answers Frame::wantsExplanation. The first answer counts.
struct Explain {
    Explanation explanation;
};
/// Lasts for one frame.
struct Hover {
    Subject subject;
};

struct ShowView {
    std::string id;  ///< as in `shot --view`
};
/// Makes another shader of the pipeline, or another entry point, the active one.
struct Activate {
    size_t shader = 0;  ///< a position in Scene::shaders
    size_t entry = 0;
};
/// Opens the Code view at an instruction.
struct ShowInstruction {
    ir::ValueId instruction;
    std::optional<size_t> shader;  ///< if it is not the active one
};

/// Puts a pass, or several joined by commas, on the pipeline's patch stack. A refusal becomes a toast.
struct ApplyPatch {
    std::string passes;
};
struct UndoPatch {};
struct RedoPatch {};

/// A signature as the user has rearranged it. The Signatures view knows what is in it.
struct WhatIf;
/// Becomes Frame::whatIf.
struct SetWhatIf {
    std::shared_ptr<const WhatIf> edited;
};

struct SetApplicationFiles {
    project::ApplicationFiles inputs;
};

/// Becomes Frame::stateDraft; null discards the draft.
struct SetStateDraft {
    std::shared_ptr<const raytracing::ApplicationState> draft;
};
/// Asks where to save the draft, and makes that file the pipeline's state object.
struct SaveStateDraft {};

/// Each patch's hull output entry as dwords, as the device wrote it.
struct UrbReadBack {
    std::vector<std::vector<uint32_t>> entries;
};
/// Becomes Frame::lastRun for this pipeline, and Frame::urbReadBack if it has URB entries.
struct PublishRun {
    std::shared_ptr<const run::RunResult> result;
};
/// Replaces Scene::scenario. The file stays as it is.
struct SetScenario {
    std::shared_ptr<const scenario::Scenario> scenario;
    bool movesCamera = false;  ///< such edits in a row are undone together
};
/// Asks where to save it. The pipeline's edits then count as saved.
struct SaveScenario {
    std::shared_ptr<const scenario::Scenario> scenario;
};

struct Toast {
    std::string message;
    bool isError = false;
    bool isWarning = false;  ///< all was done, but perhaps not as the user meant
};

/// Shaders, folders, scenarios or sources.
struct OpenFiles {
    std::vector<std::string> paths;
};

/// Shows the file browser. Saving asks before it replaces a file.
struct ChooseFile {
    enum class Purpose : uint8_t { Open, Save, Folder };
    std::string title;
    Purpose purpose = Purpose::Open;
    std::string suggestedName;
    /// Runs later on the main thread, unless the user cancels. It may capture the view, but not its model or the frame
    /// by reference. A message that it gives, or its error, becomes a toast. Without it, the files are opened.
    std::function<Expected<std::string>(const std::string& path)> use;
    /// A file in whose folder the browser should start, wherever it was last.
    std::string beside;
};

/// Work that is not a view's model. It is named in the status line while it runs.
struct RunJob {
    using Finish = std::function<void()>;
    std::string name;
    /// Runs on a worker, so it captures by value. What it gives runs on the main thread; an error becomes a toast.
    std::function<Expected<Finish>()> work;
};
/// The same for work that counts its steps, which the status line then shows and can cancel.
struct RunLongJob {
    std::string name;
    std::function<RunJob::Finish(Progress&)> work;
};

using Request = std::variant<Select, Explain, Hover, ShowView, Activate, ShowInstruction, ApplyPatch, UndoPatch,
                             RedoPatch, SetWhatIf, SetApplicationFiles, SetStateDraft, SaveStateDraft, PublishRun,
                             SetScenario, SaveScenario, Toast, OpenFiles, ChooseFile, RunJob, RunLongJob>;

}  // namespace dxlens::ui
