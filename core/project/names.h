#pragma once

#include <span>
#include <string>
#include <vector>

// Which loose files belong together, going by their names.
namespace dxlens::project {

/// The file's name without its stage and its extension: "water" for "water.vs.dxil", "water_PS.cso" and "WaterPS.bin".
std::string pipelineNameOf(std::string_view path);
/// "vs" or "ps" for those; empty if the name has no stage.
std::string stageWordOf(std::string_view path);

/// Those of one folder and one such name, in the order of their first files.
std::vector<std::vector<std::string>> groupByName(std::span<const std::string> paths);

}  // namespace dxlens::project
