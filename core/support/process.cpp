#include "core/support/process.h"

#include "core/support/platform/platform.h"
#include "core/support/text.h"

#include <array>
#include <chrono>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <mutex>

namespace dxlens {
namespace {

/// The temporary file that takes one of a child's streams.
class StreamFile {
public:
    std::error_code create() {
        const std::error_code code = llvm::sys::fs::createTemporaryFile("dxlens", "log", path_);
        if (!code)
            remover_.setFile(path_);
        return code;
    }
    llvm::StringRef path() const { return path_; }
    std::string contents() const {
        const auto file = llvm::MemoryBuffer::getFile(path_);
        return file ? (*file)->getBuffer().str() : std::string();
    }

private:
    llvm::SmallString<128> path_;
    llvm::FileRemover remover_;
};

std::vector<std::string> variablesWith(const std::vector<std::string>& changes) {
    std::vector<std::string> variables = platform::variables();
    for (const llvm::StringRef change : changes) {
        const llvm::StringRef start = change.take_front(change.find('=') + 1);
        std::erase_if(variables, [&](llvm::StringRef variable) {
            return platform::kIsWindows ? variable.starts_with_insensitive(start) : variable.starts_with(start);
        });
        if (change != start)
            variables.push_back(change.str());
    }
    return variables;
}

llvm::sys::ProcessInfo startProcess(llvm::ArrayRef<llvm::StringRef> command, const std::vector<std::string>& changes,
                                    llvm::ArrayRef<std::optional<llvm::StringRef>> streams, std::string& problem) {
    const std::vector<std::string> variables = variablesWith(changes);
    const std::vector<llvm::StringRef> environment(variables.begin(), variables.end());
    // On Windows a child would inherit, and so lock, the files that another thread has just opened for its own child.
    static std::mutex oneAtATime;
    const std::scoped_lock lock(oneAtATime);
    return llvm::sys::ExecuteNoWait(command.front(), command, environment, streams, 0, &problem, nullptr, nullptr,
                                    /*DetachProcess=*/platform::kIsWindows && !streams.empty());
}

void awaitEnd(const llvm::sys::ProcessInfo& child, unsigned limitSeconds, ProcessEnd& end) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(limitSeconds);
    const std::optional<unsigned> seconds = limitSeconds > 0 ? std::optional(limitSeconds) : std::nullopt;
    end.status = llvm::sys::Wait(child, seconds, &end.cause).ReturnCode;
    // The system's timer may be a tick ahead of this clock.
    if (end.status < 0 && seconds && std::chrono::steady_clock::now() + std::chrono::milliseconds(100) >= limit)
        end.cause = text("stopped after {} s", limitSeconds);
    else if (end.cause.empty())
        end.cause = end.status < 0 ? text("exception 0x{:08X}", static_cast<uint32_t>(end.status))
                                   : text("status {}", end.status);
}

}  // namespace

ProcessEnd runProcess(llvm::ArrayRef<llvm::StringRef> command, const ProcessOptions& options) {
    using Streams = ProcessOptions::Streams;
    const size_t fileCount = options.streams == Streams::Ours ? 0 : options.streams == Streams::Together ? 1 : 2;
    std::array<StreamFile, 2> files;
    for (size_t index = 0; index < fileCount; ++index)
        if (const std::error_code code = files[index].create())
            return {.cause = text("no temporary file for its output: {}", code.message())};
    std::vector<std::optional<llvm::StringRef>> streams;
    if (fileCount > 0)
        streams = {llvm::StringRef(), files[0].path(), files[fileCount - 1].path()};

    ProcessEnd end;
    const llvm::sys::ProcessInfo child = startProcess(command, options.environment, streams, end.cause);
    end.hasStarted = child.Pid != llvm::sys::ProcessInfo::InvalidPid;
    if (!end.hasStarted)
        return end;
    platform::tieToThisProcess(child);
    awaitEnd(child, options.limitSeconds, end);
    for (size_t index = 0; index < fileCount; ++index)
        (index == 0 ? end.output : end.errors) = files[index].contents();
    return end;
}

}  // namespace dxlens
