#pragma once

#include "core/signature/masks.h"

#include <optional>
#include <span>

namespace dxlens::signature {

/// Two stages that follow each other, as positions among the shaders that were given.
struct StagePair {
    size_t producer = 0;
    size_t consumer = 0;
    friend bool operator==(const StagePair&, const StagePair&) = default;
};

/// In pipeline order, from stages in any order. Of several shaders of one stage, the first counts.
std::vector<StagePair> stagePairs(std::span<const dxil::Stage> stages);
std::vector<StagePair> stagePairs(std::span<const dxil::ShaderPtr> shaders);

/// Rows of an element, from `row` on.
struct WireEnd {
    dxil::SignatureKind kind = dxil::SignatureKind::Input;
    uint32_t element = 0;
    uint32_t row = 0;  ///< element-relative

    const dxil::SignatureElement& in(const dxil::EntryPoint& entry) const { return entry.signature(kind)[element]; }
};

/// From Missing on, D3D12 refuses the pipeline.
enum class WireState : uint8_t {
    Linked,
    Supplied,  ///< by the hardware
    PartlyWritten,
    Missing,
    OtherSystemValue,
    OtherType,
    OtherPrecision,
    TooWide,
    TooNarrow,  ///< after a mesh shader, where no register says which columns are meant
    Unwritten,
    OtherRegister,
    OtherColumns,
};

constexpr bool isBroken(WireState state) {
    return state >= WireState::Missing;
}
constexpr bool isMisplaced(WireState state) {
    return state >= WireState::OtherRegister;
}

/// Joins rows that have the same semantic and index. An array can have several wires.
struct Wire {
    std::optional<WireEnd> from;  ///< none if Supplied or Missing
    WireEnd to;
    uint32_t rows = 1;
    WireState state = WireState::Linked;
    uint8_t unwrittenColumns = 0;  ///< that the consumer reads
    ir::ValueId firstRead;         ///< of the input element, in the consumer's code; none if it has none
};

struct Link {
    std::vector<Wire> wires;  ///< every row that the consumer declares is on exactly one
    uint32_t stream = 0;      ///< of a geometry shader
    bool isByName = false;    ///< a mesh shader's registers are not compared
};

/// Without a `rasterizedStream`, the stream of a geometry shader that fits the pixel shader best is taken.
Link linkStages(const dxil::Shader& producer, const dxil::Shader& consumer,
                std::optional<uint32_t> rasterizedStream = {});

/// The semantic of a wire with its indices: "TEXCOORD1", "WEIGHT0-3", "SV_Position".
std::string nameOf(const Wire& wire, const dxil::EntryPoint& consumer);

}  // namespace dxlens::signature
