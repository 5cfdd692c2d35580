#pragma once

#include <optional>
#include <span>
#include <string>

namespace dxlens {

/// The known word that `word` is most likely a misspelling of: it differs only in case and separators, by an ending
/// such as "ed", or by a slip or two. A word that starts with a mark, such as "_expect", was set aside on purpose.
std::optional<std::string> nearMiss(std::string_view word, std::span<const std::string> known);

}  // namespace dxlens
