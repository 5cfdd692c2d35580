#pragma once

#include "core/container/container.h"

namespace dxlens::container {

/// A shader's PDB, as `dxc -Fd` writes it: a multi-stream file around a container with the debug module.
struct Pdb {
    Digest shaderHash = {};  ///< equal to the HASH part of the shader that it belongs to
    Container container;
};

bool isPdb(Bytes bytes);
Expected<Pdb> readPdb(Bytes bytes);
ByteBuffer writePdb(const Pdb& pdb);

}  // namespace dxlens::container
