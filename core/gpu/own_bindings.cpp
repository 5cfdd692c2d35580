#include "core/gpu/own_bindings.h"

#include "core/gpu/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::gpu {

using BindingType = spirv::BindingRequest::Type;

VkDescriptorType descriptorTypeOf(BindingType type) {
    switch (type) {
    case BindingType::SampledImage:
    case BindingType::DepthImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case BindingType::StorageImage:
    case BindingType::AtomicImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case BindingType::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case BindingType::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

std::optional<OwnBindings::Bound> OwnBindings::fit(const spirv::BindingRequest& request,
                                                   const spirv::Descriptor& descriptor) const {
    if (request.type < BindingType::UniformBuffer) {
        if (!resources_.offers(static_cast<spirv::Binding>(request.type), descriptor.slot))
            return std::nullopt;
        return Bound{request.type, descriptor.slot};
    }
    std::optional<VkDescriptorBufferInfo> range = resources_.rangeOf(descriptor);
    if (!range || !device_.features().robustness.robustBufferAccess2)
        return std::nullopt;
    const VkPhysicalDeviceLimits& limits = device_.limits();
    bool fits = false;
    if (request.type == BindingType::UniformBuffer) {
        range->range = llvm::alignTo(range->range, spirv::kConstantRowBytes);
        range->range = std::min<VkDeviceSize>(range->range, spirv::kMaxUniformBytes);
        fits = range->offset % kUniformPadding == 0 && range->range <= limits.maxUniformBufferRange;
    } else {
        range->range = llvm::alignTo(range->range, 4);
        fits = range->offset % std::max<VkDeviceSize>(limits.minStorageBufferOffsetAlignment, 4) == 0 &&
               range->range % request.vectorBytes == 0 &&
               range->range <= std::min(limits.maxStorageBufferRange, spirv::kMaxStorageBytes) &&
               (request.type != BindingType::TypedBuffer || descriptor.format == spirv::TypedFormat::Unconverted);
    }
    return fits ? std::optional(Bound{.type = request.type, .range = *range}) : std::nullopt;
}

bool OwnBindings::hasRoomFor(VkDescriptorType type) const {
    const size_t taken = llvm::count_if(bound_, [&](const Bound& one) { return descriptorTypeOf(one.type) == type; });
    // The other half is left to the arrays of set 0, which hold no buffers.
    const bool isBuffer = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return taken < mostDescriptors(device_.limits(), type) / (isBuffer ? 1 : 2) &&
           bound_.size() < device_.limits().maxPerStageResources / 2;
}

std::optional<uint32_t> OwnBindings::bind(const spirv::BindingRequest& request, const spirv::Descriptor& descriptor) {
    const auto [answer, isNew] = answers_.try_emplace(request);
    if (!isNew)
        return answer->second;
    if (const std::optional<Bound> bound = fit(request, descriptor);
        bound && hasRoomFor(descriptorTypeOf(bound->type))) {
        answer->second = countOf(bound_);
        bound_.push_back(*bound);
    }
    return answer->second;
}

Error OwnBindings::prepare() {
    for (const Bound& bound : bound_)
        if (bound.type == BindingType::DepthImage)
            DXLENS_TRY(resources_.addDepthImage(bound.slot));
    return Error::success();
}

std::vector<VkDescriptorSetLayoutBinding> OwnBindings::layout() const {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const Bound& bound : bound_)
        bindings.push_back({countOf(bindings), descriptorTypeOf(bound.type), 1, VK_SHADER_STAGE_ALL});
    return bindings;
}

void OwnBindings::write(VkDescriptorSet set) const {
    for (const auto [binding, bound] : llvm::enumerate(bound_)) {
        const VkDescriptorImageInfo image = bound.type < BindingType::UniformBuffer
                                                ? resources_.infoOf(static_cast<spirv::Binding>(bound.type), bound.slot)
                                                : VkDescriptorImageInfo{};
        const VkWriteDescriptorSet change{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set,
                                          .dstBinding = static_cast<uint32_t>(binding),
                                          .descriptorCount = 1,
                                          .descriptorType = descriptorTypeOf(bound.type),
                                          .pImageInfo = &image,
                                          .pBufferInfo = &bound.range};
        vkUpdateDescriptorSets(device_.handle(), 1, &change, 0, nullptr);
    }
}

}  // namespace dxlens::gpu
