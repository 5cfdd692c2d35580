#include "core/support/printable.h"

#include "core/support/bytes.h"
#include "core/support/text.h"

#include <llvm/Support/ConvertUTF.h>

namespace dxlens {
namespace {

bool steersTerminal(llvm::UTF32 character) {
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

void spellOut(std::string_view characters, bool keepsLayout, llvm::function_ref<void(std::string_view)> use) {
    const Bytes bytes = asBytes(characters);
    const uint8_t* const end = bytes.data() + bytes.size();
    const uint8_t* unsent = bytes.data();
    for (const uint8_t* at = unsent; at != end;) {
        if ((*at >= ' ' && *at <= '~') || (keepsLayout && (*at == '\n' || *at == '\t'))) {
            ++at;
            continue;
        }
        const uint8_t* const first = at;
        llvm::UTF32 character = 0;
        const bool isValid =
            llvm::convertUTF8Sequence(&at, end, &character, llvm::strictConversion) == llvm::conversionOK;
        at = isValid ? at : first + 1;
        const bool endsLine = keepsLayout && character == '\r' && at != end && *at == '\n';
        if (isValid && (endsLine || !steersTerminal(character)))
            continue;
        use(asText({unsent, first}));
        use(isValid ? text("\\u{:04x}", character) : text("\\x{:02x}", *first));
        unsent = at;
    }
    use(asText({unsent, end}));
}

std::string spelledOut(std::string_view characters, bool keepsLayout) {
    std::string result;
    spellOut(characters, keepsLayout, [&](std::string_view piece) { result += piece; });
    return result;
}

}  // namespace

std::string printable(std::string_view characters) {
    return spelledOut(characters, /*keepsLayout=*/true);
}

void forEachPrintablePiece(std::string_view characters, llvm::function_ref<void(std::string_view)> use) {
    if (!characters.empty())
        spellOut(characters, /*keepsLayout=*/true, use);
}

std::string printableLine(std::string_view characters) {
    return spelledOut(characters, /*keepsLayout=*/false);
}

}  // namespace dxlens
