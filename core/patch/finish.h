#pragma once

#include "core/container/container_writer.h"
#include "core/dxil/shader.h"

// Each of these leaves the container with its inherited hash.
namespace dxlens::patch {

inline constexpr std::array<std::string_view, 4> kDebugParts = {"ILDB", "ILDN", "SRCI", "PDBI"};

/// Brings all that is derived up to date after edits to a shader's module and fields: unused declarations, usage and
/// dynamic masks, flags, the ViewID state, the metadata, and the container with its reflection. Verifies the result,
/// and that its bytes load again. The debug parts go, as they describe the old code. Gives notes for the user.
Expected<std::vector<std::string>> finish(dxil::Shader& shader);

/// For a shader without edits: rebuilds the derived parts, and keeps the others. With `keepsCode` the bitcode is not
/// encoded again, so that the shader keeps the hash by which tools find its PDB.
Error rebuild(dxil::Shader& shader, bool keepsCode);

/// Adds or replaces parts, in DXC's order.
void addParts(dxil::Shader& shader, std::span<const container::OwnedPart> added);

/// The contents of a DXIL, ILDB or STAT part of this shader.
ByteBuffer programOf(const dxil::Shader& shader, Bytes bitcode);

}  // namespace dxlens::patch
