#pragma once

#include "core/support/platform/win32.h"

namespace dxlens::test {

/// Holds a file open, as another program would.
class WindowsReader {
public:
    enum class Allows : DWORD {
        Nothing = 0,
        Reading = FILE_SHARE_READ,
        Everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    };

    WindowsReader(const std::string& path, Allows allows)
        : file_(CreateFileW(platform::toWide(path).c_str(), GENERIC_READ, static_cast<DWORD>(allows), nullptr,
                            OPEN_EXISTING, 0, nullptr)) {}
    WindowsReader(const WindowsReader&) = delete;
    WindowsReader& operator=(const WindowsReader&) = delete;
    ~WindowsReader() { CloseHandle(file_); }

    std::string contents() const {
        char start[64];
        DWORD count = 0;
        ReadFile(file_, start, sizeof start, &count, nullptr);
        return {start, count};
    }

private:
    HANDLE file_;
};

}  // namespace dxlens::test
