#pragma once

#include "core/dxil/shader.h"

#include <array>

namespace dxlens::cost {

/// The part of a GPU that an instruction keeps busy.
enum class Kind : uint8_t { Float, Integer, Special, Texture, Buffer, Constant, Memory, Interface, Wave, Ray, Control };

struct KindInfo {
    Kind kind;
    std::string_view name;
    std::string_view meaning;
};
inline constexpr std::array<KindInfo, 11> kKinds = {{
    {Kind::Float, "float", "arithmetic, comparisons and conversions with floats"},
    {Kind::Integer, "integer", "arithmetic and comparisons with integers and bools"},
    {Kind::Special, "special", "divisions, roots, powers and trigonometry"},
    {Kind::Texture, "texture", "samples, gathers, loads, stores and atomics on textures"},
    {Kind::Buffer, "buffer", "loads, stores and atomics on buffers"},
    {Kind::Constant, "constant", "loads from constant buffers"},
    {Kind::Memory, "memory", "accesses to local arrays, group memory, tables, payloads and records"},
    {Kind::Interface, "interface", "inputs, outputs and system values"},
    {Kind::Wave, "wave", "wave and quad operations, derivatives and barriers"},
    {Kind::Ray, "ray", "traces, ray queries and hit objects"},
    {Kind::Control, "control", "conditional branches, discards and calls"},
}};

/// What one instruction counts as. An operation on a vector counts once for each component, and one that only names,
/// moves or addresses a value counts 0: a phi, an extraction, a bit cast, a handle, a jump.
struct Weight {
    Kind kind = Kind::Control;
    uint32_t count = 0;
};
Weight weightOf(const dxil::Shader& shader, ir::ValueId instruction);

struct Counts {
    std::array<uint64_t, kKinds.size()> byKind{};

    uint64_t operator[](Kind kind) const { return byKind[static_cast<size_t>(kind)]; }
    uint64_t total() const;
    void add(Weight weight) { byKind[static_cast<size_t>(weight.kind)] += weight.count; }
    void add(const Counts& other);
    friend bool operator==(const Counts&, const Counts&) = default;
};

/// "12 float, 2 texture": the largest first, and none that is 0.
std::string describe(const Counts& counts);

/// Whether the value is a library's resource as it was loaded from its global, which only a handle is made from.
bool isResourceObject(const ir::Module& module, ir::ValueId value);

}  // namespace dxlens::cost
