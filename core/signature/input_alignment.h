#pragma once

#include "core/signature/wires.h"
#include "core/support/error.h"

namespace dxlens::signature {

/// Fails on the first fault of the link that is not a matter of location.
Error requireOnlyMisplacements(const dxil::Shader& producer, const dxil::Shader& consumer, const Link& link);

/// The consumer's signatures with each input in the registers where the producer writes it, or why no move gives that.
Expected<std::array<dxil::Signature, 3>> alignInputs(const dxil::Shader& producer, const dxil::Shader& consumer,
                                                     const Link& link);

}  // namespace dxlens::signature
