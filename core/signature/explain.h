#pragma once

#include "core/signature/analysis.h"
#include "core/support/explanation.h"

namespace dxlens::signature {

/// Of the refused spots that start in one row, the one that says the most. A step's final row is left out.
std::vector<Refusal> refusedRows(const Step& step);

/// "reads xy, never z", "writes xyzw, indexed dynamically", "never read".
std::string describeUse(const SignatureAnalysis& analysis, uint32_t element);

/// Why an element lies where a packer puts it, or, without a strategy, where the shader has it.
Explanation explainElement(const SignatureAnalysis& analysis, uint32_t element, std::optional<Strategy> strategy = {});

/// Why a packer does not put an element where a student has; empty if it does. A column of -1 stands for any.
std::string objectionToSpot(const dxil::Signature& elements, Site site, const Packing& packing, uint32_t element,
                            Location spot);

Explanation explainRefusal(const SignatureAnalysis& analysis, uint32_t element, const Refusal& refusal);

}  // namespace dxlens::signature
