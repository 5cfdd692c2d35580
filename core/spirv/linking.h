#pragma once

#include "core/spirv/translate.h"

// Where each scalar of a signature lies in Vulkan's interface between two stages. Every scalar is a variable of its
// own: any packing can then be expressed, and lavapipe misreads arrays that share a location.
namespace dxlens::spirv {

struct SignatureScalar {
    dxil::SignatureKind kind = dxil::SignatureKind::Input;
    uint32_t element = 0;
    uint32_t row = 0;  ///< within the element, like `col`
    uint32_t col = 0;

    const dxil::SignatureElement& in(const dxil::EntryPoint& entry) const { return entry.signature(kind)[element]; }
};

struct Link {
    /// Whatever is not interpolated travels as Unsigned, since Vulkan wants one type in a location.
    enum class Type : uint8_t { Float, Unsigned, Signed };
    uint32_t location = 0;
    uint32_t component = 0;
    Type type = Type::Unsigned;
    bool isPerPatch = false;
    bool isPerPrimitive = false;
    /// With Options::avoidsNoPerspective, the producer multiplies a `noperspective` value by w, it is
    /// interpolated with perspective, and the pixel shader multiplies it by 1/w. That is exact with one sample per
    /// pixel.
    bool isScaledByW = false;
};

/// Nothing for a system value that Vulkan supplies, or for an input that the previous stage does not write.
std::optional<Link> linkOfInput(const dxil::EntryPoint& entry, const Options& options, SignatureScalar scalar);
/// Nothing if only Vulkan reads it, or nothing does.
std::optional<Link> linkOfOutput(const dxil::EntryPoint& entry, const Options& options, SignatureScalar scalar);

/// What the per-vertex outputs take of a Vulkan limit such as maxVertexOutputComponents: every location up to the last,
/// and the built-in variables.
uint32_t outputComponents(const dxil::EntryPoint& entry, const Options& options);
/// The locations up to the last that a per-vertex input takes.
uint32_t inputLocations(const dxil::EntryPoint& entry, const Options& options);

std::vector<SignatureScalar> scalarsOf(const dxil::EntryPoint& entry, dxil::SignatureKind kind);
bool isNoPerspective(dxil::Interpolation mode);
bool isCentroid(dxil::Interpolation mode);
/// Whether the stage's vertices go straight to the rasterizer.
bool isRasterized(const dxil::EntryPoint& entry, const Options& options);
/// Only a geometry shader's stream 0 reaches a pixel shader.
inline bool keepsStream(const Options& options, uint32_t stream) {
    return stream == 0 || !options.next;
}

}  // namespace dxlens::spirv
