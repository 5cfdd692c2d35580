#pragma once

#include "core/support/explanation.h"
#include "core/urb/chain.h"

namespace dxlens::urb {

inline constexpr std::string_view kModelNote =
    "Intel's DXIL front end is not public, so this layout and these message counts are a model of its compiler.";

/// One sentence with the main size and the message counts.
std::string summarize(const Chain& chain);

Explanation explainEntry(const Chain& chain, const Entry& entry);
/// `dword` must lie inside the entry's slots.
Explanation explainDword(const Chain& chain, const Entry& entry, uint32_t dword);
Explanation explainMessage(const Chain& chain, const ChainStage& stage, const Message& message);

}  // namespace dxlens::urb
