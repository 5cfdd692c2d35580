#pragma once

#include "core/signature/point.h"

namespace dxlens::signature {

/// A rule of LLVM's signature analysis that a module breaks. They are numbered 1 to 43, in the order of checking.
struct BrokenRule {
    int number = 0;
    std::string fault;
    std::string fix;
    std::string subject;
    ir::ValueId instruction;
};

/// Nothing while all is well.
using Verdict = std::optional<BrokenRule>;

/// Rules 6 to 36: decodes one list of a record. `site.point` is None for a stage that may have no elements.
Verdict readElementList(const ir::Module& module, ir::MetadataId list, Site site, dxil::Signature& elements);

}  // namespace dxlens::signature
