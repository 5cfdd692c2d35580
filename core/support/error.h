#pragma once

#include "core/support/text.h"

#include <llvm/Support/Error.h>
#include <string>
#include <utility>

namespace dxlens {

using llvm::Error;
using llvm::Expected;

Error failureFromText(const std::string& message);

/// An error for the user: say what is wrong, where, and what to do next.
template <class... Args>
Error failure(std::format_string<const Args&...> pattern, const Args&... arguments) {
    return failureFromText(text(pattern, arguments...));
}

/// Puts "`place`: " in front of an error's message. Success passes through.
Error within(std::string_view place, Error error);

template <class T>
Expected<T> within(std::string_view place, Expected<T> result) {
    if (result)
        return result;
    return within(place, result.takeError());
}

/// Consumes the error.
std::string messageOf(Error error);

}  // namespace dxlens

/// Returns from the enclosing function if `error` is one.
#define DXLENS_TRY(error)                                                                                              \
    do {                                                                                                               \
        if (::llvm::Error dxlensError = (error))                                                                       \
            return dxlensError;                                                                                        \
    } while (false)

#define DXLENS_PASTE_EXPANDED(left, right) left##right
#define DXLENS_PASTE(left, right) DXLENS_PASTE_EXPANDED(left, right)

/// `DXLENS_ASSIGN(const T name, expected);` unwraps a value or returns its error. It is several statements.
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration
#define DXLENS_ASSIGN(target, ...) DXLENS_ASSIGN_VIA(DXLENS_PASTE(dxlensResult, __LINE__), target, __VA_ARGS__)
#define DXLENS_ASSIGN_VIA(result, target, ...)                                                                         \
    auto result = (__VA_ARGS__);                                                                                       \
    if (!result)                                                                                                       \
        return result.takeError();                                                                                     \
    target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)
