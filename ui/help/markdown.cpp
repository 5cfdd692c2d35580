#include "ui/help/markdown.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <numeric>

namespace dxlens::ui {
namespace {

using llvm::StringRef;
using Lines = llvm::ArrayRef<StringRef>;

constexpr float kTextLine = 21;
constexpr float kBlockGap = 10;
constexpr float kInset = 8;

/// Words of one look.
struct Span {
    std::string words;
    Font font = Font::Body;
    std::string address;
};

std::vector<Span> spansOf(StringRef rest, Font plain) {
    std::vector<Span> spans;
    bool isBold = false;
    while (!rest.empty()) {
        const Font font = isBold ? Font::Bold : plain;
        const auto [words, afterWords] = rest.split(']');
        if (rest.consume_front("**")) {
            isBold = !isBold;
        } else if (rest.consume_front("`")) {
            spans.push_back({rest.split('`').first.str(), Font::Mono});
            rest = rest.split('`').second;
        } else if (rest.starts_with("[") && afterWords.starts_with("(")) {
            for (Span& span : spansOf(words.drop_front(), font))
                spans.push_back({span.words, span.font, afterWords.drop_front().split(')').first.str()});
            rest = afterWords.split(')').second;
        } else {
            const size_t end = std::min(rest.find_first_of("*`[", 1), rest.size());
            spans.push_back({rest.take_front(end).str(), font});
            rest = rest.drop_front(end);
        }
    }
    return spans;
}

/// As GitHub makes it.
std::string anchorOf(StringRef heading) {
    std::string anchor = "#";
    for (const char letter : heading)
        if (llvm::isAlnum(letter) || letter == '-' || letter == '_' || letter == ' ')
            anchor += letter == ' ' ? '-' : llvm::toLower(letter);
    return anchor;
}

std::vector<std::string> cellsOf(StringRef row) {
    std::vector<std::string> cells = {""};
    for (StringRef rest = row.trim().drop_front(); !rest.empty(); rest = rest.drop_front()) {
        if (rest.starts_with("\\|"))
            rest = rest.drop_front();
        else if (rest.front() == '|' && cells.emplace_back().empty())
            continue;
        cells.back() += rest.front();
    }
    cells.pop_back();
    return cells;
}

/// The length of "- " or "1. "; 0 in a line that starts no item.
size_t bulletLength(StringRef line) {
    const StringRef afterNumber = line.ltrim("0123456789");
    return line.starts_with("- ")                                 ? 2
           : afterNumber != line && afterNumber.starts_with(". ") ? line.size() - afterNumber.size() + 2
                                                                  : 0;
}

class MarkdownWriter {
public:
    explicit MarkdownWriter(float width) : width_(width) {}

    MarkdownPage write(Lines lines) && {
        while (!lines.empty())
            lines = lines.drop_front(addBlock(lines));
        return std::move(page_);
    }

private:
    /// Gives the number of lines that it took.
    size_t addBlock(Lines lines) {
        const StringRef first = lines.front();
        const auto endWhere = [&](auto ends) {
            return std::find_if(lines.begin() + 1, lines.end(), ends) - lines.begin();
        };
        const auto isFence = [](StringRef line) { return line.ltrim().starts_with("```"); };
        size_t count = 1;
        if (first.trim().empty() || first.starts_with("!["))
            return count;
        if (first.starts_with("#")) {
            addHeading(first);
        } else if (isFence(first)) {
            count = endWhere(isFence);
            addCode(lines.slice(1, count - 1));
            count = std::min(count + 1, lines.size());
        } else if (first.starts_with("|")) {
            count = endWhere([](StringRef line) { return !line.starts_with("|"); });
            addTable(lines.take_front(count));
        } else {
            count = endWhere(
                [&](StringRef line) { return line.trim().empty() || isFence(line) || bulletLength(line) > 0; });
            addProse(lines.take_front(count));
        }
        top_ += kBlockGap;
        return count;
    }

    void addHeading(StringRef line) {
        const StringRef words = line.ltrim('#').trim();
        top_ += top_ == 0 ? 0 : kBlockGap;
        page_.picture.add(Region{anchorOf(words), {0, top_, width_, kTextLine}});
        top_ = addSpans(spansOf(words, line.starts_with("###") ? Font::Bold : Font::Title), 0, width_) - kBlockGap / 2;
    }

    void addProse(Lines lines) {
        const std::string whole = llvm::join(llvm::map_range(lines, [](StringRef line) { return line.trim(); }), " ");
        const size_t bullet = bulletLength(whole);
        const float left = bullet > 0 ? 22 : 0;
        if (bullet > 0)
            page_.picture.add(Label{
                {2, top_, left, kTextLine}, whole.front() == '-' ? "·" : whole.substr(0, bullet - 1), Font::Bold});
        top_ = addSpans(spansOf(StringRef(whole).substr(bullet), Font::Body), left, width_ - left) -
               (bullet > 0 ? kBlockGap / 2 : 0);
    }

    void addCode(Lines lines) {
        std::vector<std::string> shown;
        for (const StringRef line : lines)
            llvm::append_range(shown, brokenLine(line));
        const float height = lineHeight(Font::SmallMono) + 2;
        const Rect rect = {0, top_, width_, height * static_cast<float>(shown.size()) + 2 * kInset};
        page_.picture.add(Box{.rect = rect, .fill = Role::Panel, .border = Role::Border, .radius = 4});
        for (const auto [index, line] : llvm::enumerate(shown))
            page_.picture.add(
                Label{{kInset, top_ + kInset + height * static_cast<float>(index), width_ - kInset, height},
                      line,
                      Font::SmallMono});
        addTarget(text("code/{}", page_.targets.size()), rect, llvm::join(lines, "\n"));
        top_ = rect.bottom();
    }

    std::vector<std::string> brokenLine(StringRef line) const {
        const auto columns =
            static_cast<size_t>(std::max((width_ - 2 * kInset) / textWidth("0", Font::SmallMono), 20.0F));
        std::vector<std::string> parts;
        for (std::string indent; parts.empty() || !line.empty(); indent = "    ") {
            const size_t room = columns - indent.size();
            const size_t space = line.take_front(room).rfind(' ');
            const size_t end = line.size() <= room || space == StringRef::npos || space == 0 ? room : space;
            parts.push_back(indent + line.take_front(end).str());
            line = line.substr(end).ltrim();
        }
        return parts;
    }

    void addTable(Lines lines) {
        std::vector<std::vector<std::string>> rows;
        for (const auto [index, line] : llvm::enumerate(lines))
            if (index != 1)  // the rule below the head
                rows.push_back(cellsOf(line));
        // A column of sentences gets more room than one of words, but not in proportion.
        std::vector<float> shares(rows.front().size(), 6);
        for (const std::vector<std::string>& row : rows)
            for (const auto [share, cell] : llvm::zip(shares, row))
                share = std::max(share, std::pow(static_cast<float>(cell.size()), 0.6F));
        const float unit = width_ / std::accumulate(shares.begin(), shares.end(), 0.0F);
        for (const std::vector<std::string>& row : rows) {
            float left = 0;
            float bottom = top_;
            for (const auto [share, cell] : llvm::zip(shares, row)) {
                const Font font = &row == rows.data() ? Font::Bold : Font::Body;
                bottom = std::max(bottom, addSpans(spansOf(StringRef(cell).trim(), font), left, share * unit - 12));
                left += share * unit;
            }
            page_.picture.add(Line{{{0, bottom + 3}, {width_, bottom + 3}}});
            top_ = bottom + 6;
        }
    }

    /// Wraps at spaces, and gives the bottom.
    float addSpans(const std::vector<Span>& spans, float left, float width) {
        Rect run = {left, top_, 0, kTextLine};
        for (const Span& span : spans) {
            std::string words;
            const auto endRun = [&] {
                run.width = textWidth(words, span.font);
                addRun(span, std::exchange(words, {}), run);
                run.x = run.right();
            };
            for (StringRef rest = span.words; !rest.empty();) {
                const StringRef word = rest.take_front(std::min(rest.find(' '), rest.size() - 1) + 1);
                rest = rest.drop_front(word.size());
                for (const std::string& part : brokenName(word, width, span.font, SIZE_MAX)) {
                    const bool isPunctuation = part.find_first_not_of(".,;:) ") == std::string::npos;
                    if (!isPunctuation &&
                        run.x + textWidth(words + StringRef(part).rtrim().str(), span.font) > left + width &&
                        (run.x > left || !words.empty())) {
                        endRun();
                        run = {left, run.bottom(), 0, kTextLine};
                    }
                    words += part;
                }
            }
            endRun();
        }
        return run.bottom();
    }

    void addRun(const Span& span, const std::string& words, Rect rect) {
        const Color color = !span.address.empty() ? Role::Accent : isMono(span.font) ? Role::Type : Role::Text;
        page_.picture.add(Label{rect, words, span.font, color});
        if (!span.address.empty() && !words.empty())
            addTarget("link/" + words, rect, span.address);
    }

    void addTarget(std::string name, Rect rect, std::string target) {
        page_.picture.add(Region{.name = std::move(name), .rect = rect, .tag = page_.targets.size()});
        page_.targets.push_back(std::move(target));
    }

    float width_;
    float top_ = 0;
    MarkdownPage page_;
};

}  // namespace

MarkdownPage layOutMarkdown(std::string_view markdown, float width) {
    std::vector<StringRef> lines;
    for (const StringRef line : llvm::split(markdown, '\n'))
        lines.push_back(line.rtrim('\r'));
    return MarkdownWriter(width).write(lines);
}

}  // namespace dxlens::ui
