#pragma once

#include "core/container/container_writer.h"
#include "core/container/runtime_data.h"
#include "core/dxil/shader.h"

// The parts that repeat what the module says, in the format of the shader's validator version.
namespace dxlens::dxil {

/// SFI0, then either the signatures and PSV0, or a library's RDAT. Subobjects come from the shader's container, which
/// fails if its RDAT part is damaged.
Expected<std::vector<container::OwnedPart>> derivedParts(const Shader& shader);
bool isDerivedPart(std::string_view name);

/// The derived parts that the container lacks, or holds with other contents than the module gives; the validator
/// refuses such a shader. Empty for code that did not come from the DXIL part of a container.
std::vector<std::string> staleParts(const Shader& shader);

/// The word that names a stage and a shader model in the DXIL and RDAT parts.
constexpr uint32_t encodeTarget(Stage stage, Version model) {
    return static_cast<uint32_t>(stage) << 16 | model.major << 4 | model.minor;
}

}  // namespace dxlens::dxil
