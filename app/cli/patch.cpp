#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "app/cli/progress_meter.h"
#include "core/project/describe.h"
#include "core/project/patch_manifest.h"
#include "core/project/resolve.h"
#include "core/report/edit_logs.h"
#include "core/report/project_log.h"
#include "core/support/files.h"
#include "core/support/output_files.h"

#include <algorithm>
#include <llvm/ADT/StringMap.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

std::string passesHelp() {
    std::string help = "Passes:\n";
    for (const patch::PassInfo& pass : patch::allPasses())
        help += text("{}: {}\n", pass.spelling(), pass.purpose);
    return help + "\nExample: dxlens patch repack,view=1 a.vs.dxil a.ps.dxil -o patched";
}

/// Whether what the steps make of one file is the same with or without the others.
bool treatsEachFileAlone(std::span<const patch::Step> steps) {
    return std::ranges::all_of(steps, [](const patch::Step& step) {
        return step.pass == "none" || step.pass == "view" || step.pass == "strip";
    });
}

struct PatchInput {
    std::string path;
    std::string outputName;
    dxil::ShaderPtr shader;  ///< null for a root signature
    std::optional<patch::RootSignatureFile> rootSignature;
    ByteBuffer contents;  ///< of a root signature's file, which is copied unless a pass extends it
};

Expected<PatchInput> patchInputOf(const project::StoredFile& file) {
    const std::string& path = file.path;
    if (!file.isRead)
        return failureFromText(file.error);
    if (file.shaders.size() + file.rootSignatures.size() + file.problems.size() > 1)
        return failure("{}: holds several shaders or root signatures; save them with `dxlens extract` first", path);
    if (file.isRootSignature()) {
        DXLENS_ASSIGN(patch::RootSignatureFile rootSignature, file.rootSignatureToPatch());
        return PatchInput{path, fileName(path), nullptr, std::move(rootSignature), file.contents};
    }
    return PatchInput{path, file.nameToSave(path), file.shaders.front()};
}

Error requireDistinctNames(std::span<const PatchInput> inputs) {
    llvm::StringMap<std::string> pathByName;
    for (const PatchInput& input : inputs) {
        // Case is ignored because the output may go to a file system that ignores it.
        const auto [other, isNew] = pathByName.try_emplace(llvm::StringRef(input.outputName).lower(), input.path);
        if (!isNew)
            return failure("{}: would be written under the same name as {}; rename one of them", input.path,
                           other->second);
    }
    return Error::success();
}

container::HashStatus hashOf(const OutputFile& output) {
    const auto container = llvm::expectedToOptional(container::readContainer(output.contents));
    return container ? container->hash : container::HashStatus::None;
}

class PatchCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("PASS", passes_, "One pass, or several joined by commas", Options::kRequired);
        options.add("FILE", files_, "The shaders of one pipeline, folders of them, or a scenario");
        options.add("--manifest", manifest_, "Patch all the pipelines that this file lists, and write it beside them");
        options.add("-o,--output", folder_, "The folder that gets every input under its own name", Options::kRequired);
        options.flag("--overwrite", overwrites_,
                     "Allow an output to replace its input, or a file that differs from it");
        options.flag("--keep-outputs", options_.keepsAllOutputs,
                     "repack: keep unread outputs, for stream output that no root signature announces");
        addLibraryOptions(options, library_);
        options.add("--export", options_.records.exports,
                    "records: patch only this shader or hit group; may be repeated");
        options.add("--identifier-size", identifierBytes_, "records: the bytes of a shader identifier");
        options.add("--descriptor-size", descriptorBytes_, "records: the bytes of a descriptor in its heap");
        options.add("--sampler-descriptor-size", samplerDescriptorBytes_, "records: likewise for a sampler");
        options.flag("--json", asJson_, "Report the edits as JSON");
        options.footer(passesHelp());
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseSteps(passes_));
        DXLENS_TRY(refuseIdleFlags(steps));
        if (manifest_.empty() == files_.empty())
            return failure("patch takes either the files of one pipeline or --manifest FILE");
        if (!manifest_.empty())
            return patchProject(steps);
        DXLENS_ASSIGN(project::Description description, project::describeFiles(files_));
        description.applicationFiles = library_;
        const project::Resolved resolved = resolve(description);
        complainOfEach(resolved.remarks);
        DXLENS_TRY(resolved.requireApplication());
        if (description.isScenario && !resolved.scenario)
            return failureFromText(resolved.errors());
        completeRecordOptions(resolved.settings.application);
        const std::vector<std::string> paths = takeInputs(resolved);
        if (inputs_.empty() || (inputs_.size() < paths.size() && !treatsEachFileAlone(steps)))
            return failure("nothing was written");
        DXLENS_TRY(requireDistinctNames(inputs_));

        DXLENS_ASSIGN(const patch::Result result, patchAll(steps));
        const std::vector<OutputFile> outputs = outputsOf(result);
        DXLENS_TRY(write(outputs, paths));
        printReport(result.logs, outputs);
        if (inputs_.size() < paths.size())
            return ExitStatus::Unusable;
        return result.spoiledCount > 0 ? ExitStatus::Finding : ExitStatus::Fine;
    }

private:
    Error write(std::span<const OutputFile> outputs, std::span<const std::string> inputs) const {
        if (!overwrites_) {
            if (const OutputFile* clash = findOverwrittenInput(outputs, inputs))
                return failure("{} is an input; choose another folder, or add --overwrite", clash->path);
            if (const OutputFile* clash = findChangedFile(outputs))
                return failure("{} exists with other contents, so nothing was written; choose another folder, or add "
                               "--overwrite",
                               clash->path);
        }
        return writeTogether(outputs);
    }

    Expected<ExitStatus> patchProject(std::span<const patch::Step> steps) {
        if (!library_.empty())
            return failure("with --manifest, give the subobjects for each pipeline in the manifest");
        completeRecordOptions({});
        report::ProjectLog log(asJson_);
        std::optional<ProgressMeter> line("Patching pipelines");
        const auto add = [&](const project::PatchedGroup& group) { log.add(group); };
        DXLENS_ASSIGN(const project::PatchedProject patched,
                      project::patchManifest(manifest_, steps, options_, add, line->progress));
        line.reset();
        complainOfEach(patched.remarks);
        std::vector<OutputFile> outputs;
        for (const auto& [path, bytes] : patched.outputs)
            outputs.push_back({pathIn(folder_, path), bytes});
        DXLENS_TRY(write(outputs, patched.inputs));
        print(log.conclude(patched, folder_));
        return patched.spoiledCount > 0 ? ExitStatus::Finding : ExitStatus::Fine;
    }

    Error refuseIdleFlags(std::span<const patch::Step> steps) const {
        struct Flag {
            std::string_view name;
            std::string_view pass;
            bool isGiven;
        };
        const Flag flags[] = {{"--keep-outputs", "repack", options_.keepsAllOutputs},
                              {"--local-root-signature", "records", !library_.localRootSignatureFile.empty()},
                              {"--state-object", "records", !library_.stateObjectFile.empty()},
                              {"--export", "records", !options_.records.exports.empty()},
                              {"--identifier-size", "records", identifierBytes_.has_value()},
                              {"--descriptor-size", "records", descriptorBytes_.has_value()},
                              {"--sampler-descriptor-size", "records", samplerDescriptorBytes_.has_value()}};
        for (const Flag& flag : flags)
            if (flag.isGiven && std::ranges::count(steps, flag.pass, &patch::Step::pass) == 0)
                return failure("{} has no effect without the pass '{}'; add the pass, or leave the flag out", flag.name,
                               flag.pass);
        return Error::success();
    }

    void completeRecordOptions(const raytracing::ApplicationState& application) {
        patch::RecordPatchOptions& records = options_.records;
        records.identifierBytes = identifierBytes_.value_or(records.identifierBytes);
        records.descriptorBytes = descriptorBytes_.value_or(records.descriptorBytes);
        records.samplerDescriptorBytes = samplerDescriptorBytes_.value_or(records.samplerDescriptorBytes);
        records.application = application;
    }

    /// The inputs in their order, then the new PDBs.
    std::vector<OutputFile> outputsOf(const patch::Result& result) const {
        const std::vector<patch::SideFile>& files = result.logs.back().files;
        std::vector<OutputFile> outputs;
        auto patched = result.shaders.begin();
        for (const PatchInput& input : inputs_) {
            const std::string path = pathIn(folder_, input.outputName);
            const auto extended = std::ranges::find(files, input.path, &patch::SideFile::source);
            if (input.shader)
                outputs.push_back({path, (*patched++)->container.bytes});
            else if (extended == files.end())
                outputs.push_back({path, input.contents});
            else
                outputs.push_back({container::isContainer(input.contents) ? path : path + ".rts", extended->bytes});
        }
        for (const patch::SideFile& file : files)
            if (std::ranges::count(inputs_, file.source, &PatchInput::path) == 0)
                outputs.push_back({pathIn(folder_, file.name), file.bytes});
        return outputs;
    }

    /// Reports every file that cannot be used, and leaves it out. Gives the paths of all.
    std::vector<std::string> takeInputs(const project::Resolved& resolved) {
        std::vector<std::string> paths;
        for (const project::StoredFilePtr& file : resolved.files) {
            paths.push_back(file->path);
            if (Expected<PatchInput> input = patchInputOf(*file))
                inputs_.push_back(std::move(*input));
            else
                reportBadFile(file->path, input.takeError(), asJson_);
        }
        for (const PatchInput& input : inputs_)
            if (input.rootSignature)
                options_.rootSignatures.push_back(*input.rootSignature);
        return paths;
    }

    std::vector<dxil::ShaderPtr> shaders() const {
        std::vector<dxil::ShaderPtr> shaders;
        for (const PatchInput& input : inputs_)
            if (input.shader)
                shaders.push_back(input.shader);
        return shaders;
    }

    /// Where the steps allow it, the shaders that they refuse are reported and left out.
    Expected<patch::Result> patchAll(std::span<const patch::Step> steps) {
        Expected<patch::Result> result = patch::applyPatches(shaders(), steps, options_);
        if (result || inputs_.size() == 1 || !treatsEachFileAlone(steps))
            return result;
        llvm::consumeError(result.takeError());
        // What fails without any shader, such as a view that does not exist, is no file's fault.
        patch::Options trial = options_;
        trial.validator = "";
        DXLENS_TRY(patch::applyPatches({}, steps, trial).takeError());
        std::vector<PatchInput> accepted;
        for (PatchInput& input : inputs_) {
            if (Error error = input.shader ? patch::applyPatches({&input.shader, 1}, steps, trial).takeError()
                                           : Error(Error::success()))
                reportBadFile(input.path, std::move(error), asJson_);
            else
                accepted.push_back(std::move(input));
        }
        inputs_ = std::move(accepted);
        if (inputs_.empty())
            return failure("nothing was written");
        return patch::applyPatches(shaders(), steps, options_);
    }

    void printReport(std::span<const patch::EditLog> logs, std::span<const OutputFile> outputs) const {
        if (!asJson_) {
            print(report::editLogsText(logs, shaders()));
            for (const OutputFile& output : outputs) {
                const container::HashStatus hash = hashOf(output);
                print(text("Wrote {} ({} bytes{})\n", output.path, output.contents.size(),
                           hash == container::HashStatus::None ? "" : text(", hash: {}", nameOf(hash))));
            }
            return;
        }
        Json written = Json::array();
        for (const OutputFile& output : outputs)
            written.push_back(
                {{"file", output.path}, {"bytes", output.contents.size()}, {"hash", nameOf(hashOf(output))}});
        print(toLine({{"passes", report::editLogsJson(logs, shaders())}, {"written", written}}));
    }

    std::string passes_;
    std::vector<std::string> files_;
    std::string folder_;
    std::string manifest_;
    project::ApplicationFiles library_;
    std::optional<uint32_t> identifierBytes_;
    std::optional<uint32_t> descriptorBytes_;
    std::optional<uint32_t> samplerDescriptorBytes_;
    bool overwrites_ = false;
    bool asJson_ = false;
    patch::Options options_;

    std::vector<PatchInput> inputs_;
};

}  // namespace

std::unique_ptr<Command> makePatchCommand() {
    return std::make_unique<PatchCommand>();
}

}  // namespace dxlens::cli
