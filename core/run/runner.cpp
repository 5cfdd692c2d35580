#include "core/run/runner.h"

#include "core/run/messages.h"
#include "core/scenario/file.h"
#include "core/support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace dxlens::run {
namespace {

/// With the resources, the targets and the URB entries in it, a reply may be larger than `readFile` allows.
Expected<ByteBuffer> readReply(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file)
        return failure("dxlens-runner left no reply in {}: {}", path, file.getError().message());
    const Bytes bytes = asBytes((*file)->getBuffer());
    return ByteBuffer(bytes.begin(), bytes.end());
}

/// A temporary folder for the files of one child.
class Exchange {
public:
    Exchange() = default;
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange() {
        if (!folder_.empty())
            std::ignore = llvm::sys::fs::remove_directories(folder_);
    }

    Error open() {
        llvm::SmallString<128> folder;
        if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("dxlens-run", folder))
            return failure("cannot create a temporary folder: {}", error.message());
        folder_ = folder.str();
        return Error::success();
    }

    std::string path(std::string_view name) const { return text("{}/{}", folder_, name); }

    /// A file that holds the shader as it is in memory, under its own name. Bare bitcode stays in its own file.
    Expected<std::string> share(const dxil::Shader& shader, size_t position) const {
        if (shader.container.bytes.empty())
            return shader.path;
        const std::string file = path(text("{}/{}", position, fileName(shader.path)));
        DXLENS_TRY(writeFile(file, shader.container.bytes));
        return file;
    }

    /// Gives the reply. Without a request, it lists the devices.
    Expected<ByteBuffer> ask(const RunRequest* request) const {
        const std::string program = siblingProgram("dxlens-runner");
        const std::string reply = path("reply");
        const std::string requestFile = path("request");
        const std::string log = path("log");
        std::vector<llvm::StringRef> arguments = {program, reply};
        if (request) {
            DXLENS_TRY(writeFile(requestFile, encode(*request)));
            arguments.emplace_back(requestFile);
            if (request->usesOneThread)
                arguments.emplace_back(kOneThreadArgument);
        }
        std::string problem;
        bool failedToStart = false;
        const std::optional<llvm::StringRef> streams[] = {llvm::StringRef(), log, log};
        const int status =
            llvm::sys::ExecuteAndWait(program, arguments, std::nullopt, streams, 0, 0, &problem, &failedToStart);
        if (failedToStart)
            return failure("cannot start {}: {}", program, problem);
        if (status == static_cast<int>(RunnerStatus::TimedOut)) {
            return failure("the run was stopped after {}; look for a loop that never ends, or allow more time, which a "
                           "software device can need to compile a large shader",
                           counted(request ? request->timeLimitSeconds : kDefaultTimeLimitSeconds, "second"));
        }
        if (status != static_cast<int>(RunnerStatus::Replied) && status != static_cast<int>(RunnerStatus::Failed)) {
            const ByteBuffer output = llvm::expectedToOptional(readFile(log)).value_or(ByteBuffer());
            return crashFailure(problem.empty() ? text("status {}", status) : problem, asText(output));
        }
        DXLENS_ASSIGN(ByteBuffer bytes, readReply(reply));
        if (status == static_cast<int>(RunnerStatus::Failed))
            return failureFromText(std::string(asText(bytes)));
        return bytes;
    }

private:
    std::string folder_;
};

}  // namespace

RunRequest RunRequest::unpatched() const {
    RunRequest request = *this;
    request.passes.clear();
    request.pngPath.clear();
    return request;
}

bool canRunOnOneThread(std::string_view device) {
    return device.starts_with("llvmpipe");
}

Expected<RunResult> runInChild(RunRequest request, scenario::Scenario scenario,
                               std::span<const dxil::ShaderPtr> shaders) {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    scenario.shaders.clear();
    for (const dxil::ShaderPtr& shader : shaders) {
        if (shader->form != dxil::Form::Bitcode)
            return failure("only compiled DXIL can run, and the {} shader is in another form",
                           dxil::nameOf(shader->stage));
        DXLENS_ASSIGN(std::string path, exchange.share(*shader, scenario.shaders.size()));
        scenario.shaders.push_back(std::move(path));
    }
    request.scenarioPath = exchange.path(text("scenario{}", scenario::kFileSuffix));
    DXLENS_TRY(saveScenario(scenario, request.scenarioPath));
    DXLENS_ASSIGN(const ByteBuffer reply, exchange.ask(&request));
    return decode<RunResult>(reply);
}

Expected<std::vector<DeviceSummary>> listDevicesInChild() {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    DXLENS_ASSIGN(const ByteBuffer reply, exchange.ask(nullptr));
    return decode<std::vector<DeviceSummary>>(reply);
}

}  // namespace dxlens::run
