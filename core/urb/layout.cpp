#include "core/urb/layout.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::urb {
namespace {

using dxil::SemanticKind;
using dxil::TessDomain;

constexpr uint32_t kLanes = 8;

bool isClipOrCull(const dxil::SignatureElement& element) {
    return element.isAllocated() &&
           (element.kind == SemanticKind::ClipDistance || element.kind == SemanticKind::CullDistance);
}

}  // namespace

std::string_view nameOf(DispatchMode mode) {
    constexpr std::array<std::string_view, 3> kNames = {"single-patch", "dual-patch", "eight-patch"};
    return kNames[static_cast<size_t>(mode)];
}

std::string_view nameOf(FactorOrder order) {
    return order == FactorOrder::Legacy ? "legacy" : "reversed";
}

uint32_t HullLayout::allocatedBytes() const {
    return static_cast<uint32_t>(allocatedFor(usedBytes()));
}

uint32_t HullLayout::pushLimit() const {
    const uint32_t points = inputPoints * (dispatch == DispatchMode::EightPatch ? kLanes : 1);
    return (kPushBudget / std::max(points, 1U)) & ~1U;
}

uint32_t HullLayout::pushedAttributes() const {
    return std::min(roundUpToPair(inputAttributes), pushLimit());
}

uint32_t HullLayout::instances(bool hasBarrier) const {
    if (!hasBarrier)
        return 1;
    return dispatch == DispatchMode::EightPatch ? outputPoints : llvm::divideCeil(outputPoints, kLanes);
}

DispatchMode chooseDispatchMode(const Platform& platform, const HullLayout& layout, bool hasBarrier) {
    if (platform.generation >= 12)
        return DispatchMode::EightPatch;
    const bool needsSinglePatch = platform.generation < 9 || platform.forcesSinglePatch ||
                                  (hasBarrier && layout.outputPoints >= 16) ||
                                  (platform.hasDispatchRegisterBug && layout.inputPoints >= 29);
    return needsSinglePatch ? DispatchMode::SinglePatch : DispatchMode::EightPatch;
}

uint32_t GeometryLayout::firstVertexSlot() const {
    const uint32_t controlSlots = hasStreams ? 4 : hasCuts ? 2 : 0;
    return kVertexCountSlots + controlSlots * (maxVertices > 255 ? 2 : 1);
}

FactorRun factorRun(TessDomain domain, FactorKind kind, FactorOrder order) {
    const bool isOuter = kind == FactorKind::Outer;
    if (order == FactorOrder::Reversed) {
        switch (domain) {
        case TessDomain::Quad: return isOuter ? FactorRun{4, 0, 1} : FactorRun{2, 4, 1};
        case TessDomain::Triangle: return isOuter ? FactorRun{3, 0, 1} : FactorRun{1, 4, 0};
        default: return isOuter ? FactorRun{2, 1, -1} : FactorRun{};
        }
    }
    switch (domain) {
    case TessDomain::Quad: return isOuter ? FactorRun{4, 7, -1} : FactorRun{2, 3, -1};
    case TessDomain::Triangle: return isOuter ? FactorRun{3, 7, -1} : FactorRun{1, 4, 0};
    default: return isOuter ? FactorRun{2, 6, 1} : FactorRun{};
    }
}

uint32_t legacyDwordOf(const HullLayout& layout, uint32_t dword) {
    for (const FactorKind kind : {FactorKind::Outer, FactorKind::Inner}) {
        const FactorRun run = factorRun(layout.domain, kind, layout.factors);
        for (uint32_t index = 0; index < run.count; ++index)
            if (run.dword(index) == dword)
                return factorRun(layout.domain, kind).dword(index);
    }
    return dword;
}

std::string_view factorMeaning(TessDomain domain, FactorKind kind, uint32_t index) {
    using Names = std::array<std::string_view, 4>;
    const bool isOuter = kind == FactorKind::Outer;
    switch (domain) {
    case TessDomain::Quad: return (isOuter ? Names{"U=0", "V=0", "U=1", "V=1"} : Names{"U", "V"})[index];
    case TessDomain::Triangle: return (isOuter ? Names{"U=0", "V=0", "W=0"} : Names{"inside"})[index];
    default: return Names{"density", "detail"}[index];
    }
}

std::string factorName(FactorKind kind, std::string_view index) {
    return text("{}[{}]", kind == FactorKind::Outer ? "outer" : "inner", index);
}

std::optional<FactorKind> factorKindOf(const dxil::SignatureElement& element) {
    if (element.kind == SemanticKind::TessFactor)
        return FactorKind::Outer;
    if (element.kind == SemanticKind::InsideTessFactor)
        return FactorKind::Inner;
    return std::nullopt;
}

uint32_t attributeCount(const dxil::Signature& signature) {
    uint32_t count = 0;
    for (const dxil::SignatureElement& element : signature)
        if (element.isAllocated() && !factorKindOf(element))
            count = std::max(count, element.startRow + element.rows);
    return count;
}

uint32_t fetchedSlots(const dxil::Signature& inputs) {
    uint32_t rows = 0;
    bool hasIds = false;
    for (const dxil::SignatureElement& input : inputs) {
        if (input.kind == SemanticKind::VertexID || input.kind == SemanticKind::InstanceID)
            hasIds = true;
        else if (input.isAllocated())
            rows += input.rows;
    }
    return rows + (hasIds ? 1 : 0);
}

VertexLayout vertexLayoutOf(const dxil::Signature& signature) {
    return {std::ranges::any_of(signature, isClipOrCull) ? 4U : 2U, attributeCount(signature)};
}

std::optional<HeaderPlace> headerPlaceOf(const dxil::Signature& signature, const dxil::SignatureElement& element) {
    if (!element.isAllocated())
        return std::nullopt;
    const auto column = static_cast<uint32_t>(element.startCol);
    if (isClipOrCull(element)) {
        const bool isHigherRow = std::ranges::any_of(signature, [&](const dxil::SignatureElement& other) {
            return isClipOrCull(other) && other.stream == element.stream && other.startRow < element.startRow;
        });
        return HeaderPlace{kFirstClipSlot + (isHigherRow ? 1 : 0), column};
    }
    switch (element.kind) {
    case SemanticKind::Position: return HeaderPlace{kPositionSlot, column};
    case SemanticKind::RenderTargetArrayIndex: return HeaderPlace{0, 1};
    case SemanticKind::ViewportArrayIndex: return HeaderPlace{0, 2};
    default: return std::nullopt;
    }
}

}  // namespace dxlens::urb
