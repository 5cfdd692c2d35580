#pragma once

#include "core/rootsig/root_signature.h"

// HLSL's root-signature language.
namespace dxlens::rootsig {

/// One item, such as "CBV(b1, space=2)", without the arguments that have their default.
std::string toHlsl(const RootParameter& parameter);
std::string toHlsl(const DescriptorRange& range);
std::string toHlsl(const StaticSampler& sampler);
/// All items, one a line.
std::string toHlsl(const RootSignature& signature);

/// Takes the bare language, or HLSL that holds it in string literals: one `#define`, attribute or subobject. The result
/// has version 1.1, or 1.2 if a sampler has flags. Errors give the line and column.
Expected<RootSignature> parseRootSignature(std::string_view source);

/// A file with a serialized root signature or with text. Text gets `impliedFlags`, as the compiler gives the local flag
/// to a LocalRootSignature.
Expected<RootSignature> loadRootSignature(const std::string& path, uint32_t impliedFlags = 0);

}  // namespace dxlens::rootsig
