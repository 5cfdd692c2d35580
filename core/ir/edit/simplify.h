#pragma once

#include "core/ir/module.h"

#include <functional>

namespace dxlens::ir {

/// One step of a simplification, reported while `instruction` is still in place.
struct Simplification {
    enum class Kind : uint8_t {
        Folded,         ///< replaced by `replacement`
        BranchDecided,  ///< a conditional branch or switch became a jump
        Unreachable,
        Unused,
        JumpRemoved,  ///< two blocks were joined
    };
    Kind kind;
    ValueId instruction;
    ValueId replacement;
};

struct SimplifyHooks {
    /// Folds a call, which the IR alone cannot; gives none if it does not fold.
    std::function<ValueId(Module&, ValueId call)> foldCall;
    std::function<void(const Simplification&)> report;
    bool keepsBranches = false;  ///< even where the condition has become a constant
    /// Otherwise half and i16 are minimum precisions, which a GPU may compute in 32 bits, so nothing in them is folded.
    bool hasExact16BitTypes = false;
};

/// The value that an instruction always has, or none. It never guesses at undefined results, and never rounds,
/// as GPUs round, fuse and divide in more than one way.
ValueId foldInstruction(Module& module, ValueId instruction);

/// Whether an instruction matters even if its result is unused.
bool hasSideEffects(const Module& module, ValueId instruction);

struct Replacement {
    ValueId instruction;
    ValueId constant;
};

/// Makes the replacements, then folds what follows from them, decides branches and removes the blocks that nothing
/// reaches any more. Code that they do not affect stays as it is.
void propagateConstants(Module& module, FunctionId function, llvm::ArrayRef<Replacement> replacements,
                        const SimplifyHooks& hooks = {});

/// Removes instructions that no side effect or branch needs: cycles of phis and arrays that are only written too.
void removeDeadCode(Module& module, FunctionId function, const SimplifyHooks& hooks = {});

/// Removes unreachable blocks and branches that decide nothing, joins straight runs of blocks, and repeats that with
/// `removeDeadCode` until nothing changes.
void cleanUp(Module& module, FunctionId function, const SimplifyHooks& hooks = {});

/// Removes uncalled declarations, and internal functions and variables that nothing uses; the validator refuses them.
/// Functions in `keep` stay, and so do those that metadata names.
void removeUnusedSymbols(Module& module, llvm::ArrayRef<FunctionId> keep = {});

}  // namespace dxlens::ir
