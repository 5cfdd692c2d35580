#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <string>

// Paths are UTF-8 strings, as in LLVM's file system library. Every error here names its file.
namespace dxlens {

inline constexpr uint64_t kMaxFileBytes = uint64_t{1} << 30;

Expected<ByteBuffer> readFile(const std::string& path);

/// UTF-8 without its byte-order mark, from UTF-8 or from UTF-16 with a mark.
Expected<std::string> decodeText(Bytes bytes);
Expected<std::string> readTextFile(const std::string& path);

/// Writes beside `path` and renames, so that a failure leaves an existing file whole. Creates missing folders.
/// It replaces neither a read-only file nor one of another `FileKind`.
Error writeFile(const std::string& path, Bytes bytes);
/// The same for a file that the caller has read and edited, whatever its kind.
Error writeEditedFile(const std::string& path, Bytes bytes);

/// The last component of a path.
std::string fileName(std::string_view path);

/// The path of a program that is installed beside the running one.
std::string siblingProgram(std::string_view name);

}  // namespace dxlens
