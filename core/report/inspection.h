#pragma once

#include "core/report/sections.h"
#include "core/rootsig/root_signature.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {

/// Every analysis of one shader, as `dxlens inspect --json` prints it.
Expected<Json> inspectionJson(const dxil::Shader& shader, const raytracing::ApplicationState& application = {});
Expected<std::string> inspectionText(const dxil::Shader& shader, const raytracing::ApplicationState& application = {});

/// Likewise for a file that holds only a root signature.
Json inspectionJson(const std::string& path, const rootsig::RootSignature& signature);
std::string inspectionText(const std::string& path, const rootsig::RootSignature& signature);

}  // namespace dxlens::report
