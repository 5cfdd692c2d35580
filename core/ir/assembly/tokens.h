#pragma once

#include "core/support/text.h"

#include <llvm/ADT/StringRef.h>
#include <vector>

namespace dxlens::ir::assembly {

enum class TokenKind : uint8_t {
    End,
    Word,  ///< a keyword or a number
    String,
    Label,  ///< `name:`
    Local,
    Global,
    Metadata,    ///< `!name` or `!12`; a bare `!` is a Symbol
    Attributes,  ///< `#12`, or a debug record's `#dbg_value`
    Symbol,
};

struct Token {
    TokenKind kind = TokenKind::End;
    bool startsLine = false;
    uint32_t line = 0;
    llvm::StringRef spelling;  ///< without its sigil, quotes or colon

    /// With its `\XX` escapes resolved.
    std::string unescaped() const;
};

/// A cursor over LLVM assembly. Only the first fault is kept, and after it every token is the end. So a parser needs
/// no checks of its own, as long as its loops stop at the end.
class Tokens {
public:
    explicit Tokens(llvm::StringRef source);

    const Token& peek(size_t ahead = 0) const;
    const Token& take();
    bool atEnd() const { return peek().kind == TokenKind::End; }
    /// Whether the next token is this word or symbol.
    bool sees(llvm::StringRef spelling, size_t ahead = 0) const;
    bool accept(llvm::StringRef spelling);
    void expect(llvm::StringRef spelling);
    const Token& expect(TokenKind kind, std::string_view what);
    uint64_t number();
    /// Skips one token, or a whole bracketed group.
    void skipGroup();
    /// For a comma-separated list: consumes the comma before an item, or `closer` after the last.
    bool continuesList(llvm::StringRef closer, bool isFirst);

    size_t position() const { return position_; }
    void seek(size_t position) { position_ = position; }

    template <class... Args>
    void fail(std::format_string<const Args&...> pattern, const Args&... arguments) {
        failWith(text(pattern, arguments...));
    }
    void failExpecting(std::string_view what);
    bool failed() const { return !fault_.empty(); }
    const std::string& fault() const { return fault_; }

private:
    void failWith(const std::string& message);

    std::vector<Token> tokens_;
    size_t position_ = 0;
    std::string fault_;
};

}  // namespace dxlens::ir::assembly
