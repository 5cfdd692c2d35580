// PLACEHOLDER (signature)
#include "core/report/sections.h"

namespace dxlens::report {

void addSignatures(Json&, const dxil::Shader&, const dxil::EntryPoint&) {}
std::string signaturesText(const dxil::Shader&, const dxil::EntryPoint&) {
    return {};
}
Explanation explainPlacement(const dxil::Shader&, const dxil::EntryPoint&, dxil::SignatureKind, uint32_t) {
    return {};
}

}  // namespace dxlens::report
