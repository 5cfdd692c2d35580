#pragma once

#include "core/cpu/wave.h"

namespace dxlens::cpu::nodes {

/// Records of one size, one after another. Empty ones are only counted.
struct Records {
    uint64_t count = 0;
    ByteBuffer bytes;
    std::vector<Mark> marks;  ///< in a sanitized run

    void append(const Records& more) {
        count += more.count;
        bytes.insert(bytes.end(), more.bytes.begin(), more.bytes.end());
        marks.insert(marks.end(), more.marks.begin(), more.marks.end());
    }

    /// Makes them that many, all zeros.
    void reset(uint64_t newCount, uint32_t recordBytes, std::optional<Mark> mark) {
        count = newCount;
        bytes.assign(count * recordBytes, 0);
        marks.assign(mark ? bytes.size() / kBytesOfMark : 0, mark.value_or(0));
    }

    Region region(uint64_t first, uint32_t number, uint32_t recordBytes) {
        const uint64_t offset = first * recordBytes;
        return {.bytes = bytes.data() + offset,
                .size = number * recordBytes,
                .marks = marks.empty() ? nullptr : marks.data() + offset / kBytesOfMark};
    }
};

}  // namespace dxlens::cpu::nodes
