#pragma once

#include "core/signature/wires.h"

namespace dxlens::signature {

/// Why two stages packed one semantic in different places.
struct ShiftCause {
    std::string reason;  ///< follows "because"; empty if the declarations do not explain it
    std::string fix;
};

/// Finds the differences between the two declarations, and blames those without which the wire's element would move.
ShiftCause findShiftCause(const dxil::Shader& producer, const dxil::Shader& consumer, const Link& link,
                          const Wire& misplaced);

}  // namespace dxlens::signature
