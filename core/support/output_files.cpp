#include "core/support/output_files.h"

#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/support/platform/platform.h"

#include <algorithm>
#include <deque>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <set>
#include <tuple>

namespace dxlens {

namespace fs = llvm::sys::fs;

namespace {

/// A rename would get past the permissions, and to the administrator every file is writable.
Error checkWritable(const std::string& path, const fs::file_status& status) {
    if ((status.permissions() & fs::all_write) == 0 || !fs::can_write(path))
        return failure("{}: is read-only; choose another name, or make it writable", path);
    return Error::success();
}

/// The first word tells the binary kinds, which can be large.
Expected<FileKind> kindHeldBy(const std::string& path, uint64_t size) {
    constexpr uint64_t kMagicBytes = 4;
    if (const auto start =
            llvm::MemoryBuffer::getFileSlice(path, std::min(size, kMagicBytes), 0, /*IsVolatile=*/true)) {
        const FileKind kind = kindOfContents(asBytes((*start)->getBuffer()));
        if (kind == FileKind::Shader || kind == FileKind::SpirV || kind == FileKind::Png)
            return kind;
    }
    DXLENS_ASSIGN(const ByteBuffer contents, readFile(path));
    return kindOfContents(contents);
}

/// A file's new contents, under a hidden name beside it until `commit`. They are removed with the object, or by a
/// signal that ends the program.
///
/// LLVM's TempFile would not do: it takes each % of the folder's name for a placeholder, and where it cannot rename
/// it copies over the old file.
class StagedFile {
public:
    explicit StagedFile(std::string path) : path_(std::move(path)) {}
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile() {
        if (hidden_.empty())
            return;
        std::ignore = fs::remove(hidden_);
        llvm::sys::DontRemoveFileOnSignal(hidden_);
    }

    Error write(Bytes contents, bool isEdit) {
        fs::file_status old;
        const bool replaces = !fs::status(path_, old);
        if (fs::is_directory(old))
            return failure("{}: a folder has this name; move it or choose another name", path_);
        if (replaces && !fs::is_regular_file(old))
            return failure("{}: is a device or a pipe, not a file; choose another name", path_);
        if (llvm::sys::path::filename(path_) == ".")
            return failure("{}: names a folder; add a file's name", path_);
        if (!replaces && fs::is_symlink_file(path_))
            return failure("{}: is a link that leads nowhere; mend or delete it", path_);
        if (replaces)
            DXLENS_TRY(isEdit ? checkWritable(path_, old) : checkReplaceable(path_, kindOfContents(contents)));
        if (replaces && platform::staysLocked(path_))
            return failure("{}: another program keeps it open; close it there, or choose another name", path_);
        if (fs::real_path(path_, target_) || target_.empty())  // Wine gives nothing for a long path
            target_ = path_;

        const std::string folder = llvm::sys::path::parent_path(target_).str();
        if (!folder.empty())
            DXLENS_TRY(describe(fs::create_directories(folder, /*IgnoreExisting=*/true, fs::all_all)));
        llvm::SmallString<32> name;
        fs::createUniquePath(".dxlens-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
        hidden_ = pathIn(folder, name.str());
        llvm::sys::RemoveFileOnSignal(hidden_);

        std::error_code code;
        llvm::raw_fd_ostream stream(hidden_, code, fs::CD_CreateNew);
        DXLENS_TRY(describe(code));
        if (replaces)
            std::ignore = fs::setPermissions(hidden_, old.permissions());  // some file systems have none
        stream << asText(contents);
        stream.close();  // a network file system reports a full disk only now
        code = stream.error();
        stream.clear_error();  // or its destructor aborts
        return describe(code);
    }

    Error commit() const { return describe(platform::replaceFile(hidden_, target_.str().str())); }

private:
    Error describe(std::error_code code) const {
        if (!code)
            return Error::success();
        return failure("{}: cannot be written ({}); check the folder and its free space", path_, code.message());
    }

    std::string path_;               ///< as the user gave it
    llvm::SmallString<128> target_;  ///< where a symbolic link leads, so that the link stays
    std::string hidden_;
};

}  // namespace

std::string pathIn(const std::string& folder, std::string_view name) {
    llvm::SmallString<256> path(folder);
    llvm::sys::path::append(path, name);
    return withSystemSlashes(path.str());
}

const OutputFile* findOverwrittenInput(std::span<const OutputFile> outputs, std::span<const std::string> inputs) {
    std::set<fs::UniqueID> inputIds;
    fs::UniqueID id;
    for (const std::string& input : inputs)
        if (!fs::getUniqueID(input, id))
            inputIds.insert(id);
    for (const OutputFile& output : outputs)
        if (!fs::getUniqueID(output.path, id) && inputIds.contains(id))
            return &output;
    return nullptr;
}

const OutputFile* findChangedFile(std::span<const OutputFile> outputs) {
    for (const OutputFile& output : outputs) {
        if (!fs::is_regular_file(output.path))
            continue;
        const std::optional<ByteBuffer> old = llvm::expectedToOptional(readFile(output.path));
        if (!old || !std::ranges::equal(*old, output.contents))
            return &output;
    }
    return nullptr;
}

Error checkReplaceable(const std::string& path, FileKind kind) {
    fs::file_status old;
    if (fs::status(path, old) || !fs::is_regular_file(old))
        return Error::success();
    DXLENS_TRY(checkWritable(path, old));
    DXLENS_ASSIGN(const FileKind held, kindHeldBy(path, old.getSize()));
    if (held == kind || held == FileKind::Empty)
        return Error::success();
    return failure("{}: holds {}, which {} must not replace; choose another name, or delete the file", path,
                   describe(held), describe(kind));
}

Error writeTogether(std::span<const OutputFile> outputs) {
    std::deque<StagedFile> staged;
    for (const OutputFile& output : outputs)
        DXLENS_TRY(staged.emplace_back(output.path).write(output.contents, output.isEdit));
    for (const StagedFile& file : staged)
        DXLENS_TRY(file.commit());
    return Error::success();
}

}  // namespace dxlens
