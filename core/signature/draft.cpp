#include "core/signature/draft.h"

#include "core/signature/validity.h"

#include <algorithm>
#include <numeric>

namespace dxlens::signature {
namespace {

dxil::Signature packedElements(const Draft& draft, Site site) {
    dxil::Signature elements;
    for (const DraftMember& member : draft)
        elements.push_back(member.element);
    return movedTo(elements, pack(elements, site, Strategy::PrefixStable).locations);
}

/// Faults first, then rows.
std::pair<size_t, uint32_t> costOf(const Draft& draft, Site site) {
    const dxil::Signature elements = packedElements(draft, site);
    return {checkSignature(elements, site).size(), usedRows(elements)};
}

}  // namespace

Draft draftOf(const dxil::Signature& elements, uint32_t stream) {
    Draft draft;
    for (uint32_t id = 0; id < elements.size(); ++id)
        if (elements[id].stream == stream)
            draft.push_back({id, elements[id]});
    return draft;
}

void setType(dxil::SignatureElement& element, dxil::ComponentType type, Point point) {
    const dxil::Interpolation declared =
        dxil::isFloat(element.type) ? element.interpolation : dxil::Interpolation::Undefined;
    element.type = type;
    element.interpolation = storedMode(element, declared, point);
}

void setRows(dxil::SignatureElement& element, uint32_t rows) {
    element.rows = std::clamp(rows, 1U, dxil::kSignatureRows);
    element.indices.resize(element.rows);
    std::iota(element.indices.begin(), element.indices.end(), element.indices.front());
}

Draft sortedForPacking(const Draft& draft, Site site) {
    const Packing optimized = pack(packedElements(draft, site), site, Strategy::Optimized);
    Draft sorted;
    for (const Step& step : optimized.steps)
        sorted.push_back(draft[step.element]);
    for (uint32_t position = 0; position < draft.size(); ++position)
        if (!optimized.stepOf(position))
            sorted.push_back(draft[position]);
    return costOf(sorted, site) < costOf(draft, site) ? sorted : draft;
}

SignatureAnalysis analyzeDraft(const SignatureAnalysis& original, const Draft& draft) {
    SignatureUse use;
    for (const auto& [id, element] : draft) {
        ElementUse& kept = use.emplace_back(original.use[id]);
        // What the code would do with another size is unknown, so all of it counts as used.
        if (element.rows != original.elements[id].rows || element.cols != original.elements[id].cols) {
            const uint8_t all = fullMask(element.cols);
            kept = {.dxc = {all}, .actual = {all}, .read = all, .written = all};
            kept.usageByRow.fill(all);
        }
    }
    return analyzeSignature(original.kind, original.site, packedElements(draft, original.site), std::move(use));
}

}  // namespace dxlens::signature
