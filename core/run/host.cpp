#include "core/run/host.h"

#include "core/patch/passes/records/patch_records.h"
#include "core/scenario/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::run {
namespace {

using dxil::ResourceClass;
using raytracing::TableKind;

/// Arbitrary, but far from 0 and from each other, so that a shader that subtracts the wrong one fails.
constexpr uint64_t kResourceHeapStart = 0x0000'1234'5000'0040;
constexpr uint64_t kSamplerHeapStart = 0x0000'0567'2000'0800;

/// Gives the name that it got.
std::string bindBuffer(Program& program, std::string name, scenario::Register place, ByteBuffer bytes) {
    while (program.scenario.resources.contains(name))
        name += '\'';
    program.scenario.resources[name] = scenario::Buffer{{scenario::ScalarType::U32, std::move(bytes)}};
    program.scenario.bindings[place] = scenario::View{name};
    program.addedResources.insert(name);
    return name;
}

class TableWriter {
public:
    explicit TableWriter(scenario::Scenario& scenario) : scenario_(scenario) {}

    ByteBuffer write(const raytracing::StateObject& state, const scenario::Table& table, uint64_t stride) {
        ByteBuffer bytes;
        for (const auto [index, record] : llvm::enumerate(table.records)) {
            const raytracing::Export* item = state.findExport(record.name);
            if (!item || (stride == 0 && index > 0))
                continue;
            const auto parameters = raytracing::parametersOf(state, *item);
            const raytracing::RecordLayout layout = raytracing::layOutRecord(parameters);
            bytes.resize(index * stride + std::max(stride, layout.stride));
            for (const auto [field, parameter, argument] : llvm::zip(layout.fields, parameters, record.arguments))
                std::ranges::copy(encode(parameter, argument), bytes.data() + index * stride + field.offset);
        }
        return bytes;
    }

private:
    ByteBuffer encode(const rootsig::RootParameter& parameter, const scenario::Argument& argument) {
        const patch::RecordPatchOptions sizes;
        ByteWriter writer;
        if (const auto* constants = std::get_if<scenario::Values>(&argument)) {
            writer.append(constants->bytes);
        } else if (const auto* view = std::get_if<scenario::View>(&argument)) {
            writer.u32(view->offset);
            writer.u32(heapEntryFor(parameter, view->resource));
        } else {
            const uint64_t index = std::get<scenario::TableStart>(argument).index;
            writer.u64(parameter.isSamplerTable() ? kSamplerHeapStart + index * sizes.samplerDescriptorBytes
                                                  : kResourceHeapStart + index * sizes.descriptorBytes);
        }
        return writer.take();
    }

    /// A root descriptor becomes a heap entry that views the whole buffer. An entry is read in one way only.
    uint32_t heapEntryFor(const rootsig::RootParameter& parameter, const std::string& resource) {
        const auto [entry, isNew] = rootEntries_.try_emplace({parameter.kind, resource}, scenario_.heap.size());
        if (isNew)
            scenario_.heap.push_back({resource});
        return entry->second;
    }

    scenario::Scenario& scenario_;
    std::map<std::pair<rootsig::RootParameterKind, std::string>, uint32_t> rootEntries_;
};

ByteBuffer dispatchConstants(const scenario::Trace& trace, const raytracing::ShaderTables& tables) {
    const patch::DispatchConstants constants{.width = trace.size[0],
                                             .height = trace.size[1],
                                             .hitGroupStride =
                                                 static_cast<uint32_t>(tables[TableKind::HitGroup].stride),
                                             .missStride = static_cast<uint32_t>(tables[TableKind::Miss].stride),
                                             .samplerHeapStart = kSamplerHeapStart,
                                             .resourceHeapStart = kResourceHeapStart};
    ByteBuffer bytes(sizeof constants);
    std::memcpy(bytes.data(), &constants, sizeof constants);
    return bytes;
}

/// Each way in which the patched library reads a heap is an array over all of it.
Error bindHeapViews(scenario::Scenario& scenario, const dxil::Shader& library) {
    for (const dxil::Resource& resource : library.resources) {
        if (resource.space <= patch::kTableSpace || resource.space > patch::kTableSpace + patch::kMaxViewsPerClass)
            continue;
        const bool isSampler = resource.resourceClass() == ResourceClass::Sampler;
        const std::vector<scenario::View>& heap = isSampler ? scenario.samplerHeap : scenario.heap;
        if (scenario.bindings.size() + heap.size() > scenario::kMaxDescriptors) {
            return failure("the `records` patch binds `{}` once for each kind of view, which takes more than {} "
                           "descriptors; shorten it",
                           isSampler ? "sampler_heap" : "heap", scenario::kMaxDescriptors);
        }
        for (const auto [index, view] : llvm::enumerate(heap))
            scenario.bindings[{resource.resourceClass(), resource.space, static_cast<uint32_t>(index)}] = view;
    }
    return Error::success();
}

}  // namespace

Error supplyUrbBuffer(Program& program, const patch::BufferPlan& plan) {
    const auto& draw = std::get<scenario::Draw>(program.scenario.work);
    const patch::DrawSize size{.vertexCount = program.vertices.idCount(),
                               .patchCount = program.vertices.count / draw.verticesPerPrimitive(),
                               .instances = draw.instances,
                               .views = draw.views};
    if (plan.bytesFor(size) > scenario::kMemoryLimit.bytes)
        return failure("the draw needs more than {} of URB entries; draw fewer patches or instances",
                       scenario::kMemoryLimit.label);
    ByteWriter constants;
    for (const uint32_t constant : plan.constantsFor(size))
        constants.u32(constant);
    bindBuffer(program, "UrbDraw", {ResourceClass::Cbv, plan.space, 0}, constants.take());
    program.urb = {bindBuffer(program, "Urb", {ResourceClass::Uav, plan.space, 0}, ByteBuffer(plan.bytesFor(size))),
                   plan, size};
    return Error::success();
}

Error supplyRecordTables(Program& program) {
    const auto* trace = std::get_if<scenario::Trace>(&program.scenario.work);
    if (!trace)
        return Error::success();
    DXLENS_ASSIGN(const auto state, raytracing::buildStateObject(program.shaders, program.scenario.application));
    TableWriter writer(program.scenario);
    for (const TableKind kind : raytracing::kTableKinds) {
        bindBuffer(program, text("{} table", raytracing::nameOf(kind)),
                   {ResourceClass::Srv, patch::kTableSpace, patch::tableRegister(kind)},
                   writer.write(state, trace->table(kind), program.tables[kind].stride));
    }
    bindBuffer(program, "dispatch constants", {ResourceClass::Cbv, patch::kTableSpace, 0},
               dispatchConstants(*trace, program.tables));
    for (const dxil::ShaderPtr& library : program.shaders)
        DXLENS_TRY(bindHeapViews(program.scenario, *library));
    return Error::success();
}

}  // namespace dxlens::run
