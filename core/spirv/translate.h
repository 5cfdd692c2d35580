#pragma once

#include "core/dxil/shader.h"
#include "core/spirv/abi.h"
#include "core/spirv/features.h"
#include "core/support/error.h"

#include <functional>

// DXIL to SPIR-V 1.6 for Vulkan 1.3. abi.h says how resources reach a shader. The rest of the pipeline must be so:
//
// - Vertex inputs: row r of an element is the attribute at location `startRow + r`, in a 32-bit format of the
//   element's kind (float, signed or unsigned), even for a 16-bit element. `firstVertex` and `firstInstance` are 0.
// - SV_Target n is colour attachment n, with 32-bit components.
// - Positions are not flipped: use a viewport of negative height, and VK_FRONT_FACE_CLOCKWISE for D3D's default.
// - The tessellation modes are all in the modules, for Vulkan's default domain origin. `patchControlPoints` is the
//   hull shader's number of input control points.
// - Stages link by register (location = row, component = column), and patch constants follow the control point's
//   rows. A mesh shader links to its pixel shader by semantic. Options::previous and next take care of all that.
// - Each module has its entry point under EntryPoint::name. A wave size is the pipeline's to ask for.
// - No resource is sparse. Reads outside a texture rely on robustImageAccess2.
// - Ray payloads, attributes and callable data are arrays of words in D3D's layout.
namespace dxlens::spirv {

/// Where the shader finds a resource that it declares.
struct ResourceSource {
    enum class Kind : uint8_t {
        /// Element i of the resource is descriptor i of `range`. This serves all that is global: tables, root
        /// descriptors, root constants, static samplers, and the tables and heap views of a patched library.
        Descriptors,
        /// The shader record holds a DescriptorRange, and element i of the resource is descriptor `tableIndex + i` of
        /// it. This serves a local table, and a local root descriptor as a table of one.
        RecordTable,
        /// The shader record holds `constantBytes` of local root constants. Reads past them give zero.
        RecordConstants,
    };
    Kind kind = Kind::Descriptors;
    DescriptorRange range;
    uint32_t recordOffset = 0;  ///< in bytes from the start of the RecordHeader; a multiple of 4
    uint32_t tableIndex = 0;
    uint32_t constantBytes = 0;
};

/// `owner` declares the resource. It is another library than the entry point's if a function from there uses it.
using ResourceLocator = std::function<Expected<ResourceSource>(const dxil::Shader& owner, const dxil::Resource&)>;

struct Options {
    /// Asked once for each resource that the entry point uses; its error becomes the translation's. Without one,
    /// resources take consecutive descriptors from 1 on, and Translation::resources says which.
    ResourceLocator locate;
    /// Gives the number of a binding, or nothing to leave the descriptor in the array. It may be asked again, and must
    /// then give the same answer. Without one, nothing has a binding of its own.
    std::function<std::optional<uint32_t>(const BindingRequest&)> bind;
    /// Comparisons read Binding::DepthImages. Otherwise the sampled image must itself have a depth format.
    bool separatesDepthImages = false;
    DescriptorRange resourceHeap = {0, ~0U};  ///< ResourceDescriptorHeap
    DescriptorRange samplerHeap = {0, ~0U};   ///< SamplerDescriptorHeap

    /// The neighbours in a graphics pipeline; null at its ends, or if unknown. With them the two sides of each
    /// interface always match as Vulkan demands: an input that nothing writes reads zero.
    const dxil::EntryPoint* previous = nullptr;
    const dxil::EntryPoint* next = nullptr;
    /// Whether the draw may be of points, for which a vertex shader must write a point size.
    bool mayDrawPoints = true;
    /// SV_ViewID is Vulkan's ViewIndex. Otherwise it is PushConstants::view, for one pass for each view.
    bool usesMultiview = false;
    /// Of the colour targets; give every stage the same number.
    uint32_t targetSamples = 1;

    /// Searched, in order, for the functions that a library calls and does not define.
    std::vector<dxil::ShaderPtr> libraries;
    /// Ray-tracing shaders append to the RecordLog.
    bool logsRecords = false;

    /// A layer or a viewport index past these selects the first, as in D3D. The defaults are D3D's limits.
    uint32_t targetLayers = 2048;
    uint32_t viewports = 16;
    /// Asked about each feature that the shader can do without. A float control or the reconvergence of lanes that the
    /// device lacks is left out, with a caveat, and the quads of a thread group are then made from rows of four.
    /// Without this function the device has them all.
    std::function<bool(Feature)> supports;
    /// Sampling takes computed offsets as they are. Otherwise it branches to one of all the constant ones.
    bool usesMaintenance8 = false;
    /// For lavapipe, whose NoPerspective fails on clipped triangles; give every stage the same value.
    bool avoidsNoPerspective = false;
    /// Goes round lavapipe's other faults, in ways that slow down or crash real drivers.
    bool isForLavapipe = false;
};

struct LocatedResource {
    const dxil::Resource* resource = nullptr;
    ResourceSource source;
};

struct Translation {
    std::vector<uint32_t> words;
    std::vector<Feature> features;           ///< ascending
    std::vector<LocatedResource> resources;  ///< in the order of their first use
    std::vector<std::string> caveats;        ///< sentences on what the module does not do as D3D would
    bool readsDepthImages = false;           ///< the array Binding::DepthImages
    uint64_t groupSharedBytes = 0;           ///< the most of any entry point, with what the translation adds
};

/// One entry point of `shader`. What has no Vulkan form is refused by name. Errors start with the path.
Expected<Translation> translate(const dxil::Shader& shader, const dxil::EntryPoint& entry, const Options& options = {});

/// Every entry point, in one module.
Expected<Translation> translate(const dxil::Shader& shader, const Options& options = {});

}  // namespace dxlens::spirv
