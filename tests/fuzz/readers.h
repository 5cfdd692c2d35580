#pragma once

#include "core/run/data_files.h"

// The targets whose input is not just opened as a shader. Each gives whether it was accepted, and throws if a promise
// of its reader is broken.
namespace dxlens::fuzz {

/// The fuzzer decodes in its own process. The tests do not link the decoders, and ask `dxlens-runner`.
Expected<run::FileContents> serveFile(const run::FileRequest& request);

bool openImage(Bytes input);
bool openMesh(Bytes input);
/// A manifest goes on to `check`, and anything else is a source in a folder of HLSL.
bool openProjectFile(Bytes input);
/// As the PDB beside a stripped shader. No compiler is started.
bool openSymbols(Bytes input);
/// Measures its lines, records one invocation, and asks all that the debugger can be asked.
bool debugShader(Bytes input);
/// On the reference device, in a generated scenario.
bool runShader(Bytes input);
/// Inspects, checks and runs it.
bool openWorkGraph(Bytes input);

}  // namespace dxlens::fuzz
