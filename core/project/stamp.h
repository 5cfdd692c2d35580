#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dxlens::project {

/// A file as it was at one moment.
struct FileStamp {
    std::string path;
    int64_t modified = 0;  ///< 0, like the size, if it was not there
    uint64_t size = 0;
    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

FileStamp stampOf(const std::string& path);
bool anyChanged(const std::vector<FileStamp>& stamps);

}  // namespace dxlens::project
