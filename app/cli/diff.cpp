#include "core/report/diff.h"
#include "app/cli/commands.h"
#include "core/input/input.h"
#include "core/support/files.h"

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
    struct Side {
        ByteBuffer bytes;
        input::InputFile file;

        bool hasCode() const { return !file.shaders.empty() && file.shaders[0]->form != dxil::Form::Legacy; }
    };

    static Expected<Side> read(const std::string& path) {
        Side side;
        DXLENS_ASSIGN(side.bytes, readFile(path));
        DXLENS_ASSIGN(side.file, input::loadBytes(path, side.bytes));
        if (side.file.shaders.size() + side.file.problems.size() > 1)
            return failure("{}: holds several shaders; save them with `dxlens extract` and compare the folders", path);
        return side;
    }

    std::optional<Side> load(const std::string& path) const {
        Expected<Side> side = read(path);
        if (side)
            return std::move(*side);
        reportBadFile(path, side.takeError(), asJson_);
        return std::nullopt;
    }

    Expected<ExitStatus> compareFiles() const {
        const std::optional<Side> before = load(beforePath_);
        const std::optional<Side> after = afterPath_ == beforePath_ ? before : load(afterPath_);
        if (!before || !after)
            return ExitStatus::Unusable;
        if (before->file.shaders.size() != after->file.shaders.size())
            return failure("{} and {} are a shader and a root signature; name two of a kind", beforePath_, afterPath_);
        if (contextRows_ && !before->hasCode() && !after->hasCode())
            return failure("--context has no effect, since {} and {} hold no code that can be listed; leave it out",
                           beforePath_, afterPath_);
        const std::string place = text("{} or {}", beforePath_, afterPath_);
        if (before->file.shaders.empty())
            return show(
                within(place, diff::compareRootSignatures(before->file.rootSignature, after->file.rootSignature)),
                {.path = beforePath_}, {.path = afterPath_});
        const dxil::Shader& old = *before->file.shaders[0];
        const dxil::Shader& current = *after->file.shaders[0];
        DXLENS_ASSIGN(diff::ShaderDiff result, diff::compare(old, current));
        DXLENS_TRY(within(place, diff::addLooseRootSignatures(before->bytes, after->bytes, result)));
        return show(std::move(result), old, current);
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
