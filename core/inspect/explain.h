#pragma once

#include "core/dxil/shader.h"
#include "core/raytracing/application_state.h"
#include "core/support/explanation.h"

namespace dxlens::inspect {

/// All that we can say about a semantic ("TEXCOORD", "texcoord2", "SV_ViewID"), a resource, a member of a constant
/// buffer or an export. Fails if nothing has that name, with a list of the names that exist.
Expected<std::vector<Explanation>> explainName(const dxil::Shader& shader, std::string_view name,
                                               const raytracing::ApplicationState& application = {});

}  // namespace dxlens::inspect
