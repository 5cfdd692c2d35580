#include "core/dxil/signature.h"

#include "core/support/text.h"

namespace dxlens::dxil {

std::string SignatureElement::displayName() const {
    if (indices.size() > 1)
        return text("{}{}-{}", semantic, indices.front(), indices.back());
    return indices.empty() || indices.front() == 0 ? semantic : text("{}{}", semantic, indices.front());
}

std::string_view nameOf(SignatureKind kind) {
    static constexpr std::string_view kNames[] = {"input", "output", "patch_constant"};
    return kNames[static_cast<size_t>(kind)];
}

}  // namespace dxlens::dxil
