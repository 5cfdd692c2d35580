#pragma once

#include "ui/frame/requests.h"

#include <set>

namespace dxlens::ui {

/// The dialog for opening and saving.
class FileBrowser {
public:
    /// It starts beside the request's file, else in the folder that it was last in, else beside `activeFile`.
    void show(ChooseFile request, const std::string& activeFile);
    /// During a frame.
    bool isOpen() const;
    /// Gives the chosen paths, once; several only for a request without `use`.
    std::vector<std::string> draw();
    const ChooseFile& request() const { return request_; }

    /// `show` then waits for the system's dialog, if there is one.
    bool prefersSystemDialog = false;

private:
    struct Entry {
        bool isFile = false;
        std::string name;
        uint64_t size = 0;
    };

    /// Gives whether the system has a dialog.
    bool askSystem();
    void enter(const std::string& folder);
    std::string pathOf(const std::string& name) const;
    /// Gives whether a file was double-clicked.
    bool drawEntries();
    void pick(size_t entry);
    /// Nothing if the choice is a folder to enter, is missing, or needs a confirmation first.
    std::vector<std::string> confirm();

    ChooseFile request_;
    bool wantsToOpen_ = false;
    std::vector<std::string> chosenInSystemDialog_;
    std::string folder_;
    std::string typedFolder_;
    std::vector<Entry> entries_;
    std::set<size_t> picked_;
    std::string name_;
    std::string warning_;
    std::string mayReplace_;  ///< the path that the user has been warned about
};

}  // namespace dxlens::ui
