#pragma once

#include "core/container/root_signature.h"
#include "core/report/sections.h"

namespace dxlens::report {

/// Every analysis of one shader, as `dxlens inspect --json` prints it.
Expected<Json> inspectionJson(const dxil::Shader& shader, const LibraryInputs& inputs = {});
Expected<std::string> inspectionText(const dxil::Shader& shader, const LibraryInputs& inputs = {});

/// Likewise for a file that holds only a root signature.
Json inspectionJson(const std::string& path, const container::RootSignature& signature);
std::string inspectionText(const std::string& path, const container::RootSignature& signature);

/// All that we can say about a semantic ("TEXCOORD", "texcoord2", "SV_ViewID"), a resource, a member of a constant
/// buffer or an export. Fails if nothing has that name, with a list of the names that exist.
Expected<std::vector<Explanation>> explainName(const dxil::Shader& shader, std::string_view name,
                                               const LibraryInputs& inputs = {});

}  // namespace dxlens::report
