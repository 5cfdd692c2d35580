#pragma once

#include "core/support/bytes.h"

#include <string>

namespace dxlens::dxil {

struct EmbeddedSource {
    std::string name;
    std::string contents;
};

/// The files in a PDB's SRCI part, the main one first. None if the part is damaged.
std::vector<EmbeddedSource> readSourceInfo(Bytes part);

}  // namespace dxlens::dxil
