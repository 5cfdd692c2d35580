#include "core/cpu/draw/tessellator.h"

#include "core/cpu/draw/spacing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <span>

namespace dxlens::cpu::graphics {
namespace {

using dxil::TessDomain;
using dxil::TessPartitioning;

/// The points along one side of a ring, with both of its corners. Rings run clockwise, with v downwards.
using Side = llvm::SmallVector<uint32_t, kMaxSegments + 1>;
using Ring = llvm::SmallVector<Side, 4>;

Fixed clampedFactor(float factor, float maxFactor, TessPartitioning partitioning) {
    const float least = partitioning == TessPartitioning::FractionalEven ? 2 : 1;
    const float most = partitioning == TessPartitioning::FractionalOdd ? kMaxSegments - 1 : kMaxSegments;
    // A NaN takes the lower bound.
    const float clamped = std::min(std::fmax(factor > maxFactor ? maxFactor : factor, least), most);
    // Rounding to a power of two is left to the shader's own code, so Pow2 is the same as Integer here.
    const bool isWhole = partitioning == TessPartitioning::Integer || partitioning == TessPartitioning::Pow2;
    return static_cast<Fixed>(std::nearbyint((isWhole ? std::ceil(clamped) : clamped) * kFixedOne));
}

Spacing spacingOf(Fixed factor, TessPartitioning partitioning) {
    return {factor, partitioning == TessPartitioning::FractionalOdd ||
                        (partitioning != TessPartitioning::FractionalEven && factor / kFixedOne % 2 == 1)};
}

/// Half of an edge at the greatest factor has 32 segments. This is how many it must have for the one at `place` to be
/// there, by the ruler function. That at place 0, in the corner, is the first.
uint32_t segmentsNeededFor(uint32_t place) {
    const int level = std::countr_zero(place);
    return (kMaxSegments / 4 >> level) + (place >> (level + 1)) + 1;
}

class Pattern {
public:
    Pattern(const dxil::TessellationState& state, std::vector<DomainPoint>& points, std::vector<uint32_t>& corners)
        : state_(state), points_(points), corners_(corners) {}

    void addLines(const Factors& factors) {
        const Spacing lines = spacingOf(clampedFactor(factors.edges[0], state_.maxFactor, TessPartitioning::Integer),
                                        TessPartitioning::Integer);
        const Spacing detail = spacingOf(clamped(factors.edges[1]), state_.partitioning);
        for (uint32_t line = 0; line < lines.segments(); ++line) {
            for (uint32_t step = 0; step <= detail.segments(); ++step) {
                const uint32_t point = addPoint(detail[step], lines[line]);
                if (step > 0 && !makesPoints())
                    corners_.insert(corners_.end(), {point - 1, point});
            }
        }
    }

    void addSurface(const Factors& factors) {
        const bool isQuad = state_.domain == TessDomain::Quad;
        Fixed greatest = 0;
        llvm::SmallVector<Spacing, 4> edges;
        for (uint32_t edge = 0; edge < edgeCount(state_.domain); ++edge) {
            greatest = std::max(greatest, clamped(factors.edges[edge]));
            edges.push_back(spacingOf(clamped(factors.edges[edge]), state_.partitioning));
        }
        const Fixed insideU = clamped(factors.inside[0]);
        const Fixed insideV = clamped(factors.inside[isQuad ? 1 : 0]);
        const Ring border = isQuad ? addQuadBorder(edges) : addTriangleRing({&edges[0], &edges[1], &edges[2]}, 0);
        if (std::max({greatest, insideU, insideV}) == kFixedOne)
            fillUndivided(border);
        else if (isQuad)
            fillQuad(border, insideSpacing(insideU), insideSpacing(insideV));
        else
            fillTriangle(border, insideSpacing(insideU));
    }

private:
    bool makesPoints() const { return state_.output == dxil::TessOutput::Point; }
    Fixed clamped(float factor) const { return clampedFactor(factor, state_.maxFactor, state_.partitioning); }

    /// A divided edge needs inside points to join, so an inside factor of 1 counts as a little more.
    Spacing insideSpacing(Fixed factor) const {
        if (factor != kFixedOne)
            return spacingOf(factor, state_.partitioning);
        return state_.partitioning == TessPartitioning::FractionalOdd ? Spacing(kFixedOne + 1, true)
                                                                      : Spacing(2 * kFixedOne, false);
    }

    uint32_t addPoint(Fixed u, Fixed v) {
        const auto point = static_cast<uint32_t>(points_.size());
        points_.push_back({static_cast<float>(u) / kFixedOne, static_cast<float>(v) / kFixedOne});
        if (makesPoints())
            corners_.push_back(point);
        return point;
    }

    void addClockwise(uint32_t first, uint32_t second, uint32_t third) {
        if (state_.output == dxil::TessOutput::TriangleCcw)
            std::swap(second, third);
        if (!makesPoints())
            corners_.insert(corners_.end(), {first, second, third});
    }

    /// Each side ends where the next begins.
    static Ring closed(Ring ring) {
        for (size_t side = 0; side < ring.size(); ++side)
            ring[side].push_back(ring[(side + 1) % ring.size()].front());
        return ring;
    }

    /// The sides are u = 0, v = 0, u = 1 and v = 1.
    Ring addQuadBorder(std::span<const Spacing> edges) {
        Ring ring(4);
        for (uint32_t side = 0; side < 4; ++side) {
            const Spacing& edge = edges[side];
            for (uint32_t step = 0; step < edge.segments(); ++step) {
                const Fixed along = edge[side == 1 || side == 2 ? step : edge.segments() - step];
                const Fixed across = side < 2 ? 0 : kFixedOne;
                ring[side].push_back(side % 2 == 0 ? addPoint(across, along) : addPoint(along, across));
            }
        }
        return closed(std::move(ring));
    }

    /// `depth` rings inside the border. The sides are those along u = 0, v = 0 and w = 0.
    Ring addTriangleRing(std::array<const Spacing*, 3> edges, uint32_t depth) {
        constexpr Fixed kThird = kFixedOne / 3;
        if (2 * depth == edges[0]->segments())
            return Ring(3, Side{addPoint(kThird, kThird)});
        const Fixed inset = ((*edges[0])[depth] * 2 * kThird + kFixedOne / 2) / kFixedOne;
        Ring ring(3);
        for (uint32_t side = 0; side < 3; ++side) {
            const Spacing& edge = *edges[side];
            for (uint32_t step = depth; step < edge.segments() - depth; ++step) {
                const Fixed along = edge[side == 1 ? step : edge.segments() - step] - (inset + 1) / 2;
                ring[side].push_back(side == 0 ? addPoint(inset, along)
                                               : addPoint(along, side == 1 ? inset : kFixedOne - along - inset));
            }
        }
        return closed(std::move(ring));
    }

    void fillUndivided(const Ring& border) {
        if (border.size() == 3) {
            addClockwise(border[0][0], border[1][0], border[2][0]);
        } else {
            addClockwise(border[1][0], border[2][0], border[0][0]);
            addClockwise(border[2][0], border[3][0], border[0][0]);
        }
    }

    void fillTriangle(Ring outer, const Spacing& inside) {
        for (uint32_t depth = 1; 2 * depth <= inside.segments(); ++depth) {
            Ring inner = addTriangleRing({&inside, &inside, &inside}, depth);
            joinRings(outer, inner, depth);
            outer = std::move(inner);
        }
        if (inside.segments() % 2 == 1)
            fillUndivided(outer);
    }

    void fillQuad(Ring outer, const Spacing& alongU, const Spacing& alongV) {
        const uint32_t columns = alongU.segments();
        const uint32_t rows = alongV.segments();
        const auto first = static_cast<uint32_t>(points_.size());
        for (uint32_t row = 1; row < rows; ++row)
            for (uint32_t column = 1; column < columns; ++column)
                addPoint(alongU[column], alongV[row]);
        const auto at = [&](uint32_t column, uint32_t row) { return first + (row - 1) * (columns - 1) + column - 1; };
        for (uint32_t depth = 1; 2 * depth <= std::min(columns, rows); ++depth) {
            Ring inner(4);
            for (uint32_t row = depth; row <= rows - depth; ++row) {
                inner[0].push_back(at(depth, rows - row));
                inner[2].push_back(at(columns - depth, row));
            }
            for (uint32_t column = depth; column <= columns - depth; ++column) {
                inner[1].push_back(at(column, depth));
                inner[3].push_back(at(columns - column, rows - depth));
            }
            joinRings(outer, inner, depth);
            outer = std::move(inner);
        }
        if (std::min(columns, rows) % 2 == 1)
            fillCentre(outer, columns > rows ? 1 : 0);
    }

    /// The last ring is a strip of single quads along `side`. The quad at the very centre is a Z.
    void fillCentre(const Ring& ring, uint32_t side) {
        const Side& outer = ring[side];
        const Side inner(llvm::reverse(ring[side + 2]));
        const size_t quads = outer.size() - 1;
        const bool turnsAtCentre = side == 0 && quads % 2 == 1;
        for (size_t quad = 0; quad < quads; ++quad)
            addQuad(&outer[quad], &inner[quad], turnsAtCentre && quad == quads / 2);
    }

    /// Between two points of each side. Its diagonal leaves the first outer point, or else the first inner one.
    void addQuad(const uint32_t* outer, const uint32_t* inner, bool leavesOuter) {
        if (leavesOuter) {
            addClockwise(outer[0], inner[1], inner[0]);
            addClockwise(outer[0], outer[1], inner[1]);
        } else {
            addClockwise(inner[0], outer[0], outer[1]);
            addClockwise(inner[0], outer[1], inner[1]);
        }
    }

    void joinRings(const Ring& outer, const Ring& inner, uint32_t depth) {
        for (size_t side = 0; side < outer.size(); ++side) {
            if (depth == 1)
                joinBorder(outer[side], inner[side]);
            else
                joinEvenly(outer[side], inner[side]);
        }
    }

    /// The outer side has one more segment at each end. Diagonals point to the nearer corner.
    void joinEvenly(const Side& outer, const Side& inner) {
        addClockwise(outer[0], outer[1], inner[0]);
        for (size_t quad = 0; quad + 1 < inner.size(); ++quad)
            addQuad(&outer[quad + 1], &inner[quad], quad < inner.size() / 2);
        addClockwise(outer[inner.size()], outer.back(), inner.back());
    }

    /// The sides have different factors. Segments are taken in the order that they have at the greatest factor, so that
    /// each point joins the one that it split from.
    void joinBorder(const Side& outerSide, const Side& innerSide) {
        const uint32_t* outer = outerSide.data();
        const uint32_t* inner = innerSide.data();
        const size_t outerSegments = outerSide.size() - 1;
        const size_t innerSegments = innerSide.size() + 1;  // with the two that the neighbouring sides replace
        const auto takeOuterIf = [&](bool isThere) {
            if (isThere) {
                addClockwise(outer[0], outer[1], inner[0]);
                ++outer;
            }
        };
        const auto takeInnerIf = [&](bool isThere) {
            if (isThere) {
                addClockwise(inner[0], outer[0], inner[1]);
                ++inner;
            }
        };
        takeOuterIf(outerSegments > 1);
        for (uint32_t place = 1; place < kMaxSegments / 2; ++place) {
            takeInnerIf(innerSegments / 2 >= segmentsNeededFor(place));
            takeOuterIf(outerSegments / 2 >= segmentsNeededFor(place));
        }
        takeInnerIf(innerSegments % 2 == 1);
        if (outerSegments % 2 == 1) {
            addClockwise(inner[0], outer[0], outer[1]);
            ++outer;
        }
        for (uint32_t place = kMaxSegments / 2 - 1; place > 0; --place) {
            takeOuterIf(outerSegments / 2 >= segmentsNeededFor(place));
            takeInnerIf(innerSegments / 2 >= segmentsNeededFor(place));
        }
        takeOuterIf(outerSegments > 1);
    }

    const dxil::TessellationState& state_;
    std::vector<DomainPoint>& points_;
    std::vector<uint32_t>& corners_;
};

}  // namespace

uint32_t edgeCount(TessDomain domain) {
    return domain == TessDomain::Quad ? 4 : domain == TessDomain::Triangle ? 3 : 2;
}

uint32_t insideCount(TessDomain domain) {
    return edgeCount(domain) - 2;
}

uint32_t cornerCount(const dxil::TessellationState& state) {
    return state.output == dxil::TessOutput::Point ? 1 : insideCount(state.domain) == 0 ? 2 : 3;
}

void tessellate(const dxil::TessellationState& state, const Factors& factors, std::vector<DomainPoint>& points,
                std::vector<uint32_t>& corners) {
    if (std::ranges::any_of(std::span(factors.edges).first(edgeCount(state.domain)), cullsPatch))
        return;
    Pattern pattern(state, points, corners);
    if (insideCount(state.domain) == 0)
        pattern.addLines(factors);
    else
        pattern.addSurface(factors);
}

}  // namespace dxlens::cpu::graphics
