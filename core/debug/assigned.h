#pragma once

#include <llvm/ADT/StringRef.h>
#include <optional>
#include <vector>

// DXC's debug information leaves out some assignments to parts of a variable, and would so keep the old value alive.
// The HLSL tells of them.
namespace dxlens::debug {

/// The left side of an assignment. It refers to the line's text.
struct Assigned {
    llvm::StringRef name;
    std::vector<llvm::StringRef> parts;  ///< ".uv", "[i + 1]"

    /// Whether it may include the component with this path. A computed index may be any.
    bool reaches(llvm::StringRef path) const;
};

/// Nothing unless an operator such as `=` or `+=` begins at that column, counted from 1.
std::optional<Assigned> assignedAt(llvm::StringRef line, size_t column);
std::vector<Assigned> assignedIn(llvm::StringRef line);

}  // namespace dxlens::debug
