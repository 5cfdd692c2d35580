#include "app/cli/commands.h"
#include "app/cli/progress_meter.h"
#include "core/project/source_tree.h"
#include "core/support/output_files.h"
#include "core/support/parallel.h"

#include <llvm/Support/FileSystem.h>
#include <map>
#include <set>

namespace dxlens::cli {
namespace {

class CompileCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FOLDER", sources_, "A folder of HLSL", Options::kRequired);
        options.add("-o,--output", folder_, "The folder that gets the shaders, in the same tree", Options::kRequired);
        options.add("-I,--include", options_.includeFolders, "Another folder to search for includes; may be repeated");
        options.add("-D,--define", macros_, "NAME=VALUE, or NAME=A,B for one shader each; may be repeated");
        options.flag("--overwrite", overwrites_, "Allow an output to replace a shader that differs from it");
        options.footer("It runs your dxc, with debug information.\nExample: dxlens compile shaders -D FOG=0,1 -o out");
    }

    Expected<ExitStatus> run() override {
        DXLENS_TRY(readOptions());
        DXLENS_ASSIGN(const std::vector<project::SourceVariant> variants, variantsBelow(sources_, options_));
        DXLENS_ASSIGN(std::vector<Job> jobs, jobsFor(variants));
        DXLENS_TRY(requireEffectOfMacros(jobs));
        DXLENS_ASSIGN(const std::string compiler, hlsl::findCompiler());
        compileAll(compiler, jobs);

        std::vector<OutputFile> outputs;
        std::set<std::string> said;  // every permutation reports the code that they share
        for (const Job& job : jobs) {
            for (const std::string& line : job.messages)
                if (said.insert(line).second)
                    complain(line);
            if (!job.bytes.empty())
                outputs.push_back({job.output, job.bytes});
        }
        if (const OutputFile* clash = overwrites_ ? nullptr : findChangedFile(outputs))
            return failure(
                "{} exists with other contents, so nothing was written; choose another folder, or add --overwrite",
                clash->path);
        DXLENS_TRY(writeTogether(outputs));
        print(text("Compiled {} of {} into {}.\n", outputs.size(), counted(jobs.size(), "file"), folder_));
        return outputs.size() == jobs.size() ? ExitStatus::Fine : ExitStatus::Unusable;
    }

private:
    struct Job {
        std::string source;
        hlsl::Target target;
        std::string output;
        ByteBuffer bytes;
        std::vector<std::string> messages;
    };

    Error readOptions() {
        std::vector<std::string> folders = options_.includeFolders;
        folders.push_back(sources_);
        for (const std::string& folder : folders)
            if (!llvm::sys::fs::is_directory(folder))
                return failure("{}: is no folder; name one that holds HLSL", folder);
        for (const std::string& macro : macros_) {
            DXLENS_ASSIGN(options_.permutations.emplace_back(), within("-D", project::Permutation::parse(macro)));
        }
        return Error::success();
    }

    Expected<std::vector<Job>> jobsFor(const std::vector<project::SourceVariant>& variants) const {
        std::vector<Job> jobs;
        std::map<std::string, std::string> sourceByOutput;
        for (const project::SourceVariant& variant : variants) {
            for (const hlsl::Target& target : variant.targets) {
                const Job& job =
                    jobs.emplace_back(Job{variant.source, target, pathIn(folder_, variant.outputOf(target))});
                if (const auto [other, isNew] =
                        sourceByOutput.try_emplace(llvm::StringRef(job.output).lower(), job.source);
                    !isNew)
                    return failure("{} and {} would both be written to {}; rename one of them", other->second,
                                   job.source, job.output);
            }
        }
        if (jobs.empty())
            return failure("{}: no HLSL with an entry point is in there; give each source a comment such as `// dxc -T "
                           "ps_6_0 -E main`",
                           sources_);
        return jobs;
    }

    Error requireEffectOfMacros(const std::vector<Job>& jobs) const {
        for (const project::Permutation& given : options_.permutations)
            if (llvm::none_of(jobs, [&](const Job& job) {
                    return llvm::StringRef(job.target.flags).contains(text("-D{}=", given.macro));
                }))
                return failure("-D {} has no effect, as no source in {} mentions it; correct it or leave it out",
                               given.macro, sources_);
        return Error::success();
    }

    static void compileAll(const std::string& compiler, std::vector<Job>& jobs) {
        ProgressMeter line("Compiling");
        line.progress.total = jobs.size();
        forEachInParallel(jobs.size(), [&](size_t index) {
            Job& job = jobs[index];
            if (Expected<hlsl::Compilation> result =
                    hlsl::compile(compiler, job.source, job.target, job.output + ".part")) {
                job.bytes = std::move(result->bytes);
                for (const hlsl::Message& message : result->messages)
                    job.messages.push_back(text("{}: {}: {}",
                                                message.file.empty()
                                                    ? job.source
                                                    : text("{}:{}:{}", message.file, message.line, message.column),
                                                message.isError ? "error" : "warning", message.text));
            } else {
                job.messages.push_back(messageOf(result.takeError()));
            }
            if (job.bytes.empty())
                job.messages.push_back(job.output + ": was not compiled");
            ++line.progress.done;
        });
    }

    std::string sources_;
    std::string folder_;
    std::vector<std::string> macros_;
    project::SourceOptions options_;
    bool overwrites_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCompileCommand() {
    return std::make_unique<CompileCommand>();
}

}  // namespace dxlens::cli
