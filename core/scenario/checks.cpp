#include "core/scenario/checks.h"

#include "core/dxil/calls.h"
#include "core/dxil/handles.h"
#include "core/scenario/formats.h"
#include "core/scenario/limits.h"
#include "core/scenario/spelling.h"
#include "core/scenario/usage.h"
#include "core/support/files.h"

#include "core/dxil/ray_flags.h"
#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::scenario {
namespace {

using dxil::ResourceKind;
using raytracing::Export;
using raytracing::StateObject;
using raytracing::TableKind;
using rootsig::RootBinding;

constexpr uint32_t kConstantAlignment = 256;
constexpr uint32_t kRawAlignment = 16;
constexpr uint32_t kRootAlignment = 4;

Error wrongKind(const Scenario& scenario, const View& view, std::string_view wanted) {
    return failure("it needs a {}, and '{}' is a {}", wanted, view.resource,
                   spelling::kKinds[scenario.resources.at(view.resource).index()]);
}

Error checkTexture(const Texture& texture, const View& view, const dxil::ResourceShape& shape, const Usage& usage) {
    if (kindOf(texture.dimension) != shape.kind)
        return failure("'{}' is a {}; change its dimension", view.resource, dxil::nameOf(kindOf(texture.dimension)));
    return checkFormat(view.resource, texture, shape, usage);
}

uint32_t alignmentOf(const Buffer& buffer, const dxil::ResourceShape& shape, const Usage& usage,
                     bool isRootDescriptor) {
    if (shape.resourceClass == dxil::ResourceClass::Cbv)
        return kConstantAlignment;
    if (isRootDescriptor)
        return kRootAlignment;
    if (shape.kind == ResourceKind::StructuredBuffer)
        return shape.strideBytes;
    return shape.kind == ResourceKind::TypedBuffer ? typedElementBytes(buffer, shape, usage) : kRawAlignment;
}

Error checkView(const Scenario& scenario, const View& view, const dxil::ResourceShape& shape, const Usage& usage,
                bool isRootDescriptor) {
    if (shape.resourceClass == dxil::ResourceClass::Sampler) {
        const bool compares = scenario.find<Sampler>(view.resource)->compare.has_value();
        if (compares != (shape.samplerKind == dxil::SamplerKind::Comparison))
            return failure("'{}' must {}have `compare`", view.resource, compares ? "not " : "");
        return Error::success();
    }
    if (shape.kind == ResourceKind::AccelerationStructure)
        return scenario.find<Scene>(view.resource) ? Error::success() : wrongKind(scenario, view, "scene");
    if (shape.kind >= ResourceKind::FeedbackTexture2D)
        return failure("sampler feedback has no Vulkan form");
    if (dxil::isTexture(shape.kind)) {
        const auto* texture = scenario.find<Texture>(view.resource);
        return texture ? checkTexture(*texture, view, shape, usage) : wrongKind(scenario, view, "texture");
    }
    const auto* buffer = scenario.find<Buffer>(view.resource);
    if (!buffer)
        return wrongKind(scenario, view, "buffer");
    if (shape.hasCounter && !buffer->counter)
        return failure("it has a counter; give '{}' a `counter` to start from", view.resource);
    if (shape.kind == ResourceKind::TypedBuffer)
        DXLENS_TRY(checkFormat(view.resource, *buffer, shape, usage));
    const uint32_t alignment = std::max(alignmentOf(*buffer, shape, usage, isRootDescriptor), 1U);
    if (view.offset % alignment != 0)
        return failure("its view of '{}' starts at byte {}, which is no multiple of {}", view.resource, view.offset,
                       alignment);
    return Error::success();
}

std::string describe(const dxil::Resource& resource) {
    const std::string binding = Register{resource.resourceClass(), resource.space, resource.lowerBound}.label();
    return text("{} {}at {}", resource.shape.hlslName(), resource.name.empty() ? "" : resource.name + " ", binding);
}

Error checkGlobal(const Scenario& scenario, const dxil::Resource& resource, const Usage& usage,
                  const rootsig::RootSignature* signature, dxil::Stage stage) {
    const auto bindings = bindingsOf(scenario, resource);
    if (bindings.empty() && !staticSamplerFor(signature, resource))
        return failure("nothing is bound to {}; add it to `bind`", describe(resource));
    const auto match =
        signature ? rootsig::findBinding(*signature, rootsig::registersOf(resource), stage) : std::nullopt;
    const bool isRootDescriptor = match && match->binding.kind == RootBinding::Kind::Descriptor;
    for (const auto& [place, view] : bindings)
        DXLENS_TRY(within(describe(resource), checkView(scenario, view, resource.shape, usage, isRootDescriptor)));
    return Error::success();
}

/// The entries that a shader takes from a heap by a constant index.
Error checkHeaps(const Scenario& scenario, const ShaderUsage& uses) {
    for (const auto& [use, usage] : uses.heap) {
        const std::vector<View>& heap =
            use.shape.resourceClass == dxil::ResourceClass::Sampler ? scenario.samplerHeap : scenario.heap;
        if (use.index && *use.index < heap.size() && !heap[*use.index].resource.empty()) {
            DXLENS_TRY(within(text("{} at heap entry {}", use.shape.hlslName(), *use.index),
                              checkView(scenario, heap[*use.index], use.shape, usage, false)));
        }
    }
    return Error::success();
}

/// Only the pixel shader says how many colour targets there are.
Error checkTargets(const Draw& draw, const dxil::EntryPoint& pixel) {
    constexpr uint64_t kColourBytes = 4 * sizeof(float);
    uint64_t texelBytes = draw.testsDepth ? sizeof(float) : 0;
    for (const dxil::SignatureElement& output : pixel.outputs())
        texelBytes += output.kind == dxil::SemanticKind::Target ? kColourBytes * output.indices.size() : 0;
    if (texelBytes * draw.target[0] * draw.target[1] * draw.views * draw.layers <= kMemoryLimit.bytes)
        return Error::success();
    return failure("draw.target takes more than {} in all targets, views and layers; choose a smaller one",
                   kMemoryLimit.label);
}

Error checkArgument(const Scenario& scenario, const Argument& argument, const rootsig::RootParameter& parameter) {
    const auto* constants = std::get_if<Values>(&argument);
    const auto* table = std::get_if<TableStart>(&argument);
    if (parameter.isConstants() != (constants != nullptr) || parameter.isTable() != (table != nullptr)) {
        return failure("the parameter is '{}'; give it `{}`", parameter.label(),
                       parameter.isConstants() ? "constants"
                       : parameter.isTable()   ? "table"
                                               : "view");
    }
    if (constants && constants->bytes.size() > uint64_t{4} * parameter.constantCount)
        return failure("it has {} bytes, and the parameter is '{}'", constants->bytes.size(), parameter.label());
    const size_t heapSize = (parameter.isSamplerTable() ? scenario.samplerHeap : scenario.heap).size();
    if (table && table->index > heapSize) {
        return failure("the table starts at {}, and `{}` has {}", table->index,
                       parameter.isSamplerTable() ? "sampler_heap" : "heap", counted(heapSize, "entry", "entries"));
    }
    return Error::success();
}

/// The elements of an array are not checked, because a shader may never read some of them.
Error checkLocal(const Scenario& scenario, const Record& record, const dxil::Resource& resource, const Usage& usage,
                 const RootBinding& binding) {
    if (binding.kind == RootBinding::Kind::Descriptor)
        return checkView(scenario, std::get<View>(record.arguments[binding.parameter]), resource.shape, usage, true);
    if (binding.kind != RootBinding::Kind::Range || resource.count != 1)
        return Error::success();
    const bool isSampler = resource.resourceClass() == dxil::ResourceClass::Sampler;
    const std::vector<View>& heap = isSampler ? scenario.samplerHeap : scenario.heap;
    const uint64_t index =
        std::get<TableStart>(record.arguments[binding.parameter]).index + binding.descriptorOf(resource.lowerBound);
    if (index >= heap.size())
        return failure("it is entry {} of `{}`, which has {}", index, isSampler ? "sampler_heap" : "heap", heap.size());
    return heap[index].resource.empty() ? Error::success()
                                        : checkView(scenario, heap[index], resource.shape, usage, false);
}

Error checkRecord(const Scenario& scenario, const StateObject& state, std::span<const ShaderUsage> uses,
                  const Record& record) {
    const Export& item = *state.findExport(record.name);
    const auto parameters = raytracing::parametersOf(state, item);
    if (record.arguments.size() != parameters.size()) {
        return failure("it has {}, and the local root signature has {}", counted(record.arguments.size(), "argument"),
                       counted(parameters.size(), "parameter"));
    }
    for (size_t index = 0; index < parameters.size(); ++index)
        DXLENS_TRY(
            within(text("argument {}", index), checkArgument(scenario, record.arguments[index], parameters[index])));
    for (const raytracing::Feed& feed : raytracing::feedsOf(state, item)) {
        const dxil::Resource& resource = state.resource(feed.resource);
        const Usage& usage = uses[feed.resource.library].resources[feed.resource.index];
        if (feed.local && !feed.local->isWhole())
            return failure("the local root signature binds only a part of {}", describe(resource));
        DXLENS_TRY(feed.local
                       ? within(describe(resource), checkLocal(scenario, record, resource, usage, feed.local->binding))
                       : checkGlobal(scenario, resource, usage, state.globalRootSignature(item), dxil::Stage::Library));
    }
    return Error::success();
}

/// Finds the calls whose constant indices lie outside a table.
class IndexChecker {
public:
    IndexChecker(const Scenario& scenario, const StateObject& state, const raytracing::ShaderTables& tables)
        : state_(state), tables_(tables) {
        for (const auto& [name, resource] : scenario.resources) {
            if (const auto* scene = std::get_if<Scene>(&resource))
                scenes_.push_back(scene);
        }
    }

    const std::set<std::string>& doubts() const { return doubts_; }

    Error check(const raytracing::CallSite& site) {
        noteDoubts(site);
        if (site.isCallable)
            return site.callableIndex ? requireRecord(TableKind::Callable, site.applyTo({})).takeError()
                                      : Error::success();
        // An empty table is an application's promise that no ray needs it.
        if (site.missIndex && !tables_[TableKind::Miss].entries.empty())
            DXLENS_TRY(requireRecord(TableKind::Miss, site.applyTo({})).takeError());
        // With several scenes, the one that a call traces is not known.
        if (!site.rayContribution || !site.multiplier || scenes_.size() != 1 ||
            tables_[TableKind::HitGroup].entries.empty())
            return Error::success();
        for (const auto [position, instance] : llvm::enumerate(scenes_.front()->instances))
            DXLENS_TRY(within(text("instance {}", position), checkInstance(site, instance)));
        return Error::success();
    }

private:
    void noteDoubts(const raytracing::CallSite& site) {
        if (site.isCallable ? !site.callableIndex : !site.missIndex || !site.rayContribution || !site.multiplier)
            doubts_.insert("Some record indices are computed at run time; only --sanitize checks them.");
        for (const TableKind kind : {TableKind::Miss, TableKind::HitGroup}) {
            if (!site.isCallable && tables_[kind].entries.empty())
                doubts_.insert(
                    text("The {} table is empty, so rays that select from it run nothing.", raytracing::nameOf(kind)));
        }
    }

    bool isProcedural(size_t record) const {
        return state_.subobjects[*state_.exports[tables_.records[record].owner].hitGroup].hitGroup.isProcedural;
    }

    Expected<std::optional<size_t>> requireRecord(TableKind kind, const raytracing::RayIndices& ray) const {
        const raytracing::ShaderTable& table = tables_[kind];
        const raytracing::SelectedRecord selected = raytracing::selectRecord(table, ray);
        if (!selected.entry) {
            return failure("it selects {} record {} ({}), and the table has {}; add records", raytracing::nameOf(kind),
                           selected.index, selected.formula, counted(table.entries.size(), "record"));
        }
        return table.entries[*selected.entry];
    }

    Error checkInstance(const raytracing::CallSite& site, const Instance& instance) {
        using enum dxil::RayFlag;
        constexpr uint64_t kCullingFlags = kCullOpaque | kCullNonOpaque | kSkipTriangles | kSkipBoxes;
        const dxil::RayCall trace = *dxil::rayCall(state_.libraries[site.library]->module, site.call);
        const std::optional<uint64_t> flags = trace.flags;
        const std::optional<uint64_t> mask = trace.instanceMask;
        if (!flags || !mask || (*mask & instance.mask) == 0 || (*flags & kCullingFlags) != 0)
            return Error::success();
        for (const auto [position, geometry] : llvm::enumerate(instance.geometries)) {
            const bool isOpaque = (geometry.isOpaque && !instance.has(InstanceFlag::ForceNonOpaque)) ||
                                  instance.has(InstanceFlag::ForceOpaque) || (*flags & kForceOpaque) != 0;
            if (!geometry.isBoxes && isOpaque && (*flags & kSkipClosestHit) != 0)
                continue;
            const raytracing::RayIndices ray{.geometry = static_cast<uint32_t>(position),
                                             .instanceContribution = instance.hitGroupOffset};
            DXLENS_ASSIGN(const std::optional<size_t> record, requireRecord(TableKind::HitGroup, site.applyTo(ray)));
            if (record && isProcedural(*record) != geometry.isBoxes) {
                doubts_.insert(
                    text("{} select the hit group {}, which is of the other type; D3D12 leaves such a hit undefined.",
                         geometry.isBoxes ? "Boxes" : "Triangles", raytracing::entryName(state_, tables_, record)));
            }
        }
        return Error::success();
    }

    const StateObject& state_;
    const raytracing::ShaderTables& tables_;
    std::vector<const Scene*> scenes_;
    std::set<std::string> doubts_;
};

Expected<raytracing::ShaderTables> layOut(const Trace& trace, const StateObject& state) {
    raytracing::TableOptions options;
    for (const TableKind kind : raytracing::kTableKinds) {
        for (const Record& record : trace.table(kind).records)
            options[kind].order.push_back(record.name.empty() ? std::string(raytracing::kNullRecordName) : record.name);
        options[kind].stride = trace.table(kind).stride;
        // An empty order would stand for every export.
        if (options[kind].order.empty())
            options[kind].order = {std::string(raytracing::kNullRecordName)};
    }
    DXLENS_ASSIGN(raytracing::ShaderTables tables, raytracing::layOutTables(state, options));
    for (raytracing::ShaderTable& table : tables.tables)
        table.entries.resize(trace.table(table.kind).records.size());
    return tables;
}

}  // namespace

Expected<rootsig::RootSignature> embeddedRootSignature(const dxil::Shader& shader) {
    const std::optional<Bytes> part = shader.container.find("RTS0");
    return part ? rootsig::readRootSignature(*part) : rootsig::RootSignature();
}

const rootsig::StaticSampler* staticSamplerFor(const rootsig::RootSignature* signature,
                                               const dxil::Resource& resource) {
    if (!signature)
        return nullptr;
    const auto found = std::ranges::find_if(signature->staticSamplers, [&](const rootsig::StaticSampler& sampler) {
        return sampler.registers() == rootsig::registersOf(resource);
    });
    return found == signature->staticSamplers.end() ? nullptr : &*found;
}

std::vector<std::pair<Register, View>> bindingsOf(const Scenario& scenario, const dxil::Resource& resource) {
    const rootsig::RegisterRange range = rootsig::registersOf(resource);
    const auto last =
        static_cast<uint32_t>(std::clamp<uint64_t>(range.end(), uint64_t{range.first} + 1, uint64_t{1} << 32) - 1);
    return {scenario.bindings.lower_bound({range.resourceClass, range.space, range.first}),
            scenario.bindings.upper_bound({range.resourceClass, range.space, last})};
}

Expected<std::vector<View>> viewsOf(std::span<const std::pair<Register, View>> bindings, const dxil::Resource& resource,
                                    size_t earlier) {
    std::vector<View> views;
    if (bindings.empty())
        return views;
    const uint32_t last = bindings.back().first.index - resource.lowerBound;
    if (earlier + last > kMaxDescriptors) {
        return failure("bind.{} takes the run past {} descriptors; use lower registers, or shorten the heaps",
                       bindings.back().first.label(), kMaxDescriptors);
    }
    views.resize(last + 1);
    for (const auto& [place, view] : bindings)
        views[place.index - resource.lowerBound] = view;
    return views;
}

Error checkBindings(const Scenario& scenario, StageCode stage) {
    const dxil::Shader& shader = *stage.shader;
    DXLENS_ASSIGN(const rootsig::RootSignature signature, within(shader.path, embeddedRootSignature(shader)));
    const ShaderUsage uses = usageOf(shader);
    for (const size_t index : dxil::resourcesUsedBy(shader, dxil::functionsOf(shader, *stage.entry)))
        DXLENS_TRY(within(fileName(shader.path), checkGlobal(scenario, shader.resources[index], uses.resources[index],
                                                             &signature, stage.entry->stage)));
    // In a library, the uses may be those of other entry points.
    return shader.isLibrary() ? Error::success() : within(fileName(shader.path), checkHeaps(scenario, uses));
}

Error checkDraw(const Draw& draw, std::span<const StageCode> stages) {
    DXLENS_TRY(checkTargets(draw, *stages.back().entry));
    for (const dxil::SignatureElement& output : stages.back().entry->outputs()) {
        if ((draw.blend == Blend::Alpha || draw.blend == Blend::Premultiplied) &&
            output.kind == dxil::SemanticKind::Target && dxil::isFloat(output.type) && output.cols < 4)
            return failure("draw.blend needs an alpha, and SV_Target{} has {}; choose another blend",
                           output.indices.front(), counted(output.cols, "channel"));
    }
    const bool isMesh = stages.front().entry->stage != dxil::Stage::Vertex;
    if (isMesh != draw.groups.has_value())
        return failure("a draw {} a mesh shader needs {}", isMesh ? "with" : "without",
                       isMesh ? "`groups`" : "`topology` and `count`");
    if (isMesh)
        return Error::success();
    const dxil::EntryPoint& second = *stages[1].entry;
    const bool isPatchList = draw.topology == Topology::Patches;
    if (second.stage == dxil::Stage::Hull &&
        (!isPatchList || draw.controlPoints != second.tessellation.inputControlPoints))
        return failure("draw.topology must be patch{} for this hull shader", second.tessellation.inputControlPoints);
    if (second.stage != dxil::Stage::Hull && isPatchList)
        return failure("draw.topology is a patch list, which on Vulkan needs a hull shader");
    if (second.stage == dxil::Stage::Geometry &&
        draw.verticesPerPrimitive() != dxil::vertexCount(second.geometry.input)) {
        return failure("draw.topology has {} in a primitive, and the geometry shader takes {}",
                       counted(draw.verticesPerPrimitive(), "vertex", "vertices"),
                       dxil::vertexCount(second.geometry.input));
    }
    return Error::success();
}

Expected<raytracing::ShaderTables> checkTrace(const Scenario& scenario, const StateObject& state,
                                              std::vector<std::string>& notes) {
    for (const Finding& finding : state.findings) {
        if (finding.severity == Severity::Error)
            return failure("the libraries make no pipeline: {}", finding.message);
    }
    const auto& trace = std::get<Trace>(scenario.work);
    DXLENS_ASSIGN(raytracing::ShaderTables tables, layOut(trace, state));
    std::vector<ShaderUsage> uses;
    for (const auto& library : state.libraries)
        uses.push_back(usageOf(*library));
    std::set<raytracing::FunctionRef> running;
    for (const RecordId id : trace.recordIds()) {
        const Record& record = trace.record(id);
        if (record.name.empty() && id.table != TableKind::RayGeneration)
            continue;
        const Export* item = state.findExport(record.name);
        if (!item || (id.table == TableKind::HitGroup && !item->isHitGroup()))
            return failure("{}: '{}' is no {} of the libraries", id.label(), record.name,
                           item ? "hit group" : "export");
        DXLENS_TRY(within(text("{} ({})", id.label(), record.name), checkRecord(scenario, state, uses, record)));
        for (const Export* shader : shadersOf(state, *item))
            running.insert(shader->functions.begin(), shader->functions.end());
    }
    IndexChecker checker(scenario, state, tables);
    for (const raytracing::CallSite& site : raytracing::callSitesOf(state)) {
        if (running.contains({site.library, state.libraries[site.library]->module.functionOf(site.call)}))
            DXLENS_TRY(within(site.label(), checker.check(site)));
    }
    notes.insert(notes.end(), checker.doubts().begin(), checker.doubts().end());
    return tables;
}

std::vector<const Export*> shadersOf(const StateObject& state, const Export& item) {
    if (!item.isHitGroup())
        return {&item};
    std::vector<const Export*> shaders;
    for (const size_t shader : item.shaders)
        shaders.push_back(&state.exports[shader]);
    return shaders;
}

}  // namespace dxlens::scenario
