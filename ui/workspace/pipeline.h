#pragma once

#include "core/hlsl/compiler.h"
#include "ui/frame/requests.h"
#include "ui/frame/scene.h"

namespace dxlens::ui {

/// All that is needed to open a pipeline again: what a workspace file keeps of it. Its files may be one HLSL file too.
struct Recipe : project::Description {
    std::vector<hlsl::Target> targets;  ///< of an HLSL file; guessed while there are none
    std::vector<std::string> passes;
    /// A shader to compare with, or a folder with shaders of the same names.
    std::string baseline;
    std::string manifest;  ///< the one that lists it under `name` and gave it its settings, if any
    /// A lesson has pipelines of its own, as it sets their patches and takes back their edits at every step.
    bool isForLesson = false;

    bool isSource() const { return files.size() == 1 && hlsl::isSourcePath(files.front()); }
    /// One of the pipelines that a folder of HLSL makes of a source. The targets remembered for its file are not its.
    bool isVariant() const { return isSource() && !targets.empty() && !name.empty() && !hlsl::isSourcePath(name); }
    /// Equal for those that are one entry of the list.
    using Identity = std::tuple<std::vector<std::string>, decltype(embedded), std::string, std::string, bool>;
    Identity identity() const;
    /// Whether files can be added to it, taken from it, and listed in a manifest.
    bool holdsPlainFiles() const { return !isSource() && !isScenario && !embedded; }
};

/// A recipe's files as they were read. In place of a file that has gone bad, it has its last good shaders.
struct Contents : project::Resolved {
    project::ApplicationFiles applicationFiles;
    std::vector<hlsl::Target> targets;  ///< these and the messages are those of an HLSL file
    std::vector<hlsl::Message> messages;
    std::vector<project::ShaderInFile> previous;  ///< the shaders before the last reload that changed them
};

/// What the file list knows of a shader. The shader itself is not kept, or a large folder would fill the memory.
struct Member {
    std::string path;
    dxil::Stage stage = dxil::Stage::Vertex;
    std::string keywords;  ///< its semantics, resources and exports, in lower case
    uint32_t wastedRows = 0;
    uint32_t errors = 0;
    uint32_t warnings = 0;
    bool differsFromBaseline = false;
    dxil::ShaderPtr signatures;  ///< its interface as loaded; null unless it is a graphics stage
    size_t outputsHash = 0;      ///< equal for those that feed the same stages
};

/// Shaders that are linked, checked and patched together.
struct Pipeline {
    uint64_t id = 0;
    Recipe recipe;
    std::vector<Member> members;
    std::vector<project::BadFile> badFiles;
    std::string error;  ///< theirs, a line for each

    // These are set once it has been shown.
    std::shared_ptr<const Contents> contents;
    ScenePtr scene;  ///< null without shaders
    std::vector<std::string> undonePasses;
    std::shared_ptr<const scenario::Scenario> editedScenario;
    std::shared_ptr<const run::RunResult> lastRun;
    std::shared_ptr<const UrbReadBack> urbReadBack;
};

/// Reads the files if they are new or have changed, applies the passes and runs the checks, reusing what still holds.
/// A pass that fails is dropped from the recipe with those after it, and is the error. Slow: for a worker thread.
Error refresh(Pipeline& pipeline, project::Store& store, const std::string& compiler);

/// Only `members`, `badFiles` and `error`, for a pipeline that is listed and not yet shown.
void summarize(Pipeline& pipeline, const Contents& contents, project::Store& store);

/// Reads a recipe's files. `compiler` is the user's choice of dxc, if any.
Contents loadContents(const Recipe& recipe, project::Store& store, const std::string& compiler = {});

}  // namespace dxlens::ui
