#pragma once

#include "core/inspect/inspection.h"
#include "core/support/json.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {

/// Every analysis of one shader, as `dxlens inspect --json` prints it.
Json inspectionJson(const inspect::Inspection& inspection);
std::string inspectionText(const inspect::Inspection& inspection);

/// The same, after inspect::inspectShader.
Expected<Json> inspectionJson(const dxil::Shader& shader, const raytracing::ApplicationState& application = {});
Expected<std::string> inspectionText(const dxil::Shader& shader, const raytracing::ApplicationState& application = {});

/// Likewise for a file that holds only a root signature.
Json inspectionJson(const std::string& path, const rootsig::RootSignature& signature);
std::string inspectionText(const std::string& path, const rootsig::RootSignature& signature);

}  // namespace dxlens::report
