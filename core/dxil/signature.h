#pragma once

#include "core/dxil/enums.h"

#include <array>
#include <string>
#include <vector>

namespace dxlens::dxil {

inline constexpr uint32_t kSignatureRows = 32;
inline constexpr uint32_t kSignatureColumns = 4;
inline constexpr uint32_t kMaxStreams = 4;
inline constexpr uint32_t kMaxControlPoints = 32;

/// A rectangle of a signature. Once loaded it has 1 to 32 rows, 1 to 4 columns, one index for each row, and lies
/// inside the grid if it is allocated. Elements may still overlap.
struct SignatureElement {
    std::string semantic;
    std::vector<uint32_t> indices;
    ComponentType type = ComponentType::F32;
    SemanticKind kind = SemanticKind::Arbitrary;
    Interpolation interpolation = Interpolation::Undefined;
    uint32_t rows = 1;
    uint32_t cols = 1;
    int32_t startRow = -1;  ///< -1, like startCol, if not allocated
    int32_t startCol = -1;
    uint32_t stream = 0;
    uint8_t dynamicMask = 0;  ///< as stored; one bit for each of the element's own columns
    uint8_t usageMask = 0;    ///< likewise
    /// Indices past the last row. DXC 1.7 gave a mesh shader's bare array one for each vertex, and its parts list them.
    std::vector<uint32_t> surplusIndices;

    bool isAllocated() const { return startRow >= 0; }
    /// As the metadata lists them: those of the rows, then the surplus.
    std::vector<uint32_t> storedIndices() const;
    /// Its number in the ViewID state, from an element-relative row and column.
    uint32_t scalar(uint32_t row, uint32_t col) const { return 4 * (startRow + row) + startCol + col; }
    /// "SV_Position", "TEXCOORD2", or "WEIGHT0-3" for several rows. A lone index 0 is left out.
    std::string displayName() const;

    friend bool operator==(const SignatureElement&, const SignatureElement&) = default;
};

/// An element's ID is its position.
using Signature = std::vector<SignatureElement>;

/// One past the last row that the stream uses: its vector count in PSV0.
uint32_t usedRows(const Signature& elements, uint32_t stream);
/// The sum over all streams.
uint32_t usedRows(const Signature& elements);

/// PatchConstant also stands for a mesh shader's primitive outputs.
enum class SignatureKind : uint8_t { Input, Output, PatchConstant };
inline constexpr std::array kSignatureKinds = {SignatureKind::Input, SignatureKind::Output,
                                               SignatureKind::PatchConstant};

/// The JSON key: "input", "output" or "patch_constant".
std::string_view nameOf(SignatureKind kind);

constexpr bool isDepthOrStencil(SemanticKind kind) {
    return kind >= SemanticKind::Depth && kind <= SemanticKind::StencilRef;
}

}  // namespace dxlens::dxil
