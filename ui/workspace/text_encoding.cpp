#include "ui/workspace/text_encoding.h"

#include "core/support/files.h"

#include <algorithm>
#include <deque>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>
#include <map>

namespace dxlens::ui {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct TextLine {
    llvm::StringRef characters;
    llvm::StringRef end;  ///< empty for the last line
};

std::vector<TextLine> linesWithEnds(llvm::StringRef rest) {
    std::vector<TextLine> lines;
    for (size_t feed = rest.find('\n'); feed != llvm::StringRef::npos; feed = rest.find('\n')) {
        const size_t length = feed > 0 && rest[feed - 1] == '\r' ? feed - 1 : feed;
        lines.push_back({rest.take_front(length), rest.slice(length, feed + 1)});
        rest = rest.drop_front(feed + 1);
    }
    lines.push_back({rest, {}});
    return lines;
}

std::string withLineEndsOf(const std::string& original, std::string_view edited) {
    const std::vector<TextLine> old = linesWithEnds(original);
    const auto countOf = [&](llvm::StringRef end) { return std::ranges::count(old, end, &TextLine::end); };
    const llvm::StringRef usual = countOf("\r\n") > countOf("\n") ? "\r\n" : "\n";
    std::vector<TextLine> lines;
    for (const llvm::StringRef line : llvm::split(edited, '\n'))
        lines.push_back({line, {}});

    // Lines after the last edit are paired from the end, and the others with their namesakes in order.
    size_t oldLeft = old.size();
    size_t left = lines.size();
    for (; oldLeft > 0 && left > 0 && old[oldLeft - 1].characters == lines[left - 1].characters; --oldLeft, --left)
        lines[left - 1].end = old[oldLeft - 1].end;
    std::map<llvm::StringRef, std::deque<llvm::StringRef>> ends;
    for (const TextLine& line : std::span(old).first(oldLeft))
        ends[line.characters].push_back(line.end);
    for (TextLine& line : std::span(lines).first(left))
        if (std::deque<llvm::StringRef>& unused = ends[line.characters]; !unused.empty()) {
            line.end = unused.front();
            unused.pop_front();
        }

    std::string joined;
    for (const TextLine& line : std::span(lines).first(lines.size() - 1))
        joined.append(line.characters).append(line.end.empty() ? usual : line.end);
    return joined.append(lines.back().characters);
}

Expected<ByteBuffer> toUtf16(const std::string& utf8, llvm::endianness order) {
    llvm::SmallVector<llvm::UTF16> units;
    if (!llvm::convertUTF8ToUTF16String(std::string(kUtf8Mark) + utf8, units))
        return failure("has a character that UTF-16 cannot hold; take out what was pasted");
    ByteBuffer bytes(units.size() * sizeof(llvm::UTF16));
    for (const auto [index, unit] : llvm::enumerate(units))
        llvm::support::endian::write16(&bytes[index * sizeof(unit)], unit, order);
    return bytes;
}

}  // namespace

Expected<std::string> decodeForEditing(Bytes file) {
    DXLENS_ASSIGN(const std::string decoded, decodeText(file));
    if (decoded.find('\0') != std::string::npos)
        return failure("holds a zero byte, at which the editor would cut it; save it as UTF-8 in another editor");
    return llvm::join(llvm::split(decoded, "\r\n"), "\n");
}

Expected<ByteBuffer> encodeLike(Bytes original, std::string_view edited) {
    DXLENS_ASSIGN(const std::string decoded, decodeText(original));
    std::string characters = withLineEndsOf(decoded, edited);
    const std::string_view raw = asText(original);
    if (raw.starts_with("\xFF\xFE"))
        return toUtf16(characters, llvm::endianness::little);
    if (raw.starts_with("\xFE\xFF"))
        return toUtf16(characters, llvm::endianness::big);
    if (raw.starts_with(kUtf8Mark))
        characters.insert(0, kUtf8Mark);
    return ByteBuffer(characters.begin(), characters.end());
}

}  // namespace dxlens::ui
