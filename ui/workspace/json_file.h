#pragma once

#include "core/report/json.h"
#include "core/support/error.h"

#include <functional>

// What the settings, workspace and lesson files share.
namespace dxlens::ui {

inline constexpr int kJsonFileVersion = 1;

/// Checks the version, then calls `read`, whose JSON exceptions become errors. `what` is "a workspace" or the like.
Error readJsonFile(const std::string& path, std::string_view what,
                   const std::function<void(const report::Json&)>& read);
Error writeJsonFile(const std::string& path, const report::Json& json);

/// Null if it is missing.
const report::Json& memberOf(const report::Json& json, const char* key);

std::string absolutePath(const std::string& path);
/// A path that is stored in `file`, and the reverse.
std::string resolvedFrom(const std::string& file, const std::string& stored);
std::string storedIn(const std::string& file, const std::string& path);

}  // namespace dxlens::ui
