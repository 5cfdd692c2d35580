#include "core/report/plain_text.h"

#include "core/support/printable.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

namespace dxlens::report {
namespace {

constexpr size_t kLineWidth = 100;

size_t widthOf(llvm::StringRef cell) {
    const int width = llvm::sys::unicode::columnWidthUTF8(cell);
    return width < 0 ? cell.size() : static_cast<size_t>(width);
}

std::string wrapped(llvm::StringRef paragraph) {
    std::string lines = " ";
    size_t column = 1;
    for (const llvm::StringRef word : llvm::split(paragraph, ' ')) {
        if (column > 1 && column + 1 + widthOf(word) > kLineWidth) {
            lines += "\n ";
            column = 1;
        }
        lines += ' ' + word.str();
        column += 1 + widthOf(word);
    }
    return lines + '\n';
}

}  // namespace

std::string table(std::span<const Row> givenRows, size_t indent) {
    std::vector<Row> rows(givenRows.size());
    std::vector<size_t> widths;
    for (const auto& [row, given] : llvm::zip_equal(rows, givenRows)) {
        std::ranges::transform(given, std::back_inserter(row), printableLine);
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(row[column]));
    }
    std::string lines;
    for (const Row& row : rows) {
        std::string line(indent, ' ');
        for (size_t column = 0; column < row.size(); ++column)
            line += row[column] + std::string(widths[column] - widthOf(row[column]) + 2, ' ');
        lines += llvm::StringRef(line).rtrim(' ').str() + '\n';
    }
    return lines;
}

std::string toText(const Explanation& explanation) {
    std::vector<Row> rows;
    for (const Fact& fact : explanation.facts)
        rows.push_back({fact.label, fact.value});
    std::string lines = printableLine(explanation.title) + '\n' + table(rows);
    for (const std::string& reason : explanation.reasons)
        lines += wrapped(printableLine(reason));
    return lines;
}

}  // namespace dxlens::report
