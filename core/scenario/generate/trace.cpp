#include "core/dxil/calls.h"
#include "core/dxil/stages.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/checks.h"
#include "core/scenario/generate/generator.h"
#include "core/scenario/limits.h"
#include "core/scenario/stand_ins/stand_ins.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::scenario {
namespace {

using dxil::Stage;
using raytracing::CallSite;
using raytracing::Export;
using raytracing::StateObject;
using raytracing::TableKind;
using rootsig::RootBinding;

/// As many as the four bits of a ray's contribution select.
constexpr uint32_t kRayTypes = 16;
constexpr uint32_t kMaxRecords = 256;
constexpr uint64_t kMaxTableDescriptors = 1 << 16;

void addQuad(Geometry& geometry, Vector centre, Vector right, Vector up) {
    for (const Vector corner : {up - right, up + right, (up + right) * -1, up + right, right - up, (up + right) * -1}) {
        const Vector point = centre + corner;
        geometry.coordinates.insert(geometry.coordinates.end(), {point.x, point.y, point.z});
    }
}

Geometry unitCube() {
    constexpr Vector kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Geometry cube;
    for (size_t axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F})
            addQuad(cube, kAxes[axis] * side, kAxes[(axis + 1) % 3] * -side, kAxes[(axis + 2) % 3]);
    }
    return cube;
}

/// Turned about y, scaled, and standing on the floor.
Instance standing(Geometry geometry, float x, float z, float scale) {
    constexpr float kFloor = -0.5F;
    const float cosine = 0.8F * scale;
    const float sine = 0.6F * scale;
    return {{std::move(geometry)}, {cosine, 0, sine, x, 0, scale, 0, kFloor + scale, -sine, 0, cosine, z}};
}

/// The name of the struct behind a pointer, which is the same in every library.
std::string pointeeOf(const ir::Module& module, ir::ValueId pointer) {
    const ir::TypeId pointee = module.typeOf(pointer).element;
    return pointee ? module[pointee].name : "";
}

std::string parameterTypeOf(const dxil::Shader& library, const dxil::EntryPoint& entry, size_t position) {
    const std::vector<ir::ValueId>& arguments = library.module[entry.function].arguments;
    return position < arguments.size() ? pointeeOf(library.module, arguments[position]) : "";
}

/// For libraries that leave their hit groups to the application: one for each closest-hit and any-hit shader.
void declareHitGroups(const StateObject& state, raytracing::ApplicationState& application) {
    if (llvm::any_of(state.exports, [](const Export& item) { return item.isHitGroup(); }))
        return;
    const auto intersection =
        llvm::find_if(state.exports, [](const Export& item) { return item.entry->stage == Stage::Intersection; });
    bool usesIntersection = false;
    const auto declare = [&](const std::string& name, raytracing::HitGroup group) {
        usesIntersection |= group.isProcedural;
        group.intersection = group.isProcedural ? intersection->name : "";
        application.subobjects.push_back(
            {.kind = raytracing::SubobjectKind::HitGroup, .name = name + "Group", .hitGroup = std::move(group)});
    };
    for (const Export& item : state.exports) {
        if (!takesAttributes(item.entry->stage))
            continue;
        const bool takesBarycentrics =
            parameterTypeOf(*state.libraries[item.scope.index], *item.entry, 1).find("BuiltInTriangle") !=
            std::string::npos;
        raytracing::HitGroup group{.isProcedural = !takesBarycentrics && intersection != state.exports.end()};
        (item.entry->stage == Stage::AnyHit ? group.anyHit : group.closestHit) = item.name;
        declare(item.name, std::move(group));
    }
    if (intersection != state.exports.end() && !usesIntersection)
        declare(intersection->name, {.isProcedural = true});
}

class TraceGenerator {
public:
    TraceGenerator(Generator& generator, const StateObject& state)
        : generator_(generator), state_(state), sites_(raytracing::callSitesOf(state)) {}

    Trace generate() {
        for (const dxil::Shader* library : state_.libraries)
            generator_.fillHeaps(*library);
        // The scene comes first: records hold views of it.
        const std::vector<const Export*> hitGroups = fillScene();
        const Export& raygen = *exportsOf(TableKind::RayGeneration).front();
        Trace trace;
        trace.table(TableKind::RayGeneration).records = {recordFor(&raygen)};
        for (const Export* group : hitGroups)
            trace.table(TableKind::HitGroup).records.push_back(recordFor(group));
        for (const TableKind kind : {TableKind::Miss, TableKind::Callable}) {
            const std::vector<const Export*> candidates = exportsOf(kind);
            for (uint32_t index = 0; index < std::max<size_t>(recordsWanted(kind), candidates.size()); ++index)
                trace.table(kind).records.push_back(recordFor(choose(candidates, kind, index, index)));
        }
        trace.size = launchSizeOf(raygen);
        return trace;
    }

private:
    /// One ray for each texel of the first texture that the shader writes.
    Extent launchSizeOf(const Export& raygen) {
        for (const raytracing::ResourceRef ref : raygen.resources) {
            const dxil::Resource& resource = state_.resource(ref);
            if (resource.resourceClass() == dxil::ResourceClass::Uav && dxil::isTexture(resource.shape.kind))
                return std::get<Texture>(generator_.contents({.resource = resource})).size;
        }
        return {16, 16, 1};
    }

    std::vector<const Export*> exportsOf(TableKind kind) const {
        std::vector<const Export*> exports;
        for (const Export& item : state_.exports) {
            if (raytracing::tableOf(item) == kind && (kind != TableKind::HitGroup || item.isHitGroup()))
                exports.push_back(&item);
        }
        return exports;
    }

    static std::optional<uint32_t> indexAt(const CallSite& site, TableKind kind) {
        if (kind == TableKind::Callable)
            return site.callableIndex;
        const std::optional<uint32_t> index = kind == TableKind::Miss ? site.missIndex : site.rayContribution;
        return index ? std::optional(*index % (kind == TableKind::Miss ? 1U << 16 : kRayTypes)) : std::nullopt;
    }

    /// For the hit table, of each instance.
    uint32_t recordsWanted(TableKind kind) const {
        uint32_t count = 0;
        for (const CallSite& site : sites_) {
            if (site.isCallable == (kind == TableKind::Callable))
                count = std::max(count, std::min(indexAt(site, kind).value_or(kRayTypes - 1), kMaxRecords - 1) + 1);
        }
        return count;
    }

    bool takes(const Export& item, const CallSite& site) const {
        const ir::Module& module = state_.libraries[site.library]->module;
        const std::string payload = pointeeOf(module, dxil::OpCall(module, site.call)[dxil::OpRole::Payload]);
        return llvm::all_of(shadersOf(state_, item), [&](const Export* shader) {
            return shader->entry->stage == Stage::Intersection ||
                   parameterTypeOf(*state_.libraries[shader->scope.index], *shader->entry, 0) == payload;
        });
    }

    /// The `turn`th of the exports that take the payload of the first call that selects `index`. Null if none does.
    const Export* choose(std::vector<const Export*> candidates, TableKind kind, uint32_t index, size_t turn) const {
        const auto site = llvm::find_if(sites_, [&](const CallSite& call) {
            return call.isCallable == (kind == TableKind::Callable) && indexAt(call, kind).value_or(index) == index;
        });
        if (site != sites_.end())
            std::erase_if(candidates, [&](const Export* item) { return !takes(*item, *site); });
        return candidates.empty() ? nullptr : candidates[turn % candidates.size()];
    }

    /// Gives the hit table's exports: for each instance, one for each ray type.
    std::vector<const Export*> fillScene() {
        std::array<std::vector<const Export*>, 2> groups;
        for (const Export* group : exportsOf(TableKind::HitGroup))
            groups[state_.subobjects[*group->hitGroup].hitGroup.isProcedural ? 1 : 0].push_back(group);
        generator_.scene = makeScene(!groups[0].empty() || groups[1].empty(), !groups[1].empty());
        std::vector<const Export*> table;
        for (Instance& instance : generator_.scene.instances) {
            Geometry& geometry = instance.geometries.front();
            instance.hitGroupOffset = table.size();
            for (uint32_t rayType = 0; rayType < std::max(recordsWanted(TableKind::HitGroup), 1U); ++rayType) {
                table.push_back(choose(groups[geometry.isBoxes ? 1 : 0], TableKind::HitGroup, rayType, instance.id));
                if (table.back() && !state_.subobjects[*table.back()->hitGroup].hitGroup.anyHit.empty())
                    geometry.isOpaque = false;
            }
        }
        return table;
    }

    /// What a parameter gets if no shader reads it.
    Argument unusedArgument(const rootsig::RootParameter& parameter) {
        if (parameter.isConstants())
            return Values::zeros(ScalarType::U32, std::min(parameter.constantCount, raytracing::kMaxRecordBytes));
        if (parameter.isTable())
            return TableStart{static_cast<uint32_t>(heapFor(parameter).size())};
        generator_.scenario().resources.try_emplace("unused", Buffer{Values::zeros(ScalarType::U32, 4)});
        return View{"unused"};
    }

    std::vector<View>& heapFor(const rootsig::RootParameter& table) {
        return table.isSamplerTable() ? generator_.scenario().samplerHeap : generator_.scenario().heap;
    }

    void fillTable(const rootsig::RootParameter& parameter, TableStart table, const RootBinding& binding,
                   const ResourceNeed& need) {
        const uint64_t first = binding.descriptorOf(need.resource.lowerBound);
        const uint64_t end = table.index + first + std::min(need.resource.count, kGeneratedIndices);
        if (first >= kMaxTableDescriptors || end > kMaxDescriptors)
            return;
        std::vector<View>& heap = heapFor(parameter);
        heap.resize(std::max<size_t>(heap.size(), end));
        std::generate(heap.data() + table.index + first, heap.data() + end, [&] { return generator_.add(need); });
    }

    Argument argumentFor(const rootsig::RootParameter& parameter, size_t position,
                         std::span<const raytracing::Feed> feeds) {
        std::optional<Argument> argument;
        for (const raytracing::Feed& feed : feeds) {
            if (!feed.local || !feed.local->isWhole() || feed.local->binding.kind == RootBinding::Kind::StaticSampler ||
                feed.local->binding.parameter != position)
                continue;
            const ResourceNeed need = needOf(feed);
            if (parameter.isTable()) {
                argument = argument ? argument : unusedArgument(parameter);
                fillTable(parameter, std::get<TableStart>(*argument), feed.local->binding, need);
            } else if (parameter.isDescriptor()) {
                return generator_.add(need);
            } else {
                Values constants = std::get<Buffer>(generator_.contents(need)).data;
                constants.bytes.resize(std::get<Values>(unusedArgument(parameter)).bytes.size());
                return constants;
            }
        }
        return argument ? *argument : unusedArgument(parameter);
    }

    ResourceNeed needOf(const raytracing::Feed& feed) {
        return generator_.needOf(*state_.libraries[feed.resource.library], feed.resource.index);
    }

    Record recordFor(const Export* item) {
        if (!item)
            return {};
        const std::vector<raytracing::Feed> feeds = raytracing::feedsOf(state_, *item);
        for (const raytracing::Feed& feed : feeds) {
            if (!feed.local && !staticSamplerFor(state_.globalRootSignature(*item), state_.resource(feed.resource)))
                generator_.bind(needOf(feed));
        }
        Record record{.name = item->name};
        for (const auto [position, parameter] : llvm::enumerate(raytracing::parametersOf(state_, *item)))
            record.arguments.push_back(argumentFor(parameter, position, feeds));
        return record;
    }

    Generator& generator_;
    const StateObject& state_;
    std::vector<CallSite> sites_;
};

}  // namespace

Scene makeScene(bool hasTriangles, bool hasBoxes) {
    Scene scene;
    if (hasTriangles) {
        Geometry room;
        addQuad(room, {0, -0.5F, 0}, {3, 0, 0}, {0, 0, 3});
        addQuad(room, {0, 0.25F, 3}, {3, 0, 0}, {0, 0.75F, 0});
        scene.instances = {{{room}}, standing(unitCube(), -0.6F, 0.3F, 0.4F), standing(unitCube(), 0.55F, 1.2F, 0.5F)};
    }
    if (hasBoxes) {
        const Geometry box{.isBoxes = true, .coordinates = {-1, -1, -1, 1, 1, 1}};
        scene.instances.push_back(standing(box, 0.55F, -0.3F, 0.35F));
        scene.instances.push_back(standing(box, -0.15F, -0.8F, 0.2F));
    }
    for (const auto [id, instance] : llvm::enumerate(scene.instances))
        instance.id = id;
    return scene;
}

Expected<Trace> generateTrace(Generator& generator, std::span<const dxil::ShaderPtr> libraries) {
    raytracing::ApplicationState& application = generator.scenario().application;
    std::vector<dxil::ShaderPtr> all(libraries.begin(), libraries.end());
    if (!findStage(all, Stage::RayGeneration))
        all.push_back(std::make_shared<const dxil::Shader>(makeRayGenerationStandIn(libraries)));
    DXLENS_ASSIGN(const StateObject declared, raytracing::buildStateObject(all, application));
    declareHitGroups(declared, application);
    DXLENS_ASSIGN(const StateObject state, raytracing::buildStateObject(all, application));
    return TraceGenerator(generator, state).generate();
}

}  // namespace dxlens::scenario
