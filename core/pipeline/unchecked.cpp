#include "core/pipeline/unchecked.h"

#include "core/support/files.h"

namespace dxlens::pipeline {

std::string Unchecked::fileNames() const {
    constexpr size_t kMostFiles = 5;
    std::vector<std::string> names;
    for (const std::string& file : files)
        names.push_back(fileName(file));
    return listedBriefly(std::move(names), kMostFiles);
}

std::string Unchecked::sentence() const {
    return files.empty() ? reason : text("{}: {}", fileNames(), reason);
}

Unchecked& UncheckedList::add(const std::string& reason, const std::string& file) {
    const auto [position, isNew] = positions_.try_emplace(reason, items_.size());
    if (isNew)
        items_.push_back({reason});
    Unchecked& item = items_[position->second];
    if (!file.empty())
        item.files.insert(file);
    return item;
}

Unchecked& UncheckedList::add(const Unchecked& item) {
    Unchecked& merged = add(item.reason);
    merged.files.insert(item.files.begin(), item.files.end());
    return merged;
}

std::string listedBriefly(std::vector<std::string> names, size_t most) {
    if (const size_t count = names.size(); count > most) {
        names.resize(most - 1);
        names.push_back(text("{} more", count - names.size()));
    }
    return listed(names);
}

}  // namespace dxlens::pipeline
