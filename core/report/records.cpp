// PLACEHOLDER (rays)
#include "core/report/sections.h"

namespace dxlens::report {

Error addRecords(Json&, const dxil::Shader&, const LibraryInputs&) {
    return Error::success();
}
Expected<std::string> recordsText(const dxil::Shader&, const LibraryInputs&) {
    return std::string();
}
Expected<std::vector<Explanation>> explainRecords(const dxil::Shader&, const LibraryInputs&, std::string_view) {
    return std::vector<Explanation>();
}

}  // namespace dxlens::report
