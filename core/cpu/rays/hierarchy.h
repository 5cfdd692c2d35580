#pragma once

#include "core/cpu/rays/geometry.h"

#include <span>
#include <vector>

namespace dxlens::cpu::rays {

/// A bounding volume hierarchy over numbered boxes.
class Hierarchy {
    static constexpr uint32_t kMaxDepth = 64;

public:
    Hierarchy() = default;
    /// Empty boxes are left out.
    explicit Hierarchy(std::span<const Box> boxes);

    Box bounds() const { return nodes_.empty() ? Box() : nodes_.front().box; }

    /// A search that can wait between its items, while a shader runs. Nearer items tend to come first.
    class Walk {
    public:
        void begin(const Hierarchy& hierarchy, const Line& line);
        void end() { pendingCount_ = item_ = endItem_ = 0; }
        /// Each item that the line may meet between the distances, once. `to` may shrink from call to call.
        std::optional<uint32_t> next(float from, float to);
        const Line& line() const { return line_; }

    private:
        const Hierarchy* hierarchy_ = nullptr;
        Line line_;
        uint32_t item_ = 0;
        uint32_t endItem_ = 0;
        uint32_t pendingCount_ = 0;
        std::array<uint32_t, kMaxDepth> pending_{};
    };

private:
    struct Node {
        Box box;
        uint32_t first = 0;  ///< of its two children, or of a leaf's items
        uint8_t itemCount = 0;
        uint8_t axis = 0;  ///< along which the first child is the lower
    };

    void build(std::span<const Box> boxes, uint32_t node, std::span<uint32_t> items, uint32_t depth);

    std::vector<Node> nodes_;
    std::vector<uint32_t> items_;
};

}  // namespace dxlens::cpu::rays
