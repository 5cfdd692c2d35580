#pragma once

// For the Windows files of this folder only: the macros of windows.h would break most others.
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <llvm/Support/ConvertUTF.h>
#include <string>
#include <windows.h>

namespace dxlens::platform {

inline std::wstring toWide(const std::string& utf8) {
    std::wstring wide;
    llvm::ConvertUTF8toWide(utf8, wide);
    return wide;
}

/// Half a surrogate pair, which Windows allows in a name, becomes U+FFFD.
inline std::string toUtf8(const std::wstring& wide) {
    const int length = static_cast<int>(wide.size());
    std::string utf8(3 * wide.size(), '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), length, utf8.data(), 3 * length, nullptr, nullptr));
    return utf8;
}

}  // namespace dxlens::platform
