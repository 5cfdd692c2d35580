// The child process that does all the Vulkan work of a run. core/run/messages.h describes its arguments.
#include "core/chips/reply.h"
#include "core/gpu/abilities.h"
#include "core/gpu/compile.h"
#include "core/gpu/run.h"
#include "core/media/media.h"
#include "core/run/child.h"
#include "core/run/messages.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "core/support/platform/platform.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <mutex>
#include <thread>

namespace dxlens {
namespace {

using run::Phase;
using run::RunnerStatus;
using PhaseListener = std::function<void(Phase)>;

/// A failure to write costs only the detail of a message.
void recordPhase(const std::string& replyPath, Phase phase) {
    std::error_code error;
    llvm::raw_fd_ostream file(run::phaseFileFor(replyPath), error, llvm::sys::fs::OF_Append);
    if (error)
        return;
    file.write(static_cast<unsigned char>(phase));
    file.close();
    file.clear_error();
}

/// The child keeps its own time, so that it ends even if its parent has gone.
void endProcessAfter(uint32_t seconds) {
    std::thread([seconds] {
        std::this_thread::sleep_for(std::chrono::seconds(seconds));
        std::_Exit(static_cast<int>(RunnerStatus::TimedOut));
    }).detach();
}

/// Lavapipe reads this when it is loaded, and then does all work in order on its queue's thread.
void keepLavapipeToOneThread() {
    platform::setVariable("LP_NUM_THREADS", "0");
}

Expected<run::Program> loadProgram(const run::RunRequest& request) {
    DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseStepsIfAny(request.passes));
    // Not loadScenario: its limit on size is for the user's file, and the parent's copy of it may be longer.
    DXLENS_ASSIGN(const std::string json, readTextFile(request.scenarioPath));
    DXLENS_ASSIGN(scenario::Scenario loaded,
                  scenario::parseScenario(json, llvm::sys::path::parent_path(request.scenarioPath).str()));
    DXLENS_TRY(run::receiveDecodedFiles(request, loaded));
    DXLENS_TRY(run::loadFiles(loaded, media::serve));
    DXLENS_ASSIGN(std::vector<dxil::ShaderPtr> shaders, run::loadShaders(loaded));
    // The folders are temporary ones, which would mean nothing in a message.
    for (dxil::ShaderPtr& shader : shaders) {
        auto renamed = std::make_shared<dxil::Shader>(*shader);
        renamed->path = fileName(shader->path);
        shader = std::move(renamed);
    }
    return run::prepare(std::move(loaded), std::move(shaders), steps);
}

Expected<run::RunResult> runOnVulkan(const gpu::DeviceOptions& options, const run::Program& program,
                                     const run::RunRequest& request) {
    DXLENS_ASSIGN(const std::unique_ptr<gpu::Device> device, gpu::Device::open(options));
    DXLENS_ASSIGN(run::RunResult result, gpu::run(*device, program, request.loggedRay));
    device->enter(Phase::Closing);
    return result;
}

Expected<ByteBuffer> serveFile(Bytes bytes, const PhaseListener& onPhase) {
    endProcessAfter(run::kDefaultTimeLimitSeconds);
    onPhase(Phase::Decoding);
    DXLENS_ASSIGN(const auto request, run::decode<run::FileRequest>(bytes));
    DXLENS_ASSIGN(const run::FileContents contents, media::serve(request));
    return encode(contents);
}

Expected<ByteBuffer> runRequest(const std::string& requestPath, std::string_view mode, const PhaseListener& onPhase) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(requestPath));
    if (mode == run::kFileArgument)
        return serveFile(bytes, onPhase);
    DXLENS_ASSIGN(const auto request, run::decode<run::RunRequest>(bytes));
    endProcessAfter(request.timeLimitSeconds);
    if (mode == run::kOneThreadArgument)
        keepLavapipeToOneThread();
    onPhase(Phase::Patching);
    DXLENS_ASSIGN(const run::Program program, loadProgram(request));

    std::mutex lock;
    std::string complaints;
    gpu::DeviceOptions options{.choice = request.device, .onPhase = onPhase};
    if (request.validates) {
        options.instance.onValidationMessage = [&](std::string_view message) {
            const std::scoped_lock guard(lock);
            complaints += text("\n{}", message);
        };
    }
    const auto objections = [&]() -> Error {
        if (complaints.empty())
            return Error::success();
        return failure("Vulkan's validation layer objects to the run:{}", complaints);
    };
    if (mode == chips::kCompileArgument || mode == chips::kAssemblyArgument) {
        DXLENS_ASSIGN(const chips::Compiled compiled, gpu::compile(options, program, mode == chips::kAssemblyArgument));
        DXLENS_TRY(objections());
        return chips::encodeReply(compiled);
    }
    DXLENS_ASSIGN(const run::RunResult result, runOnVulkan(options, program, request));
    DXLENS_TRY(objections());
    return encode(result);
}

Expected<ByteBuffer> listDevices(const PhaseListener& onPhase) {
    endProcessAfter(run::kDefaultTimeLimitSeconds);
    onPhase(Phase::Opening);
    DXLENS_ASSIGN(const std::vector<run::DeviceSummary> devices, gpu::listDevices());
    return encode(devices);
}

int reply(const std::string& path, Expected<ByteBuffer> answer) {
    const RunnerStatus status = answer ? RunnerStatus::Replied : RunnerStatus::Failed;
    if (Error error = answer ? writeFile(path, *answer) : writeFile(path, asBytes(messageOf(answer.takeError())))) {
        std::fputs(messageOf(std::move(error)).c_str(), stderr);
        return EXIT_FAILURE;
    }
    return static_cast<int>(status);
}

}  // namespace
}  // namespace dxlens

int main(int argc, char** argv) {
    const std::vector<std::string> words = dxlens::platform::startProgram(argc, argv);
    if (words.empty() || words.size() > 3 || words[0].starts_with('-')) {
        std::fputs("dxlens-runner works for dxlens; use `dxlens run` or `dxlens devices`\n", stderr);
        return EXIT_FAILURE;
    }
    const auto onPhase = [&](dxlens::run::Phase phase) { dxlens::recordPhase(words[0], phase); };
    return dxlens::reply(words[0], words.size() == 1
                                       ? dxlens::listDevices(onPhase)
                                       : dxlens::runRequest(words[1], words.size() == 3 ? words[2] : "", onPhase));
}
