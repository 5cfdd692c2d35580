#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

namespace dxlens::ui {

/// An HLSL file that is open for editing. It reads the file itself, because what a compilation has read can be older
/// than the last save.
class SourceDocument {
public:
    explicit SourceDocument(std::string path) : path_(std::move(path)) {}

    /// Takes the file's text, unless that would drop edits.
    void read();
    /// Drops the edits.
    void revert();
    /// Fails if the file has changed since the edits began. `mayReplace` allows the change that `isOvertaken` reports,
    /// but no later one.
    Error save(bool mayReplace = false);

    bool isEdited() const { return characters != unedited_; }
    /// Whether the file was last seen to differ from the one that the text came from.
    bool isOvertaken() const { return lastSeen_ != original_; }
    /// Why the file could not be read the last time; else empty. The text is then still the one from before.
    const std::string& problem() const { return problem_; }

    /// What the user edits.
    std::string characters;

private:
    Error tryToRead();

    std::string path_;
    ByteBuffer original_;
    std::string unedited_;  ///< the text of `original_`
    ByteBuffer lastSeen_;
    std::string problem_;
};

}  // namespace dxlens::ui
