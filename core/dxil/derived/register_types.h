#pragma once

#include "core/container/signature_part.h"
#include "core/dxil/enums.h"

// How the container's signatures name what the module's signatures say, both ways.
namespace dxlens::dxil {

/// A tessellation factor has one name for each domain; an isoline's two rows have one each.
container::SystemValue systemValueOf(SemanticKind kind, TessDomain domain, uint32_t row);
SemanticKind semanticKindOf(container::SystemValue value);

container::RegisterType registerTypeOf(ComponentType type);
container::MinPrecision minPrecisionOf(ComponentType type);
ComponentType componentTypeOf(container::RegisterType type, container::MinPrecision precision);

}  // namespace dxlens::dxil
