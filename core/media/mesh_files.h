#pragma once

#include "core/scenario/scenario.h"
#include "core/support/error.h"

// All of a file's triangles become one mesh. Materials, skins and animations are left out.
namespace dxlens::media {

Expected<scenario::MeshData> readObj(Bytes file);

/// As text or as GLB.
bool isGltf(Bytes file);
/// The meshes of its scene, each where its node puts it. `path` says where its buffers are.
Expected<scenario::MeshData> readGltf(Bytes file, const std::string& path);

}  // namespace dxlens::media
