#include "core/dxil/signature.h"

#include "core/support/text.h"

#include <algorithm>

namespace dxlens::dxil {

std::vector<uint32_t> SignatureElement::storedIndices() const {
    std::vector<uint32_t> stored = indices;
    stored.insert(stored.end(), surplusIndices.begin(), surplusIndices.end());
    return stored;
}

std::string SignatureElement::displayName() const {
    if (indices.size() > 1)
        return text("{}{}-{}", semantic, indices.front(), indices.back());
    return indices.empty() || indices.front() == 0 ? semantic : text("{}{}", semantic, indices.front());
}

std::string_view nameOf(SignatureKind kind) {
    static constexpr std::string_view kNames[] = {"input", "output", "patch_constant"};
    return kNames[static_cast<size_t>(kind)];
}

uint32_t usedRows(const Signature& elements, uint32_t stream) {
    uint32_t rows = 0;
    for (const SignatureElement& element : elements)
        if (element.isAllocated() && element.stream == stream)
            rows = std::max(rows, element.startRow + element.rows);
    return rows;
}

uint32_t usedRows(const Signature& elements) {
    uint32_t rows = 0;
    for (uint32_t stream = 0; stream < kMaxStreams; ++stream)
        rows += usedRows(elements, stream);
    return rows;
}

}  // namespace dxlens::dxil
