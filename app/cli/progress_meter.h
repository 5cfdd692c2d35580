#pragma once

#include "core/support/progress.h"

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace dxlens::cli {

/// While it lives, a terminal shows how far a long run is.
class ProgressMeter {
public:
    /// `activity` is as in "Reading files". Without one, it shows a run's percentage.
    explicit ProgressMeter(std::string activity = {});
    ProgressMeter(const ProgressMeter&) = delete;
    ProgressMeter& operator=(const ProgressMeter&) = delete;
    ~ProgressMeter();

    Progress progress;

private:
    void show();

    std::string activity_;
    std::mutex lock_;
    std::condition_variable ending_;
    bool hasEnded_ = false;
    std::thread thread_;
};

}  // namespace dxlens::cli
