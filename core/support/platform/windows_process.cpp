#ifdef _WIN32

#include "core/support/platform/platform.h"
#include "core/support/platform/win32.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <fcntl.h>
#include <io.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/StringSaver.h>

namespace dxlens::platform {
namespace {

UINT usersCodePage = 0;

void restoreCodePage() {
    SetConsoleOutputCP(usersCodePage);
}

BOOL WINAPI restoreCodePageOnInterrupt(DWORD /*event*/) {
    restoreCodePage();
    return FALSE;
}

bool isConsole(DWORD stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

void printUtf8() {
    for (std::FILE* stream : {stdout, stderr})
        if (_fileno(stream) >= 0)
            _setmode(_fileno(stream), _O_BINARY);
    usersCodePage = GetConsoleOutputCP();
    // The code page belongs to the console, and would outlast the program.
    if ((isConsole(STD_OUTPUT_HANDLE) || isConsole(STD_ERROR_HANDLE)) && usersCodePage != CP_UTF8 &&
        SetConsoleOutputCP(CP_UTF8)) {
        std::atexit(restoreCodePage);
        SetConsoleCtrlHandler(restoreCodePageOnInterrupt, TRUE);
    }
}

LONG WINAPI endOnException(EXCEPTION_POINTERS* exception) {
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void endOnAbort(int /*signal*/) {
    constexpr UINT kFailedFast = 0xC0000409;  // the usual 3 would pass for a status
    TerminateProcess(GetCurrentProcess(), kFailedFast);
}

void crashWithoutDialogs() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);  // children inherit this
    SetUnhandledExceptionFilter(endOnException);
    _set_error_mode(_OUT_TO_STDERR);
    std::signal(SIGABRT, endOnAbort);
}

/// Only this process has a handle of it, so it closes when this process ends.
HANDLE createJob() {
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
    // Grandchildren stay out: one may be an editor that the user started from a file dialog.
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

}  // namespace

std::vector<std::string> startProgram(int /*argc*/, char** /*argv*/) {
    crashWithoutDialogs();
    printUtf8();
    // The current folder may be one of downloaded shaders, and must not supply a DLL.
    SetDllDirectoryW(L"");

    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeWindowsCommandLineFull(toUtf8(GetCommandLineW()), saver, words);
    return {words.begin() + (words.empty() ? 0 : 1), words.end()};
}

bool isStartedFromDesktop() {
    const DWORD errors = GetFileType(GetStdHandle(STD_ERROR_HANDLE));
    DWORD sharers[2];
    return errors != FILE_TYPE_DISK && errors != FILE_TYPE_PIPE && GetConsoleProcessList(sharers, 2) < 2;
}

void leaveConsole() {
    FreeConsole();
    for (const DWORD stream : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
        SetStdHandle(stream, nullptr);
}

std::vector<std::string> variables() {
    std::vector<std::string> all;
    wchar_t* block = GetEnvironmentStringsW();
    for (const wchar_t* variable = block; variable && *variable; variable += std::wcslen(variable) + 1)
        all.push_back(toUtf8(variable));
    FreeEnvironmentStringsW(block);
    return all;
}

void setVariable(const std::string& name, const std::string& value) {
    _wputenv_s(toWide(name).c_str(), toWide(value).c_str());
}

void tieToThisProcess(const llvm::sys::ProcessInfo& child) {
    static const HANDLE job = createJob();
    AssignProcessToJobObject(job, child.Process);
}

std::string windowsSdkFolder() {
    if (std::optional<std::string> chosen = llvm::sys::Process::GetEnv("WindowsSdkDir"))  // by a developer prompt
        return std::move(*chosen);
    wchar_t folder[1024];
    // RRF_SUBKEY_WOW6432KEY and RRF_SUBKEY_WOW6464KEY, which MinGW's headers lack.
    for (const DWORD view : {0x20000, 0x10000}) {
        DWORD bytes = sizeof folder;
        if (RegGetValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Microsoft\\Windows Kits\\Installed Roots", L"KitsRoot10",
                         RRF_RT_REG_SZ | view, nullptr, folder, &bytes) == ERROR_SUCCESS)
            return toUtf8(folder);
    }
    return {};
}

bool hasVulkanLoader() {
    static const HMODULE loader = LoadLibraryW(L"vulkan-1.dll");
    return loader && GetProcAddress(loader, "vkCmdBeginRendering");  // which an older one than 1.3 lacks
}

}  // namespace dxlens::platform

#endif
