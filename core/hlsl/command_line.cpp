// Reads dxc's arguments as dxc does: with a dash or a slash, with quotes, and with values joined or apart.
#include "core/hlsl/command_line.h"
#include "core/support/identifiers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

namespace dxlens::hlsl {
namespace {

using llvm::StringRef;

/// The options that only change the code or the messages. dxc spells some with underscores too.
constexpr StringRef kHarmlessSwitches =
    "Od O0 O1 O2 O3 Gis Ges Gec Gfa Gfp Zpr Zpc Zss Zsb Vd no-warnings pack-optimized pack-prefix-stable "
    "all-resources-bound res-may-alias enable-16bit-types enable-payload-qualifiers disable-payload-qualifiers "
    "enable-lifetime-markers disable-lifetime-markers force-zero-store-lifetimes export-shaders-only "
    "flegacy-macro-expansion flegacy-resource-reservation no-legacy-cbuf-layout not-use-legacy-cbuf-load "
    "ffinite-math-only fno-finite-math-only fnew-inlining-behavior preserve-intermediate-values ignore-line-directives "
    "Qstrip-rootsignature";
constexpr StringRef kHarmlessWithValue =
    "D I HV denorm auto-binding-space default-linkage exports rootsig-define force-rootsig-ver validator-version "
    "precise-output opt-enable opt-disable binding-table-define";
/// Their values must not be taken for options.
constexpr StringRef kOthersWithValue = "T E Fo Fc Fh Fe Fd Fi Fre Frs Fsh MF Vn encoding external external-fn";
/// Those whose value may follow in the same word.
constexpr StringRef kJoinable = "D I T E denorm force-rootsig-ver";

bool isAmong(StringRef names, StringRef name) {
    return llvm::is_contained(llvm::split(names, ' '), name);
}

/// "WX", "Wno-conversion" or "Werror=unused-value".
bool controlsWarnings(StringRef name) {
    return name.starts_with('W') && llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '='; });
}

struct Option {
    std::string name;  ///< as in the lists above
    std::string spelling;
    std::string value;
};

std::vector<Option> optionsIn(llvm::ArrayRef<std::string> words) {
    std::vector<Option> options;
    while (!words.empty()) {
        StringRef word = words.consume_front();
        if (word == "|" || word == "&&")
            break;
        if (!word.consume_front("-") && !word.consume_front("/"))
            continue;
        Option& option = options.emplace_back(Option{word.str(), word.str()});
        std::ranges::replace(option.name, '_', '-');
        if (isAmong(kHarmlessWithValue, option.name) || isAmong(kOthersWithValue, option.name)) {
            option.value = words.empty() ? "" : words.consume_front();
            continue;
        }
        for (const StringRef name : llvm::split(kJoinable, ' '))
            if (option.name.starts_with(name))
                option = {name.str(), name.str(), word.drop_front(name.size()).str()};
    }
    return options;
}

std::string harmlessAmong(const std::vector<Option>& options) {
    std::vector<std::string> flags;
    for (const auto& [name, spelling, value] : options) {
        if (isAmong(kHarmlessSwitches, name) || controlsWarnings(name))
            flags.push_back('-' + spelling);
        else if (!isAmong(kHarmlessWithValue, name) || value.empty())
            continue;
        else if (name.size() == 1)
            flags.push_back(asOneWord('-' + spelling + value));
        else if (!value.starts_with('@'))  // dxc would read more options from that file
            flags.push_back(text("-{} {}", spelling, asOneWord(value)));
    }
    return llvm::join(flags, " ");
}

bool namesCompiler(StringRef word) {
    const StringRef name = llvm::sys::path::filename(word, llvm::sys::path::Style::windows).ltrim('%').rtrim(':');
    return name.equals_insensitive("dxc") || name.equals_insensitive("dxc.exe");
}

}  // namespace

std::vector<std::string> wordsOf(StringRef command) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<StringRef> words;
    llvm::cl::TokenizeWindowsCommandLineNoCopy(command, saver, words);
    return {words.begin(), words.end()};
}

std::string asOneWord(StringRef word) {
    if (word.find_first_of(StringRef(" \t\r\n\"\0", 6)) == StringRef::npos)
        return word.str();
    std::string result = "\"";
    size_t backslashes = 0;
    for (const char character : word) {
        result.append(character == '"' ? backslashes + 1 : 0, '\\');
        backslashes = character == '\\' ? backslashes + 1 : 0;
        result += character;
    }
    return result + std::string(backslashes, '\\') + '"';
}

std::string harmlessFlags(std::string_view command) {
    return harmlessAmong(optionsIn(wordsOf(command)));
}

Target targetOfComment(std::string_view comment) {
    if (!StringRef(comment).contains_insensitive("dxc"))
        return {};
    const std::vector<std::string> words = wordsOf(comment);
    const auto compiler = llvm::find_if(words, namesCompiler);
    if (compiler == words.end())
        return {};
    const std::vector<Option> options = optionsIn(llvm::ArrayRef(words).drop_front(compiler - words.begin() + 1));
    Target target{.flags = harmlessAmong(options)};
    for (const Option& option : options)
        if ((option.name == "T" || option.name == "E") && llvm::all_of(option.value, isNameCharacter))
            (option.name == "T" ? target.profile : target.entry) = option.value;
    return target;
}

}  // namespace dxlens::hlsl
