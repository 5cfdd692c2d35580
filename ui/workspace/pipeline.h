#pragma once

#include "core/hlsl/compiler.h"
#include "ui/frame/requests.h"
#include "ui/frame/scene.h"
#include "ui/workspace/file_watcher.h"

namespace dxlens::ui {

/// All that is needed to open a pipeline again: what a workspace file keeps of it.
struct Recipe {
    std::string name;
    /// Shaders and a root signature; or one scenario, one HLSL file, or one file that embeds many shaders.
    std::vector<std::string> files;
    std::optional<size_t> embedded;     ///< which of the many
    std::vector<hlsl::Target> targets;  ///< of an HLSL file; guessed while there are none
    std::vector<std::string> passes;
    report::LibraryInputs libraryInputs;
    /// A shader to compare with, or a folder with shaders of the same names.
    std::string baseline;
    /// The manifest that lists it under `name`, and what that says of it beside its files. Usually empty and null.
    std::string manifest;
    std::shared_ptr<const pipeline::Settings> listedSettings;

    bool isSource() const { return files.size() == 1 && hlsl::isSourcePath(files.front()); }
    bool isScenario() const {
        return files.size() == 1 && llvm::StringRef(files.front()).ends_with_insensitive(".json");
    }
};

/// A recipe's files as they were read.
struct Contents {
    std::vector<dxil::ShaderPtr> shaders;  ///< in stage order
    std::string rootSignaturePath;
    ByteBuffer rootSignature;
    std::shared_ptr<const scenario::Scenario> scenario;
    std::vector<hlsl::Target> targets;  ///< these and the messages are those of an HLSL file
    std::vector<hlsl::Message> messages;
    std::string error;  ///< why files could not be read or compiled; the shaders are then the last good ones, if any
    std::vector<FileStamp> stamps;
    std::vector<dxil::ShaderPtr> previous;  ///< the shaders before the last reload that changed them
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
};

/// Shaders that are linked, checked and patched together.
struct Pipeline {
    uint64_t id = 0;
    Recipe recipe;
    std::vector<Member> members;
    std::string error;

    // These are set once it has been shown.
    std::shared_ptr<const Contents> contents;
    ScenePtr scene;                          ///< null without shaders
    std::vector<dxil::ShaderPtr> baselines;  ///< for each member; null where it has none
    std::vector<std::string> undonePasses;
    std::shared_ptr<const scenario::Scenario> editedScenario;
    std::shared_ptr<const run::RunResult> lastRun;
    std::shared_ptr<const UrbReadBack> urbReadBack;
};

/// Reads the files if they are new or have changed, applies the passes and runs the checks, reusing what still holds.
/// A pass that fails is dropped from the recipe with those after it, and is the error. Slow: for a worker thread.
Error refresh(Pipeline& pipeline, const std::string& compiler);

/// Only `members` and `error`, for a pipeline that is listed and not yet shown.
void summarize(Pipeline& pipeline, const Contents& contents);

/// Keeps the stage order. The shader takes the place of one of the same stage.
void addToContents(Contents& contents, dxil::ShaderPtr shader);

/// Reads a recipe's files. `compiler` is the user's choice of dxc, if any.
Contents loadContents(const Recipe& recipe, const std::string& compiler);

}  // namespace dxlens::ui
