#pragma once

#include "core/dxil/shader.h"

#include <bitset>

// Which outputs of a shader depend on SV_ViewID and on which inputs. Everything is counted in scalars: scalar
// 4 * row + column of a signature's grid.
namespace dxlens::viewid {

inline constexpr uint32_t kMaxScalars = dxil::kSignatureRows * dxil::kSignatureColumns;
using ScalarSet = std::bitset<kMaxScalars>;

/// Something that an output can depend on.
struct Source {
    /// Patch constants are sources only in a domain shader.
    enum class Kind : uint8_t { ViewId, Input, PatchConstant };
    Kind kind = Kind::ViewId;
    uint32_t scalar = 0;
    friend auto operator<=>(const Source&, const Source&) = default;
};

/// All that one output scalar depends on.
struct Sources {
    bool viewId = false;
    ScalarSet inputs;
    ScalarSet patchConstants;

    bool has(Source source) const;
    void add(Source source);
    /// SV_ViewID first, then inputs and patch constants in ascending order.
    std::vector<Source> list() const;
    Sources& operator|=(const Sources& other);
    friend bool operator==(const Sources&, const Sources&) = default;
};

/// One output signature, or one stream of it.
struct OutputSet {
    dxil::SignatureKind signature = dxil::SignatureKind::Output;
    uint32_t stream = 0;
    std::vector<Sources> scalars;  ///< up to the highest allocated one

    ScalarSet dependentsOf(Source source) const;
    ScalarSet viewIdMask() const { return dependentsOf({}); }
    friend bool operator==(const OutputSet&, const OutputSet&) = default;
};

/// One place of the matrix: whether `output` of `State::outputs[set]` depends on `source`.
struct Cell {
    uint32_t set = 0;
    uint32_t output = 0;
    Source source;
    friend auto operator<=>(const Cell&, const Cell&) = default;
};

struct State {
    dxil::Stage stage = dxil::Stage::Vertex;
    bool usesViewId = false;  ///< the module's flag, without which no mask is serialized
    uint32_t inputCount = 0;
    uint32_t patchConstantInputCount = 0;  ///< of a domain shader
    /// The outputs: four streams in a geometry shader. A hull or mesh shader adds its patch constants or primitive
    /// outputs.
    std::vector<OutputSet> outputs;

    /// False for a cell outside the state.
    bool has(const Cell& cell) const;
    friend bool operator==(const State&, const State&) = default;
};

/// True for the five raster stages and for mesh shaders; false for compute and amplification shaders and libraries.
bool hasState(const dxil::Shader& shader);
/// Also true for each of several entry points in LLVM's form, which are not a DXIL library.
bool hasState(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// The output sets of a stage, all without scalars.
State emptyState(dxil::Stage stage, bool usesViewId);
/// Sized for an entry point's signatures, with no dependency.
State emptyState(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// The cells that `state` has and `other` lacks, in ascending order.
std::vector<Cell> cellsBeyond(const State& state, const State& other);

}  // namespace dxlens::viewid
