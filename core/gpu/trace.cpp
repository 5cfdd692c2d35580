#include "core/gpu/launch.h"
#include "core/run/messages.h"
#include "core/scenario/checks.h"

#include "core/dxil/ray_flags.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::gpu {
namespace {

using raytracing::Export;
using raytracing::TableKind;
using scenario::RecordId;

/// A record's tag has its table above these bits, and its index in them.
constexpr uint32_t kIndexBits = 28;

/// Arguments follow the header in the order and with the sizes that they have in D3D12.
raytracing::RecordLayout layOutVulkanRecord(std::span<const rootsig::RootParameter> parameters) {
    static_assert(sizeof(spirv::DescriptorRange) == sizeof(uint64_t));
    return raytracing::layOutRecord(parameters, sizeof(spirv::RecordHeader));
}

/// The member of a Vulkan group that takes a shader of this stage.
std::pair<uint32_t VkRayTracingShaderGroupCreateInfoKHR::*, VkShaderGroupShaderKHR> slotOf(dxil::Stage stage) {
    using Group = VkRayTracingShaderGroupCreateInfoKHR;
    switch (stage) {
    case dxil::Stage::ClosestHit: return {&Group::closestHitShader, VK_SHADER_GROUP_SHADER_CLOSEST_HIT_KHR};
    case dxil::Stage::AnyHit: return {&Group::anyHitShader, VK_SHADER_GROUP_SHADER_ANY_HIT_KHR};
    case dxil::Stage::Intersection: return {&Group::intersectionShader, VK_SHADER_GROUP_SHADER_INTERSECTION_KHR};
    default: return {&Group::generalShader, VK_SHADER_GROUP_SHADER_GENERAL_KHR};
    }
}

class Tracing {
public:
    Tracing(Launch& launch, const scenario::Trace& work, const raytracing::StateObject& state,
            std::optional<scenario::Extent> loggedRay)
        : launch_(launch), device_(launch.device()), limits_(device_.features().rayLimits), work_(work), state_(state),
          loggedRay_(loggedRay) {}

    Expected<run::RunResult> run() {
        DXLENS_ASSIGN(const uint32_t depth, recursionDepth());
        DXLENS_TRY(requireLimits(device_.features(), demandsOf(device_.features(), work_)));
        device_.enter(run::Phase::Translating);
        for (const RecordId id : work_.recordIds()) {
            if (const Export* item = state_.findExport(work_.record(id).name))
                DXLENS_TRY(addGroup(*item));
            recordData_[id] = dataOf(id);
        }
        DXLENS_TRY(launch_.seal());
        device_.enter(run::Phase::Compiling);
        DXLENS_TRY(createPipeline(depth));
        if (device_.compilesOnly()) {
            DXLENS_TRY(device_.handOver(pipeline_.get(), launch_.stages()));
            return run::RunResult();
        }
        device_.enter(run::Phase::Running);
        std::array<VkStridedDeviceAddressRegionKHR, raytracing::kTableKinds.size()> regions{};
        for (const auto [region, kind] : llvm::zip(regions, raytracing::kTableKinds)) {
            DXLENS_ASSIGN(region, uploadTable(kind));
        }
        DXLENS_ASSIGN(const Buffer log, createBuffer(device_, sizeof(spirv::RecordLog), kAddressedStorage));
        launch_.constants().recordLog = log.address;
        launch_.constants().loggedRay = loggedRay_.value_or(scenario::Extent());

        DXLENS_TRY(launch_.execute(
            VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline_.get(), [&](VkCommandBuffer commands, Launch::Take take) {
                DXLENS_VK(device_, vkCmdTraceRaysKHR)(commands, &regions[0], &regions[1], &regions[2], &regions[3],
                                                      take == Launch::Take::Timed ? work_.size[0] : 0, work_.size[1],
                                                      work_.size[2]);
            }));
        run::RunResult result{.stackSizes = stackSizes()};
        DXLENS_ASSIGN(result.visits, readVisits(log));
        return launch_.finish(std::move(result));
    }

private:
    /// That of the ray-generation shader; null if it has none.
    const raytracing::ScopedSubobject* pipelineConfig() const {
        const Export& raygen = *state_.findExport(work_.record({TableKind::RayGeneration, 0}).name);
        return state_.associated(raygen, raytracing::Role::PipelineConfig);
    }

    Expected<uint32_t> recursionDepth() const {
        if (!device_.features().rayPipeline.rayTracingPipeline)
            return run::shortfallFailure(text("{} lacks rayTracingPipeline", device_.name()));
        const raytracing::ScopedSubobject* config = pipelineConfig();
        if (!config)
            return limits_.maxRayRecursionDepth;
        if (config->maxRecursionDepth > limits_.maxRayRecursionDepth) {
            return run::shortfallFailure(text("{} asks for a recursion depth of {}, and {} allows {}", config->name,
                                              config->maxRecursionDepth, device_.name(), limits_.maxRayRecursionDepth));
        }
        return config->maxRecursionDepth;
    }

    Expected<spirv::ResourceSource> locate(const Export& shader, const dxil::Resource& resource) {
        using Kind = rootsig::RootBinding::Kind;
        const rootsig::RootSignature* local = state_.localRootSignature(shader);
        const auto match = local && launch_.program().recordsHoldArguments
                               ? rootsig::findBinding(*local, rootsig::registersOf(resource), shader.entry->stage)
                               : std::nullopt;
        if (!match || match->binding.kind == Kind::StaticSampler)
            return launch_.locateGlobal(resource, {local, state_.globalRootSignature(shader)});
        const rootsig::RootBinding& binding = match->binding;
        const raytracing::RecordField field = layOutVulkanRecord(local->parameters).fields[binding.parameter];
        spirv::ResourceSource source{.kind = spirv::ResourceSource::Kind::RecordTable,
                                     .recordOffset = static_cast<uint32_t>(field.offset)};
        if (binding.kind == Kind::Range)
            source.tableIndex = static_cast<uint32_t>(binding.descriptorOf(resource.lowerBound));
        if (binding.kind == Kind::Constants) {
            source.kind = spirv::ResourceSource::Kind::RecordConstants;
            source.constantBytes = static_cast<uint32_t>(field.size);
        }
        return source;
    }

    /// Gives its position among the pipeline's stages.
    Expected<uint32_t> addShader(const Export& shader) {
        const auto [known, isNew] = stageOf_.try_emplace(&shader, countOf(launch_.stages()));
        if (isNew) {
            const auto locator = [&](const dxil::Shader&, const dxil::Resource& resource) {
                return locate(shader, resource);
            };
            DXLENS_TRY(launch_.addStage({state_.libraries[shader.scope.index], shader.entry},
                                        {.locate = locator, .logsRecords = loggedRay_.has_value()}));
        }
        return known->second;
    }

    Error addGroup(const Export& item) {
        if (!groupOf_.try_emplace(&item, countOf(groups_)).second)
            return Error::success();
        VkRayTracingShaderGroupCreateInfoKHR group{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                                   .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                                                   .generalShader = VK_SHADER_UNUSED_KHR,
                                                   .closestHitShader = VK_SHADER_UNUSED_KHR,
                                                   .anyHitShader = VK_SHADER_UNUSED_KHR,
                                                   .intersectionShader = VK_SHADER_UNUSED_KHR};
        for (const Export* shader : scenario::shadersOf(state_, item)) {
            DXLENS_ASSIGN(group.*slotOf(shader->entry->stage).first, addShader(*shader));
        }
        if (item.isHitGroup()) {
            group.type = group.intersectionShader == VK_SHADER_UNUSED_KHR
                             ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                             : VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        }
        groups_.push_back(group);
        return Error::success();
    }

    ByteBuffer encode(const rootsig::RootParameter& parameter, const scenario::Argument& argument) {
        if (const auto* constants = std::get_if<scenario::Values>(&argument))
            return constants->bytes;
        spirv::DescriptorRange range = launch_.heap(parameter.isSamplerTable());
        if (const auto* table = std::get_if<scenario::TableStart>(&argument))
            range = {range.first + table->index, range.count - table->index};
        else
            range = launch_.addDescriptor(std::get<scenario::View>(argument));
        ByteWriter writer;
        writer.u32(range.first);
        writer.u32(range.count);
        return writer.take();
    }

    /// What follows the group handle.
    ByteBuffer dataOf(RecordId id) {
        const spirv::RecordHeader header{
            .tableOffset = static_cast<uint32_t>(id.index * launch_.program().tables[id.table].stride),
            .tag = static_cast<uint32_t>(id.table) << kIndexBits | id.index};
        ByteBuffer data(sizeof header);
        std::memcpy(data.data(), &header, sizeof header);
        const scenario::Record& record = work_.record(id);
        const Export* item = state_.findExport(record.name);
        if (!item || !launch_.program().recordsHoldArguments)
            return data;
        const auto parameters = raytracing::parametersOf(state_, *item);
        const raytracing::RecordLayout layout = layOutVulkanRecord(parameters);
        data.resize(layout.size);
        for (const auto [field, parameter, argument] : llvm::zip(layout.fields, parameters, record.arguments))
            std::ranges::copy(encode(parameter, argument), data.data() + field.offset);
        return data;
    }

    Error createPipeline(uint32_t depth) {
        const VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                                     .flags = skipFlags() | device_.pipelineFlags(),
                                                     .stageCount = countOf(launch_.stages()),
                                                     .pStages = launch_.stages().data(),
                                                     .groupCount = countOf(groups_),
                                                     .pGroups = groups_.data(),
                                                     .maxPipelineRayRecursionDepth = depth,
                                                     .layout = launch_.layout()};
        VkPipeline handle = VK_NULL_HANDLE;
        DXLENS_TRY(check(DXLENS_VK(device_, vkCreateRayTracingPipelinesKHR)(device_.handle(), VK_NULL_HANDLE,
                                                                            VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                         "compile the pipeline"));
        pipeline_ = Owned<VkPipeline>(device_.handle(), handle, vkDestroyPipeline);
        handles_.resize(groups_.size() * limits_.shaderGroupHandleSize);
        return check(DXLENS_VK(device_, vkGetRayTracingShaderGroupHandlesKHR)(
                         device_.handle(), handle, 0, info.groupCount, handles_.size(), handles_.data()),
                     "get the shader identifiers");
    }

    /// From a RaytracingPipelineConfig1.
    VkPipelineCreateFlags skipFlags() const {
        const raytracing::ScopedSubobject* config = pipelineConfig();
        VkPipelineCreateFlags flags = 0;
        if (config && (config->flags & dxil::kSkipTriangles) != 0)
            flags |= VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR;
        if (config && (config->flags & dxil::kSkipBoxes) != 0)
            flags |= VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR;
        return flags;
    }

    Expected<VkStridedDeviceAddressRegionKHR> uploadTable(TableKind kind) {
        // An empty table gets one null record, so that a ray that selects it runs nothing.
        const uint32_t count = countOf(work_.table(kind).records);
        const size_t handleBytes = limits_.shaderGroupHandleSize;
        size_t dataBytes = 0;
        for (uint32_t index = 0; index < count; ++index)
            dataBytes = std::max(dataBytes, recordData_[{kind, index}].size());
        const uint64_t stride = llvm::alignTo(handleBytes + dataBytes, limits_.shaderGroupHandleAlignment);
        if (stride > limits_.maxShaderGroupStride)
            return failure("a {} record takes {} bytes on {}, which allows {}", raytracing::nameOf(kind), stride,
                           device_.name(), limits_.maxShaderGroupStride);

        ByteBuffer bytes(std::max(count, 1U) * stride);
        for (uint32_t index = 0; index < count; ++index) {
            uint8_t* record = bytes.data() + index * stride;
            if (const Export* item = state_.findExport(work_.record({kind, index}).name))
                std::copy_n(handles_.data() + groupOf_.at(item) * handleBytes, handleBytes, record);
            std::ranges::copy(recordData_[{kind, index}], record + handleBytes);
        }
        DXLENS_ASSIGN(tables_.emplace_back(),
                      createBuffer(device_, bytes.size() + limits_.shaderGroupBaseAlignment,
                                   VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | kAddressedStorage));
        const Buffer& buffer = tables_.back();
        const VkDeviceAddress start = llvm::alignTo(buffer.address, limits_.shaderGroupBaseAlignment);
        DXLENS_TRY(writeBuffer(device_, buffer, start - buffer.address, bytes));
        const bool selectsFirstOnly =
            kind != TableKind::RayGeneration && (count == 0 || work_.table(kind).stride == 0U);
        return VkStridedDeviceAddressRegionKHR{start, selectsFirstOnly ? 0 : stride, bytes.size()};
    }

    std::vector<run::StackSize> stackSizes() const {
        std::map<const Export*, uint64_t> bytes;
        for (const auto& [item, group] : groupOf_) {
            for (const Export* shader : scenario::shadersOf(state_, *item)) {
                bytes[shader] = std::max(
                    bytes[shader], DXLENS_VK(device_, vkGetRayTracingShaderGroupStackSizeKHR)(
                                       device_.handle(), pipeline_.get(), group, slotOf(shader->entry->stage).second));
            }
        }
        std::vector<run::StackSize> sizes;
        for (const auto& [shader, size] : bytes)
            sizes.push_back({shader->name, size});
        return sizes;
    }

    Expected<std::vector<run::RecordVisit>> readVisits(const Buffer& buffer) const {
        DXLENS_ASSIGN(const ByteBuffer bytes, readBuffer(device_, buffer));
        spirv::RecordLog log;
        std::memcpy(static_cast<void*>(&log), bytes.data(), sizeof log);
        std::vector<run::RecordVisit> visits;
        for (const spirv::RecordLog::Entry entry :
             std::span(log.entries).first(std::min(log.count, spirv::RecordLog::kCapacity))) {
            const RecordId id{static_cast<TableKind>(entry.tag >> kIndexBits), entry.tag & ((1U << kIndexBits) - 1)};
            if (recordData_.contains(id))
                visits.push_back({id, static_cast<dxil::Stage>(entry.stage)});
        }
        return visits;
    }

    Launch& launch_;
    const Device& device_;
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR& limits_;
    const scenario::Trace& work_;
    const raytracing::StateObject& state_;
    std::optional<scenario::Extent> loggedRay_;

    std::map<const Export*, uint32_t> stageOf_;
    std::map<const Export*, uint32_t> groupOf_;
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups_;
    std::map<RecordId, ByteBuffer> recordData_;
    Owned<VkPipeline> pipeline_;
    ByteBuffer handles_;
    std::vector<Buffer> tables_;
};

}  // namespace

Expected<run::RunResult> trace(Launch& launch, const scenario::Trace& work, std::optional<scenario::Extent> loggedRay) {
    const run::Program& program = launch.program();
    DXLENS_ASSIGN(const auto state, raytracing::buildStateObject(program.shaders, program.scenario.application));
    return Tracing(launch, work, state, loggedRay).run();
}

}  // namespace dxlens::gpu
