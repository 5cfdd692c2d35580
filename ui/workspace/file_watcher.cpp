#include "ui/workspace/file_watcher.h"

#include <algorithm>
#include <chrono>
#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {

FileStamp stampOf(const std::string& path) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(path, status))
        return {path};
    return {path, status.getLastModificationTime().time_since_epoch().count(), status.getSize()};
}

bool anyChanged(const std::vector<FileStamp>& stamps) {
    return std::ranges::any_of(stamps, [](const FileStamp& stamp) { return stampOf(stamp.path) != stamp; });
}

FileWatcher::FileWatcher(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FileWatcher::watch(std::vector<FileStamp> stamps) {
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
