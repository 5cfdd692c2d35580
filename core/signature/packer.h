#pragma once

#include "core/signature/grid.h"

#include <span>

namespace dxlens::signature {

/// DXC's default, and its -pack-optimized.
enum class Strategy : uint8_t { PrefixStable, Optimized };
inline constexpr std::array kStrategies = {Strategy::PrefixStable, Strategy::Optimized};

/// "prefix-stable" or "optimized".
std::string_view nameOf(Strategy strategy);

/// The part of a packer that placed an element.
enum class Phase : uint8_t {
    NextRow,      ///< a vertex input
    TargetIndex,  ///< a render target
    InOrder,
    ReservedRows,  ///< prefix-stable's clip and cull distances
    FullWidth,
    FactorColumn,
    UserData,
    SystemValues,
    ClipCull,
    Generated,
};

/// One sentence on how a phase chooses.
std::string_view describe(Phase phase);

struct Step {
    uint32_t element = 0;
    Phase phase = Phase::InOrder;
    Location location;  ///< none if the element does not fit
    std::vector<Refusal> refusals;
    uint32_t reservedRows = 0;  ///< one bit for each row that this step set aside for clip and cull distances
};

struct Packing {
    std::vector<Location> locations;  ///< by element ID
    std::vector<Step> steps;          ///< one for each element that takes cells, in the order of placing

    /// Whether every element that needs a place has one.
    bool isComplete() const;
    const Step* stepOf(uint32_t element) const;
};

/// Places the elements as DXC does, each stream in a grid of its own. Their own locations are ignored.
Packing pack(const dxil::Signature& elements, Site site, Strategy strategy);

std::vector<Location> locationsOf(const dxil::Signature& elements);
dxil::Signature movedTo(dxil::Signature elements, std::span<const Location> locations);

}  // namespace dxlens::signature
