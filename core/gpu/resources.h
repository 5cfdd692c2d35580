#pragma once

#include "core/gpu/scenes.h"
#include "core/rootsig/root_signature.h"
#include "core/run/result.h"
#include "core/spirv/abi.h"

namespace dxlens::gpu {

/// A scenario's resources on a device. The scenario must outlive them.
class Resources {
public:
    Resources(const Device& device, const scenario::Scenario& scenario) : device_(device), scenario_(scenario) {}

    Error upload();
    /// Gives every buffer and texture its first contents again.
    Error restore() const;

    /// A hole gives the null descriptor.
    spirv::Descriptor describe(const scenario::View& view) const;
    Expected<spirv::Descriptor> addSampler(const rootsig::StaticSampler& sampler);

    /// By slot. Slot 0 is for the null descriptor, and has no image.
    const std::vector<Image>& images() const { return images_; }
    const std::vector<Owned<VkSampler>>& samplers() const { return samplers_; }
    /// Whether the image or sampler at a slot can go into that array; a depth image, once it is added.
    bool offers(spirv::Binding binding, uint32_t slot) const;
    /// Without a handle if the slot has nothing for that array.
    VkDescriptorImageInfo infoOf(spirv::Binding binding, uint32_t slot) const;
    /// Copies the first channel of a texture into a depth format, for comparisons.
    Error addDepthImage(uint32_t slot);
    /// The bytes of a buffer view; nothing if it has none.
    std::optional<VkDescriptorBufferInfo> rangeOf(const spirv::Descriptor& descriptor) const;
    /// Sentences on what the device cannot do with these textures and samplers as D3D12 would.
    std::vector<std::string> caveats() const;

    /// Every buffer and texture as it is now.
    Expected<std::vector<run::Output>> readBack() const;

private:
    struct CountedBuffer {
        Buffer data;
        Buffer counter;
    };

    Expected<spirv::Descriptor> add(const scenario::Buffer& buffer, const std::string& name);
    Expected<spirv::Descriptor> add(const scenario::Texture& texture, const std::string& name);
    Expected<spirv::Descriptor> add(const scenario::Sampler& sampler, const std::string& name);
    Expected<spirv::Descriptor> add(const scenario::Scene& scene, const std::string& name);
    Expected<run::Output> read(const scenario::Buffer& buffer, const std::string& name) const;
    Expected<run::Output> read(const scenario::Texture& texture, const std::string& name) const;

    const Device& device_;
    const scenario::Scenario& scenario_;
    std::map<std::string, spirv::Descriptor> descriptors_;
    std::map<std::string, CountedBuffer> buffers_;
    std::map<std::string, scenario::Values> firstTexels_;
    std::vector<Image> images_;
    std::vector<std::string> imageNames_;
    std::map<uint32_t, Image> depthImages_;  ///< by slot
    std::vector<Owned<VkSampler>> samplers_;
    VkFormatFeatureFlags2 filterFeatures_ = 0;  ///< what the samplers need of a format
    std::vector<std::string> depthCaveats_;
    std::vector<BuiltScene> scenes_;
};

}  // namespace dxlens::gpu
