#include "ui/workspace/source_document.h"

#include "core/support/files.h"
#include "ui/workspace/text_encoding.h"

#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {

Error SourceDocument::tryToRead() {
    DXLENS_ASSIGN(ByteBuffer bytes, readFile(path_));
    DXLENS_ASSIGN(std::string onDisk, within(path_, decodeForEditing(bytes)));
    lastSeen_ = std::move(bytes);
    if (!isEdited() || onDisk == characters || onDisk == unedited_) {
        if (!isEdited())
            characters = onDisk;
        unedited_ = std::move(onDisk);
        original_ = lastSeen_;
    }
    return Error::success();
}

void SourceDocument::read() {
    problem_ = messageOf(tryToRead());
}

void SourceDocument::revert() {
    characters = unedited_;
    read();
}

Error SourceDocument::save(bool mayReplace) {
    const ByteBuffer known = lastSeen_;
    read();
    // The text of a deleted file is the only copy, so saving brings the file back even without edits.
    const bool isThere = llvm::sys::fs::exists(path_);
    if (!isEdited() && (isThere || characters.empty()))
        return Error::success();
    if (isThere && !problem_.empty())
        return failureFromText(problem_);
    if (isThere && isOvertaken() && !(mayReplace && lastSeen_ == known))
        return failure("{}: was not saved, because it has changed on disk since you began editing; replace the file, "
                       "or give up your edits",
                       path_);
    DXLENS_ASSIGN(ByteBuffer bytes, within(path_, encodeLike(original_, characters)));
    DXLENS_TRY(writeEditedFile(path_, bytes));
    original_ = lastSeen_ = std::move(bytes);
    unedited_ = characters;
    problem_.clear();
    return Error::success();
}

}  // namespace dxlens::ui
