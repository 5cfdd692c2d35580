#pragma once

#include "core/scenario/scenario.h"
#include "core/support/error.h"

// Scenario files, `*.run.json`.
namespace dxlens::scenario {

inline constexpr uint32_t kFileVersion = 1;
inline constexpr std::string_view kFileSuffix = ".run.json";

/// Checks all that can be known without the shaders. Errors name the key. Paths are taken relative to `folder`.
/// A near miss of a known key is an error. Other keys that mean nothing to us, or that come again, are ignored, and
/// `ignoredKeys` gets a sentence on each, up to a limit.
Expected<Scenario> parseScenario(std::string_view json, const std::string& folder,
                                 std::vector<std::string>* ignoredKeys = nullptr);
/// Also holds the file and its shaders to the limits on their sizes.
Expected<Scenario> loadScenario(const std::string& path, std::vector<std::string>* ignoredKeys = nullptr);

/// Gives it the file's bytes as they are.
Error fillFromFile(Buffer& buffer, const std::string& path);

/// Paths are written relative to `folder`.
std::string writeScenario(const Scenario& scenario, const std::string& folder);
Error saveScenario(const Scenario& scenario, const std::string& path);

}  // namespace dxlens::scenario
