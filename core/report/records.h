#pragma once

#include "core/inspect/records.h"
#include "core/support/json.h"

// What the reports on shaders and on shader tables share.
namespace dxlens::report {

/// The keys "version", "flags" and "text".
Json rootSignatureJson(const rootsig::RootSignature& signature);

Json recordsJson(const raytracing::StateObject& state, std::span<const inspect::ListedRecord> records);
std::string recordText(const raytracing::StateObject& state, const inspect::ListedRecord& record);

}  // namespace dxlens::report
