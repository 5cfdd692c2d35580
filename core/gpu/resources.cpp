#include "core/gpu/resources.h"

#include "core/gpu/limits.h"
#include "core/run/messages.h"
#include "core/scenario/builtin/patterns.h"

#include "core/run/samplers.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::gpu {
namespace {

using rootsig::StaticSampler;
using run::Output;
using scenario::Dimension;
using scenario::ScalarType;

// Of D3D12_TEXTURE_ADDRESS_MODE.
constexpr uint32_t kMirrorOnceAddress = 5;

// Of D3D12_SAMPLER_FLAGS.
constexpr uint32_t kNonNormalizedCoordinates = 0x2;

enum class Reduction : uint8_t { Average, Comparison, Minimum, Maximum };

spirv::TypedFormat typedFormatOf(ScalarType type) {
    switch (type) {
    case ScalarType::F16: return spirv::TypedFormat::Float16;
    case ScalarType::I16: return spirv::TypedFormat::Signed16;
    case ScalarType::U16: return spirv::TypedFormat::Unsigned16;
    case ScalarType::U8: return spirv::TypedFormat::Unsigned8;
    default: return bytesOf(type) == 8 ? spirv::TypedFormat::Wide : spirv::TypedFormat::Unconverted;
    }
}

bool canBeStorage(const Device& device, const ImageShape& shape) {
    constexpr VkFormatFeatureFlags2 kNeeded =
        VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    return (featuresOf(device, shape.format) & kNeeded) == kNeeded &&
           (shape.samples == VK_SAMPLE_COUNT_1_BIT || device.features().base.features.shaderStorageImageMultisample);
}

ImageShape shapeOf(const Device& device, const scenario::Texture& texture) {
    constexpr VkFormat kFormats[] = {
        VK_FORMAT_R32_SFLOAT,        VK_FORMAT_R32G32_SFLOAT,     VK_FORMAT_R32G32B32A32_SFLOAT,
        VK_FORMAT_R32_UINT,          VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32_SINT,
        VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32_UINT,       VK_FORMAT_R8G8B8A8_UNORM};
    constexpr VkImageViewType kViewTypes[] = {
        VK_IMAGE_VIEW_TYPE_1D,       VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D,
        VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_2D,       VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        VK_IMAGE_VIEW_TYPE_3D,       VK_IMAGE_VIEW_TYPE_CUBE,     VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
    const bool isVolume = texture.dimension == Dimension::D3;
    ImageShape shape{.format = kFormats[static_cast<size_t>(texture.format)],
                     .texelBytes = channelsOf(texture.format) * bytesOf(scalarOf(texture.format)),
                     .extent = {texture.size[0], texture.size[1], isVolume ? texture.size[2] : 1},
                     .viewType = kViewTypes[static_cast<size_t>(texture.dimension)],
                     .layers = isVolume ? 1 : texture.size[2],
                     .mips = texture.mips,
                     .samples = static_cast<VkSampleCountFlagBits>(texture.samples())};
    if (!canBeStorage(device, shape))
        return shape;
    shape.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (texture.format == scenario::Format::R32F)
        shape.atomicFormat = VK_FORMAT_R32_UINT;
    else if (texture.format == scenario::Format::R64U && device.features().imageAtomics64.shaderImageInt64Atomics)
        shape.atomicFormat = VK_FORMAT_R64_UINT;
    return shape;
}

bool holdsFloats(const scenario::Texture& texture) {
    const ScalarType type = scalarOf(texture.format);
    return type == ScalarType::F32 || type == ScalarType::U8;
}

VkBorderColor borderOf(const rootsig::StaticSampler& sampler) {
    constexpr VkBorderColor kBorders[] = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                          VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE, VK_BORDER_COLOR_INT_OPAQUE_BLACK,
                                          VK_BORDER_COLOR_INT_OPAQUE_WHITE};
    return kBorders[sampler.borderColor % std::size(kBorders)];
}

}  // namespace

Error Resources::upload() {
    images_.emplace_back();
    imageNames_.emplace_back();
    DXLENS_TRY(addSampler({.filter = 0}).takeError());
    for (const auto& [name, resource] : scenario_.resources) {
        DXLENS_ASSIGN(descriptors_[name],
                      within(name, std::visit([&](const auto& contents) { return add(contents, name); }, resource)));
    }
    return Error::success();
}

Error Resources::restore() const {
    for (const auto& [name, made] : buffers_) {
        const scenario::Buffer& buffer = *scenario_.find<scenario::Buffer>(name);
        DXLENS_TRY(writeBuffer(device_, made.data, 0, buffer.data.bytes));
        if (buffer.counter)
            DXLENS_TRY(writeBuffer(device_, made.counter, 0, bytesOfItems(std::vector{*buffer.counter})));
    }
    for (const auto& [name, texels] : firstTexels_)
        DXLENS_TRY(writeImage(device_, images_[descriptors_.at(name).slot], texels.bytes));
    return Error::success();
}

spirv::Descriptor Resources::describe(const scenario::View& view) const {
    const auto found = descriptors_.find(view.resource);
    if (found == descriptors_.end())
        return {};
    spirv::Descriptor descriptor = found->second;
    descriptor.address += view.offset;
    descriptor.sizeBytes -= view.offset;
    return descriptor;
}

bool Resources::offers(spirv::Binding binding, uint32_t slot) const {
    if (slot == 0 || slot >= (binding == spirv::Binding::Samplers ? samplers_.size() : images_.size()))
        return false;
    switch (binding) {
    case spirv::Binding::StorageImages: return (images_[slot].shape.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
    case spirv::Binding::AtomicImages: return images_[slot].atomicView.get() != VK_NULL_HANDLE;
    case spirv::Binding::DepthImages: {
        const scenario::Texture& texture = *scenario_.find<scenario::Texture>(imageNames_[slot]);
        return holdsFloats(texture) && texture.dimension != Dimension::D3 && !texture.isMultisampled();
    }
    default: return true;
    }
}

VkDescriptorImageInfo Resources::infoOf(spirv::Binding binding, uint32_t slot) const {
    if (binding == spirv::Binding::Samplers)
        return {.sampler = samplers_[slot].get()};
    VkDescriptorImageInfo info{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (binding == spirv::Binding::DepthImages) {
        if (const auto found = depthImages_.find(slot); found != depthImages_.end())
            info.imageView = found->second.view.get();
    } else if (offers(binding, slot)) {
        info.imageView =
            (binding == spirv::Binding::AtomicImages ? images_[slot].atomicView : images_[slot].view).get();
    }
    return info;
}

Error Resources::addDepthImage(uint32_t slot) {
    if (depthImages_.contains(slot))
        return Error::success();
    const std::string& name = imageNames_[slot];
    ImageShape shape = images_[slot].shape;
    shape.format = VK_FORMAT_D32_SFLOAT;
    shape.texelBytes = sizeof(float);
    shape.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    shape.atomicFormat = VK_FORMAT_UNDEFINED;
    if ((featuresOf(device_, shape.format) & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT) == 0)
        return run::shortfallFailure(text("{}: {} cannot compare with 32-bit depths", name, device_.name()));

    const scenario::Values& texels = firstTexels_.at(name);
    const uint32_t channels = channelsOf(scenario_.find<scenario::Texture>(name)->format);
    std::vector<float> depths;
    for (size_t index = 0; index < texels.size(); index += channels)
        depths.push_back(
            static_cast<float>(scenario::toDouble(texels.at(index)) / (texels.type == ScalarType::U8 ? 255 : 1)));
    const auto isDepth = [](float value) { return value >= 0 && value <= 1; };
    if (!device_.features().has(VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME) && !llvm::all_of(depths, isDepth)) {
        depthCaveats_.push_back(text("Comparisons see the texels of {} clamped to 0 and 1, since the device lacks "
                                     "VK_EXT_depth_range_unrestricted.",
                                     name));
        for (float& depth : depths)
            depth = depth > 0 ? std::min(depth, 1.0F) : 0;
    }
    DXLENS_ASSIGN(depthImages_[slot], within(name, createImage(device_, shape, bytesOfItems(depths))));
    return Error::success();
}

std::optional<VkDescriptorBufferInfo> Resources::rangeOf(const spirv::Descriptor& descriptor) const {
    for (const auto& [name, made] : buffers_) {
        const VkDeviceSize offset = descriptor.address - made.data.address;
        if (offset < made.data.size && descriptor.sizeBytes != 0)
            return VkDescriptorBufferInfo{made.data.handle.get(), offset, descriptor.sizeBytes};
    }
    return std::nullopt;
}

std::vector<std::string> Resources::caveats() const {
    std::vector<std::string> sentences = depthCaveats_;
    for (const auto [image, name] : llvm::drop_begin(llvm::zip(images_, imageNames_))) {
        const scenario::Texture& texture = *scenario_.find<scenario::Texture>(name);
        if (holdsFloats(texture) && (filterFeatures_ & ~featuresOf(device_, image.shape.format)) != 0)
            sentences.push_back(text("The device cannot filter the format of {} as a sampler asks.", name));
    }
    return sentences;
}

Expected<spirv::Descriptor> Resources::add(const scenario::Buffer& buffer, const std::string& name) {
    CountedBuffer& made = buffers_[name];
    const Bytes bytes = buffer.data.bytes;
    DXLENS_ASSIGN(made.data,
                  createBuffer(device_, bytes.size(), kAddressedStorage | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, bytes));
    if (buffer.counter) {
        DXLENS_ASSIGN(made.counter,
                      createBuffer(device_, 4, kAddressedStorage, bytesOfItems(std::vector{*buffer.counter})));
    }
    return spirv::Descriptor{.address = made.data.address,
                             .counterAddress = made.counter.address,
                             .sizeBytes = countOf(bytes),
                             .format = typedFormatOf(buffer.data.type)};
}

Expected<spirv::Descriptor> Resources::add(const scenario::Texture& texture, const std::string& name) {
    const scenario::Values& texels = firstTexels_[name] = texelsOf(texture);
    DXLENS_ASSIGN(images_.emplace_back(), createImage(device_, shapeOf(device_, texture), texels.bytes));
    imageNames_.push_back(name);
    return spirv::Descriptor{.slot = countOf(images_) - 1};
}

Expected<spirv::Descriptor> Resources::add(const scenario::Sampler& sampler, const std::string& /*name*/) {
    return addSampler(run::stateOf(sampler));
}

Expected<spirv::Descriptor> Resources::add(const scenario::Scene& scene, const std::string& /*name*/) {
    DXLENS_ASSIGN(scenes_.emplace_back(), buildScene(device_, scene));
    return spirv::Descriptor{.address = scenes_.back().top.address};
}

Expected<spirv::Descriptor> Resources::addSampler(const rootsig::StaticSampler& sampler) {
    // D3D12 numbers address modes and comparisons as Vulkan does, but from 1.
    const auto addressOf = [](uint32_t mode) {
        return static_cast<VkSamplerAddressMode>(std::clamp(mode, 1U, 5U) - 1);
    };
    const auto filterOf = [&](uint32_t bit) {
        return (sampler.filter & bit) != 0 ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    };
    const auto reduction = static_cast<Reduction>(sampler.filter >> StaticSampler::kReductionShift & 3);
    const VkSamplerReductionModeCreateInfo extreme{.sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                   .reductionMode = reduction == Reduction::Minimum
                                                                        ? VK_SAMPLER_REDUCTION_MODE_MIN
                                                                        : VK_SAMPLER_REDUCTION_MODE_MAX};
    if (reduction >= Reduction::Minimum && !device_.features().v12.samplerFilterMinmax)
        return run::shortfallFailure("the device lacks samplerFilterMinmax, which a static sampler needs");
    if ((sampler.filter & StaticSampler::kAnisotropic) != 0 && sampler.maxAnisotropy > 1 &&
        !device_.features().base.features.samplerAnisotropy)
        return run::shortfallFailure("the device lacks samplerAnisotropy, which a static sampler needs");
    if ((sampler.flags & kNonNormalizedCoordinates) != 0)
        return failure("the static sampler at s{} has NON_NORMALIZED_COORDINATES, which dxlens cannot run",
                       sampler.shaderRegister);
    const VkPhysicalDeviceLimits& limits = device_.limits();
    DXLENS_TRY(requireLimits(device_.features(), {{"samplers", "maxSamplerAllocationCount", samplers_.size() + 1,
                                                   limits.maxSamplerAllocationCount}}));
    if (llvm::is_contained({sampler.addressU, sampler.addressV, sampler.addressW}, kMirrorOnceAddress) &&
        !device_.features().v12.samplerMirrorClampToEdge)
        return run::shortfallFailure("the device lacks samplerMirrorClampToEdge, which a static sampler needs");
    if (reduction != Reduction::Comparison && (sampler.filter & StaticSampler::kLinear) != 0)
        filterFeatures_ |= reduction == Reduction::Average ? VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT
                                                           : VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .pNext = reduction >= Reduction::Minimum ? &extreme : nullptr,
        .magFilter = filterOf(StaticSampler::kLinearMagnification),
        .minFilter = filterOf(StaticSampler::kLinearMinification),
        .mipmapMode = (sampler.filter & StaticSampler::kLinearMips) != 0 ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                         : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = addressOf(sampler.addressU),
        .addressModeV = addressOf(sampler.addressV),
        .addressModeW = addressOf(sampler.addressW),
        .mipLodBias = std::clamp(sampler.mipLodBias, -limits.maxSamplerLodBias, limits.maxSamplerLodBias),
        .anisotropyEnable =
            (sampler.filter & StaticSampler::kAnisotropic) != 0 && device_.features().base.features.samplerAnisotropy,
        .maxAnisotropy = std::clamp(static_cast<float>(sampler.maxAnisotropy), 1.0F, limits.maxSamplerAnisotropy),
        .compareEnable = reduction == Reduction::Comparison,
        .compareOp = static_cast<VkCompareOp>(std::clamp(sampler.comparison, 1U, 8U) - 1),
        .minLod = sampler.minLod,
        .maxLod = std::max(sampler.minLod, std::min(sampler.maxLod, VK_LOD_CLAMP_NONE)),
        .borderColor = borderOf(sampler)};
    DXLENS_ASSIGN(samplers_.emplace_back(),
                  create(device_.handle(), info, vkCreateSampler, vkDestroySampler, "create a sampler"));
    return spirv::Descriptor{.slot = countOf(samplers_) - 1};
}

Expected<Output> Resources::read(const scenario::Buffer& buffer, const std::string& name) const {
    const CountedBuffer& made = buffers_.at(name);
    Output output{.name = name, .values = {buffer.data.type}};
    DXLENS_ASSIGN(output.values.bytes, readBuffer(device_, made.data));
    if (buffer.counter) {
        DXLENS_ASSIGN(const ByteBuffer counter, readBuffer(device_, made.counter));
        output.counter = ByteReader(counter).u32();
    }
    output.isWritten = output.hasChanged = output.values != buffer.data || output.counter != buffer.counter;
    return output;
}

Expected<Output> Resources::read(const scenario::Texture& texture, const std::string& name) const {
    Output output{.name = name,
                  .values = {scalarOf(texture.format)},
                  .image =
                      run::ImageSize{texture.size[0], texture.size[1], texture.size[2], channelsOf(texture.format)}};
    DXLENS_ASSIGN(output.values.bytes, readImage(device_, images_[descriptors_.at(name).slot]));
    const ByteBuffer& before = firstTexels_.at(name).bytes;
    output.isWritten = output.hasChanged = before.empty() ? !output.values.isZero() : output.values.bytes != before;
    return output;
}

Expected<std::vector<Output>> Resources::readBack() const {
    std::vector<Output> outputs;
    for (const auto& [name, resource] : scenario_.resources) {
        if (const auto* buffer = std::get_if<scenario::Buffer>(&resource)) {
            DXLENS_ASSIGN(outputs.emplace_back(), read(*buffer, name));
        } else if (const auto* texture = std::get_if<scenario::Texture>(&resource);
                   texture && !texture->isMultisampled()) {
            DXLENS_ASSIGN(outputs.emplace_back(), read(*texture, name));
        }
    }
    return outputs;
}

}  // namespace dxlens::gpu
