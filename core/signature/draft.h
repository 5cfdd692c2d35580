#pragma once

#include "core/signature/analysis.h"

// A draft is one stream of a signature as the user has rearranged it, to see what the packers would do.
namespace dxlens::signature {

struct DraftMember {
    uint32_t original = 0;  ///< its ID in the shader
    dxil::SignatureElement element;
    friend bool operator==(const DraftMember&, const DraftMember&) = default;
};

/// In declaration order.
using Draft = std::vector<DraftMember>;

Draft draftOf(const dxil::Signature& elements, uint32_t stream);

/// Keeps the mode what DXC would store: an integer is not interpolated, and a float that was one goes back to linear.
void setType(dxil::SignatureElement& element, dxil::ComponentType type, Point point);
/// The semantic indices count on from the first.
void setRows(dxil::SignatureElement& element, uint32_t rows);

/// The order in which DXC's default packer needs the fewest rows, of those that are tried; never a worse one.
Draft sortedForPacking(const Draft& draft, Site site);

/// The members at their prefix-stable locations, with the use that the code makes of the originals.
SignatureAnalysis analyzeDraft(const SignatureAnalysis& original, const Draft& draft);

}  // namespace dxlens::signature
