#include "core/run/child.h"

#include "core/run/messages.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "core/support/folders.h"
#include "core/support/process.h"

#include "core/ir/writer.h"
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace dxlens::run {
namespace {

/// With the resources, the targets and the URB entries in it, a message may be larger than `readFile` allows.
Expected<ByteBuffer> readMessage(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file)
        return failure("the message between dxlens and dxlens-runner in {} cannot be read: {}", path,
                       file.getError().message());
    const Bytes bytes = asBytes((*file)->getBuffer());
    return ByteBuffer(bytes.begin(), bytes.end());
}

std::string decodedFilesBeside(const std::string& scenarioPath) {
    return scenarioPath + ".decoded";
}

Phase lastPhase(const std::string& reply) {
    const ByteBuffer bytes = llvm::expectedToOptional(readFile(phaseFileFor(reply))).value_or(ByteBuffer());
    return bytes.empty() ? Phase::Starting : static_cast<Phase>(bytes.back());
}

/// A temporary folder for the files of one child.
class Exchange {
public:
    Error open() { return folder_.create("dxlens-run"); }
    std::string path(std::string_view name) const { return folder_.path(name); }

    /// A file that holds the shader as it is in memory, under its own name. Text, which cannot run, stays where it is.
    Expected<std::string> share(const dxil::Shader& shader, size_t position) const {
        const bool isBare = shader.container.bytes.empty();
        if (isBare && shader.form != dxil::Form::Bitcode)
            return shader.path;
        const std::string file = path(text("{}/{}", position, fileName(shader.path)));
        DXLENS_TRY(writeFile(file, isBare ? ir::writeBitcode(shader.module) : shader.container.bytes));
        return file;
    }

    /// Gives the reply. Without a request, it lists the devices.
    Expected<ByteBuffer> ask(Bytes request, const ChildSetting& setting,
                             uint32_t seconds = kDefaultTimeLimitSeconds) const {
        const std::string program = siblingProgram("dxlens-runner");
        const std::string reply = path("reply");
        const std::string requestFile = path("request");
        std::vector<llvm::StringRef> arguments = {program, reply};
        if (!request.empty()) {
            DXLENS_TRY(writeFile(requestFile, request));
            arguments.emplace_back(requestFile);
            if (!setting.argument.empty())
                arguments.emplace_back(setting.argument);
        }
        const ProcessEnd end = runProcess(arguments, {.environment = setting.environment});
        if (!end.hasStarted)
            return failure("cannot start {}: {}", program, end.cause);
        if (setting.reached)
            *setting.reached = lastPhase(reply);
        if (setting.output)
            *setting.output = end.output;
        const int status = end.status;
        if (status == static_cast<int>(RunnerStatus::TimedOut))
            return timeFailure(seconds, lastPhase(reply));
        if (status != static_cast<int>(RunnerStatus::Replied) && status != static_cast<int>(RunnerStatus::Failed))
            return crashFailure(end.cause, end.output, lastPhase(reply));
        DXLENS_ASSIGN(ByteBuffer bytes, readMessage(reply));
        if (status == static_cast<int>(RunnerStatus::Failed))
            return failureFromText(std::string(asText(bytes)));
        return bytes;
    }

private:
    TemporaryFolder folder_;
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
    if (const DecodedFiles files = takeDecodedFiles(scenario); !files.empty())
        DXLENS_TRY(writeFile(decodedFilesBeside(request.scenarioPath), encode(files)));
    return exchange.ask(encode(request), setting, request.timeLimitSeconds);
}

Error receiveDecodedFiles(const RunRequest& request, scenario::Scenario& scenario) {
    const std::string path = decodedFilesBeside(request.scenarioPath);
    if (!llvm::sys::fs::exists(path))
        return Error::success();
    DXLENS_ASSIGN(const ByteBuffer bytes, readMessage(path));
    DXLENS_ASSIGN(DecodedFiles files, decode<DecodedFiles>(bytes));
    restoreDecodedFiles(scenario, std::move(files));
    return Error::success();
}

Expected<ByteBuffer> askChildForDevices() {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    return exchange.ask({}, {});
}

Expected<ByteBuffer> askChildAboutFile(Bytes request) {
    Exchange exchange;
    DXLENS_TRY(exchange.open());
    return exchange.ask(request, {.argument = kFileArgument});
}

}  // namespace dxlens::run
