#include "ui/workspace/file_watcher.h"

#include <chrono>

namespace dxlens::ui {

FileWatcher::FileWatcher(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FileWatcher::watch(std::vector<project::FileStamp> stamps) {
    const std::scoped_lock lock(mutex_);
    stamps_ = std::move(stamps);
}

void FileWatcher::run(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kInterval(500);
    std::unique_lock lock(mutex_);
    while (!sleeper_.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
        if (!anyChanged(stamps_))
            continue;
        stamps_.clear();
        hasChanged_ = true;
        if (wake_)
            wake_();
    }
}

}  // namespace dxlens::ui
