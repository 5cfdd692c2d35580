#ifdef _WIN32

#include "core/support/platform/platform.h"
#include "core/support/platform/win32.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>
#include <shobjidl.h>
#include <wrl/client.h>

namespace dxlens::platform {
namespace {

using Kind = FileDialog::Kind;
using Microsoft::WRL::ComPtr;

void addPathOf(IShellItem& item, std::vector<std::string>& paths) {
    wchar_t* path = nullptr;
    if (SUCCEEDED(item.GetDisplayName(SIGDN_FILESYSPATH, &path)))
        paths.push_back(toUtf8(path));
    CoTaskMemFree(path);
}

std::vector<std::string> chosenIn(const ComPtr<IFileDialog>& dialog) {
    std::vector<std::string> paths;
    ComPtr<IFileOpenDialog> opening;
    ComPtr<IShellItemArray> items;
    DWORD count = 0;
    if (SUCCEEDED(dialog.As(&opening)) && SUCCEEDED(opening->GetResults(&items)))
        items->GetCount(&count);
    for (DWORD index = 0; index < count; ++index)
        if (ComPtr<IShellItem> item; SUCCEEDED(items->GetItemAt(index, &item)))
            addPathOf(*item.Get(), paths);
    if (ComPtr<IShellItem> item; paths.empty() && SUCCEEDED(dialog->GetResult(&item)))
        addPathOf(*item.Get(), paths);
    return paths;
}

/// A name that is typed without an extension gets the suggested one.
void suggestName(IFileDialog& dialog, const std::string& name) {
    dialog.SetFileName(toWide(name).c_str());
    const std::wstring extension = toWide(llvm::sys::path::extension(name).str());
    if (extension.empty())
        return;
    const std::wstring pattern = L"*" + extension;
    const COMDLG_FILTERSPEC kinds[] = {{pattern.c_str(), pattern.c_str()}, {L"All files", L"*.*"}};
    dialog.SetFileTypes(2, kinds);
    dialog.SetDefaultExtension(extension.c_str() + 1);
}

void prepare(IFileDialog& dialog, const FileDialog& wish) {
    FILEOPENDIALOGOPTIONS options = 0;
    dialog.GetOptions(&options);
    // A current folder cannot be deleted, which a clean build may want to do.
    options |= FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR;
    if (wish.kind != Kind::OpenOne)
        options |= wish.kind == Kind::Save     ? FOS_OVERWRITEPROMPT
                   : wish.kind == Kind::Folder ? FOS_PICKFOLDERS
                                               : FOS_ALLOWMULTISELECT;
    dialog.SetOptions(options);
    dialog.SetTitle(toWide(wish.title).c_str());
    if (ComPtr<IShellItem> folder;
        SUCCEEDED(SHCreateItemFromParsingName(toWide(wish.folder).c_str(), nullptr, IID_PPV_ARGS(&folder))))
        dialog.SetFolder(folder.Get());
    if (wish.kind == Kind::Save)
        suggestName(dialog, wish.suggestedName);
}

}  // namespace

void showError(const std::string& message) {
    MessageBoxW(nullptr, toWide(message).c_str(), L"dxlens", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

std::optional<std::vector<std::string>> chooseFiles(const FileDialog& wish) {
    if (FAILED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED)))
        return std::nullopt;
    const llvm::scope_exit leaveCom([] { CoUninitialize(); });
    ComPtr<IFileDialog> dialog;
    if (FAILED(CoCreateInstance(wish.kind == Kind::Save ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr,
                                CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&dialog))))
        return std::nullopt;
    prepare(*dialog.Get(), wish);
    const HRESULT outcome = dialog->Show(GetActiveWindow());
    if (outcome == HRESULT_FROM_WIN32(ERROR_CANCELLED))
        return std::vector<std::string>();
    return SUCCEEDED(outcome) ? std::optional(chosenIn(dialog)) : std::nullopt;
}

}  // namespace dxlens::platform

#endif
