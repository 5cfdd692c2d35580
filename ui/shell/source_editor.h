#pragma once

#include "ui/widgets/search.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// The Source tab of an HLSL file: its targets, its text and the compiler's messages.
class SourceEditor {
public:
    /// The workspace's active pipeline must be a source with contents.
    void draw(Workspace& workspace, Deferred& deferred);
    /// Writes the active source, which compiles it again.
    void save(Workspace& workspace, bool mayReplace = false);
    /// Puts the caret on a line, counted from 1.
    void jumpTo(uint32_t line) { wantedLine_ = line; }

private:
    void drawToolbar(Workspace& workspace, SourceDocument& document, Deferred& deferred);
    void drawSearch(const SourceDocument& document);
    void drawText(const Pipeline& pipeline, SourceDocument& document, float height);
    void drawMessages(const Contents& contents, const std::string& path, Workspace& workspace, Deferred& deferred);

    uint64_t pipeline_ = 0;
    std::vector<hlsl::Target> chosenTargets_;
    std::vector<hlsl::Target> targets_;  ///< those on screen, which can have a row that was only just added
    uint32_t wantedLine_ = 0;
    Search search_;
    std::string searched_;  ///< the text that the matches are of
    std::vector<std::string> searchedLines_;
    bool revealsMatch_ = false;
};

}  // namespace dxlens::ui
