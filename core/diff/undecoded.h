#pragma once

#include "core/dxil/shader.h"
#include "core/support/explanation.h"

// What dxil::Shader leaves undecoded in the module, spelled so that it can be compared.
namespace dxlens::diff {

/// The text attributes of an entry point's function, and the properties that EntryPoint has no member for.
std::vector<Fact> otherProperties(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// For each payload struct, which stages may read and write its members.
std::vector<Fact> payloadAccess(const ir::Module& module);

/// A structured buffer's element, without the names of structs: "{<3 x float>, i32}".
std::string elementLayout(const ir::Module& module, const dxil::Resource& resource);

}  // namespace dxlens::diff
