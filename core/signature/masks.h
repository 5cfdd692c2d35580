#pragma once

#include "core/dxil/shader.h"

namespace dxlens::signature {

/// One bit for each of an element's own columns, all rows merged. An access under a condition counts.
struct Masks {
    uint8_t usage = 0;
    uint8_t dynamic = 0;  ///< accessed with a row that is not constant
    friend bool operator==(const Masks&, const Masks&) = default;
};

/// What the code does with one element.
struct ElementUse {
    /// What DXC stores. Its usage misses callees, output control points, the eval ops and attributeAtVertex.
    Masks dxc;
    Masks actual;
    uint8_t read = 0;
    uint8_t written = 0;
    std::array<uint8_t, dxil::kSignatureRows> usageByRow = {};  ///< a dynamic access counts for every row
    std::vector<ir::ValueId> accesses;
};

/// By element ID.
using SignatureUse = std::vector<ElementUse>;

struct EntryUse {
    std::array<SignatureUse, 3> signatures;

    const SignatureUse& operator[](dxil::SignatureKind kind) const { return signatures[static_cast<size_t>(kind)]; }
    SignatureUse& operator[](dxil::SignatureKind kind) { return signatures[static_cast<size_t>(kind)]; }
};

/// From the code. A shader without DXIL code gets the masks that its elements hold.
EntryUse analyzeUse(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// Sets every element's masks to what DXC would store for the code as it is now: no usage before validator 1.5, and
/// nothing at all in a library.
void refreshMasks(dxil::Shader& shader);

/// The mask of `count` columns, from the first.
constexpr uint8_t fullMask(uint32_t count) {
    return static_cast<uint8_t>((1U << count) - 1);
}

/// "xz" for 0b0101; `firstCol` shifts an element's mask to its register.
std::string columnLetters(uint8_t mask, int32_t firstCol = 0);

}  // namespace dxlens::signature
