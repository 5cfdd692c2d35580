#include "ui/lessons/answer_key.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace dxlens::ui {
namespace {

using llvm::StringRef;

struct Unit {
    StringRef words;
    bool isUsual;  ///< it is taken to be meant where the question names no unit
};

constexpr Unit kUnits[] = {
    {"byte bytes b offset", true}, {"row rows register registers", true}, {"slot slots", true},
    {"bit bits", false},           {"dword dwords word words", false},    {"k kb kib kilobytes", false},
    {"mb mib megabytes", false}};
constexpr StringRef kHedges = "not no less fewer more than over under above below most least minus half twice times";

std::string bare(StringRef words) {
    return words.trim().rtrim(".!").trim().lower();
}

std::vector<std::string> wordsIn(StringRef characters) {
    std::vector<std::string> words;
    for (StringRef rest = characters; !(rest = rest.drop_until(llvm::isAlpha)).empty();
         rest = rest.drop_while(llvm::isAlpha))
        words.push_back(rest.take_while(llvm::isAlpha).lower());
    return words;
}

bool shareWord(const std::vector<std::string>& some, const std::vector<std::string>& others) {
    return llvm::any_of(some, [&](const std::string& word) { return llvm::is_contained(others, word); });
}

std::optional<uint64_t> wholeNumber(StringRef digits) {
    uint64_t number = 0;
    const unsigned base = digits.consume_front("0x") ? 16 : 10;
    return llvm::to_integer(digits, number, base) ? std::optional(number) : std::nullopt;
}

/// The question's last sentence names the unit; those before it only give the facts.
std::vector<std::string> refusedWordsFor(StringRef answer, StringRef question) {
    const size_t lastStop = question.rfind(". ");
    const std::vector<std::string> asked = wordsIn((question.substr(lastStop + 1) + " " + answer).str());
    const auto isAsked = [&](const Unit& unit) { return shareWord(wordsIn(unit.words), asked); };
    std::vector<std::string> refused = wordsIn(kHedges);
    for (const Unit& unit : kUnits)
        if (!isAsked(unit) && (!unit.isUsual || llvm::any_of(kUnits, isAsked)))
            llvm::append_range(refused, wordsIn(unit.words));
    return refused;
}

}  // namespace

AnswerKey answerKeyOf(std::string_view answer, std::string_view question, std::span<const std::string> choices) {
    const std::string whole = bare(answer);
    const auto [first, rest] = StringRef(whole).split(' ');
    AnswerKey key = {
        .spellings = {whole}, .number = wholeNumber(first), .refusedWords = refusedWordsFor(answer, question)};
    if (key.number && rest.starts_with("of "))
        key.outOf = wholeNumber(rest.split(' ').second.split(' ').first);
    else if (key.number && rest.starts_with("(") && rest.ends_with(")"))
        key.spellings.push_back(rest.drop_front().drop_back().str());
    else if (!key.number && llvm::all_of(first, llvm::isAlpha) && !rest.empty() && llvm::isDigit(rest.front()))
        key.spellings.push_back(rest.str());
    key.takesNumber = llvm::none_of(choices, [&](const std::string& choice) { return bare(choice) == whole; });
    return key;
}

std::optional<uint64_t> amountIn(std::string_view prediction, const AnswerKey& key) {
    static const llvm::Regex kNumber(kNumberPattern);
    const std::string typed = bare(prediction);
    llvm::SmallVector<StringRef> parts;
    if (!kNumber.match(typed, &parts) || shareWord(wordsIn((parts[1] + " " + parts[6]).str()), key.refusedWords) ||
        (key.outOf && !parts[5].empty() && wholeNumber(parts[5]) != key.outOf))
        return std::nullopt;
    return wholeNumber(parts[2]);
}

bool isRightAnswer(std::string_view prediction, const AnswerKey& key) {
    return llvm::is_contained(key.spellings, bare(prediction)) ||
           (key.takesNumber && key.number && key.number == amountIn(prediction, key));
}

}  // namespace dxlens::ui
