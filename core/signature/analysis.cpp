#include "core/signature/analysis.h"

#include "core/support/text.h"

#include <algorithm>

namespace dxlens::signature {

std::optional<Strategy> SignatureAnalysis::compiledWith() const {
    for (const Strategy strategy : kStrategies)
        if (matches(strategy))
            return strategy;
    return std::nullopt;
}

bool SignatureAnalysis::isPacked() const {
    const PackingKind packingKind = packingKindOf(site.point);
    return packingKind == PackingKind::Vertex || packingKind == PackingKind::PatchConstant;
}

SignatureAnalysis analyzeSignature(dxil::SignatureKind kind, Site site, dxil::Signature elements, SignatureUse use) {
    std::array packings = {pack(elements, site, Strategy::PrefixStable), pack(elements, site, Strategy::Optimized)};
    return {kind, site, std::move(elements), std::move(use), std::move(packings)};
}

std::array<SignatureAnalysis, 3> analyzeSignatures(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    EntryUse uses = analyzeUse(shader, entry);
    std::array<SignatureAnalysis, 3> analyses;
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
        analyses[static_cast<size_t>(kind)] =
            analyzeSignature(kind, siteOf(shader, entry, kind), entry.signature(kind), std::move(uses[kind]));
    return analyses;
}

std::string titleOf(const SignatureAnalysis& analysis, uint32_t stream) {
    const std::string_view title = titleOf(analysis.site.point);
    const bool hasStreams = stream != 0 || streamsOf(analysis.elements).size() > 1;
    return hasStreams ? text("{}, stream {}", title, stream) : std::string(title);
}

std::string summarize(const SignatureAnalysis& analysis, uint32_t stream) {
    const uint32_t rows = usedRows(analysis.elements, stream);
    if (packingKindOf(analysis.site.point) == PackingKind::Target)
        return text("{} of 8 render targets", rows);
    std::string used = text("{} of {} rows", rows, dxil::kSignatureRows);
    if (!analysis.isPacked() || rows == 0)
        return used;
    for (const Strategy strategy : {Strategy::Optimized, Strategy::PrefixStable}) {
        const uint32_t packedRows = usedRows(analysis.packedBy(strategy), stream);
        if (packedRows < rows && analysis.packing(strategy).isComplete())
            return text("{}; {} packing would save {}", used, nameOf(strategy), rows - packedRows);
    }
    return used + (analysis.compiledWith() == Strategy::Optimized ? ", with optimized packing"
                                                                  : "; optimized packing would save none");
}

std::vector<uint32_t> streamsOf(const dxil::Signature& elements) {
    std::vector<uint32_t> streams;
    for (uint32_t stream = 0; stream < dxil::kMaxStreams; ++stream)
        if (std::ranges::count(elements, stream, &dxil::SignatureElement::stream) > 0)
            streams.push_back(stream);
    return streams;
}

}  // namespace dxlens::signature
