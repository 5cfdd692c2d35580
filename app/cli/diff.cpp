#include "core/report/diff.h"
#include "app/cli/commands.h"
#include "core/input/input.h"

#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

class DiffCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("BEFORE", beforePath_, "A shader, or a folder", Options::kRequired);
        options.add("AFTER", afterPath_, "Another shader, or a folder with the same file names", Options::kRequired);
        options.flag("--json", asJson_, "Print one JSON object");
        options.add("--context", contextRows_, "How many unchanged lines to show around a change (default 3)");
    }

    Expected<ExitStatus> run() override {
        const bool isBeforeFolder = llvm::sys::fs::is_directory(beforePath_);
        const bool isAfterFolder = llvm::sys::fs::is_directory(afterPath_);
        if (isBeforeFolder != isAfterFolder)
            return failure("{} is a folder and {} is not; name two shaders or two folders",
                           isBeforeFolder ? beforePath_ : afterPath_, isBeforeFolder ? afterPath_ : beforePath_);
        return isBeforeFolder ? compareFolders() : compareFiles();
    }

private:
    std::optional<input::InputFile> load(const std::string& path) const {
        Expected<input::InputFile> file = input::loadFile(path);
        if (file && file->shaders.size() + file->problems.size() > 1)
            file = failure("{}: holds several shaders; save them with `dxlens extract` and compare the folders", path);
        if (file)
            return std::move(*file);
        reportBadFile(path, file.takeError(), asJson_);
        return std::nullopt;
    }

    Expected<ExitStatus> compareFiles() const {
        const std::optional<input::InputFile> before = load(beforePath_);
        const std::optional<input::InputFile> after = afterPath_ == beforePath_ ? before : load(afterPath_);
        if (!before || !after)
            return ExitStatus::Unusable;
        if (before->shaders.size() != after->shaders.size())
            return failure("{} and {} are a shader and a root signature; name two of a kind", beforePath_, afterPath_);
        if (before->shaders.empty())
            return show(within(text("{} or {}", beforePath_, afterPath_),
                               diff::compareRootSignatures(before->rootSignature, after->rootSignature)),
                        {.path = beforePath_}, {.path = afterPath_});
        return show(diff::compare(*before->shaders[0], *after->shaders[0]), *before->shaders[0], *after->shaders[0]);
    }

    Expected<ExitStatus> show(Expected<diff::ShaderDiff> result, const dxil::Shader& before,
                              const dxil::Shader& after) const {
        if (!result)
            return result.takeError();
        print(asJson_ ? report::toLine(report::diffJson(*result, before, after))
                      : report::diffText(*result, before, after, contextRows_));
        return result->isEmpty() ? ExitStatus::Fine : ExitStatus::Finding;
    }

    Expected<ExitStatus> compareFolders() const {
        const std::vector<diff::FileDiff> files = diff::compareFolders(beforePath_, afterPath_);
        if (files.empty())
            return failure("neither {} nor {} holds a compiled shader; name other folders", beforePath_, afterPath_);
        print(asJson_ ? report::toLine(report::foldersJson(files)) : report::foldersText(files));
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
    uint32_t contextRows_ = 3;
};

}  // namespace

std::unique_ptr<Command> makeDiffCommand() {
    return std::make_unique<DiffCommand>();
}

}  // namespace dxlens::cli
