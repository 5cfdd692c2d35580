#pragma once

#include "tests/support/data.h"

#include <filesystem>

namespace dxlens::test {

/// Writes a shell script that stands in for one of DXC's programs, and gives its path.
inline std::string mockTool(const ScratchFolder& folder, std::string_view name, std::string_view script) {
    const std::string path = folder.write(name, text("#!/bin/sh\n{}\n", script));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
}

/// A dxv that refuses all but one file.
inline std::string acceptingOnly(const std::string& path) {
    return text("/usr/bin/cmp -s \"$1\" '{}' || {{ echo 'error: Bad load.'; exit 1; }}", path);
}

}  // namespace dxlens::test
