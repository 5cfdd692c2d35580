#pragma once

#include "core/support/progress.h"

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <string>

namespace llvm {
class ThreadPoolInterface;
}

namespace dxlens::ui {

/// Runs work on other threads, and hands its results back to the main one.
class Jobs {
public:
    using Finish = std::function<void()>;
    using Work = std::function<Finish(Progress&)>;

    struct Job {
        std::string name;
        Progress progress;
        Finish finish;
        std::atomic<bool> isDone = false;
    };

    /// `wake` is called from a worker whenever a job is done.
    explicit Jobs(std::function<void()> wake);
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;
    /// Cancels and waits.
    ~Jobs();

    void start(std::string name, Work work);
    /// Runs the `Finish` of each job that is done. Gives whether there was one.
    bool finishDone();
    void waitForAll();

    /// Those that have not been finished, the oldest first.
    std::list<Job>& running() { return jobs_; }

private:
    std::function<void()> wake_;
    std::list<Job> jobs_;
    std::unique_ptr<llvm::ThreadPoolInterface> pool_;
};

}  // namespace dxlens::ui
