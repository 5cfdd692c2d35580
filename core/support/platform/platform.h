#pragma once

#include <llvm/Support/Program.h>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

// All that differs between Windows and the other systems, and that LLVM does not hide. Text is UTF-8.
namespace dxlens::platform {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

inline constexpr std::string_view kProgramSuffix = kIsWindows ? ".exe" : "";

/// The first call of `main`. Gives the arguments after the program's name. From then on, the standard streams take
/// UTF-8 unchanged, and a crash ends the program without a dialog.
std::vector<std::string> startProgram(int argc, char** argv);

/// As by a double click: no terminal or file would keep what the program prints.
bool isStartedFromDesktop();
/// Closes the console that Windows has opened for such a start.
void leaveConsole();
/// A message box, for a program that is started from the desktop.
void showError(const std::string& message);

/// The environment, as "NAME=value".
std::vector<std::string> variables();
/// An empty value removes the variable.
void setVariable(const std::string& name, const std::string& value);

/// On Windows, the child is ended when this process ends, in whatever way.
void tieToThisProcess(const llvm::sys::ProcessInfo& child);

/// Without "." and "..", and as far as the path exists, in the letters that the disk has. Links stay.
std::string absoluteSpelling(const std::string& path);

/// Windows lets a reader forbid that its file be replaced. This waits a moment for such readers to finish.
bool staysLocked(const std::string& path);
/// In one step. Those who are reading the old file go on reading that.
std::error_code replaceFile(const std::string& replacement, const std::string& path);

/// Such as "C:\Program Files (x86)\Windows Kits\10"; empty if there is none.
std::string windowsSdkFolder();

/// On Windows the loader comes with a graphics driver, and no Vulkan function may be called without it.
bool hasVulkanLoader();

struct FileDialog {
    enum class Kind : uint8_t { OpenOne, OpenSeveral, Save, Folder };
    Kind kind = Kind::OpenOne;
    std::string title;
    std::string folder;
    std::string suggestedName;
};

/// Shows the system's dialog over this thread's active window. No paths if the user cancels, and nothing if the system
/// has no such dialog.
std::optional<std::vector<std::string>> chooseFiles(const FileDialog& dialog);

}  // namespace dxlens::platform
