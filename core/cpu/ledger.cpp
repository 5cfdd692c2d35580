#include "core/cpu/ledger.h"

#include "core/cpu/launch.h"

#include <llvm/Support/MemAlloc.h>

namespace dxlens::cpu {
namespace {

// An owner is the phase, then whether the cell was written, then the worker.
constexpr uint32_t kWorkerMask = 0xFF;
constexpr uint32_t kManyReaders = kWorkerMask;
constexpr uint32_t kWritten = 0x100;
constexpr uint32_t kPhaseShift = 9;
static_assert(kMaxWorkers <= kManyReaders);

}  // namespace

Ledger::Ledger(size_t cells, bool findsRaces)
    : owners_(static_cast<uint32_t*>(llvm::safe_calloc(cells, sizeof(uint32_t)))),
      accesses_(findsRaces ? static_cast<Access*>(llvm::safe_calloc(cells, sizeof(Access))) : nullptr) {}

bool Ledger::reserve(Wave& wave, size_t cell, Use use, bool* isOwn) {
    Launch& launch = wave.launch();
    if (!launch.isParallel())
        return true;
    const uint32_t phase = launch.phase() << kPhaseShift;
    const uint32_t own = phase | wave.worker().index();
    std::atomic_ref<uint32_t> owner(owners_[cell]);
    for (uint32_t seen = owner.load(std::memory_order_relaxed);;) {
        uint32_t next = own | (use == Use::Read ? 0 : kWritten);
        if ((seen & ~kWritten) == own) {
            next |= seen;
        } else if ((seen & ~(kWritten | kWorkerMask)) == phase) {
            if (use != Use::Read || (seen & kWritten) != 0) {
                launch.restartOnOneThread();
                return false;
            }
            next = phase | kManyReaders;
        }
        if (next == seen || owner.compare_exchange_weak(seen, next, std::memory_order_relaxed)) {
            if (isOwn)
                *isOwn = (next & kWorkerMask) != kManyReaders;
            return true;
        }
    }
}

void Ledger::note(Wave& wave, uint32_t lane, size_t cell, Use use, const Word* word, bool changes) {
    if (accesses_ && word && !wave.helpers().has(lane))
        noteUse(wave, lane, accesses_[cell], *word, use, changes);
}

bool Ledger::claim(Wave& wave, uint32_t lane, size_t cell, Use use, const Word* word, bool changes) {
    // What several workers read needs no record, since any write to it starts the run again.
    bool isOwn = true;
    if (!reserve(wave, cell, use, &isOwn))
        return false;
    if (isOwn)
        note(wave, lane, cell, use, word, changes);
    return true;
}

}  // namespace dxlens::cpu
