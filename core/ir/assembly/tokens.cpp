#include "core/ir/assembly/tokens.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ir::assembly {
namespace {

bool isNameCharacter(char character) {
    return llvm::isAlnum(character) || llvm::StringRef("-+._$\\").contains(character);
}

llvm::StringRef takeName(llvm::StringRef& source) {
    const bool isQuoted = source.consume_front("\"");
    const llvm::StringRef name =
        isQuoted ? source.take_front(source.find_first_of("\"\n")) : source.take_while(isNameCharacter);
    source = source.drop_front(name.size());
    if (isQuoted)
        source.consume_front("\"");
    return name;
}

Token takeToken(llvm::StringRef& source) {
    const char first = source.front();
    if (first == '"' || isNameCharacter(first)) {
        const llvm::StringRef name = takeName(source);
        if (source.consume_front(":"))
            return {.kind = TokenKind::Label, .spelling = name};
        return {.kind = first == '"' ? TokenKind::String : TokenKind::Word, .spelling = name};
    }
    const llvm::StringRef symbol = source.take_front();
    source = source.drop_front();
    const bool hasName = !source.empty() && isNameCharacter(source.front());
    if (first == '%' || first == '@')
        return {.kind = first == '%' ? TokenKind::Local : TokenKind::Global, .spelling = takeName(source)};
    if ((first == '!' || first == '#') && hasName)
        return {.kind = first == '!' ? TokenKind::Metadata : TokenKind::Attributes, .spelling = takeName(source)};
    return {.kind = TokenKind::Symbol, .spelling = symbol};
}

}  // namespace

std::string Token::unescaped() const {
    std::string characters;
    for (llvm::StringRef rest = spelling; !rest.empty();) {
        uint8_t code = 0;
        if (rest.size() >= 3 && rest[0] == '\\' && llvm::tryGetHexFromNibbles(rest[1], rest[2], code)) {
            characters += static_cast<char>(code);
            rest = rest.drop_front(3);
        } else {
            characters += rest.front();
            rest = rest.drop_front(rest.starts_with("\\\\") ? 2 : 1);
        }
    }
    return characters;
}

Tokens::Tokens(llvm::StringRef source) {
    uint32_t line = 1;
    while (!source.empty()) {
        if (source.front() == ';') {
            source = source.substr(source.find_first_of("\r\n"));
        } else if (llvm::isSpace(source.front()) || source.front() == '\0') {
            line += source.front() == '\n' || (source.front() == '\r' && !source.starts_with("\r\n")) ? 1 : 0;
            source = source.drop_front();
        } else {
            const bool startsLine = tokens_.empty() || tokens_.back().line != line;
            Token& token = tokens_.emplace_back(takeToken(source));
            token.line = line;
            token.startsLine = startsLine;
        }
    }
    tokens_.push_back({.startsLine = true, .line = line});
}

const Token& Tokens::peek(size_t ahead) const {
    return failed() ? tokens_.back() : tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
    const Token& token = peek();
    position_ += token.kind == TokenKind::End ? 0 : 1;
    return token;
}

bool Tokens::sees(llvm::StringRef spelling, size_t ahead) const {
    const Token& token = peek(ahead);
    return (token.kind == TokenKind::Word || token.kind == TokenKind::Symbol) && token.spelling == spelling;
}

bool Tokens::accept(llvm::StringRef spelling) {
    const bool isThere = sees(spelling);
    position_ += isThere ? 1 : 0;
    return isThere;
}

void Tokens::expect(llvm::StringRef spelling) {
    if (!accept(spelling))
        failExpecting(text("'{}'", spelling.str()));
}

const Token& Tokens::expect(TokenKind kind, std::string_view what) {
    if (peek().kind != kind)
        failExpecting(what);
    return take();
}

uint64_t Tokens::number() {
    uint64_t value = 0;
    if (peek().kind != TokenKind::Word || peek().spelling.getAsInteger(10, value))
        failExpecting("a number");
    take();
    return value;
}

void Tokens::skipGroup() {
    int depth = 0;
    do {
        const Token& token = take();
        if (token.kind == TokenKind::Symbol)
            depth += static_cast<int>(token.spelling.find_first_of("([{") == 0) -
                     static_cast<int>(token.spelling.find_first_of(")]}") == 0);
    } while (depth > 0 && !atEnd());
}

bool Tokens::continuesList(llvm::StringRef closer, bool isFirst) {
    if (accept(closer))
        return false;
    if (!isFirst || atEnd())
        expect(isFirst ? closer : ",");
    return !failed();
}

void Tokens::failExpecting(std::string_view what) {
    if (atEnd())
        fail("the text is truncated where {} should follow", what);
    else if (!llvm::all_of(peek().spelling, llvm::isPrint))
        fail("expected {}, but found a character that is not plain ASCII, such as a no-break space", what);
    else
        fail("expected {}, but found '{}'", what, peek().spelling.take_front(40).str());
}

void Tokens::failWith(const std::string& message) {
    // A fault is mostly found once its token is taken, and the next one may be on a later line.
    if (!failed())
        fault_ =
            text("line {}: {}", tokens_[position_ > 0 && peek().startsLine ? position_ - 1 : position_].line, message);
}

}  // namespace dxlens::ir::assembly
