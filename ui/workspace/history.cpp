#include "ui/workspace/history.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {

void History::add(Undoable done) {
    std::erase_if(undone_, [&](const Undoable& undone) { return undone.pipeline == done.pipeline; });
    addRedone(std::move(done));
}

void History::addRedone(Undoable done) {
    constexpr size_t kMostSteps = 200;
    constexpr size_t kMostBytes = 256 << 20;
    done_.push_back(std::move(done));
    size_t kept = 1;
    for (size_t bytes = done_.back().heldBytes; kept < std::min(done_.size(), kMostSteps); ++kept)
        if (bytes += done_[done_.size() - 1 - kept].heldBytes; bytes > kMostBytes)
            break;
    done_.erase(done_.begin(), done_.end() - static_cast<ptrdiff_t>(kept));
}

void History::forgetPatchesAbove(uint64_t pipeline, size_t depth) {
    std::erase_if(done_, [&](const Undoable& done) { return done.pipeline == pipeline && done.patchDepth > depth; });
}

void History::forget(uint64_t pipeline, std::string_view name) {
    for (std::vector<Undoable>* stack : {&done_, &undone_})
        std::erase_if(*stack, [&](const Undoable& step) { return step.pipeline == pipeline && step.name == name; });
}

const Undoable* History::lastOf(const std::vector<Undoable>& stack, uint64_t pipeline) {
    for (const Undoable& step : llvm::reverse(stack))
        if (step.pipeline == 0 || step.pipeline == pipeline)
            return &step;
    return nullptr;
}

std::optional<Undoable> History::takeLast(std::vector<Undoable>& stack, uint64_t pipeline) {
    const Undoable* last = lastOf(stack, pipeline);
    if (!last)
        return std::nullopt;
    const auto place = stack.begin() + (last - stack.data());
    Undoable step = std::move(*place);
    stack.erase(place);
    return step;
}

}  // namespace dxlens::ui
