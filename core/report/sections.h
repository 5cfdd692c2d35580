#pragma once

#include "core/dxil/shader.h"
#include "core/raytracing/application_state.h"
#include "core/support/explanation.h"
#include "core/support/json.h"

// Each subject's share of `inspect` and `explain`. A subject that does not apply adds nothing. A library's entry
// points get the per-entry sections too, under "entries".
namespace dxlens::report {

/// "signatures" and "packing".
void addSignatures(Json& json, const dxil::Shader& shader, const dxil::EntryPoint& entry);
std::string signaturesText(const dxil::Shader& shader, const dxil::EntryPoint& entry);
Explanation explainPlacement(const dxil::Shader& shader, const dxil::EntryPoint& entry, dxil::SignatureKind kind,
                             uint32_t element);

/// "view_id".
void addViewId(Json& json, const dxil::Shader& shader, const dxil::EntryPoint& entry);
std::string viewIdText(const dxil::Shader& shader, const dxil::EntryPoint& entry);
std::vector<Explanation> explainDependencies(const dxil::Shader& shader, const dxil::EntryPoint& entry,
                                             dxil::SignatureKind kind, uint32_t element);

/// "urb".
void addUrb(Json& json, const dxil::Shader& shader, const dxil::EntryPoint& entry);
std::string urbText(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// "records", the root signatures and subobjects, and "bound_by" in each item of "resources", which is already there.
/// Fails only on a damaged part, or on subobjects that cannot be used.
Error addRecords(Json& json, const dxil::Shader& shader, const raytracing::ApplicationState& application);
Expected<std::string> recordsText(const dxil::Shader& shader, const raytracing::ApplicationState& application);
/// For an export, a hit group or a resource of this name.
Expected<std::vector<Explanation>>
explainRecords(const dxil::Shader& shader, const raytracing::ApplicationState& application, std::string_view name);

/// "stack" and "pipeline_stack_bytes".
Error addStack(Json& json, const dxil::Shader& shader, const raytracing::ApplicationState& application);
Expected<std::string> stackText(const dxil::Shader& shader, const raytracing::ApplicationState& application);

}  // namespace dxlens::report
