#include "core/report/diff.h"
#include "app/cli/commands.h"
#include "core/project/compare.h"

#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

constexpr uint32_t kUsualContextRows = 3;

class DiffCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("BEFORE", beforePath_, "A shader, or a folder", Options::kRequired);
        options.add("AFTER", afterPath_, "Another shader, or a folder with the same file names", Options::kRequired);
        options.flag("--json", asJson_, "Print one JSON object");
        options.add("--context", contextRows_,
                    text("How many unchanged lines of code to show around a change (default {})", kUsualContextRows));
    }

    Expected<ExitStatus> run() override {
        const bool isBeforeFolder = llvm::sys::fs::is_directory(beforePath_);
        const bool isAfterFolder = llvm::sys::fs::is_directory(afterPath_);
        if (isBeforeFolder != isAfterFolder)
            return failure("{} is a folder and {} is not; name two shaders or two folders",
                           isBeforeFolder ? beforePath_ : afterPath_, isBeforeFolder ? afterPath_ : beforePath_);
        if (contextRows_ && (asJson_ || isBeforeFolder))
            return failure("--context has no effect {}; leave it out",
                           asJson_ ? "with --json, which lists only the changed lines"
                                   : "on folders, whose report shows no code");
        return isBeforeFolder ? compareFolders() : compareFiles();
    }

private:
    static bool hasCode(const project::StoredFile& file) {
        return !file.shaders.empty() && file.shaders[0]->form != dxil::Form::Legacy;
    }

    /// Reports a file that cannot be compared.
    bool isUsable(const project::StoredFile& file) const {
        if (!file.isRead)
            reportBadFile(file.path, failureFromText(file.error), asJson_);
        else if (file.shaders.size() + file.problems.size() > 1)
            reportBadFile(file.path,
                          failure("{}: holds several shaders; save them with `dxlens extract` and compare the folders",
                                  file.path),
                          asJson_);
        else
            return true;
        return false;
    }

    Expected<ExitStatus> compareFiles() const {
        project::Store store;
        const project::StoredFilePtr before = store.file(beforePath_);
        const project::StoredFilePtr after = store.file(afterPath_);
        const bool isBeforeUsable = isUsable(*before);
        if ((after != before && !isUsable(*after)) || !isBeforeUsable)
            return ExitStatus::Unusable;
        if (before->shaders.size() != after->shaders.size())
            return failure("{} and {} are a shader and a root signature; name two of a kind", beforePath_, afterPath_);
        if (contextRows_ && !hasCode(*before) && !hasCode(*after))
            return failure("--context has no effect, since {} and {} hold no code that can be listed; leave it out",
                           beforePath_, afterPath_);
        const std::string place = text("{} or {}", beforePath_, afterPath_);
        if (before->shaders.empty())
            return show(within(place, diff::compareRootSignatures(before->rootSignature, after->rootSignature)),
                        {.path = beforePath_}, {.path = afterPath_});
        const dxil::ShaderPtr& old = before->shaders[0];
        const dxil::ShaderPtr& current = after->shaders[0];
        return show(project::compare({old, before}, {current, after}), *old, *current);
    }

    Expected<ExitStatus> show(Expected<diff::ShaderDiff> result, const dxil::Shader& before,
                              const dxil::Shader& after) const {
        if (!result)
            return result.takeError();
        print(asJson_ ? toLine(report::diffJson(*result, before, after))
                      : report::diffText(*result, before, after, contextRows_.value_or(kUsualContextRows)));
        return result->isEmpty() ? ExitStatus::Fine : ExitStatus::Finding;
    }

    Expected<ExitStatus> compareFolders() const {
        const std::vector<diff::FileDiff> files = diff::compareFolders(beforePath_, afterPath_);
        if (files.empty())
            return failure("neither {} nor {} holds a compiled shader; name other folders", beforePath_, afterPath_);
        print(asJson_ ? toLine(report::foldersJson(files)) : report::foldersText(files));
        ExitStatus status = ExitStatus::Fine;
        for (const diff::FileDiff& file : files) {
            if (!file.error.empty()) {
                if (!asJson_)
                    complain(file.error);
                status = ExitStatus::Unusable;
            } else if (file.status != diff::Status::Same) {
                status = std::max(status, ExitStatus::Finding);
            }
        }
        return status;
    }

    std::string beforePath_;
    std::string afterPath_;
    bool asJson_ = false;
    std::optional<uint32_t> contextRows_;
};

}  // namespace

std::unique_ptr<Command> makeDiffCommand() {
    return std::make_unique<DiffCommand>();
}

}  // namespace dxlens::cli
