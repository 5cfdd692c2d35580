#include "tests/fuzz/mutate.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::fuzz {
namespace {

constexpr const char* kEdgeNumbers[] = {"0",  "1",   "2",   "3",    "4",     "5",          "8",          "31", "32",
                                        "33", "127", "255", "4096", "65536", "2147483647", "4294967295", "-1", "undef"};

struct Run {
    size_t start = 0;
    size_t size = 0;
};

/// The first run of such characters at or behind a random place; an empty one if there is none.
Run randomRun(llvm::StringRef source, std::mt19937& random, llvm::function_ref<bool(char)> belongs) {
    size_t start = std::min(source.find_if(belongs, random() % source.size()), source.size());
    while (start > 0 && belongs(source[start - 1]))
        --start;
    return {start, source.substr(start).take_while(belongs).size()};
}

std::string mutated(std::string source, std::mt19937& random) {
    if (source.empty())
        return source;
    const auto isInWord = [](char character) { return llvm::isAlnum(character) || character == '_'; };
    const auto isInLine = [](char character) { return character != '\n'; };
    const auto replaceByAnother = [&](llvm::function_ref<bool(char)> belongs) {
        const Run from = randomRun(source, random, belongs);
        const Run to = randomRun(source, random, belongs);
        return source.replace(to.start, to.size, source.substr(from.start, from.size));
    };
    switch (random() % 8) {
    case 0: return replaceByAnother(isInWord);
    case 1: return replaceByAnother(isInLine);
    case 2: {
        const Run line = randomRun(source, random, isInLine);
        return source.erase(line.start, line.size);
    }
    case 3:
    case 4: return replaceByAnother(llvm::isDigit);
    default: {
        const Run number = randomRun(source, random, llvm::isDigit);
        return source.replace(number.start, number.size, kEdgeNumbers[random() % std::size(kEdgeNumbers)]);
    }
    }
}

}  // namespace

ByteBuffer mutateText(Bytes source, std::mt19937& random) {
    const std::string result = mutated(std::string(asText(source)), random);
    return {result.begin(), result.end()};
}

}  // namespace dxlens::fuzz
