#include "ui/widgets/syntax.h"

#include "ui/widgets/context.h"
#include "ui/widgets/drawing.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

using llvm::StringRef;

constexpr StringRef kHlslKeywords =
    " break case cbuffer centroid class const continue default discard do else enum export false for groupshared if in"
    " indices inline inout linear namespace nointerpolation noperspective out packoffset payload precise primitives"
    " register return row_major column_major sample static struct switch template true typedef uniform vertices while ";
constexpr StringRef kScalars = " bool double dword float half int label matrix metadata uint vector void i"
                               " min16float min16int min16uint float16_t int16_t uint16_t int64_t uint64_t ";
constexpr StringRef kQuietIrWords = " align exact fast from inbounds nsw nuw to undef x ";

bool isAmong(StringRef word, StringRef list) {
    return list.contains(" " + word.str() + " ");
}

bool isScalarOrVector(StringRef word) {
    return isAmong(word, kScalars) ||
           (word != "i" && llvm::isDigit(word.back()) && isAmong(word.rtrim("0123456789x"), kScalars));
}

Role roleOfHlslWord(StringRef word, StringRef after) {
    if (word.starts_with("#") || isAmong(word, kHlslKeywords))
        return Role::Keyword;
    if ((word != "i" && isScalarOrVector(word)) || word.ends_with("Buffer") || word.starts_with("Sampler") ||
        word.starts_with("Texture") || word.starts_with("RWTexture"))
        return Role::Type;
    if (word.starts_with_insensitive("SV_"))
        return Role::String;
    return after.starts_with("(") ? Role::Function : Role::Text;
}

Role roleOfIrWord(StringRef word, StringRef after) {
    if (isScalarOrVector(word) || word.starts_with("%dx.") || word.starts_with("%struct.") ||
        word.starts_with("%class.") || word.starts_with("%\""))
        return Role::Type;
    if (word.starts_with("%"))
        return Role::Text;
    if (word.starts_with("@"))
        return Role::Function;
    if (after.starts_with("("))
        return Role::Function;
    return after.starts_with(":") || word.starts_with("!") || word.starts_with("#") || isAmong(word, kQuietIrWords)
               ? Role::DimText
               : Role::Keyword;
}

size_t quotedLength(StringRef rest, size_t quote) {
    return std::min(rest.find('"', quote + 1), rest.size() - 1) + 1;
}

Token nextToken(StringRef rest, Language language) {
    const bool isHlsl = language == Language::Hlsl;
    const char first = rest.front();
    if (rest.starts_with(isHlsl ? "//" : ";"))
        return {rest, Role::Comment};
    if (isHlsl && rest.starts_with("/*"))
        return {rest.take_front(std::min(rest.find("*/"), rest.size()) + 2), Role::Comment};
    if (first == '"')
        return {rest.take_front(quotedLength(rest, 0)), Role::String};
    if (llvm::isDigit(first) || (!isHlsl && first == '-' && rest.size() > 1 && llvm::isDigit(rest[1]))) {
        size_t end = 1;
        while (end < rest.size() && (llvm::isAlnum(rest[end]) || rest[end] == '.' ||
                                     (rest[end - 1] == 'e' && (rest[end] == '+' || rest[end] == '-'))))
            ++end;
        return {rest.take_front(end), Role::Number};
    }
    const auto isWordCharacter = [&](char character) {
        return llvm::isAlnum(character) || character == '_' || static_cast<uint8_t>(character) >= 0x80 ||
               (!isHlsl && (character == '.' || character == '$'));
    };
    if (!isWordCharacter(first) && !StringRef(isHlsl ? "#" : "%@!#").contains(first))
        return {rest.take_front(1), Role::DimText};
    const bool isQuoted = !isHlsl && rest.substr(1).starts_with("\"");
    const StringRef word =
        rest.take_front(isQuoted ? quotedLength(rest, 1) : 1 + rest.drop_front().take_while(isWordCharacter).size());
    const StringRef after = rest.drop_front(word.size());
    if (language == Language::Spirv)
        return {word, word.starts_with("Op") ? Role::Keyword : first == '%' ? Role::Text : Role::Type};
    return {word, isHlsl ? roleOfHlslWord(word, after) : roleOfIrWord(word, after)};
}

}  // namespace

std::vector<Token> tokenize(std::string_view line, Language language) {
    std::vector<Token> tokens;
    for (; !line.empty(); line.remove_prefix(tokens.back().text.size()))
        tokens.push_back(nextToken(line, language));
    return tokens;
}

float drawCode(Point topLeft, std::string_view line, Language language) {
    line = line.substr(0, kMostDrawnCharacters);
    Context::current().drawnText.emplace_back(line);
    float width = 0;
    for (const auto [characters, role] : tokenize(line, language))
        width += drawToken({topLeft.x + width, topLeft.y}, characters, role);
    return width;
}

}  // namespace dxlens::ui
