#ifdef _WIN32

#include "core/support/platform/platform.h"
#include "core/support/platform/win32.h"

#include <cstring>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/WindowsError.h>

namespace dxlens::platform {
namespace {

constexpr std::wstring_view kLongPrefix = LR"(\\?\)";
constexpr std::wstring_view kLongSharePrefix = LR"(\\?\UNC\)";

/// "C:\a\b" or "\\server\share\a\b".
std::wstring fullPath(const std::string& path) {
    const std::wstring wide = toWide(path.empty() ? "." : path);
    std::wstring full(GetFullPathNameW(wide.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(GetFullPathNameW(wide.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    if (full.starts_with(kLongSharePrefix))
        return LR"(\\)" + full.substr(kLongSharePrefix.size());
    return full.starts_with(kLongPrefix) && full.find(L':') == kLongPrefix.size() + 1 ? full.substr(kLongPrefix.size())
                                                                                      : full;
}

/// The manifest lifts the limit of 260 characters only where an administrator has allowed that.
std::wstring withoutLengthLimit(const std::wstring& full) {
    if (full.starts_with(kLongPrefix))
        return full;
    return full.starts_with(LR"(\\)") ? std::wstring(kLongSharePrefix) + full.substr(2)
                                      : std::wstring(kLongPrefix) + full;
}

size_t rootLength(const std::wstring& full) {
    const size_t afterServer = full.find(L'\\', 2);
    const bool hasShare = full.starts_with(LR"(\\)") && afterServer != std::wstring::npos;
    return std::min(full.size(), hasShare ? full.find(L'\\', afterServer + 1) : afterServer);
}

/// It also undoes a short name such as PROGRA~1.
std::wstring nameOnDisk(const std::wstring& folder, const std::wstring& name) {
    WIN32_FIND_DATAW found;
    const std::wstring path = withoutLengthLimit(folder + L'\\' + name);
    const HANDLE search =
        name.find_first_of(L"*?<>\"") != std::wstring::npos
            ? INVALID_HANDLE_VALUE
            : FindFirstFileExW(path.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE)
        return name;
    FindClose(search);
    return found.cFileName;
}

HANDLE openToRename(const std::string& path) {
    return CreateFileW(withoutLengthLimit(fullPath(path)).c_str(), DELETE | SYNCHRONIZE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr);
}

/// Editors, indexers and virus scanners hold a file for a moment. Gives the last attempt's error.
DWORD retryWhileLocked(llvm::function_ref<DWORD()> attempt) {
    constexpr ULONGLONG kPatienceMilliseconds = 2000;
    const ULONGLONG end = GetTickCount64() + kPatienceMilliseconds;
    DWORD error = attempt();
    for (; error == ERROR_SHARING_VIOLATION && GetTickCount64() < end; error = attempt())
        Sleep(10);
    return error;
}

/// The only rename that replaces an open file in one step. NTFS has it since Windows 10.
DWORD renameAsPosixDoes(const std::string& replacement, const std::string& path) {
    constexpr auto kFileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD kReplaceEvenIfOpen = 3;  // FILE_RENAME_FLAG_REPLACE_IF_EXISTS and _POSIX_SEMANTICS
    const HANDLE file = openToRename(replacement);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError();
    const llvm::scope_exit close([&] { CloseHandle(file); });

    const std::wstring target = withoutLengthLimit(fullPath(path));
    const size_t nameBytes = target.size() * sizeof(wchar_t);
    std::vector<char> request(sizeof(FILE_RENAME_INFO) + nameBytes);
    std::memcpy(request.data(), &kReplaceEvenIfOpen, sizeof kReplaceEvenIfOpen);  // older headers lack the Flags member
    reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = static_cast<DWORD>(nameBytes);
    std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileName), target.data(), nameBytes);
    SetLastError(ERROR_NOT_SUPPORTED);
    return SetFileInformationByHandle(file, kFileRenameInfoEx, request.data(), static_cast<DWORD>(request.size()))
               ? ERROR_SUCCESS
               : GetLastError();
}

}  // namespace

std::string absoluteSpelling(const std::string& path) {
    const std::wstring full = fullPath(path);
    if (full.empty())
        return path;
    const size_t root = rootLength(full);
    std::wstring spelt = full.substr(0, root);
    const bool isShare = spelt.starts_with(L'\\');
    (isShare ? CharLowerBuffW : CharUpperBuffW)(spelt.data(), static_cast<DWORD>(root));
    for (size_t start = root + 1, end = 0; start < full.size(); start = end + 1) {
        end = std::min(full.size(), full.find(L'\\', start));
        spelt += L'\\' + nameOnDisk(spelt, full.substr(start, end - start));
    }
    return toUtf8(spelt.size() == root ? spelt + L'\\' : spelt);
}

bool staysLocked(const std::string& path) {
    return ERROR_SHARING_VIOLATION == retryWhileLocked([&]() -> DWORD {
               const HANDLE file = openToRename(path);
               return file != INVALID_HANDLE_VALUE && CloseHandle(file) ? ERROR_SUCCESS : GetLastError();
           });
}

std::error_code replaceFile(const std::string& replacement, const std::string& path) {
    const DWORD error = retryWhileLocked([&] { return renameAsPosixDoes(replacement, path); });
    if (error == ERROR_SUCCESS)
        return {};
    // On other file systems, LLVM moves an open file out of the way first.
    return error == ERROR_SHARING_VIOLATION || staysLocked(path) ? llvm::mapWindowsError(ERROR_SHARING_VIOLATION)
                                                                 : llvm::sys::fs::rename(replacement, path);
}

}  // namespace dxlens::platform

#endif
