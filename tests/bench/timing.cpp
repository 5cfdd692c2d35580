#include "tests/bench/timing.h"

#include "core/support/files.h"

#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace dxlens::bench {
namespace {

/// The commands one after another.
std::optional<Cost> runAll(const std::vector<Command>& commands) {
    Cost sum;
    for (const Command& command : commands) {
        const std::optional<Cost> cost = runOnce(command);
        if (!cost)
            return std::nullopt;
        sum = {sum.cpuMs + cost->cpuMs, sum.wallMs + cost->wallMs, std::max(sum.peakMiB, cost->peakMiB)};
    }
    return sum;
}

void keepFaster(std::optional<Cost>& best, std::optional<Cost> cost) {
    if (cost && (!best || cost->wallMs < best->wallMs))
        best = cost;
}

}  // namespace

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::optional<Cost> runOnce(const Command& command) {
    const llvm::ErrorOr<std::string> program =
        command.front() == "dxlens" ? siblingProgram("dxlens") : llvm::sys::findProgramByName(command.front());
    if (!program)
        return std::nullopt;
    const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
    const std::optional<llvm::StringRef> silent[] = {"", "", ""};
    std::optional<llvm::sys::ProcessStatistics> used;
    const Clock::time_point start = Clock::now();
    const int status =
        llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, silent, 0, 0, nullptr, nullptr, &used);
    if (status < 0 || status > (command.front() == "dxlens" ? 1 : 0) || !used)
        return std::nullopt;
    return Cost{std::chrono::duration<double, std::milli>(used->TotalTime).count(), millisecondsSince(start),
                static_cast<double>(used->PeakMemory) / 1024};
}

void compare(std::string_view work, const Command& ours, const std::vector<Command>& theirs, int rounds) {
    std::optional<Cost> first;
    std::optional<Cost> second;
    for (int round = 0; round < rounds; ++round) {
        keepFaster(first, runOnce(ours));
        keepFaster(second, runAll(theirs));
    }
    llvm::outs() << text("{:<40}", work);
    if (first)
        llvm::outs() << text("{:8.1f} ms {:6.1f} MiB", first->cpuMs, first->peakMiB);
    if (first && second)
        llvm::outs() << text("   CPU {:6.3f}   wall {:6.3f}   memory {:5.2f}\n", first->cpuMs / second->cpuMs,
                             first->wallMs / second->wallMs, first->peakMiB / second->peakMiB);
    else
        llvm::outs() << text("   {} did not run\n", (first ? theirs.front() : ours).front());
    llvm::outs().flush();
}

}  // namespace dxlens::bench
