#pragma once

#include "core/dxil/shader.h"

#include <optional>

namespace dxlens::signature {

/// A place in the pipeline where values enter or leave a shader, under DXC's name for it.
enum class Point : uint8_t {
    // clang-format off
    VSIn, VSOut, PCIn, HSIn, HSCPIn, HSCPOut, PCOut, DSIn, DSCPIn, DSOut, GSVIn, GSIn, GSOut, PSIn, PSOut, CSIn,
    MSIn, MSOut, MSPOut, ASIn, None,
    // clang-format on
};

enum class PackingKind : uint8_t { None, InputAssembler, Vertex, PatchConstant, Target };

/// What a semantic means at a point. Those from Arbitrary to Target get a place in the grid.
enum class Interpretation : uint8_t {
    Illegal,
    Arbitrary,
    SystemValue,
    SystemGenerated,
    ClipCull,
    TessFactor,
    Target,
    NotPacked,       ///< listed, and accessed by the usual loads and stores
    Shadow,          ///< listed, but read by an op of its own
    NotInSignature,  ///< read by an op of its own and never listed
};

constexpr bool takesCells(Interpretation interpretation) {
    return interpretation >= Interpretation::Arbitrary && interpretation <= Interpretation::Target;
}

/// All that packing needs to know beside the elements.
struct Site {
    Point point = Point::None;
    bool isNative16Bit = false;
};

/// None where the stage has no such signature.
Point pointOf(dxil::Stage stage, dxil::SignatureKind kind);
Site siteOf(const dxil::Shader& shader, const dxil::EntryPoint& entry, dxil::SignatureKind kind);
PackingKind packingKindOf(Point point);
/// Whether the shader writes the values at this point.
bool isOutput(Point point);
/// Whether it is a hull shader without a control-point function, which hands its inputs on whole.
bool passesThrough(const dxil::EntryPoint& entry);

/// A geometry shader's inputs hold the elements of two points, so GSVIn also answers for GSIn's SV_PrimitiveID.
Interpretation interpretationOf(dxil::SemanticKind kind, Point point);

/// Ignores case. Arbitrary for a name without `SV_`, and nothing for an unknown name with it.
std::optional<dxil::SemanticKind> semanticKindOf(std::string_view name);

/// The mode that DXC stores for an element that was declared with `declared`, which is Undefined for no modifier.
dxil::Interpolation storedMode(const dxil::SignatureElement& element, dxil::Interpolation declared, Point point);

/// "VSOut".
std::string_view nameOf(Point point);
/// "Inputs", "Output control points", "Primitive outputs".
std::string_view titleOf(Point point);
/// "user data", "system value".
std::string_view nameOf(Interpretation interpretation);

}  // namespace dxlens::signature
