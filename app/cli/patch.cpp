#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/input/input.h"
#include "core/report/edit_logs.h"
#include "core/support/files.h"
#include "core/support/output_files.h"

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

/// A C header or a cache entry. What is written for it is a plain container, which must not pass for such a file.
bool wrapsContainer(const input::InputFile& file, Bytes bytes) {
    return !file.shaders.empty() && !file.shaders.front()->container.parts.empty() && !container::isContainer(bytes);
}

class PatchCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("PASS", passes_, "One pass, or several joined by commas", Options::kRequired);
        options.add("FILE", files_, "The shaders of one pipeline, or folders of them", Options::kRequired);
        options.add("-o,--output", folder_, "The folder that gets every input under its own name", Options::kRequired);
        options.flag("--overwrite", overwrites_, "Allow an output to replace its input");
        options.flag("--keep-outputs", options_.keepsAllOutputs, "repack: keep unread outputs, for stream output");
        addLibraryOptions(options, library_);
        raytracing::RecordPatchOptions& records = options_.records;
        options.add("--export", records.exports, "records: patch only this shader or hit group; may be repeated");
        options.add("--identifier-size", records.identifierBytes, "records: the bytes of a shader identifier");
        options.add("--descriptor-size", records.descriptorBytes, "records: the bytes of a descriptor in its heap");
        options.add("--sampler-descriptor-size", records.samplerDescriptorBytes, "records: likewise for a sampler");
        options.flag("--json", asJson_, "Report the edits as JSON");
        options.footer(passesHelp());
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseSteps(passes_));
        DXLENS_ASSIGN(options_.records.application,
                      raytracing::loadApplicationState(library_.stateObjectFile, library_.localRootSignatureFile));
        const std::vector<std::string> paths = input::expandFolders(files_);
        if (paths.empty())
            return failure("{}: there is no compiled shader in this folder", files_.front());
        if (!loadAll(paths))
            return failure("nothing was written");

        DXLENS_ASSIGN(const patch::Result result, patch::applyPatches(shaders_, steps, options_));
        std::vector<OutputFile> outputs;
        for (size_t index = 0; index < result.shaders.size(); ++index)
            outputs.push_back({shaderOutputs_[index], result.shaders[index]->container.bytes});
        for (const auto& [path, bytes] : rootSignatures_)
            outputs.push_back({path, bytes});
        if (const OutputFile* clash = findOverwrittenInput(outputs, paths); clash != nullptr && !overwrites_)
            return failure("{} is an input; choose another folder, or add --overwrite", clash->path);
        DXLENS_TRY(writeTogether(outputs));
        printReport(result.logs, outputs);
        return ExitStatus::Fine;
    }

private:
    Error load(const std::string& path) {
        DXLENS_ASSIGN(ByteBuffer bytes, readFile(path));
        DXLENS_ASSIGN(const input::InputFile file, input::loadBytes(path, bytes));
        if (file.shaders.size() + file.problems.size() > 1)
            return failure("{}: holds several shaders; save them with `dxlens extract` first", path);
        const std::string name = fileName(path) + (wrapsContainer(file, bytes) ? ".dxil" : "");
        // Case is ignored because the output may go to a file system that ignores it.
        if (const auto [other, isNew] = inputByName_.try_emplace(llvm::StringRef(name).lower(), path); !isNew)
            return failure("{}: would be written under the same name as {}; rename one of them", path, other->second);
        if (file.shaders.empty()) {
            rootSignatures_.emplace_back(pathIn(folder_, name), std::move(bytes));
        } else {
            shaders_.push_back(file.shaders.front());
            shaderOutputs_.push_back(pathIn(folder_, name));
        }
        return Error::success();
    }

    /// Reports every file that cannot be used.
    bool loadAll(std::span<const std::string> paths) {
        bool isWhole = true;
        for (const std::string& path : paths) {
            if (Error error = load(path)) {
                reportBadFile(path, std::move(error), asJson_);
                isWhole = false;
            }
        }
        return isWhole;
    }

    void printReport(std::span<const patch::EditLog> logs, std::span<const OutputFile> outputs) const {
        if (!asJson_) {
            print(report::editLogsText(logs, shaders_));
            for (const OutputFile& output : outputs)
                print(text("Wrote {} ({} bytes)\n", output.path, output.contents.size()));
            return;
        }
        report::Json written = report::Json::array();
        for (const OutputFile& output : outputs)
            written.push_back({{"file", output.path}, {"bytes", output.contents.size()}});
        print(report::toLine({{"passes", report::editLogsJson(logs, shaders_)}, {"written", written}}));
    }

    std::string passes_;
    std::vector<std::string> files_;
    std::string folder_;
    report::LibraryInputs library_;
    bool overwrites_ = false;
    bool asJson_ = false;
    patch::Options options_;

    std::vector<dxil::ShaderPtr> shaders_;
    std::vector<std::string> shaderOutputs_;
    llvm::StringMap<std::string> inputByName_;
    std::vector<std::pair<std::string, ByteBuffer>> rootSignatures_;  ///< copied as they are, by output path
};

}  // namespace

std::unique_ptr<Command> makePatchCommand() {
    return std::make_unique<PatchCommand>();
}

}  // namespace dxlens::cli
