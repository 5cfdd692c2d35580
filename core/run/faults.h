#pragma once

#include "core/dxil/enums.h"
#include "core/dxil/source_line.h"
#include "core/support/text.h"

#include <array>
#include <vector>

namespace dxlens::run {

enum class FaultKind : uint8_t {
    NonFinite,
    OutOfBounds,
    Uninitialized,
    Race,
    DivergentBarrier,
    NonUniformIndex,
    Descriptor,
    InactiveLane,
    Record,
    Recursion,
};

/// "non-finite".
constexpr std::string_view nameOf(FaultKind kind) {
    constexpr std::string_view kNames[] = {
        "non-finite",        "out-of-bounds", "uninitialized", "race",   "divergent-barrier",
        "non-uniform-index", "descriptor",    "inactive-lane", "record", "recursion"};
    return kNames[static_cast<size_t>(kind)];
}

/// "the pixel shader at 5,2", which `dxlens debug` takes as --stage and --at.
inline std::string invocationText(dxil::Stage stage, std::span<const double> at) {
    std::string numbers;
    for (const double number : at)
        numbers += text("{}{}", numbers.empty() ? "" : ",", number);
    return text("the {} shader at {}", dxil::nameOf(stage), numbers);
}

/// All that went wrong in one way at one place of a shader.
struct Fault {
    FaultKind kind = FaultKind::NonFinite;
    std::string message;  ///< about the first time
    dxil::Stage stage = dxil::Stage::Compute;
    std::string shader;  ///< the name of its file
    std::string entry;
    ir::ValueId instruction;
    dxil::SourceLine source;
    std::vector<double> invocation;  ///< the first, in the numbers of `dxlens debug --at`
    uint64_t count = 0;              ///< of the times that it happened
    /// The x and y of the pixels, rays or threads that it reached; sorted, and each once.
    std::vector<std::array<uint32_t, 2>> pixels;

    /// "blur.hlsl:12", or without debug information "main in blur.cs.dxil".
    std::string place() const {
        return source ? text("{}:{}", source.file, source.line) : text("{} in {}", entry, shader);
    }
    friend bool operator==(const Fault&, const Fault&) = default;
};

}  // namespace dxlens::run
