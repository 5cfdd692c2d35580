#pragma once

#include "core/signature/packer.h"

#include <iosfwd>
#include <random>

namespace dxlens::signature {

void PrintTo(const Location& location, std::ostream* out);

/// Elements from members such as "float2 UV; nointerpolation float3 WEIGHT1[2]; uint SV_PrimitiveID", stored as DXC
/// would at this point, with every column used, and not yet placed.
dxil::Signature declare(std::string_view members, Point point = Point::VSOut);

struct Lists {
    std::string inputs;
    std::string outputs;
    std::string patchConstants;
    Strategy strategy = Strategy::PrefixStable;
};

/// A shader without code, whose masks say what it reads and writes.
dxil::Shader shaderOf(dxil::Stage stage, const Lists& lists);

/// User data of mixed sizes and modes, with some system values.
std::vector<std::string> randomMembers(std::mt19937& random);

}  // namespace dxlens::signature
