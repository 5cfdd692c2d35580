#pragma once

#include "core/cpu/races.h"

#include <cstdlib>
#include <memory>

namespace dxlens::cpu {

/// Who has used which word of a buffer, or which texel, through a UAV. Its memory is taken as it is first touched.
class Ledger {
public:
    Ledger() = default;
    Ledger(size_t cells, bool findsRaces);

    /// Comes before the use. False if another worker has been there: the run then starts again on one thread, and the
    /// cell must be left alone. Without a `word`, the sanitizer looks for no race.
    bool claim(Wave& wave, uint32_t lane, size_t cell, Use use, const Word* word, bool changes = true);
    /// The two halves of `claim`, for a write, which can tell what it changes only once it has the cell.
    bool reserve(Wave& wave, size_t cell, Use use, bool* isOwn = nullptr);
    void note(Wave& wave, uint32_t lane, size_t cell, Use use, const Word* word, bool changes);

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    std::unique_ptr<uint32_t[], Free> owners_;
    std::unique_ptr<Access[], Free> accesses_;
};

}  // namespace dxlens::cpu
