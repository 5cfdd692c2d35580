#include "app/cli/progress_meter.h"

#include "core/support/text.h"

#include <llvm/Support/Process.h>

namespace dxlens::cli {

ProgressMeter::ProgressMeter(std::string activity) : activity_(std::move(activity)) {
    if (llvm::sys::Process::StandardErrIsDisplayed())
        thread_ = std::thread([this] { show(); });
}

ProgressMeter::~ProgressMeter() {
    if (!thread_.joinable())
        return;
    {
        const std::scoped_lock guard(lock_);
        hasEnded_ = true;
    }
    ending_.notify_one();
    thread_.join();
}

void ProgressMeter::show() {
    std::unique_lock guard(lock_);
    std::string line;
    while (!ending_.wait_for(guard, std::chrono::milliseconds(500), [&] { return hasEnded_; })) {
        if (progress.total == 0)
            continue;
        line = activity_.empty() ? text("{:3}% run; Ctrl+C stops it", 100 * progress.done / progress.total)
                                 : text("{}: {} of {}", activity_, progress.done.load(), progress.total.load());
        std::fputs(text("{}\r", line).c_str(), stderr);
    }
    if (!line.empty())
        std::fputs(text("{}\r", std::string(line.size(), ' ')).c_str(), stderr);
}

}  // namespace dxlens::cli
