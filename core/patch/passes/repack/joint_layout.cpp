#include "core/patch/passes/repack/joint_layout.h"

#include <algorithm>
#include <bit>
#include <llvm/Support/MathExtras.h>
#include <map>
#include <numeric>
#include <tuple>

namespace dxlens::patch {
namespace {

using dxil::kSignatureColumns;

constexpr uint32_t kPlacementBudget = 5000;

struct Grids {
    explicit Grids(size_t count) : sides(count), clipRows(count) {}

    std::vector<signature::Grid> sides;
    std::vector<uint64_t> clipRows;  ///< one bit for each row with a clip or cull distance

    RowCounts rows() const {
        RowCounts counts;
        for (const signature::Grid& side : sides)
            counts.push_back(side.usedRows());
        return counts;
    }
};

signature::Location spotOf(const Unit::Member& member, signature::Location origin) {
    return {origin.row + static_cast<int32_t>(member.rowOffset), origin.col};
}

bool accepts(const Grids& grids, const Unit& unit, signature::Location origin) {
    return std::ranges::none_of(unit.members, [&](const Unit::Member& member) {
        return grids.sides[member.side].check(member.shape, spotOf(member, origin)).has_value();
    });
}

Grids withUnit(Grids grids, const Unit& unit, signature::Location origin) {
    for (const Unit::Member& member : unit.members) {
        const signature::Location spot = spotOf(member, origin);
        grids.sides[member.side].place(member.shape, spot);
        if (member.shape.interpretation == signature::Interpretation::ClipCull)
            grids.clipRows[member.side] |= ((uint64_t{1} << member.shape.rows) - 1) << spot.row;
    }
    return grids;
}

/// Whatever must lie to the left in a row is placed first, then the large before the small.
auto placingOrderOf(const Unit& unit) {
    const signature::Shape& shape = unit.members.front().shape;
    int32_t rows = 0;
    int32_t cols = 0;
    for (const Unit::Member& member : unit.members) {
        rows = std::max<int32_t>(rows, member.rowOffset + member.shape.rows);
        cols = std::max<int32_t>(cols, member.shape.cols);
    }
    const bool isUserData = shape.interpretation == signature::Interpretation::Arbitrary;
    const bool goesFirst = isUserData || shape.cols == kSignatureColumns || shape.isFactorArray();
    const int round = goesFirst ? 0 : shape.interpretation == signature::Interpretation::SystemGenerated ? 2 : 1;
    const bool isOneSided = unit.members.size() == 1;
    return std::tuple(round, isOneSided, isUserData, -rows, -cols);
}

/// Elements of different modes or widths never share a row, and neither do two of three or four columns.
uint32_t leastRows(std::span<const Unit> units, size_t side) {
    struct Demand {
        uint32_t cells = 0;
        uint32_t wideRows = 0;
        uint32_t halfRows = 0;
        uint32_t tallest = 0;
    };
    std::map<std::pair<dxil::Interpolation, uint32_t>, Demand> demands;
    for (const Unit& unit : units) {
        for (const auto& [memberSide, shape, offset] : unit.members) {
            if (memberSide != side)
                continue;
            Demand& demand = demands[{shape.mode, shape.widthBits}];
            demand.cells += shape.rows * shape.cols;
            demand.wideRows += shape.cols > 2 ? shape.rows : 0;
            demand.halfRows += shape.cols == 2 ? shape.rows : 0;
            demand.tallest = std::max(demand.tallest, shape.rows);
        }
    }
    uint32_t rows = 0;
    for (const auto& [kind, demand] : demands)
        rows += std::max({llvm::divideCeil(demand.cells, kSignatureColumns),
                          demand.wideRows + llvm::divideCeil(demand.halfRows, 2U), demand.tallest});
    return rows;
}

class Search {
public:
    Search(std::span<const Unit> units, const RowCounts& limits)
        : units_(units), limits_(limits), order_(units.size()), origins_(units.size()) {
        for (size_t side = 0; side < limits.size(); ++side)
            least_.push_back(leastRows(units, side));
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, {}, [&](size_t unit) { return placingOrderOf(units[unit]); });
    }

    std::optional<JointLayout> run() {
        if (const Grids empty(limits_.size()); canImprove(empty))
            extend(empty, 0);
        return best_;
    }

private:
    bool canImprove(const Grids& grids) const {
        RowCounts bound = grids.rows();
        for (size_t side = 0; side < bound.size(); ++side) {
            bound[side] = std::max(bound[side], least_[side]);
            if (bound[side] > limits_[side] || std::popcount(grids.clipRows[side]) > int{signature::kClipRows})
                return false;
        }
        return !best_ || bound < best_->rows;
    }

    /// In each row only the outermost column is tried, as a gap beside a unit helps no later one.
    signature::Location spotInRow(const Grids& grids, const Unit& unit, int32_t row) const {
        constexpr int32_t kRightmost = kSignatureColumns - 1;
        const bool startsRight = unit.members.front().shape.isFactorArray();
        for (int32_t step = 0; step <= kRightmost; ++step) {
            const signature::Location origin = {row, startsRight ? kRightmost - step : step};
            if (accepts(grids, unit, origin))
                return origin;
        }
        return {};
    }

    void extend(const Grids& grids, size_t depth) {
        if (depth == order_.size()) {
            best_ = JointLayout{origins_, grids.rows()};
            return;
        }
        const Unit& unit = units_[order_[depth]];
        const auto firstEmptyRow = static_cast<int32_t>(std::ranges::max(grids.rows()));
        for (int32_t row = 0; row <= firstEmptyRow && budget_ > 0 && canImprove(grids); ++row) {
            const signature::Location origin = spotInRow(grids, unit, row);
            if (!origin.isAllocated())
                continue;
            --budget_;
            origins_[order_[depth]] = origin;
            if (const Grids next = withUnit(grids, unit, origin); canImprove(next))
                extend(next, depth + 1);
        }
    }

    std::span<const Unit> units_;
    RowCounts limits_;
    RowCounts least_;
    std::vector<size_t> order_;
    std::vector<signature::Location> origins_;
    std::optional<JointLayout> best_;
    uint32_t budget_ = kPlacementBudget;
};

}  // namespace

std::optional<JointLayout> layOutJointly(std::span<const Unit> units, const RowCounts& limits) {
    return Search(units, limits).run();
}

}  // namespace dxlens::patch
