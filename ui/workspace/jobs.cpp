#include "ui/workspace/jobs.h"

#include <llvm/Support/ThreadPool.h>

namespace dxlens::ui {
namespace {

// Enough that a run on the device and a folder that is loading leave room for a view's model.
constexpr unsigned kWorkers = 4;

}  // namespace

Jobs::Jobs(std::function<void()> wake)
    : wake_(std::move(wake)), pool_(std::make_unique<llvm::DefaultThreadPool>(llvm::ThreadPoolStrategy{kWorkers})) {}

Jobs::~Jobs() {
    for (Job& job : jobs_)
        job.progress.isCancelled = true;
    pool_->wait();
}

void Jobs::start(std::string name, Work work) {
    Job& job = jobs_.emplace_back(std::move(name));
    pool_->async([this, &job, work = std::move(work)] {
        job.finish = work(job.progress);
        job.isDone = true;
        if (wake_)
            wake_();
    });
}

bool Jobs::finishDone() {
    std::vector<Finish> finishes;  // one of them may start another job
    jobs_.remove_if([&](Job& job) {
        const bool isDone = job.isDone;
        if (isDone)
            finishes.push_back(std::move(job.finish));
        return isDone;
    });
    for (const Finish& finish : finishes)
        if (finish)
            finish();
    return !finishes.empty();
}

void Jobs::waitForAll() {
    pool_->wait();
}

}  // namespace dxlens::ui
