#include "core/report/inspection.h"

using namespace dxlens;

std::string useInspection(const dxil::Shader& shader) {
    Expected<Json> json = report::inspectionJson(shader);
    return json ? json->at("stage").dump() : messageOf(json.takeError());
}
