#pragma once

#include "core/support/error.h"

#include <span>
#include <vector>

// GPUs that need not be there: Mesa's drivers compile for them when their kernel interface is a stub.
namespace dxlens::chips {

enum class Vendor : uint8_t { Amd, Intel };

struct Chip {
    std::string_view name;         ///< "navi31"
    std::string_view description;  ///< "RDNA 3, Radeon RX 7900"
    Vendor vendor = Vendor::Amd;
    std::string_view stubId;  ///< how its stub is told of it
};

/// By vendor, the oldest first.
std::span<const Chip> knownChips();

/// By its name in any case, or `amd` or `intel` for their newest. Null for anything else, such as an installed device.
const Chip* findChip(std::string_view name);

/// Fails with the way to get the chip's driver if it is missing. It starts no process.
Error requireDriver(const Chip& chip);

/// The NAME=VALUE settings under which a process finds this chip and no other device. They are for a child that
/// compiles, since a run there would give garbage.
Expected<std::vector<std::string>> environmentFor(const Chip& chip);

}  // namespace dxlens::chips
