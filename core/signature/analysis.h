#pragma once

#include "core/signature/masks.h"
#include "core/signature/packer.h"

namespace dxlens::signature {

/// One signature as it is stored, what the code does with it, and what each packer makes of it.
struct SignatureAnalysis {
    dxil::SignatureKind kind = dxil::SignatureKind::Input;
    Site site;
    dxil::Signature elements;
    SignatureUse use;
    std::array<Packing, 2> packings;

    const Packing& packing(Strategy strategy) const { return packings[static_cast<size_t>(strategy)]; }
    dxil::Signature packedBy(Strategy strategy) const { return movedTo(elements, packing(strategy).locations); }
    /// The container does not record its packer, so this compares the locations.
    bool matches(Strategy strategy) const { return packing(strategy).locations == locationsOf(elements); }
    /// Prefix-stable if both match; nothing after a patch or another compiler.
    std::optional<Strategy> compiledWith() const;
    /// False where the point fixes every location, as for vertex inputs and render targets.
    bool isPacked() const;
};

SignatureAnalysis analyzeSignature(dxil::SignatureKind kind, Site site, dxil::Signature elements, SignatureUse use);

/// By SignatureKind.
std::array<SignatureAnalysis, 3> analyzeSignatures(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// "Outputs", or "Outputs, stream 1" where there are several.
std::string titleOf(const SignatureAnalysis& analysis, uint32_t stream);
/// "7 of 32 rows; optimized packing would save 2".
std::string summarize(const SignatureAnalysis& analysis, uint32_t stream);

/// The streams that have elements, ascending.
std::vector<uint32_t> streamsOf(const dxil::Signature& elements);

}  // namespace dxlens::signature
