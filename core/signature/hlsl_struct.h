#pragma once

#include "core/signature/point.h"

namespace dxlens::signature {

/// One member of a struct, in the parts that a listing colours.
struct HlslMember {
    std::string modifiers;  ///< with a space at the end; empty for the default mode
    std::string type;
    std::string name;  ///< made from the semantic, with the array size
    std::string semantic;
};

/// Whatever an identifier may not hold is replaced, and the names differ from each other and from HLSL's keywords.
std::vector<HlslMember> hlslMembers(const dxil::Signature& elements, Site site);

/// A struct, named after the point, that compiles to these elements.
std::string hlslStruct(const dxil::Signature& elements, Site site);

}  // namespace dxlens::signature
