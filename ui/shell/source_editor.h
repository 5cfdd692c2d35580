#pragma once

#include "ui/workspace/workspace.h"

#include <map>

namespace dxlens::ui {

/// The Source tab of an HLSL file: its targets, its text and the compiler's messages.
class SourceEditor {
public:
    /// The workspace's active pipeline must be a source with contents.
    void draw(Workspace& workspace, Deferred& deferred);
    /// Writes the active source, which compiles it again.
    void save(Workspace& workspace);
    bool hasUnsavedEdits() const;
    /// Puts the caret on a line, counted from 1.
    void jumpTo(uint32_t line) { wantedLine_ = line; }

private:
    struct Document {
        std::string text;    ///< with "\n" alone, whatever the file has
        std::string onDisk;  ///< likewise
        bool hasCarriageReturns = false;
        bool wasOvertaken = false;  ///< the file changed while it had edits here
        std::vector<hlsl::Target> targets;
        std::shared_ptr<const Contents> contents;
    };

    Document& documentOf(const Pipeline& pipeline);
    void drawText(Document& document, const std::string& path, float height);
    void drawMessages(const Contents& contents, const std::string& path, Workspace& workspace, Deferred& deferred);

    std::map<std::string, Document> documents_;
    uint32_t wantedLine_ = 0;
    bool wasReplaced_ = false;
};

}  // namespace dxlens::ui
