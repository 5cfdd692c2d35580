#pragma once

#include "core/project/stamp.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace dxlens::ui {

/// Looks at a few files twice a second, on a thread of its own so that the window can sleep.
class FileWatcher {
public:
    /// `wake` is called from that thread.
    explicit FileWatcher(std::function<void()> wake);

    /// Replaces what was watched. A change is reported once.
    void watch(std::vector<project::FileStamp> stamps);
    bool takeChange() { return hasChanged_.exchange(false); }

private:
    void run(const std::stop_token& stop);

    std::function<void()> wake_;
    std::mutex mutex_;
    std::condition_variable_any sleeper_;
    std::vector<project::FileStamp> stamps_;
    std::atomic<bool> hasChanged_ = false;
    std::jthread thread_;
};

}  // namespace dxlens::ui
