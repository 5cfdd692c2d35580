#pragma once

#include "core/raytracing/shader_tables.h"
#include "core/report/sections.h"

// What the reports on records, stack frames and shader tables share.
namespace dxlens::report {

/// The keys "version", "flags" and "text".
Json rootSignatureJson(const rootsig::RootSignature& signature);

/// Without those of shaders in no hit group, unless a table holds them or there are no groups at all.
std::vector<raytracing::Record> listedRecords(const raytracing::StateObject& state,
                                              const raytracing::ShaderTables* tables = nullptr);

Json recordsJson(const raytracing::StateObject& state, std::span<const raytracing::Record> records);
std::string recordText(const raytracing::StateObject& state, const raytracing::Record& record);

}  // namespace dxlens::report
