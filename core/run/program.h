#pragma once

#include "core/patch/driver.h"
#include "core/patch/passes/urb/buffer_plan.h"
#include "core/raytracing/shader_tables.h"
#include "core/run/result.h"
#include "core/scenario/builtin/meshes.h"

#include <set>

namespace dxlens::run {

/// Where the hull entries of a run with the `urb` patch end up.
struct UrbBuffer {
    std::string resource;
    patch::BufferPlan plan;
    patch::DrawSize size;

    /// View by view, then instance by instance, then patch by patch.
    std::vector<std::vector<uint32_t>> hullEntries(Bytes contents) const;
};

/// A checked scenario with the shaders that will run: all that a device needs.
struct Program {
    /// With the resources and bindings that the patches ask of the application.
    scenario::Scenario scenario;
    std::set<std::string> addedResources;
    /// With stand-ins. Patched shaders have been read back from the bytes of their containers.
    std::vector<dxil::ShaderPtr> shaders;
    scenario::VertexData vertices;
    std::optional<UrbBuffer> urb;
    raytracing::ShaderTables tables;
    /// False after the `records` patch. The device's records then hold no arguments, so they can only come from the
    /// tables that the patch binds.
    bool recordsHoldArguments = true;
    std::vector<PatchedPlace> edits;
    std::vector<std::string> notes;

    /// Completes a device's result with the notes, and with all buffers and textures, which are sorted by name.
    void addResources(std::vector<Output> outputs, RunResult& result) const;
};

Expected<std::vector<dxil::ShaderPtr>> loadShaders(const scenario::Scenario& scenario);

Error requireCompiled(std::span<const dxil::ShaderPtr> shaders);

/// Checks the scenario against `shaders`, adds stand-ins, patches, and does the application's part of each patch.
Expected<Program> prepare(scenario::Scenario scenario, std::vector<dxil::ShaderPtr> shaders,
                          std::span<const patch::Step> steps = {});

}  // namespace dxlens::run
