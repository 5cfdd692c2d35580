#pragma once

#include "core/ir/module.h"
#include "core/support/error.h"

#include <deque>

// Turns any reducible control-flow graph into nested selections and loops, in linear time and without copying code.
//
// Blocks nest as in the dominator tree. A block with one way in goes into the arm of the branch that leads to it.
// Any other block follows the construct of its dominator, and a block outside a loop follows that loop, so lanes
// meet again wherever the graph's paths do. A jump just falls out of the constructs around it until it arrives. Where
// jumps to different blocks fall past the same place, they record their target in a variable, and a guard lets only
// the right ones in.
namespace dxlens::spirv {

struct Step;
using Sequence = llvm::SmallVector<const Step*, 4>;

struct Step {
    enum class Kind : uint8_t {
        Code,    ///< the instructions of `block`, without its terminator
        Jump,    ///< the edge from `block` to `target`, which is none when the function ends
        Branch,  ///< the terminator of `block`; each arm starts with the Jump to one of its distinct targets
        Guard,   ///< runs its one arm if the recorded target is `block`
        Loop,    ///< repeats its one arm, which starts with the header `block`
    };
    Kind kind = Kind::Code;
    ir::BlockId block;
    ir::BlockId target;
    bool recordsTarget = false;  ///< of a Jump
    bool breaksLoop = false;     ///< of a Jump: it leaves the innermost loop at once
    bool testsTarget = false;    ///< of a Loop: it repeats only if the recorded target is its header
    std::vector<Sequence> arms;
};

struct Structure {
    /// A block's position among the Code steps, and that of the last one inside the sequence that holds it.
    struct Scope {
        uint32_t position = 0;
        uint32_t last = 0;
    };
    Sequence body;
    std::deque<Step> steps;                     ///< owns them
    llvm::DenseMap<ir::BlockId, Scope> scopes;  ///< of the reachable blocks

    /// Whether the structured code still passes through `definition` on every way to `use`, which it dominates in the
    /// graph. If not, a value must go from one to the other through a variable.
    bool reaches(ir::BlockId definition, ir::BlockId use) const {
        return scopes.lookup(use).position <= scopes.lookup(definition).last;
    }
};

/// Fails on an irreducible graph, and on loops that nest absurdly deep.
Expected<Structure> structureFunction(const ir::Module& module, ir::FunctionId function);

}  // namespace dxlens::spirv
