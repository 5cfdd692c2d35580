#pragma once

#include <llvm/ADT/StringMap.h>
#include <set>
#include <string>
#include <vector>

namespace dxlens::pipeline {

/// Something that could not be judged. It is no finding, but without it "no errors" would promise too much.
struct Unchecked {
    std::string reason;  ///< whole sentences: what was not checked, why, and what would let it be
    std::set<std::string> files;
    std::set<std::string> pipelines;  ///< the names that a manifest gives

    /// Those of the first few files, as a phrase.
    std::string fileNames() const;
    /// The reason, behind those names.
    std::string sentence() const;
};

/// Keeps each reason once, in the order of their first mention.
class UncheckedList {
public:
    Unchecked& add(const std::string& reason, const std::string& file = {});
    Unchecked& add(const Unchecked& item);
    std::vector<Unchecked> take() && { return std::move(items_); }

private:
    std::vector<Unchecked> items_;
    llvm::StringMap<size_t> positions_;
};

/// "a, b, c and 9 more", in at most `most` parts.
std::string listedBriefly(std::vector<std::string> names, size_t most = 12);

}  // namespace dxlens::pipeline
