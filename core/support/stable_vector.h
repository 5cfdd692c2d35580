#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace dxlens {

/// An indexed sequence whose items never move, so references stay valid while it grows.
template <class T, size_t kChunkItems = 256>
class StableVector {
public:
    StableVector() = default;
    StableVector(StableVector&&) noexcept = default;
    StableVector& operator=(StableVector&&) noexcept = default;
    ~StableVector() = default;

    // A copied std::vector loses its spare capacity, and its items would move on the next append.
    StableVector(const StableVector& other) {
        for (size_t index = 0; index < other.size(); ++index)
            append(other[index]);
    }
    StableVector& operator=(const StableVector& other) {
        *this = StableVector(other);
        return *this;
    }

    T& append(T item) {
        if (chunks_.empty() || chunks_.back().size() == kChunkItems)
            chunks_.emplace_back().reserve(kChunkItems);
        return chunks_.back().emplace_back(std::move(item));
    }

    size_t size() const { return chunks_.empty() ? 0 : (chunks_.size() - 1) * kChunkItems + chunks_.back().size(); }
    T& operator[](size_t index) { return chunks_[index / kChunkItems][index % kChunkItems]; }
    const T& operator[](size_t index) const { return chunks_[index / kChunkItems][index % kChunkItems]; }

private:
    std::vector<std::vector<T>> chunks_;
};

}  // namespace dxlens
