#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dxlens::ui {

/// Something that the user did, and can take back.
struct Undoable {
    std::string name;       ///< follows "Undo": "the what-if edit"
    uint64_t pipeline = 0;  ///< that must be active for it to be offered; 0 for any
    /// Exchanges the state before and after. A patch has none, since its pipeline keeps the stack.
    std::function<void()> swap;
    size_t patchDepth = 0;  ///< the height of the stack with this patch on it
    size_t heldBytes = 0;
    /// Not where work that was done since could be lost by it, as by closing a file again.
    bool canRedo = true;
};

/// One order of time for all pipelines, of which each sees its own part.
class History {
public:
    /// What was undone in its pipeline can no longer be redone.
    void add(Undoable done);
    void addRedone(Undoable done);
    void addUndone(Undoable undone) { undone_.push_back(std::move(undone)); }
    /// For patches that have left the stack in another way, or were refused.
    void forgetPatchesAbove(uint64_t pipeline, size_t depth);
    /// Every step of that name, done or undone.
    void forget(uint64_t pipeline, std::string_view name);

    /// Null if there is none.
    const Undoable* nextUndo(uint64_t pipeline) const { return lastOf(done_, pipeline); }
    const Undoable* nextRedo(uint64_t pipeline) const { return lastOf(undone_, pipeline); }
    std::optional<Undoable> takeUndo(uint64_t pipeline) { return takeLast(done_, pipeline); }
    std::optional<Undoable> takeRedo(uint64_t pipeline) { return takeLast(undone_, pipeline); }

private:
    static const Undoable* lastOf(const std::vector<Undoable>& stack, uint64_t pipeline);
    static std::optional<Undoable> takeLast(std::vector<Undoable>& stack, uint64_t pipeline);

    std::vector<Undoable> done_;
    std::vector<Undoable> undone_;
};

}  // namespace dxlens::ui
