#include "core/run/child.h"

#include "core/run/messages.h"
#include "core/scenario/file.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#ifdef __linux__
#include "core/run/program.h"
#include <unistd.h>
#endif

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

Phase lastPhase(const std::string& reply) {
    const ByteBuffer bytes = llvm::expectedToOptional(readFile(phaseFileFor(reply))).value_or(ByteBuffer());
    return bytes.empty() ? Phase::Starting : static_cast<Phase>(bytes.back());
}

/// `settings`, and those of our own variables that they leave alone.
std::vector<llvm::StringRef> environmentWith(std::span<const std::string> settings) {
    std::vector<llvm::StringRef> variables(settings.begin(), settings.end());
#ifdef __linux__
    const auto nameOf = [](llvm::StringRef variable) { return variable.split('=').first; };
    for (char** own = environ; *own; ++own) {
        if (!llvm::is_contained(llvm::map_range(settings, nameOf), nameOf(*own)))
            variables.emplace_back(*own);
    }
#endif
    return variables;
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
    Expected<ByteBuffer> ask(const RunRequest* request, const ChildSetting& setting) const {
        const std::string program = siblingProgram("dxlens-runner");
        const std::string reply = path("reply");
        const std::string requestFile = path("request");
        const std::string log = path("log");
        std::vector<llvm::StringRef> arguments = {program, reply};
        if (request) {
            DXLENS_TRY(writeFile(requestFile, encode(*request)));
            arguments.emplace_back(requestFile);
            if (!setting.argument.empty())
                arguments.emplace_back(setting.argument);
        }
        std::string problem;
        bool failedToStart = false;
        const std::optional<llvm::StringRef> streams[] = {llvm::StringRef(), log, log};
        const std::vector<llvm::StringRef> variables = environmentWith(setting.environment);
        const auto environment = setting.environment.empty() ? std::nullopt : std::optional(llvm::ArrayRef(variables));
        const int status =
            llvm::sys::ExecuteAndWait(program, arguments, environment, streams, 0, 0, &problem, &failedToStart);
        if (failedToStart)
            return failure("cannot start {}: {}", program, problem);
        const ByteBuffer output = llvm::expectedToOptional(readFile(log)).value_or(ByteBuffer());
        if (setting.reached)
            *setting.reached = lastPhase(reply);
        if (setting.output)
            *setting.output = asText(output);
        if (status == static_cast<int>(RunnerStatus::TimedOut))
            return timeFailure(request ? request->timeLimitSeconds : kDefaultTimeLimitSeconds, lastPhase(reply));
        if (status != static_cast<int>(RunnerStatus::Replied) && status != static_cast<int>(RunnerStatus::Failed))
            return crashFailure(problem.empty() ? text("status {}", status) : problem, asText(output),
                                lastPhase(reply));
        DXLENS_ASSIGN(ByteBuffer bytes, readReply(reply));
        if (status == static_cast<int>(RunnerStatus::Failed))
            return failureFromText(std::string(asText(bytes)));
        return bytes;
    }

private:
    std::string folder_;
};

}  // namespace

Expected<ByteBuffer> askChild(RunRequest request, scenario::Scenario scenario, std::span<const dxil::ShaderPtr> shaders,
                              const ChildSetting& setting) {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    DXLENS_TRY(requireCompiled(shaders));
    scenario.shaders.clear();
    for (const dxil::ShaderPtr& shader : shaders) {
        DXLENS_ASSIGN(std::string path, exchange.share(*shader, scenario.shaders.size()));
        scenario.shaders.push_back(std::move(path));
    }
    request.scenarioPath = exchange.path(text("scenario{}", scenario::kFileSuffix));
    DXLENS_TRY(saveScenario(scenario, request.scenarioPath));
    return exchange.ask(&request, setting);
}

Expected<ByteBuffer> askChildForDevices() {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    return exchange.ask(nullptr, {});
}

}  // namespace dxlens::run
