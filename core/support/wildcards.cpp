#include "core/support/wildcards.h"

#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Unicode.h>

namespace dxlens {
namespace {

constexpr const char* kSlashes = "/\\";

std::wstring foldedCharacters(llvm::StringRef name) {
    std::wstring characters;
    llvm::ConvertUTF8toWide(name, characters);
    for (wchar_t& character : characters)
        character = static_cast<wchar_t>(llvm::sys::unicode::foldCharSimple(character));
    return characters;
}

bool matchesPattern(std::wstring_view name, std::wstring_view pattern) {
    // After a mismatch, the latest star takes one more character. Earlier stars never need to.
    std::optional<std::pair<std::wstring_view, std::wstring_view>> afterStar;
    while (!name.empty()) {
        if (pattern.starts_with(L'*')) {
            pattern.remove_prefix(1);
            afterStar = {name, pattern};
        } else if (pattern.starts_with(L'?') || pattern.starts_with(name.front())) {
            pattern.remove_prefix(1);
            name.remove_prefix(1);
        } else if (afterStar) {
            afterStar->first.remove_prefix(1);
            std::tie(name, pattern) = *afterStar;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of(L'*') == std::wstring_view::npos;
}

/// `start` is taken as it is, and `rest` may have wildcards.
void addMatches(const std::string& start, llvm::StringRef rest, std::vector<std::string>& matches) {
    const size_t wildcard = rest.find_first_of("*?");
    if (wildcard == llvm::StringRef::npos) {
        if (llvm::sys::fs::exists(start + rest))
            matches.push_back(start + rest.str());
        return;
    }
    const size_t begin = rest.find_last_of(kSlashes, wildcard) + 1;
    const size_t end = rest.find_first_of(kSlashes, wildcard);
    const std::string folder = start + rest.take_front(begin).str();
    const std::wstring pattern = foldedCharacters(rest.slice(begin, end));
    std::error_code code;
    for (llvm::sys::fs::directory_iterator entry(folder.empty() ? "." : folder, code), last; !code && entry != last;
         entry.increment(code)) {
        const std::string name = fileName(entry->path());
        if ((!name.starts_with('.') || pattern.starts_with(L'.')) && matchesPattern(foldedCharacters(name), pattern))
            addMatches(folder + name, rest.substr(end), matches);
    }
}

}  // namespace

std::vector<std::string> expandWildcards(std::span<const std::string> arguments) {
    std::vector<std::string> expanded;
    for (const llvm::StringRef argument : arguments) {
        std::vector<std::string> matches;
        const size_t literal = argument.starts_with(R"(\\?\)") ? 4 : 0;
        if (!argument.starts_with('-') && argument.find_first_of("*?", literal) != llvm::StringRef::npos)
            addMatches(argument.take_front(literal).str(), argument.drop_front(literal), matches);
        // PowerShell completes a folder as "my shaders\", whose backslash escapes the quote.
        else if (argument.ends_with('"') && llvm::sys::fs::is_directory(argument.drop_back()))
            matches.push_back(argument.drop_back().str());
        if (matches.empty())
            matches.push_back(argument.str());
        std::ranges::sort(matches);
        llvm::append_range(expanded, matches);
    }
    return expanded;
}

}  // namespace dxlens
