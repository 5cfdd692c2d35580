#include "core/gpu/launch.h"

#include "core/gpu/abilities.h"
#include "core/run/messages.h"
#include "core/scenario/checks.h"
#include "core/scenario/limits.h"
#include "core/spirv/linking.h"
#include "core/support/files.h"

#include "core/gpu/stage_bits.h"
#include "core/run/side_effects.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::gpu {
namespace {

constexpr VkDeviceSize kSinkBytes = 16;

VkShaderStageFlagBits stageBitOf(dxil::Stage stage) {
    for (const auto& [bit, own] : kStageBits)
        if (own == stage)
            return bit;
    return {};
}

std::optional<uint32_t> outputLimitOf(const Device& device, dxil::Stage stage) {
    switch (stage) {
    case dxil::Stage::Vertex: return device.limits().maxVertexOutputComponents;
    case dxil::Stage::Hull: return device.limits().maxTessellationControlPerVertexOutputComponents;
    case dxil::Stage::Domain: return device.limits().maxTessellationEvaluationOutputComponents;
    case dxil::Stage::Geometry: return device.limits().maxGeometryOutputComponents;
    case dxil::Stage::Mesh: return device.features().meshLimits.maxMeshOutputComponents;
    default: return std::nullopt;
    }
}

Error requireFeatures(const Device& device, std::span<const spirv::Feature> features, VkShaderStageFlagBits stage) {
    std::vector<std::string> missing;
    for (const spirv::Feature feature : features) {
        const bool isWaveOp = feature >= spirv::Feature::SubgroupVote && feature <= spirv::Feature::SubgroupQuad;
        if (!supports(device.features(), feature))
            missing.emplace_back(spirv::nameOf(feature));
        else if (isWaveOp && (device.features().limits11.subgroupSupportedStages & stage) == 0)
            missing.push_back(text("{} in this stage", spirv::nameOf(feature)));
    }
    if (missing.empty())
        return Error::success();
    return run::shortfallFailure(text("it needs {}, which {} lacks", listed(missing), device.name()));
}

}  // namespace

Error Launch::begin() {
    DXLENS_TRY(resources_.upload());
    descriptors_.emplace_back();  // the null descriptor
    resourceHeap_ = addDescriptors(program_.scenario.heap);
    samplerHeap_ = addDescriptors(program_.scenario.samplerHeap);
    addTextureCaveats();
    return Error::success();
}

void Launch::addTextureCaveats() {
    if (resources_.images().size() > 1 && !device_.features().robustness.robustImageAccess2)
        addCaveat("The device lacks robustImageAccess2, so reads outside a texture may not give zero.");
    const auto noteIfMultisampled = [&](const scenario::View& view) {
        const auto* texture = program_.scenario.find<scenario::Texture>(view.resource);
        if (texture && texture->isMultisampled())
            addCaveat(text("The samples of {} were not examined, since Vulkan cannot copy them.", view.resource));
    };
    for (const auto& [place, view] : program_.scenario.bindings)
        if (place.resourceClass == dxil::ResourceClass::Uav)
            noteIfMultisampled(view);
    // A heap does not say which of its views are written.
    if (run::sideEffectsOf(program_.shaders) != run::SideEffects::None)
        std::ranges::for_each(program_.scenario.heap, noteIfMultisampled);
}

spirv::DescriptorRange Launch::addDescriptors(std::span<const scenario::View> views) {
    const spirv::DescriptorRange range{countOf(descriptors_), countOf(views)};
    for (const scenario::View& view : views)
        descriptors_.push_back(resources_.describe(view));
    return range;
}

spirv::DescriptorRange Launch::addDescriptor(const scenario::View& view) {
    return addDescriptors({&view, 1});
}

Expected<spirv::ResourceSource> Launch::locateGlobal(const dxil::Resource& resource,
                                                     std::initializer_list<const rootsig::RootSignature*> signatures) {
    const auto bindings = scenario::bindingsOf(program_.scenario, resource);
    for (const rootsig::RootSignature* signature : signatures) {
        const rootsig::StaticSampler* sampler = scenario::staticSamplerFor(signature, resource);
        if (sampler && (bindings.empty() || signature->isLocal())) {
            DXLENS_ASSIGN(descriptors_.emplace_back(), resources_.addSampler(*sampler));
            return spirv::ResourceSource{.range = {countOf(descriptors_) - 1, 1}};
        }
    }
    const auto [known, isNew] = located_.try_emplace(&resource);
    if (isNew) {
        DXLENS_ASSIGN(const auto views, scenario::viewsOf(bindings, resource, descriptors_.size()));
        known->second = addDescriptors(views);
    }
    return spirv::ResourceSource{.range = known->second};
}

Error Launch::requireWaveSize(const dxil::WaveSize& wanted, VkPipelineShaderStageCreateInfo& stage) {
    const VkPhysicalDeviceVulkan13Properties& limits = device_.features().limits13;
    const uint32_t least = std::max(wanted.min, limits.minSubgroupSize);
    const uint32_t most = std::min(std::max(wanted.min, wanted.max), limits.maxSubgroupSize);
    if (least > most) {
        const auto range = [](uint32_t from, uint32_t to) {
            return to > from ? text("{} to {}", from, to) : text("{}", from);
        };
        return run::shortfallFailure(text("it asks for waves of {}, and those of {} have {} lanes",
                                          range(wanted.min, wanted.max), device_.name(),
                                          range(limits.minSubgroupSize, limits.maxSubgroupSize)));
    }
    if ((limits.requiredSubgroupSizeStages & stage.stage) != 0) {
        stage.pNext = &waveSizes_.emplace_back(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
            .requiredSubgroupSize = std::clamp(wanted.preferred, least, most)});
    } else if (least > limits.minSubgroupSize || most < limits.maxSubgroupSize) {
        return run::shortfallFailure(
            text("it asks for a wave size, which {} cannot set in this stage", device_.name()));
    }
    return Error::success();
}

Error Launch::addStage(scenario::StageCode code, spirv::Options options) {
    const std::string place = fileName(code.shader->path) + (code.shader->isLibrary() ? ": " + code.entry->name : "");
    DXLENS_ASSIGN(const rootsig::RootSignature signature, within(place, scenario::embeddedRootSignature(*code.shader)));
    if (!options.locate)
        options.locate = [&](const dxil::Shader&, const dxil::Resource& resource) {
            return locateGlobal(resource, {&signature});
        };
    options.resourceHeap = resourceHeap_;
    options.samplerHeap = samplerHeap_;
    options.libraries = program_.shaders;
    options.supports = [&](spirv::Feature feature) { return supports(device_.features(), feature); };
    options.usesMaintenance8 = options.supports(spirv::Feature::Maintenance8);
    options.bind = [&](const spirv::BindingRequest& request) {
        return ownBindings_.bind(request, descriptors_[request.descriptor]);
    };
    options.separatesDepthImages = true;
    options.isForLavapipe = options.avoidsNoPerspective =
        device_.features().limits12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    DXLENS_ASSIGN(const spirv::Translation translation, spirv::translate(*code.shader, *code.entry, options));
    readsDepthImages_ = readsDepthImages_ || translation.readsDepthImages;
    caveats_.insert(translation.caveats.begin(), translation.caveats.end());
    if (const std::optional<uint32_t> limit = outputLimitOf(device_, code.entry->stage)) {
        if (const uint32_t components = spirv::outputComponents(*code.entry, options); components > *limit)
            addCaveat(text("The {} shader has {} output components on Vulkan, and the device promises {}, so some may "
                           "be lost.",
                           nameOf(code.entry->stage), components, *limit));
    }

    VkPipelineShaderStageCreateInfo stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                          .stage = stageBitOf(code.entry->stage),
                                          .pName = code.entry->name.c_str()};
    DXLENS_TRY(within(place, requireFeatures(device_, translation.features, stage.stage)));
    DXLENS_TRY(within(
        place, requireLimits(device_.features(), demandsOf(device_.features(), *code.entry, options, translation))));
    DXLENS_TRY(within(place, requireStorage(translation)));
    if (code.entry->waveSize.min != 0)
        DXLENS_TRY(within(place, requireWaveSize(code.entry->waveSize, stage)));
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = translation.words.size() * sizeof(uint32_t),
                                        .pCode = translation.words.data()};
    DXLENS_ASSIGN(modules_.emplace_back(), within(place, create(device_.handle(), info, vkCreateShaderModule,
                                                                vkDestroyShaderModule, "load the shader")));
    stage.module = modules_.back().get();
    stages_.push_back(stage);
    return Error::success();
}

/// Reading one that has no known format is a feature of its own, which D3D12 too has only for some formats.
Error Launch::requireStorage(const spirv::Translation& translation) {
    const bool reads = llvm::is_contained(translation.features, spirv::Feature::ShaderStorageImageReadWithoutFormat);
    for (const auto& [resource, source] : translation.resources) {
        if (resource->resourceClass() != dxil::ResourceClass::Uav || !isTexture(resource->shape.kind))
            continue;
        for (const spirv::Descriptor& view : std::span(descriptors_).subspan(source.range.first, source.range.count)) {
            if (!resources_.offers(spirv::Binding::SampledImages, view.slot))
                continue;
            if (!resources_.offers(spirv::Binding::StorageImages, view.slot))
                return run::shortfallFailure(
                    text("{} cannot write to a texture like that of {}", device_.name(), resource->displayName()));
            const VkFormatFeatureFlags2 features = featuresOf(device_, resources_.images()[view.slot].shape.format);
            if (reads && (features & VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT) == 0)
                addCaveat(text("The device cannot load from a UAV in the format of {}.", resource->displayName()));
        }
    }
    return Error::success();
}

std::vector<VkDescriptorSetLayoutBinding> Launch::arrayBindings() const {
    using spirv::Binding;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const Binding binding : {Binding::SampledImages, Binding::StorageImages, Binding::Samplers,
                                  Binding::AtomicImages, Binding::DepthImages}) {
        if (binding != Binding::DepthImages || readsDepthImages_)
            bindings.push_back(
                {static_cast<uint32_t>(binding), descriptorTypeOf(static_cast<spirv::BindingRequest::Type>(binding)),
                 binding == Binding::Samplers ? countOf(resources_.samplers()) : countOf(resources_.images()),
                 VK_SHADER_STAGE_ALL});
    }
    return bindings;
}

Error Launch::createDescriptorSets() {
    const std::array bindingsOfSets = {arrayBindings(), ownBindings_.layout()};
    std::vector<VkDescriptorSetLayoutBinding> all = bindingsOfSets[0];
    llvm::append_range(all, bindingsOfSets[1]);
    DXLENS_TRY(requireLimits(device_.features(), demandsOf(device_.features(), all)));

    std::array<VkDescriptorSetLayout, 2> layouts{};
    for (const auto [set, bindings] : llvm::enumerate(bindingsOfSets)) {
        // Without descriptor indexing, only shaders that use none of the arrays get this far.
        const bool hasGaps = set != spirv::kOwnBindingSet && device_.features().v12.descriptorBindingPartiallyBound;
        const std::vector<VkDescriptorBindingFlags> flags(bindings.size(),
                                                          hasGaps ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT : 0);
        const VkDescriptorSetLayoutBindingFlagsCreateInfo partial{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
            .bindingCount = countOf(flags),
            .pBindingFlags = flags.data()};
        const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .pNext = &partial,
                                                   .bindingCount = countOf(bindings),
                                                   .pBindings = bindings.data()};
        DXLENS_ASSIGN(setLayouts_[set], create(device_.handle(), info, vkCreateDescriptorSetLayout,
                                               vkDestroyDescriptorSetLayout, "lay out the descriptors"));
        layouts[set] = setLayouts_[set].get();
    }
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorSetLayoutBinding& binding : all)
        sizes.push_back({binding.descriptorType, binding.descriptorCount});
    const VkDescriptorPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = countOf(sets_),
                                              .poolSizeCount = countOf(sizes),
                                              .pPoolSizes = sizes.data()};
    DXLENS_ASSIGN(pool_, create(device_.handle(), poolInfo, vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                "create a descriptor pool"));
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool_.get(),
                                                 .descriptorSetCount = countOf(layouts),
                                                 .pSetLayouts = layouts.data()};
    return check(vkAllocateDescriptorSets(device_.handle(), &allocation, sets_.data()), "allocate the descriptors");
}

void Launch::writeArrays() const {
    for (const VkDescriptorSetLayoutBinding& array : arrayBindings()) {
        for (uint32_t slot = 0; slot < array.descriptorCount; ++slot) {
            const VkDescriptorImageInfo info = resources_.infoOf(static_cast<spirv::Binding>(array.binding), slot);
            // Null descriptors read as zero, as D3D12's do.
            if (!info.sampler && !info.imageView && !device_.features().robustness.nullDescriptor)
                continue;
            const VkWriteDescriptorSet change{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                              .dstSet = sets_[0],
                                              .dstBinding = array.binding,
                                              .dstArrayElement = slot,
                                              .descriptorCount = 1,
                                              .descriptorType = array.descriptorType,
                                              .pImageInfo = &info};
            vkUpdateDescriptorSets(device_.handle(), 1, &change, 0, nullptr);
        }
    }
}

Error Launch::seal() {
    const Bytes bytes = bytesOfItems(descriptors_);
    DXLENS_ASSIGN(descriptorBuffer_, createBuffer(device_, bytes.size(), kAddressedStorage, bytes));
    DXLENS_ASSIGN(sink_, createBuffer(device_, kSinkBytes, kAddressedStorage));
    constants_.descriptors = descriptorBuffer_.address;
    constants_.sink = sink_.address;
    DXLENS_TRY(ownBindings_.prepare());
    // A comparison that chooses its texture as it runs may choose any.
    for (uint32_t slot = 0; readsDepthImages_ && slot < resources_.images().size(); ++slot)
        if (resources_.offers(spirv::Binding::DepthImages, slot))
            DXLENS_TRY(resources_.addDepthImage(slot));
    for (std::string& caveat : resources_.caveats())
        addCaveat(std::move(caveat));
    DXLENS_TRY(createDescriptorSets());
    writeArrays();
    ownBindings_.write(sets_[spirv::kOwnBindingSet]);

    const std::array setLayouts = {setLayouts_[0].get(), setLayouts_[1].get()};
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, sizeof constants_};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = countOf(setLayouts),
                                          .pSetLayouts = setLayouts.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    DXLENS_ASSIGN(layout_, create(device_.handle(), info, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                  "lay out the pipeline"));
    return Error::success();
}

void Launch::pushConstants(VkCommandBuffer commands) const {
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_ALL, 0, sizeof constants_, &constants_);
}

Error Launch::execute(VkPipelineBindPoint point, VkPipeline pipeline, const Record& record) {
    const auto take = [&](Take kind) {
        return timeCommands([&](VkCommandBuffer commands) {
            vkCmdBindPipeline(commands, point, pipeline);
            vkCmdBindDescriptorSets(commands, point, layout_.get(), 0, countOf(sets_), sets_.data(), 0, nullptr);
            pushConstants(commands);
            record(commands, kind);
        });
    };
    DXLENS_TRY(take(Take::Rehearsal));
    DXLENS_TRY(resources_.restore());
    return take(Take::Timed);
}

Error Launch::timeCommands(const std::function<void(VkCommandBuffer)>& record) {
    const uint32_t timestampBits = device_.timestampBits();
    const VkQueryPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    DXLENS_ASSIGN(const auto queries,
                  create(device_.handle(), info, vkCreateQueryPool, vkDestroyQueryPool, "create timestamps"));
    DXLENS_TRY(device_.execute([&](VkCommandBuffer commands) {
        const auto stamp = [&](uint32_t query) {
            if (timestampBits != 0)
                vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries.get(), query);
        };
        vkCmdResetQueryPool(commands, queries.get(), 0, info.queryCount);
        stamp(0);
        record(commands);
        stamp(1);
    }));
    if (timestampBits == 0)
        return Error::success();
    std::array<uint64_t, 2> ticks{};
    DXLENS_TRY(
        check(vkGetQueryPoolResults(device_.handle(), queries.get(), 0, info.queryCount, sizeof ticks, ticks.data(),
                                    sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
              "read the timestamps"));
    const uint64_t elapsed = (ticks[1] - ticks[0]) & llvm::maxUIntN(timestampBits);
    milliseconds_ = static_cast<double>(elapsed) * device_.limits().timestampPeriod / 1e6;
    return Error::success();
}

Expected<run::RunResult> Launch::finish(run::RunResult result) const {
    result.device = device_.name();
    result.milliseconds = milliseconds_;
    result.caveats.assign(caveats_.begin(), caveats_.end());
    DXLENS_ASSIGN(std::vector<run::Output> outputs, resources_.readBack());
    program_.addResources(std::move(outputs), result);
    return result;
}

}  // namespace dxlens::gpu
