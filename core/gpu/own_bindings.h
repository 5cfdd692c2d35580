#pragma once

#include "core/gpu/resources.h"

namespace dxlens::gpu {

VkDescriptorType descriptorTypeOf(spirv::BindingRequest::Type type);

/// The descriptors that get an ordinary binding in spirv::kOwnBindingSet.
class OwnBindings {
public:
    OwnBindings(const Device& device, Resources& resources) : device_(device), resources_(resources) {}

    /// Nothing for an empty descriptor, one that the device cannot bind or check as D3D would, or one too many.
    std::optional<uint32_t> bind(const spirv::BindingRequest& request, const spirv::Descriptor& descriptor);

    /// Makes the depth images that were asked for. Call it after the last `bind`.
    Error prepare();
    std::vector<VkDescriptorSetLayoutBinding> layout() const;
    void write(VkDescriptorSet set) const;

private:
    struct Bound {
        spirv::BindingRequest::Type type;
        uint32_t slot = 0;
        VkDescriptorBufferInfo range{};
    };

    std::optional<Bound> fit(const spirv::BindingRequest& request, const spirv::Descriptor& descriptor) const;
    bool hasRoomFor(VkDescriptorType type) const;

    const Device& device_;
    Resources& resources_;
    std::vector<Bound> bound_;
    std::map<spirv::BindingRequest, std::optional<uint32_t>> answers_;
};

}  // namespace dxlens::gpu
