#pragma once

#include "core/patch/passes/repack/nets.h"

namespace dxlens::patch {

/// The part of an element that must stay declared. All masks count from the element's own first row and column.
struct Need {
    uint32_t rows = 0;  ///< a mask, of one unbroken run
    uint8_t columns = 0;
    /// The columns that it or any element wired to it needs. Both stages close up the others, and so stay in line.
    uint8_t sharedColumns = 0;

    bool isEmpty() const { return columns == 0; }
    /// Its own columns, and those of the shared ones that lie before them.
    uint8_t declaredColumns() const;
    /// What the semantic gains if columns close up, such as "_ZW"; else empty. Stages link by name, so without it a
    /// shader that expects other columns there would link, and read the wrong ones.
    std::string suffix() const;
    friend bool operator==(const Need&, const Need&) = default;
};

/// Of one stage: by signature, then by element ID.
struct Needs {
    std::array<std::vector<Need>, 3> signatures;

    Need& of(dxil::SignatureKind kind, uint32_t element) { return signatures[static_cast<size_t>(kind)][element]; }
    const Need& of(dxil::SignatureKind kind, uint32_t element) const {
        return signatures[static_cast<size_t>(kind)][element];
    }
};

/// What the consumers' code and the hardware read of a net, for each of its shaders. Elements outside it are needed
/// whole.
std::map<size_t, Needs> findNeeds(std::span<const dxil::Shader> shaders, const Net& net);

}  // namespace dxlens::patch
