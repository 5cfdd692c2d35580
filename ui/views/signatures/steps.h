#pragma once

#include "ui/picture/picture.h"
#include "ui/views/signatures/model.h"

namespace dxlens::ui::signatures {

/// A packer's work on one sheet. Both must outlive it.
struct Walk {
    Walk(const Sheet& walked, signature::Strategy packer);

    const Sheet& sheet;
    signature::Strategy strategy;
    std::vector<const signature::Step*> steps;
};

/// "Step 3 of 6: ID goes to register 2.x, after 5 refused spots."
std::string describeStep(const Walk& walk, size_t step);

/// The queue of elements, and the grid after a step with every spot that was refused on the way. Regions are named
/// "queue/ID", "grid/ID" and "refused/1.y", or "refused/1" for a whole row; those of the queue have their step as their
/// tag.
Picture layOutStep(const Walk& walk, size_t step, Size room);

}  // namespace dxlens::ui::signatures
