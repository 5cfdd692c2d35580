// PLACEHOLDER (urb)
#include "core/report/sections.h"

namespace dxlens::report {

void addUrb(Json&, const dxil::Shader&, const dxil::EntryPoint&) {}
std::string urbText(const dxil::Shader&, const dxil::EntryPoint&) {
    return {};
}

}  // namespace dxlens::report
