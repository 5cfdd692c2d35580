#include "core/support/text.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens {

std::string formatErased(std::string_view pattern, std::format_args arguments) {
    return std::vformat(pattern, arguments);
}

std::string counted(size_t count, std::string_view singular, std::string_view plural) {
    if (count == 1)
        return text("1 {}", singular);
    return plural.empty() ? text("{} {}s", count, singular) : text("{} {}", count, plural);
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
    std::string list;
    for (size_t index = 0; index < items.size(); ++index) {
        if (index > 0)
            list += index + 1 == items.size() ? text(" {} ", conjunction) : ", ";
        list += items[index];
    }
    return list;
}

bool equalsIgnoringCase(std::string_view left, std::string_view right) {
    return llvm::StringRef(left).equals_insensitive(right);
}

}  // namespace dxlens
