#pragma once

#include <format>
#include <span>
#include <string>
#include <string_view>

namespace dxlens {

std::string formatErased(std::string_view pattern, std::format_args arguments);

/// std::format, with the formatter compiled once instead of in every file.
template <class... Args>
std::string text(std::format_string<const Args&...> pattern, const Args&... arguments) {
    return formatErased(pattern.get(), std::make_format_args(arguments...));
}

/// "1 row", "7 rows". Give `plural` where adding an s is wrong.
std::string counted(size_t count, std::string_view singular, std::string_view plural = {});

/// "a", "a and b", "a, b and c".
std::string listed(std::span<const std::string> items, std::string_view conjunction = "and");

bool equalsIgnoringCase(std::string_view left, std::string_view right);

}  // namespace dxlens
