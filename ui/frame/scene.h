#pragma once

#include "core/dxil/finding.h"
#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"
#include "core/project/resolve.h"
#include "ui/picture/subject.h"

namespace dxlens::ui {

struct PatchStep {
    std::string pass;                      ///< as on the command line: "view=1"
    std::vector<dxil::ShaderPtr> shaders;  ///< the whole pipeline after the pass
    patch::EditLog log;
};

/// Canvases mark the regions that have this subject.
struct Change {
    Subject subject;
    std::string description;  ///< "TEXCOORD1 moved from row 2 to row 3"
};

/// What a shader is compared with: a file that the user chose, or itself before it last changed on disk. Often it has
/// no shader.
struct Baseline : project::ShaderInFile {
    std::string problem;  ///< why not, though the user chose a file or a folder
};

/// What the views show: the active shader, its pipeline, and what the user has done to it. A scene never changes, so
/// any thread may read it; the workspace makes a new one for every change.
struct Scene {
    std::string name;                                         ///< of the pipeline
    std::vector<dxil::ShaderPtr> originals;                   ///< as loaded, in stage order; never empty
    std::vector<PatchStep> patches;                           ///< those applied, the oldest first
    std::vector<std::string> undonePasses;                    ///< those that can be redone, the next one first
    size_t active = 0;                                        ///< a position in `originals` and in every step's shaders
    size_t activeEntry = 0;                                   ///< a position in the active shader's entries
    std::vector<Finding> findings;                            ///< of the whole pipeline as patched
    std::vector<std::string> unchecked;                       ///< what those checks could not judge, as sentences
    std::shared_ptr<const pipeline::Settings> checkSettings;  ///< that gave those findings; never null
    std::shared_ptr<const project::Resolved> resolved;        ///< its files as they were read; never null
    project::ApplicationFiles applicationFiles;
    std::string scenarioPath;                            ///< if the pipeline was opened through a scenario
    std::shared_ptr<const scenario::Scenario> scenario;  ///< that file's contents, with the user's edits; or null
    std::vector<Baseline> baselines;                     ///< for each of `originals`
    std::vector<Change> changes;                         ///< from its baseline to the active shader as loaded

    /// The pipeline with every patch applied, which is what views show.
    const std::vector<dxil::ShaderPtr>& shaders() const { return patches.empty() ? originals : patches.back().shaders; }
    const dxil::Shader& shader() const { return *shaders()[active]; }
    const dxil::Shader& original() const { return *originals[active]; }
    const Baseline& baseline() const { return baselines[active]; }
    /// The originals, with its baseline in place of each that has one of its own stage.
    std::vector<dxil::ShaderPtr> withBaselines() const {
        std::vector<dxil::ShaderPtr> earlier = originals;
        for (size_t index = 0; index < baselines.size(); ++index)
            if (const dxil::ShaderPtr& other = baselines[index].shader;
                other && other->stage == originals[index]->stage)
                earlier[index] = other;
        return earlier;
    }
    /// The passes of `patches`, as `dxlens patch` takes them.
    std::string passes() const {
        std::string list;
        for (const PatchStep& step : patches)
            list += (list.empty() ? "" : ",") + step.pass;
        return list;
    }
    /// Null only in a library without entry points.
    const dxil::EntryPoint* entry() const {
        return activeEntry < shader().entries.size() ? &shader().entries[activeEntry] : nullptr;
    }
};

using ScenePtr = std::shared_ptr<const Scene>;

}  // namespace dxlens::ui
