#pragma once

#include "core/dxil/finding.h"
#include "core/dxil/resource.h"
#include "core/rootsig/root_signature.h"

#include <optional>

// What a root signature binds, and whether D3D12 accepts it.
namespace dxlens::rootsig {

/// The registers that one parameter, one range of a table or one static sampler binds.
struct RootBinding {
    enum class Kind : uint8_t { Constants, Descriptor, Range, StaticSampler };

    Kind kind = Kind::Constants;
    size_t parameter = 0;  ///< the position among the parameters, or among the static samplers
    size_t range = 0;      ///< the position in its table
    RegisterRange registers;
    Visibility visibility = Visibility::All;
    uint64_t tableOffset = 0;  ///< of a range's first descriptor

    /// The place in the table of one of a range's registers.
    uint64_t descriptorOf(uint32_t shaderRegister) const { return tableOffset + (shaderRegister - registers.first); }
    /// "parameter 1, range 0" or "static sampler 2".
    std::string label() const;
};

/// The parameters' bindings in order, then the static samplers'.
std::vector<RootBinding> bindingsOf(const RootSignature& signature);

RegisterRange registersOf(const dxil::Resource& resource);

struct BindingMatch {
    enum class Fit : uint8_t {
        Whole,
        Partial,  ///< the binding has only some of the registers
        Hidden,   ///< its visibility, or a deny flag, keeps it from the stage
    };
    Fit fit = Fit::Whole;
    RootBinding binding;

    bool isWhole() const { return fit == Fit::Whole; }
};

/// The binding that best fits `wanted` in a shader of that stage; nothing if none shares a register with it. An
/// unbounded array fits any range that has its first register. Compute and ray-tracing stages see only visibility All.
std::optional<BindingMatch> findBinding(const RootSignature& signature, const RegisterRange& wanted, dxil::Stage stage);

/// What keeps a root descriptor from backing such a resource: "a texture", "a typed buffer" or "a UAV with a counter".
/// Empty if nothing does.
std::string_view rootDescriptorObstacle(const dxil::ResourceShape& shape);

/// The faults of a root signature by itself, under rules named "root-signature-...". Messages call it `name`; `file` is
/// left empty. The size of a local one is a matter of its record.
std::vector<Finding> checkRootSignature(const RootSignature& signature, std::string_view name);

}  // namespace dxlens::rootsig
