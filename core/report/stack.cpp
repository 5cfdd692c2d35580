// PLACEHOLDER (urb)
#include "core/report/sections.h"

namespace dxlens::report {

Error addStack(Json&, const dxil::Shader&, const LibraryInputs&) {
    return Error::success();
}
Expected<std::string> stackText(const dxil::Shader&, const LibraryInputs&) {
    return std::string();
}

}  // namespace dxlens::report
