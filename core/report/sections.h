#pragma once

#include "core/inspect/inspection.h"
#include "core/support/json.h"

// Each subject's share of `inspect`. A subject that does not apply adds nothing. A library's entry points get the
// per-entry sections too, under "entries".
namespace dxlens::report {

/// "signatures" and "packing".
void addSignatures(Json& json, const inspect::EntryInspection& inspected);
std::string signaturesText(const inspect::EntryInspection& inspected);

/// "view_id".
void addViewId(Json& json, const dxil::Shader& shader, const inspect::EntryInspection& inspected);
std::string viewIdText(const inspect::EntryInspection& inspected);

/// "urb".
void addUrb(Json& json, const inspect::EntryInspection& inspected);
std::string urbText(const inspect::EntryInspection& inspected);

/// "records", the root signatures and subobjects.
void addRecords(Json& json, const inspect::Inspection& inspection);
std::string recordsText(const inspect::Inspection& inspection);

/// "stack" and "pipeline_stack_bytes".
void addStack(Json& json, const inspect::Inspection& inspection);
std::string stackText(const inspect::Inspection& inspection);

/// "constant_buffers".
void addConstantBuffers(Json& json, const inspect::Inspection& inspection);
/// "layouts" and "groupshared_bytes", and the stride and members of each structured buffer in "resources".
void addLayouts(Json& json, const inspect::Inspection& inspection);
/// Of both.
std::string constantBuffersText(const inspect::Inspection& inspection);

}  // namespace dxlens::report
