#include "core/project/names.h"

#include <array>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <map>

namespace dxlens::project {
namespace {

constexpr std::array<llvm::StringRef, 10> kStageWords = {"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs", "lib", "rs"};

bool isStageWord(llvm::StringRef word) {
    return llvm::is_contained(kStageWords, word.lower());
}

/// The name without its stage, and the stage's word, which may be empty.
std::pair<std::string, std::string> splitOffStage(std::string_view path) {
    const llvm::StringRef stem = llvm::sys::path::stem(path);
    for (size_t start = 0; start < stem.size();) {
        const size_t end = std::min(stem.find_first_of("._-", start), stem.size());
        const llvm::StringRef rest = stem.substr(end);
        if (isStageWord(stem.slice(start, end)) && (start > 0 || !rest.empty()))
            return {start > 0 ? (stem.take_front(start - 1) + rest).str() : rest.drop_front().str(),
                    stem.slice(start, end).lower()};
        start = end + 1;
    }
    const llvm::StringRef tail = stem.take_back(2);
    if (stem.size() > 2 && isStageWord(tail) && tail == tail.upper())
        return {stem.drop_back(2).str(), tail.lower()};
    return {stem.str(), ""};
}

}  // namespace

std::string pipelineNameOf(std::string_view path) {
    return splitOffStage(path).first;
}

std::string stageWordOf(std::string_view path) {
    return splitOffStage(path).second;
}

std::vector<std::vector<std::string>> groupByName(std::span<const std::string> paths) {
    std::vector<std::vector<std::string>> groups;
    std::map<std::pair<std::string, std::string>, size_t> positions;
    for (const std::string& path : paths) {
        const auto key = std::pair(llvm::sys::path::parent_path(path).str(), pipelineNameOf(path));
        const auto [position, isNew] = positions.try_emplace(key, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[position->second].push_back(path);
    }
    return groups;
}

}  // namespace dxlens::project
