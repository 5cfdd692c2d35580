#include "core/dxil/source_line.h"

#include "core/dxil/source_map.h"

namespace dxlens::dxil {

SourceLine sourceLineOf(const SourceMap& sources, ir::ValueId instruction) {
    const std::optional<SourceLocation> location = sources.find(instruction);
    return location ? SourceLine{sources.files[location->file].name, location->line, location->column} : SourceLine{};
}

}  // namespace dxlens::dxil
