#include "core/support/files.h"

#include "core/support/output_files.h"
#include "core/support/platform/platform.h"

#include <array>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace dxlens {

namespace fs = llvm::sys::fs;

Expected<ByteBuffer> readFile(const std::string& path) {
    fs::file_status status;
    if (const std::error_code code = fs::status(path, status))
        return failure("{}: cannot be opened ({}); check the path", path, code.message());
    if (fs::is_directory(status)) {
        std::error_code code;
        const fs::directory_iterator first(path, code);
        return code ? failure("{}: is a folder that cannot be listed ({}); check its permissions", path, code.message())
                    : failure("{}: is a folder; name a file in it", path);
    }
    if (!fs::is_regular_file(status) && status.type() != fs::file_type::fifo_file)
        return failure("{}: is a device, not a file; save the data to a file first", path);
    if (status.getSize() > kMaxFileBytes)
        return failure("{}: has {} bytes, and the limit is {}; cut out the part that you need", path, status.getSize(),
                       kMaxFileBytes);
    // Volatile: a compiler may rewrite the file while we read, which a mapping would not survive.
    const auto read = [&] { return llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true); };
    auto buffer = read();
    if (!buffer && platform::staysLocked(path))
        return failure("{}: another program keeps it locked; try again when that has finished", path);
    if (!buffer)
        buffer = read();  // a lock may just have ended
    if (!buffer)
        return failure("{}: cannot be read ({}); check its permissions", path, buffer.getError().message());
    const Bytes bytes = asBytes((*buffer)->getBuffer());
    return ByteBuffer(bytes.begin(), bytes.end());
}

Expected<std::string> decodeText(Bytes bytes) {
    llvm::StringRef characters = asText(bytes);
    const llvm::ArrayRef<char> raw(characters.data(), characters.size());
    if (!llvm::hasUTF16ByteOrderMark(raw)) {
        characters.consume_front("\xEF\xBB\xBF");
        return characters.str();
    }
    std::string utf8;
    if (!llvm::convertUTF16ToUTF8String(raw, utf8))
        return failure("starts like UTF-16 text but is not valid UTF-16; save it again as UTF-8");
    return utf8;
}

Expected<std::string> readTextFile(const std::string& path) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
    return within(path, decodeText(bytes));
}

Error writeFile(const std::string& path, Bytes bytes) {
    return writeTogether(std::array{OutputFile{path, bytes}});
}

Error writeEditedFile(const std::string& path, Bytes bytes) {
    return writeTogether(std::array{OutputFile{path, bytes, /*isEdit=*/true}});
}

std::string fileName(std::string_view path) {
    return llvm::sys::path::filename(path).str();
}

std::string siblingProgram(std::string_view name) {
    static int anchor = 0;
    llvm::SmallString<256> path(fs::getMainExecutable("dxlens", &anchor));
    llvm::sys::path::remove_filename(path);
    llvm::sys::path::append(path, text("{}{}", name, platform::kProgramSuffix));
    return path.str().str();
}

}  // namespace dxlens
