#include "core/hlsl/command_line.h"

#include "core/support/identifiers.h"
#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace dxlens::hlsl {
namespace {

using llvm::StringRef;

struct Declaration {
    std::string head;
    std::string body;  ///< between its braces
};

/// The text at file scope without comments and preprocessor lines, cut at each `{` and `;`.
std::vector<Declaration> declarationsOf(StringRef source) {
    std::vector<Declaration> declarations(1);
    for (size_t depth = 0; !source.empty(); source = source.substr(1)) {
        if (source.starts_with("//") || source.front() == '#') {
            source = source.substr(source.find('\n'));
        } else if (source.starts_with("/*")) {
            source = source.substr(source.find("*/")).substr(1);
        } else if (const char character = source.front(); depth > 0) {
            depth += character == '{' ? 1 : character == '}' ? -1 : 0;
            declarations.end()[-2].body += character;
        } else if (character == '{' || character == ';') {
            depth = character == '{' ? 1 : 0;
            declarations.emplace_back();
        } else {
            declarations.back().head += character;
        }
    }
    return declarations;
}

/// The word before the first parenthesis that is in no attribute.
StringRef functionName(StringRef declaration) {
    while ((declaration = declaration.ltrim()).starts_with("["))
        declaration = declaration.split(']').second;
    if (!declaration.contains('(') || declaration.split('(').first.find_first_of(":=") != StringRef::npos)
        return {};
    const StringRef head = declaration.split('(').first.rtrim();
    return head.substr(head.find_last_of(" \t\r\n>") + 1);
}

/// As in "GBufferVS" or "PS_Masked". A helper such as `float3 ToVS(float3 p)` has plain values without semantics.
bool isNamedAfter(StringRef stage, StringRef declaration, StringRef name) {
    StringRef rest = name;
    if (!name.ends_with(stage) && !(rest.consume_front(stage) && !llvm::isLower(rest.front())))
        return false;
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(declaration, words, " \t\r\n(),");
    static const llvm::Regex kPlainType("^(void|(min1[026])?(bool|u?int|half|float|double)([0-9]+_t)?[1-4x]*)$");
    const auto isPlainType = [](StringRef word) { return kPlainType.match(word); };
    return declaration.contains(':') || llvm::none_of(words, isPlainType);
}

/// Whether the function gives a struct of this source that has the semantic.
bool returnsSemantic(StringRef declaration, StringRef semantic, llvm::ArrayRef<Declaration> all) {
    return llvm::any_of(all, [&](const Declaration& other) {
        const auto [keyword, type] = llvm::getToken(other.head);
        return keyword == "struct" && mentionsWord(declaration.split('(').first, llvm::getToken(type).first) &&
               StringRef(other.body).contains_insensitive(semantic);
    });
}

/// "vs" or "ps" for a function that only its name gives away; else empty. One that is called is taken for a helper,
/// unless it returns what the stage must.
StringRef stageByName(StringRef declaration, StringRef name, llvm::ArrayRef<Declaration> all) {
    const auto callsIt = [&](const Declaration& other) { return mentionsWord(other.body, name); };
    for (const auto& [word, stage, semantic] : {std::tuple("VS", "vs", "SV_Position"), {"PS", "ps", "SV_Target"}})
        if (isNamedAfter(word, declaration, name) &&
            (llvm::none_of(all, callsIt) || returnsSemantic(declaration, semantic, all)))
            return stage;
    return {};
}

/// "vs" and so on; empty for a function that does not look like an entry point.
StringRef stageOf(StringRef declaration, StringRef name) {
    const auto has = [&](StringRef mark) { return declaration.contains_insensitive(mark); };
    if (has("[patchconstantfunc"))
        return "hs";
    if (has("[domain"))
        return "ds";
    if (has("[maxvertexcount"))
        return "gs";
    if (has("[numthreads") && has("[outputtopology"))
        return "ms";
    if (has("[numthreads"))
        return name.starts_with("AS") || name.ends_with("AS") ? "as" : "cs";
    if (has("SV_Target") || has("SV_Depth"))
        return "ps";
    const std::string lower = name.lower();
    StringRef word = lower;
    if (word.consume_front("main") || word.consume_back("main"))
        word = word.trim('_');
    if (word == "ps" || word == "pixel" || word == "frag")
        return "ps";
    const bool isVertex = word.empty() || word == "vs" || word == "vertex" || word == "vert" ||
                          declaration.rsplit(')').second.contains_insensitive("SV_Position");
    return isVertex ? "vs" : "";
}

void addIfNewStage(std::vector<Target>& targets, Target target) {
    const auto stage = [](const Target& of) { return StringRef(of.profile).split('_').first; };
    if (llvm::none_of(targets, [&](const Target& old) { return stage(old) == stage(target); }))
        targets.push_back(std::move(target));
}

}  // namespace

std::vector<Target> targetsInComments(std::string_view source) {
    std::vector<Target> targets;
    for (StringRef line : llvm::split(source, '\n'))
        if (line = line.ltrim(); line.consume_front("//"))
            for (const StringRef command : llvm::split(line, " ; "))
                if (Target target = targetOfComment(command); !target.profile.empty())
                    targets.push_back(std::move(target));
    return targets;
}

std::vector<Target> targetsInCode(std::string_view source) {
    std::vector<Target> targets;
    std::vector<Target> byName;
    const std::vector<Declaration> declarations = declarationsOf(source);
    for (const Declaration& whole : declarations) {
        const StringRef declaration = whole.head;
        if (declaration.contains("[shader("))
            return {{.profile = "lib" + std::string(kGuessedModel)}};
        const StringRef name = functionName(declaration);
        if (name.empty())
            continue;
        const StringRef certain = stageOf(declaration, name);
        const StringRef stage = certain.empty() ? stageByName(declaration, name, declarations) : certain;
        const Target target = {stage.str() + std::string(kGuessedModel), name.str()};
        if (!stage.empty() && !llvm::is_contained(targets, target) && !llvm::is_contained(byName, target))
            (certain.empty() ? byName : targets).push_back(target);
    }
    llvm::append_range(targets, byName);
    std::ranges::stable_partition(targets, [](const Target& target) { return target.entry == "main"; });
    return targets;
}

std::vector<Target> guessTargets(std::string_view source) {
    std::vector<Target> found = targetsInComments(source);
    if (found.empty())
        found = targetsInCode(source);
    std::vector<Target> targets;
    for (Target& target : found)
        addIfNewStage(targets, std::move(target));
    if (targets.empty())
        targets.push_back({"ps" + std::string(kGuessedModel), "main"});
    return targets;
}

}  // namespace dxlens::hlsl
