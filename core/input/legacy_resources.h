#pragma once

#include "core/dxil/resource.h"
#include "core/support/bytes.h"

#include <optional>

namespace dxlens::input {

/// The resource that an instruction of shader model 4 or 5 declares; nothing for any other instruction. From model 5.1
/// on, a declaration `hasRange`: it gives a first and a last register and a space. The result has no ID and no name.
std::optional<dxil::Resource> declaredResource(uint32_t token, ByteReader operands, bool hasRange);

}  // namespace dxlens::input
