#pragma once

#include "core/dxil/shader.h"

#include <span>

namespace dxlens::diff {

enum class Status : uint8_t { Same, Added, Removed, Changed };
/// "same", "added", "removed" or "changed".
std::string_view nameOf(Status status);

/// One side of a row: an instruction, a block's label, or nothing.
struct Place {
    ir::BlockId block;
    ir::ValueId instruction;
};

struct Row {
    Status status = Status::Same;
    Place before;
    Place after;

    bool isLabel() const { return !before.instruction && !after.instruction; }
};

/// Of instructions; labels do not count.
struct Counts {
    size_t added = 0;
    size_t removed = 0;
    size_t changed = 0;

    size_t total() const { return added + removed + changed; }
    Counts& operator+=(const Counts& other);
};

struct FunctionDiff {
    std::string name;
    ir::FunctionId before;  ///< none if the function is new
    ir::FunctionId after;
    std::vector<Row> rows;
    Counts counts;
};

enum class Kinship : uint8_t {
    Unrelated,
    Patched,  ///< `after` is an edited copy of `before`, so equal IDs name the same instruction
};

/// One side is none if the variable is new or gone.
struct GlobalPair {
    ir::ValueId before;
    ir::ValueId after;
};

/// Every defined function of either shader, aligned. Instructions are the same if they do the same to operands that
/// are paired, so an inserted instruction changes only its direct users. Numbers, names and debug information are no
/// difference.
std::vector<FunctionDiff> compareCode(const dxil::Shader& before, const dxil::Shader& after,
                                      std::span<const GlobalPair> globals, Kinship kinship);

/// A run of rows to show, with the unchanged ones around it.
struct Hunk {
    size_t first = 0;
    size_t end = 0;
};
std::vector<Hunk> hunksOf(const FunctionDiff& function, size_t contextRows);

}  // namespace dxlens::diff
