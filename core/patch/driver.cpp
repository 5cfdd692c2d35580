#include "core/patch/driver.h"

#include "core/hlsl/validator.h"
#include "core/patch/finish.h"
#include "core/patch/hashing.h"
#include "core/patch/passes/pin_view.h"
#include "core/patch/passes/records/global_signature.h"
#include "core/patch/passes/relink.h"
#include "core/patch/passes/repack/repack.h"
#include "core/patch/passes/strip.h"
#include "core/patch/passes/urb/patch_urb.h"
#include "core/patch/source_lines.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

namespace dxlens::patch {
namespace {

using Shaders = std::span<dxil::Shader>;

/// What a pass works on.
struct Job {
    Shaders shaders;
    std::span<RootSignatureFile> rootSignatures;
    uint32_t argument;
    const Options& options;
};

struct Pass {
    PassInfo info;
    Expected<EditLog> (*run)(const Job& job);
};

Expected<EditLog> changeNothing(const Job& job) {
    return EditLog{.pass = "none", .summary = text("Rebuilt {}.", counted(job.shaders.size(), "container"))};
}

/// As in `check`, a root signature file is the default of its kind.
Expected<EditLog> lowerRecords(const Job& job) {
    RecordPatchOptions options = job.options.records;
    for (const RootSignatureFile& file : job.rootSignatures)
        if (file.signature.isLocal())
            options.application.subobjects.push_back(
                raytracing::rootSignatureSubobject(fileName(file.path), file.signature, /*isLocal=*/true));
    DXLENS_ASSIGN(RecordPatch result, patchRecords(job.shaders, options));
    for (RootSignatureFile& file : job.rootSignatures)
        if (!file.signature.isLocal())
            extendGlobalRootSignature(file.signature, fileName(file.path), job.shaders, result.log);
    return std::move(result.log);
}

constexpr Pass kPasses[] = {
    {{"none", "", "rebuild the container, with a real hash if the code is validated"}, changeNothing},
    {{"records", "", "read local root arguments from shader tables that are bound as buffers"}, lowerRecords},
    {{"view", "N", "replace SV_ViewID by a constant, and remove the code that other views need"},
     [](const Job& job) { return pinView(job.shaders, job.argument); }},
    {{"repack", "", "drop unread outputs, and fit each link into the fewest rows"},
     [](const Job& job) {
         return repack(job.shaders, job.options.keepsAllOutputs, job.rootSignatures, job.options.pipelines);
     }},
    {{"relink", "", "move each stage's inputs to the registers that the stage before writes"},
     [](const Job& job) { return relink(job.shaders, job.options.pipelines); }},
    {{"urb", "", "make a VS, HS and DS exchange their data through a buffer with Intel's URB layout"},
     [](const Job& job) { return patchUrb(job.shaders, job.rootSignatures); }},
    // It works on the finished containers, when the session closes.
    {{"strip", "", "move debug and reflection data into PDBs"},
     [](const Job&) -> Expected<EditLog> { return EditLog{.pass = "strip"}; }},
};

Expected<const Pass*> findPass(std::string_view name) {
    std::vector<std::string> known;
    for (const Pass& pass : kPasses) {
        if (pass.info.name == name)
            return &pass;
        known.push_back(pass.info.spelling());
    }
    return failure("there is no pass '{}'; choose from {}", name, listed(known));
}

Expected<Step> parseStep(llvm::StringRef spelling) {
    const auto [name, argument] = spelling.split('=');
    Step step{.pass = name.trim().str()};
    DXLENS_ASSIGN(const Pass* const pass, findPass(step.pass));
    if (pass->info.argument.empty() && spelling.contains('='))
        return failure("the pass '{}' takes no value", step.pass);
    if (!pass->info.argument.empty() && argument.trim().getAsInteger(10, step.argument))
        return failure("the pass '{0}' needs a whole number, as in {0}=1", step.pass);
    return step;
}

Error checkPatchable(const dxil::Shader& shader) {
    if (shader.container.find("ILDB") && !shader.container.find("DXIL"))
        return failure("{}: a PDB cannot be patched; give the shader that it belongs to", shader.path);
    if (shader.form == dxil::Form::Bitcode)
        return within(shader.path, requireKnownCode(shader, "patched"));
    if (shader.form == dxil::Form::Legacy)
        return failure("{}: this is {}, not DXIL; compile it for shader model 6 to patch it", shader.path,
                       shader.profile());
    return failure("{}: text cannot be patched; give the compiled shader (dxc -Fo)", shader.path);
}

/// Copies of one pipeline's files, on their way through the passes.
class Session {
public:
    Session(std::span<const dxil::ShaderPtr> originals, const Options& options)
        : originals_(originals), options_(options), rootSignatures_(options.rootSignatures),
          isEdited_(originals.size()) {
        for (const dxil::ShaderPtr& original : originals) {
            shaders_.push_back(*original);
            lines_.emplace_back(original);
        }
    }

    Error apply(const Step& step) {
        DXLENS_ASSIGN(const Pass* const pass, findPass(step.pass));
        for (size_t index = 0; index < shaders_.size(); ++index)
            lines_[index].beforePass(shaders_[index].module);
        DXLENS_ASSIGN(EditLog log, pass->run({shaders_, rootSignatures_, step.argument, options_}));
        for (size_t index = 0; index < shaders_.size(); ++index)
            lines_[index].afterPass(shaders_[index].module);
        DXLENS_TRY(within(step.spelling(), finishEdited(log)));
        result_.logs.push_back(std::move(log));
        return Error::success();
    }

    Expected<Result> close() && {
        EditLog& log = result_.logs.back();
        PdbNames ownNames;
        PdbNames& names = options_.pdbNames ? *options_.pdbNames : ownNames;
        for (size_t index = 0; index < shaders_.size(); ++index) {
            if (isEdited_[index])
                lines_[index].attach(shaders_[index], log, names);
            else
                DXLENS_TRY(within(shaders_[index].path, closeUnedited(index)));
        }
        for (EditLog& own : result_.logs)
            if (own.pass == "strip")
                stripShaders(shaders_, own, log.files, names);
        std::set<std::string> seen;  // shaders that are alike in every part share a PDB
        std::erase_if(log.files, [&](const SideFile& file) { return !seen.insert(file.name).second; });
        addExtendedRootSignatures(log);
        const HashReport hashes =
            settleHashes(originals_, shaders_, options_.validator ? *options_.validator : hlsl::findValidator());
        llvm::append_range(log.notes, hashes.notes);
        result_.spoiledCount = hashes.spoiledCount;
        for (dxil::Shader& shader : shaders_)
            result_.shaders.push_back(std::make_shared<const dxil::Shader>(std::move(shader)));
        return std::move(result_);
    }

private:
    /// Finishes the shaders that the log names, so that the next pass finds them consistent.
    Error finishEdited(EditLog& log) {
        for (size_t index = 0; index < shaders_.size(); ++index) {
            if (std::ranges::find(log.edits, index, &Edit::shader) == log.edits.end())
                continue;
            dxil::Shader& shader = shaders_[index];
            DXLENS_ASSIGN(const std::vector<std::string> notes, within(shader.path, finish(shader)));
            for (const std::string& note : notes)
                log.notes.push_back(text("{}: {}.", fileName(shader.path), note));
            isEdited_[index] = true;
        }
        return Error::success();
    }

    bool isRebuildAsked() const { return std::ranges::count(result_.logs, "none", &EditLog::pass) > 0; }

    /// New bitcode has a new shader hash, so only `none` encodes again, and only where no PDB depends on that hash.
    Error closeUnedited(size_t index) {
        const bool isAsked = isRebuildAsked();
        if (!isAsked && shaders_[index].container.hash == container::HashStatus::Valid)
            return Error::success();
        return rebuild(shaders_[index], /*keepsCode=*/!isAsked || lines_[index].exist());
    }

    void addExtendedRootSignatures(EditLog& log) const {
        for (const auto [before, after] : llvm::zip(options_.rootSignatures, rootSignatures_)) {
            if (before.signature == after.signature &&
                (after.hash == container::HashStatus::Valid || !isRebuildAsked()))
                continue;
            const container::OwnedPart part = {"RTS0", rootsig::writeRootSignature(after.signature)};
            const container::HashStatus hash = container::inheritedHash(after.hash);
            log.files.push_back(
                {fileName(after.path), after.path, container::assembleContainer({&part, 1}, hash).bytes});
            if (hash == container::HashStatus::Bypass)
                log.notes.push_back(
                    text("{}: it had no valid hash, and now has the bypass hash.", fileName(after.path)));
            else
                log.notes.push_back(
                    text("{}: no validator has judged it; it has a real hash because its input had one.",
                         fileName(after.path)));
        }
    }

    std::span<const dxil::ShaderPtr> originals_;
    const Options& options_;
    std::vector<dxil::Shader> shaders_;
    std::vector<RootSignatureFile> rootSignatures_;
    std::vector<SourceLines> lines_;
    std::vector<bool> isEdited_;
    Result result_;
};

}  // namespace

std::string PassInfo::spelling() const {
    return argument.empty() ? std::string(name) : text("{}={}", name, argument);
}

std::vector<PassInfo> allPasses() {
    std::vector<PassInfo> passes;
    for (const Pass& pass : kPasses)
        passes.push_back(pass.info);
    return passes;
}

std::string Step::spelling() const {
    const auto takesValue = [&](const Pass& known) { return known.info.name == pass && !known.info.argument.empty(); };
    return std::ranges::any_of(kPasses, takesValue) ? text("{}={}", pass, argument) : pass;
}

Expected<std::vector<Step>> parseSteps(std::string_view list) {
    llvm::SmallVector<llvm::StringRef> spellings;
    llvm::StringRef(list).split(spellings, ',');
    std::vector<Step> steps;
    for (const llvm::StringRef spelling : spellings) {
        DXLENS_ASSIGN(Step step, parseStep(spelling));
        steps.push_back(std::move(step));
    }
    return steps;
}

Expected<std::vector<Step>> parseStepsIfAny(std::string_view list) {
    return list.empty() ? std::vector<Step>() : parseSteps(list);
}

std::optional<uint32_t> pinnedView(std::span<const Step> steps) {
    const auto pin = std::ranges::find(steps, "view", &Step::pass);
    return pin == steps.end() ? std::nullopt : std::optional(pin->argument);
}

Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::span<const Step> steps,
                              const Options& options) {
    for (const dxil::ShaderPtr& shader : shaders)
        DXLENS_TRY(checkPatchable(*shader));
    if (steps.empty())
        return Result{.shaders{shaders.begin(), shaders.end()}};
    Session session(shaders, options);
    for (const Step& step : steps)
        DXLENS_TRY(session.apply(step));
    return std::move(session).close();
}

Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::string_view list, const Options& options) {
    DXLENS_ASSIGN(const std::vector<Step> steps, parseSteps(list));
    return applyPatches(shaders, steps, options);
}

}  // namespace dxlens::patch
