#pragma once

#include "core/dxil/finding.h"
#include "core/urb/layout.h"
#include "core/urb/message.h"

namespace dxlens::urb {

struct Lowering {
    std::vector<Message> messages;  ///< in program order, unmerged
    std::vector<Finding> findings;  ///< without their file
};

/// Gives each access of a vertex, hull, domain or geometry shader its offset and mask, and adds the padding writes.
Lowering lowerAccesses(dxil::Stage stage, const std::vector<Access>& accesses, const ChainLayout& layout,
                       bool padsFactors = true);

/// The blocks that write every factor of the domain with a constant index, and no other. Only they get padding.
std::vector<ir::BlockId> blocksWithAllFactors(const std::vector<Access>& accesses, dxil::TessDomain domain);

}  // namespace dxlens::urb
