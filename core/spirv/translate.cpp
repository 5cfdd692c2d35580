#include "core/spirv/translate.h"

#include "core/spirv/capabilities.h"
#include "core/spirv/entry_point.h"

namespace dxlens::spirv {
namespace {

Expected<Translation> translateEntries(const dxil::Shader& shader, llvm::ArrayRef<dxil::EntryPoint> entries,
                                       const Options& options, bool makesQuads = false) {
    if (shader.form != dxil::Form::Bitcode)
        return failure("only compiled DXIL can be translated; compile the shader with dxc and open its output");
    DXLENS_TRY(requireKnownCode(shader, "translated"));
    for (const dxil::ShaderPtr& library : options.libraries)
        DXLENS_TRY(within(library->path, requireKnownCode(*library, "translated")));
    if (entries.empty())
        return failure("the library has no entry point, and Vulkan has no form for its functions alone; run it beside "
                       "a library that calls them");
    ModuleState state(options);
    state.makesQuads = makesQuads;
    for (const dxil::EntryPoint& entry : entries)
        DXLENS_TRY(within(entry.name, addEntryPoint(state, shader, entry)));
    for (const spv::Capability capability : state.code.capabilities())
        if (const std::optional<Feature> feature = featureOf(capability))
            state.features.insert(*feature);
    // Only now is it known that the threads' IDs, which may have been read before any derivative, must change.
    if (state.features.contains(Feature::ComputeDerivativeGroupQuads) &&
        !state.supports(Feature::ComputeDerivativeGroupQuads) && state.supports(Feature::ComputeDerivativeGroupLinear))
        return translateEntries(shader, entries, options, true);
    return Translation{.words = state.code.assemble(),
                       .features = {state.features.begin(), state.features.end()},
                       .resources = std::move(state.resources),
                       .caveats = {state.caveats.begin(), state.caveats.end()},
                       .readsDepthImages = state.readsDepthImages,
                       .groupSharedBytes = state.groupSharedBytes};
}

}  // namespace

Expected<Translation> translate(const dxil::Shader& shader, const dxil::EntryPoint& entry, const Options& options) {
    return within(shader.path, translateEntries(shader, entry, options));
}

Expected<Translation> translate(const dxil::Shader& shader, const Options& options) {
    return within(shader.path, translateEntries(shader, shader.entries, options));
}

}  // namespace dxlens::spirv
