// PLACEHOLDER (viewid)
#include "core/report/sections.h"

namespace dxlens::report {

void addViewId(Json&, const dxil::Shader&, const dxil::EntryPoint&) {}
std::string viewIdText(const dxil::Shader&, const dxil::EntryPoint&) {
    return {};
}
std::vector<Explanation> explainDependencies(const dxil::Shader&, const dxil::EntryPoint&, dxil::SignatureKind,
                                             uint32_t) {
    return {};
}

}  // namespace dxlens::report
