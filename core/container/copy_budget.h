#pragma once

#include "core/support/bytes.h"

namespace dxlens::container {

/// Records share their strings and arrays, so a small damaged part could decode to gigabytes. This caps the copies at
/// far more than any real part needs.
class CopyBudget {
public:
    explicit CopyBudget(Bytes part) : left_(kBaseBytes + kGrowth * part.size()) {}

    bool spend(uint64_t bytes) {
        isSpent_ = isSpent_ || bytes > left_;
        left_ = isSpent_ ? 0 : left_ - bytes;
        return !isSpent_;
    }

private:
    static constexpr uint64_t kBaseBytes = uint64_t{16} << 20;
    static constexpr uint64_t kGrowth = 16;

    uint64_t left_;
    bool isSpent_ = false;
};

}  // namespace dxlens::container
