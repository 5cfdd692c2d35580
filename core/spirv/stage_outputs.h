#pragma once

#include "core/spirv/context.h"
#include "core/spirv/linking.h"

namespace dxlens::spirv {

/// Declares every output that the next stage expects, whether or not the code writes it.
void declareOutputs(Context& context);

/// Writes a word to the next stage's input, to Vulkan's built-in variable, or to both. `index` is the vertex, control
/// point or primitive, and is ignored where the output has none.
void writeOutput(Context& context, SignatureScalar scalar, Id index, Id word);
/// Keeps a component back until `storeHeldPosition`, which must come before the block ends. A whole position is then
/// one store; lavapipe 25.0 loses single components.
void holdMeshPosition(Context& context, SignatureScalar scalar, Id vertex, Id word);
void storeHeldPosition(Context& context);
/// What a hull shader has written.
Id readOutput(Context& context, SignatureScalar scalar, Id index);

/// Completes the outputs of a vertex, domain or geometry shader just before the vertex leaves.
void finishVertex(Context& context);
/// Likewise for all the vertices of a mesh shader, at its end.
void finishMeshVertices(Context& context);
/// The variable that keeps what SetMeshOutputCounts was told.
Id meshVertexCount(Context& context);

}  // namespace dxlens::spirv
