#include "core/debug/assigned.h"

#include "core/support/identifiers.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::debug {
namespace {

/// Takes "[...]" or ".name" off the end, or else the name itself.
llvm::StringRef takeLastPart(llvm::StringRef& code) {
    code = code.rtrim();
    size_t start = code.size();
    if (code.ends_with("]")) {
        for (int depth = 0; start > 0 && (depth > 0 || start == code.size()); --start)
            depth += code[start - 1] == ']' ? 1 : code[start - 1] == '[' ? -1 : 0;
    } else {
        while (start > 0 && isNameCharacter(code[start - 1]))
            --start;
        start -= start > 0 && code[start - 1] == '.' ? 1 : 0;
    }
    const llvm::StringRef part = code.substr(start);
    code = code.take_front(start);
    return part;
}

Assigned pathBefore(llvm::StringRef code) {
    Assigned path;
    while ((path.name = takeLastPart(code)).starts_with(".") || path.name.starts_with("["))
        path.parts.insert(path.parts.begin(), path.name);
    return path;
}

/// Nothing if it is computed.
std::optional<size_t> indexIn(llvm::StringRef part) {
    size_t index = 0;
    return part.starts_with("[") && llvm::to_integer(part.drop_front().drop_back().trim(), index, 10)
               ? std::optional(index)
               : std::nullopt;
}

/// `written` is all that is left of the assignment's parts, and `own` one part of a component's path.
bool fits(llvm::ArrayRef<llvm::StringRef> written, llvm::StringRef own) {
    const llvm::StringRef part = written.front();
    const size_t axis = own.size() == 2 ? llvm::StringRef("xyzw").find(own[1]) : llvm::StringRef::npos;
    if (own.size() == 4 && own.starts_with("._") && llvm::isDigit(own[2])) {
        const size_t row = own[2] - '1';
        const size_t column = own[3] - '1';
        if (part.starts_with("."))
            return part.contains(own.drop_front()) ||
                   part.contains("_m" + std::to_string(row) + std::to_string(column));
        const std::string asAxis = {'.', "xyzw"[column % 4]};
        return indexIn(part).value_or(row) == row && (written.size() == 1 || fits(written.drop_front(), asAxis));
    }
    if (part.starts_with("["))
        return !indexIn(part) || indexIn(part) == indexIn(own).value_or(axis);
    const bool isSwizzle =
        axis != llvm::StringRef::npos && part.find_first_not_of(".xyzwrgba") == llvm::StringRef::npos;
    return isSwizzle ? part.contains(own[1]) || part.contains("rgba"[axis]) : part == own;
}

}  // namespace

bool Assigned::reaches(llvm::StringRef path) const {
    const std::vector<llvm::StringRef> own = pathBefore(path).parts;
    for (size_t depth = 0; depth < std::min(own.size(), parts.size()); ++depth)
        if (!fits(llvm::ArrayRef(parts).drop_front(depth), own[depth]))
            return false;
    return true;
}

std::optional<Assigned> assignedAt(llvm::StringRef line, size_t column) {
    const llvm::StringRef rest = line.substr(column - 1);
    const size_t sign = rest.starts_with("<<") || rest.starts_with(">>")                      ? 2
                        : !rest.empty() && llvm::StringRef("+-*/%&|^").contains(rest.front()) ? 1
                                                                                              : 0;
    if (!rest.substr(sign).starts_with("=") || rest.substr(sign).starts_with("=="))
        return std::nullopt;
    Assigned assigned = pathBefore(line.take_front(column - 1));
    return assigned.name.empty() ? std::nullopt : std::optional(std::move(assigned));
}

std::vector<Assigned> assignedIn(llvm::StringRef line) {
    std::vector<Assigned> all;
    line = line.split("//").first;
    for (size_t column = 1; column <= line.size(); ++column)
        if (std::optional<Assigned> assigned = assignedAt(line, column))
            all.push_back(std::move(*assigned));
    return all;
}

}  // namespace dxlens::debug
