#pragma once

#include "core/raytracing/records.h"
#include "core/report/json.h"

// One record, as `inspect` and `sbt` both report it.
namespace dxlens::report {

Json recordJson(const raytracing::StateObject& state, const raytracing::Record& record);
std::string recordText(const raytracing::StateObject& state, const raytracing::Record& record);

}  // namespace dxlens::report
