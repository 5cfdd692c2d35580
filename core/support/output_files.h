#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"
#include "core/support/file_kind.h"

#include <span>
#include <string>

namespace dxlens {

struct OutputFile {
    std::string path;
    Bytes contents;
    bool isEdit = false;  ///< of what the file holds now, which may therefore be of any kind
};

std::string pathIn(const std::string& folder, std::string_view name);

/// The first output that is one of the inputs, under whatever path; else null.
const OutputFile* findOverwrittenInput(std::span<const OutputFile> outputs, std::span<const std::string> inputs);
/// The first output that would replace a file with other contents; else null.
const OutputFile* findChangedFile(std::span<const OutputFile> outputs);

/// Fails if `path` is a file that is read-only, or that holds anything but `kind`.
Error checkReplaceable(const std::string& path, FileKind kind);

/// Stages every file before it replaces any, so that a full disk, a bad path or a file that is not replaceable leaves
/// the old set whole.
Error writeTogether(std::span<const OutputFile> outputs);

}  // namespace dxlens
