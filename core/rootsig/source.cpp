#include "core/rootsig/source.h"

#include "core/support/identifiers.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::rootsig {
namespace {

/// Adjacent string literals, joined, and the code between them and their neighbours.
struct LiteralRun {
    size_t origin = 0;
    Excerpt contents;
    std::string before;
    std::string after;
};

struct SplitSource {
    std::vector<LiteralRun> runs;
    Excerpt code;  ///< what follows the last literal
};

/// Gives the position of the closing quote.
size_t copyLiteral(std::string_view source, size_t opening, Excerpt& excerpt) {
    size_t at = opening + 1;
    for (; at < source.size() && source[at] != '"'; ++at) {
        const bool isEscape = source[at] == '\\';  // a continued line, or white space such as \n
        excerpt.add(isEscape ? ' ' : source[at], at);
        at += isEscape ? 1 : 0;
    }
    return at;
}

/// Comments and the ends of continued lines become white space.
SplitSource splitAtLiterals(std::string_view source) {
    SplitSource split;
    for (size_t at = 0; at < source.size(); ++at) {
        const std::string_view rest = source.substr(at);
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            const std::string_view closer = rest[1] == '/' ? "\n" : "*/";
            split.code.add(rest[1] == '/' ? '\n' : ' ', at);
            at = std::min(source.find(closer, at + 2), source.size()) + closer.size() - 1;
        } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
            split.code.add(' ', at);
            at = source.find('\n', at);
        } else if (rest.front() == '"') {
            if (split.runs.empty() || !llvm::StringRef(split.code.characters).trim().empty())
                split.runs.push_back({.origin = at, .before = split.code.characters});
            split.code = {};
            at = copyLiteral(source, at, split.runs.back().contents);
        } else {
            split.code.add(rest.front(), at);
        }
    }
    for (size_t index = 0; index < split.runs.size(); ++index)
        split.runs[index].after = index + 1 < split.runs.size() ? split.runs[index + 1].before : split.code.characters;
    return split;
}

/// Tells root signatures from export names, include paths and the like.
bool hasRootItem(const LiteralRun& run) {
    std::string squeezed = llvm::StringRef(run.contents.characters).lower();
    std::erase_if(squeezed, llvm::isSpace);
    constexpr std::string_view kItems[] = {"rootflags(", "rootconstants(",   "cbv(",          "srv(",
                                           "uav(",       "descriptortable(", "staticsampler("};
    return std::ranges::any_of(kItems, [&](std::string_view item) { return squeezed.find(item) != std::string::npos; });
}

/// Nothing where neither the declaration nor the flags say.
std::optional<bool> isDeclaredLocal(const LiteralRun& run) {
    const llvm::StringRef statement = llvm::StringRef(run.before).substr(run.before.find_last_of(";#") + 1);
    if (statement.contains("GlobalRootSignature"))
        return false;
    if (statement.contains("LocalRootSignature") ||
        llvm::StringRef(run.contents.characters).contains_insensitive("LOCAL_ROOT_SIGNATURE"))
        return true;
    return std::nullopt;
}

/// The name of a macro that would add to the run; empty if there is none.
std::string adjoiningMacro(const LiteralRun& run) {
    const llvm::StringRef before = llvm::StringRef(run.before).rtrim();
    const auto nameStart = std::find_if_not(before.rbegin(), before.rend(), isNameCharacter).base();
    const llvm::StringRef name = before.substr(nameStart - before.begin());
    const bool isDefinition = before.drop_back(name.size()).rtrim().ends_with("define");
    if (!name.empty() && !isDefinition)
        return name.str();
    // A definition ends with its line.
    return llvm::StringRef(run.after).ltrim(isDefinition ? " \t" : " \t\r\n").take_while(isNameCharacter).str();
}

void keepKind(std::vector<LiteralRun>& runs, bool isLocal) {
    const bool hasDeclared = std::ranges::count(runs, std::optional(isLocal), isDeclaredLocal) != 0;
    std::erase_if(runs, [&](const LiteralRun& run) {
        const std::optional<bool> declared = isDeclaredLocal(run);
        return declared ? *declared != isLocal : hasDeclared;
    });
}

}  // namespace

Expected<Excerpt> findRootSignatureText(std::string_view source, std::optional<bool> isLocal) {
    SplitSource split = splitAtLiterals(source);
    std::vector<LiteralRun>& runs = split.runs;
    if (runs.empty())
        return std::move(split.code);
    // A lone string is meant to be one, so its faults are the parser's to name.
    if (runs.size() > 1)
        std::erase_if(runs, [](const LiteralRun& run) { return !hasRootItem(run); });
    if (isLocal)
        keepKind(runs, *isLocal);
    if (runs.empty())
        return failure("no string here is a {}root signature; give a file that has one, such as \"CBV(b0), SRV(t0)\"",
                       !isLocal   ? ""
                       : *isLocal ? "local "
                                  : "global ");
    for (const LiteralRun& run : runs)
        if (const std::string macro = adjoiningMacro(run); !macro.empty())
            return failure("{}: the root signature uses the macro {}; write it out, or expand it with dxc -P",
                           placeInSource(source, run.origin), macro);
    if (runs.size() > 1)
        return failure("there are {} root signatures, the first at {} and the second at {}; give each its own file",
                       runs.size(), placeInSource(source, runs[0].origin), placeInSource(source, runs[1].origin));
    return std::move(runs.front().contents);
}

std::string placeInSource(std::string_view source, size_t offset) {
    const std::string_view before = source.substr(0, offset);
    return text("line {}, column {}", std::ranges::count(before, '\n') + 1,
                before.size() - (before.rfind('\n') + 1) + 1);
}

}  // namespace dxlens::rootsig
