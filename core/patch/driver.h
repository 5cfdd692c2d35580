#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"
#include "core/raytracing/patch_records.h"

#include <span>

// A pass is a function `Expected<EditLog> name(std::span<dxil::Shader>, options)` in its subject's folder. It edits
// the modules and the fields of the shaders, and logs at least one edit for each shader that it changes. The driver
// hands it copies, and `finish`es those that it changed.
namespace dxlens::patch {

struct PassInfo {
    std::string_view name;
    std::string_view argument;  ///< "N" for "view=N"; empty if it takes none
    std::string_view purpose;

    /// "view=N".
    std::string spelling() const;
};
std::vector<PassInfo> allPasses();

struct Step {
    std::string pass;
    uint32_t argument = 0;

    /// As `parseSteps` reads it.
    std::string spelling() const;
    friend bool operator==(const Step&, const Step&) = default;
};

/// "repack,view=1".
Expected<std::vector<Step>> parseSteps(std::string_view list);

struct Options {
    bool keepsAllOutputs = false;  ///< for `repack`, where stream output reads what no stage does
    raytracing::RecordPatchOptions records;
};

struct Result {
    /// One for each input, in order, with its path and its IDs, and with a new signed container.
    std::vector<dxil::ShaderPtr> shaders;
    std::vector<EditLog> logs;  ///< one for each step
};

/// Fails as a whole if any step does.
Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::span<const Step> steps,
                              const Options& options = {});
Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::string_view list,
                              const Options& options = {});

}  // namespace dxlens::patch
