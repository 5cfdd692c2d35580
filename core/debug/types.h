#pragma once

#include "core/dxil/source_map.h"
#include "core/scenario/values.h"

// HLSL's types, as debug information describes them.
namespace dxlens::debug {

/// One scalar of a variable.
struct Component {
    std::string path;  ///< ".light.color.x", "[2]._11"; empty for a scalar variable
    uint32_t offsetBits = 0;
    scenario::ScalarType type = scenario::ScalarType::U32;
};

struct VariableType {
    std::string name;  ///< "float3", "Light[4]"
    std::vector<Component> components;
    bool isCut = false;  ///< it has more than `kMaxComponents`
};

inline constexpr size_t kMaxComponents = 1024;

/// Debug information lists a matrix's components by rows however they are stored, so `sources` must tell.
VariableType describeVariable(const ir::Module& module, ir::MetadataId variable, const dxil::SourceMap& sources);

/// Each is none, 0 or empty for a node that is none, or has no such field.
ir::MetadataId referenceIn(const ir::Module& module, ir::MetadataId node, std::string_view field);
uint64_t numberIn(const ir::Module& module, ir::MetadataId node, std::string_view field);
std::string nameIn(const ir::Module& module, ir::MetadataId node);

}  // namespace dxlens::debug
