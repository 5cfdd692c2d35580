#pragma once

#include "core/ir/ids.h"

#include <string>

namespace dxlens::dxil {

struct SourceMap;

/// A place in the HLSL that needs no SourceMap to be understood.
struct SourceLine {
    std::string file;
    uint32_t line = 0;  ///< 0 where there is no debug information
    uint32_t column = 0;

    explicit operator bool() const { return line != 0; }
    friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

SourceLine sourceLineOf(const SourceMap& sources, ir::ValueId instruction);

}  // namespace dxlens::dxil
