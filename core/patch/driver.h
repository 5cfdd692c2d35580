#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"
#include "core/patch/passes/records/patch_records.h"
#include "core/patch/root_signature_file.h"

#include "core/patch/pdb_names.h"
#include <span>

// A pass is a function `Expected<EditLog> name(std::span<dxil::Shader>, options)` in passes/. It edits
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
/// The same, but an empty list is no step.
Expected<std::vector<Step>> parseStepsIfAny(std::string_view list);

/// The N of the first `view=N`, after which there is no SV_ViewID left to pin.
std::optional<uint32_t> pinnedView(std::span<const Step> steps);

struct Options {
    bool keepsAllOutputs = false;  ///< for `repack`, where stream output reads what no stage does
    RecordPatchOptions records;
    std::vector<RootSignatureFile> rootSignatures;  ///< those that change come back among the last log's files
    /// The path of the dxv that judges the result. None looks for it beside dxc and on PATH; empty starts no program,
    /// for shaders that are not saved.
    std::optional<std::string> validator;
    /// Where the shaders are those of several pipelines: each one's, as positions among them. `repack` and `relink`
    /// then keep all of them linked. `records` and `urb` take one pipeline at a time.
    std::vector<std::vector<size_t>> pipelines;
    /// For calls, one after another, whose PDBs go into one folder.
    std::shared_ptr<PdbNames> pdbNames;
};

struct Result {
    /// One for each input, in order, with its path and its IDs, and with a new container. That has a real hash if
    /// the validator accepts it or, without a verdict, if the input had one; else the bypass hash, and a note says so.
    std::vector<dxil::ShaderPtr> shaders;
    std::vector<EditLog> logs;  ///< one for each step
    size_t spoiledCount = 0;    ///< shaders that the validator accepts as they were, and refuses as patched
};

/// Fails as a whole if any step does.
Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::span<const Step> steps,
                              const Options& options = {});
Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::string_view list,
                              const Options& options = {});

}  // namespace dxlens::patch
