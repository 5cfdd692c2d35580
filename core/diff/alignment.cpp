#include "core/diff/alignment.h"

#include <algorithm>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace dxlens::diff {
namespace {

constexpr uint32_t kWindow = 96;
constexpr uint32_t kNone = ~0U;

struct Gap {
    Pair begin;
    Pair end;

    bool isOneSided() const { return begin.before == end.before || begin.after == end.after; }
    bool fitsWindow() const { return end.before - begin.before <= kWindow && end.after - begin.after <= kWindow; }
};

/// The longest run of `pairs`, which ascend in `before`, that also ascends in `after`.
std::vector<Pair> longestAscending(const std::vector<Pair>& pairs) {
    std::vector<uint32_t> tails;
    std::vector<uint32_t> previous(pairs.size());
    for (uint32_t index = 0; index < pairs.size(); ++index) {
        const auto place =
            std::ranges::lower_bound(tails, pairs[index].after, {}, [&](uint32_t tail) { return pairs[tail].after; });
        previous[index] = place == tails.begin() ? kNone : place[-1];
        if (place == tails.end())
            tails.push_back(index);
        else
            *place = index;
    }
    std::vector<Pair> run;
    for (uint32_t index = tails.empty() ? kNone : tails.back(); index != kNone; index = previous[index])
        run.push_back(pairs[index]);
    std::ranges::reverse(run);
    return run;
}

/// 0 for lines that cannot be a pair.
uint32_t similarity(const Line& before, const Line& after) {
    if (before.hash(Detail::Shape) != after.hash(Detail::Shape))
        return before.instruction && after.instruction && before.inputs == after.inputs ? 1 : 0;
    uint32_t score = before.inputs == after.inputs ? 2 : 1;
    for (size_t detail = 0; detail < kDetailCount; ++detail)
        score += before.hashes[detail] == after.hashes[detail] ? 2 : 0;
    return score;
}

/// The alignment of two short runs of lines that has the highest sum of similarities.
class Window {
public:
    Window(std::span<const Line> before, std::span<const Line> after)
        : before_(before), after_(after), scores_((before.size() + 1) * (after.size() + 1)) {
        for (size_t row = before.size(); row-- > 0;)
            for (size_t column = after.size(); column-- > 0;)
                scores_[indexOf(row, column)] =
                    std::max({best(row + 1, column), best(row, column + 1),
                              best(row + 1, column + 1) + similarity(before[row], after[column])});
    }

    /// Gives `onPair` the pairs in order, until either side ends or has passed `limit` lines. Returns where it stopped.
    Pair walk(size_t limit, llvm::function_ref<void(Pair)> onPair) const {
        uint32_t row = 0;
        uint32_t column = 0;
        while (row < std::min(before_.size(), limit) && column < std::min(after_.size(), limit)) {
            const uint32_t score = similarity(before_[row], after_[column]);
            if (score > 0 && best(row, column) == best(row + 1, column + 1) + score)
                onPair({row++, column++});
            else if (best(row, column) == best(row + 1, column))
                ++row;
            else
                ++column;
        }
        return {row, column};
    }

private:
    size_t indexOf(size_t row, size_t column) const { return row * (after_.size() + 1) + column; }
    /// The highest sum for the lines from these two on.
    uint32_t best(size_t row, size_t column) const { return scores_[indexOf(row, column)]; }

    std::span<const Line> before_;
    std::span<const Line> after_;
    std::vector<uint32_t> scores_;
};

class Aligner {
public:
    Aligner(std::span<const Line> before, std::span<const Line> after) : before_(before), after_(after) {}

    std::vector<Pair> run(bool sharesIds) {
        const Gap whole{{}, {static_cast<uint32_t>(before_.size()), static_cast<uint32_t>(after_.size())}};
        if (sharesIds)
            splitAtAnchors(whole, Detail::Complete, [](const Line& line) {
                return uint64_t{line.instruction.index} << 32 | (line.instruction ? 0 : line.block.index);
            });
        else
            alignGap(whole, Detail::Complete);
        return std::move(pairs_);
    }

private:
    using Key = llvm::function_ref<uint64_t(const Line&)>;

    void alignGap(Gap gap, Detail detail) {
        while (!gap.isOneSided() && before_[gap.begin.before].hashes == after_[gap.begin.after].hashes)
            pairs_.push_back({gap.begin.before++, gap.begin.after++});
        if (gap.isOneSided())
            return;
        if (gap.fitsWindow() || detail == Detail::Shape)
            return alignInWindows(gap);
        splitAtAnchors(gap, static_cast<Detail>(static_cast<int>(detail) - 1),
                       [detail](const Line& line) { return line.hash(detail); });
    }

    void splitAtAnchors(Gap gap, Detail next, Key keyOf) {
        for (const Pair anchor : longestAscending(uniquePairs(gap, keyOf))) {
            alignGap({gap.begin, anchor}, next);
            pairs_.push_back(anchor);
            gap.begin = {anchor.before + 1, anchor.after + 1};
        }
        alignGap(gap, next);
    }

    std::vector<Pair> uniquePairs(Gap gap, Key keyOf) const {
        struct Occurrences {
            uint32_t before = 0;
            uint32_t after = 0;
            uint32_t lastAfter = 0;
        };
        // DenseMap keeps the two highest keys for itself.
        const auto safeKey = [&](const Line& line) { return keyOf(line) & ~(uint64_t{1} << 63); };
        llvm::DenseMap<uint64_t, Occurrences> counts(gap.end.before - gap.begin.before);
        for (uint32_t index = gap.begin.before; index < gap.end.before; ++index)
            ++counts[safeKey(before_[index])].before;
        for (uint32_t index = gap.begin.after; index < gap.end.after; ++index) {
            if (const auto found = counts.find(safeKey(after_[index])); found != counts.end()) {
                ++found->second.after;
                found->second.lastAfter = index;
            }
        }
        std::vector<Pair> pairs;
        for (uint32_t index = gap.begin.before; index < gap.end.before; ++index)
            if (const Occurrences found = counts.lookup(safeKey(before_[index])); found.before == 1 && found.after == 1)
                pairs.push_back({index, found.lastAfter});
        return pairs;
    }

    /// Only the first half of each window's alignment is kept: near its far edge, the window distorts it.
    void alignInWindows(Gap gap) {
        while (!gap.isOneSided()) {
            const Window window(before_.subspan(gap.begin.before, std::min(gap.end.before - gap.begin.before, kWindow)),
                                after_.subspan(gap.begin.after, std::min(gap.end.after - gap.begin.after, kWindow)));
            const Pair end = window.walk(gap.fitsWindow() ? kWindow : kWindow / 2, [&](Pair pair) {
                pairs_.push_back({gap.begin.before + pair.before, gap.begin.after + pair.after});
            });
            gap.begin = {gap.begin.before + end.before, gap.begin.after + end.after};
        }
    }

    std::span<const Line> before_;
    std::span<const Line> after_;
    std::vector<Pair> pairs_;
};

}  // namespace

std::vector<Pair> align(std::span<const Line> before, std::span<const Line> after, bool sharesIds) {
    return Aligner(before, after).run(sharesIds);
}

}  // namespace dxlens::diff
