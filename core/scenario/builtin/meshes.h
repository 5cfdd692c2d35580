#pragma once

#include "core/dxil/signature.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/scenario.h"

#include <algorithm>

namespace dxlens::scenario {

struct MeshVertex {
    Vector position;
    Vector normal;
    Vector tangent;
    float u = 0;
    float v = 0;
    uint32_t cellX = 0;
    uint32_t cellY = 0;
};

/// A list of primitives, without indices. Triangles are clockwise from outside, and a patch of 4, 9, 16 or 25 points
/// is a square of them, row by row.
std::vector<MeshVertex> verticesOf(const Mesh& mesh, Topology topology, uint32_t controlPoints = 0);

/// The vertex inputs of a draw.
struct VertexData {
    struct Stream {
        uint32_t location = 0;
        bool isPerInstance = false;
        Values values;  ///< four 32-bit components for each vertex or instance
    };
    uint32_t count = 0;  ///< of the vertices that are drawn, each as often as an index names it
    std::vector<Stream> streams;
    std::vector<uint32_t> indices;  ///< `count` of them, or none

    /// The highest SV_VertexID, plus 1.
    uint32_t idCount() const { return indices.empty() ? count : std::ranges::max(indices) + 1; }
};

/// One stream for each row of a vertex shader's inputs: the draw's own list, or what its mesh has for such a semantic.
Expected<VertexData> vertexDataOf(const Draw& draw, const dxil::Signature& inputs);

}  // namespace dxlens::scenario
