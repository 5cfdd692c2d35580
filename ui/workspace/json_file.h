#pragma once

#include "core/support/error.h"
#include "core/support/json.h"

#include <functional>

// What the settings, workspace and lesson files share.
namespace dxlens::ui {

inline constexpr int kJsonFileVersion = 1;

/// Checks the version, then calls `read`, whose JSON exceptions become errors. `what` is "a workspace" or the like.
Error readJsonFile(const std::string& path, std::string_view what, const std::function<void(const Json&)>& read);

/// Null if it is missing.
const Json& memberOf(const Json& json, const char* key);

std::string absolutePath(const std::string& path);
/// A path that is stored in `file`, and the reverse.
std::string resolvedFrom(const std::string& file, const std::string& stored);
std::string storedIn(const std::string& file, const std::string& path);

}  // namespace dxlens::ui
