#pragma once

#include "core/gpu/limits.h"
#include "core/gpu/own_bindings.h"
#include "core/run/program.h"
#include "core/scenario/stages.h"
#include "core/spirv/translate.h"

#include <deque>

namespace dxlens::gpu {

/// What dispatches, draws and traces share. Use it in this order: `begin`, `addStage` for each shader, `seal`, create
/// the pipeline, `execute`, `finish`.
class Launch {
public:
    Launch(const Device& device, const run::Program& program)
        : device_(device), program_(program), resources_(device, program.scenario), ownBindings_(device, resources_) {}

    const Device& device() const { return device_; }
    const run::Program& program() const { return program_; }

    Error begin();

    spirv::DescriptorRange heap(bool ofSamplers) const { return ofSamplers ? samplerHeap_ : resourceHeap_; }
    spirv::DescriptorRange addDescriptor(const scenario::View& view);
    /// From the scenario's `bind`, or else from a static sampler of one of the signatures, which may be null.
    Expected<spirv::ResourceSource> locateGlobal(const dxil::Resource& resource,
                                                 std::initializer_list<const rootsig::RootSignature*> signatures);

    /// Translates a shader, if the device has all that it needs. Without a locator in `options`, its resources are
    /// global.
    Error addStage(scenario::StageCode code, spirv::Options options = {});
    const std::vector<VkPipelineShaderStageCreateInfo>& stages() const { return stages_; }

    /// A sentence on a way in which the run may differ from D3D12's, or on what it leaves unexamined.
    void addCaveat(std::string sentence) { caveats_.insert(std::move(sentence)); }

    /// Uploads the descriptors and makes the layout.
    Error seal();
    VkPipelineLayout layout() const { return layout_.get(); }
    spirv::PushConstants& constants() { return constants_; }
    void pushConstants(VkCommandBuffer commands) const;

    /// Some drivers compile a pipeline at its first use. A rehearsal with the least work that uses it keeps that out of
    /// the time; whatever it writes is undone.
    enum class Take : uint8_t { Rehearsal, Timed };
    using Record = std::function<void(VkCommandBuffer, Take)>;
    /// Binds the pipeline and the resources, and calls `record` for each take.
    Error execute(VkPipelineBindPoint point, VkPipeline pipeline, const Record& record);
    /// Adds the device, the time and the resources' contents to `result`.
    Expected<run::RunResult> finish(run::RunResult result = {}) const;

private:
    spirv::DescriptorRange addDescriptors(std::span<const scenario::View> views);
    void addTextureCaveats();
    Error requireWaveSize(const dxil::WaveSize& wanted, VkPipelineShaderStageCreateInfo& stage);
    Error requireStorage(const spirv::Translation& translation);
    std::vector<VkDescriptorSetLayoutBinding> arrayBindings() const;
    Error createDescriptorSets();
    void writeArrays() const;
    Error timeCommands(const std::function<void(VkCommandBuffer)>& record);

    const Device& device_;
    const run::Program& program_;
    Resources resources_;
    OwnBindings ownBindings_;
    bool readsDepthImages_ = false;
    std::vector<spirv::Descriptor> descriptors_;
    spirv::DescriptorRange resourceHeap_;
    spirv::DescriptorRange samplerHeap_;
    std::map<const dxil::Resource*, spirv::DescriptorRange> located_;

    std::vector<Owned<VkShaderModule>> modules_;
    std::deque<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo> waveSizes_;
    std::vector<VkPipelineShaderStageCreateInfo> stages_;

    Buffer descriptorBuffer_;
    Buffer sink_;
    std::array<Owned<VkDescriptorSetLayout>, 2> setLayouts_;
    Owned<VkDescriptorPool> pool_;
    std::array<VkDescriptorSet, 2> sets_{};
    Owned<VkPipelineLayout> layout_;
    spirv::PushConstants constants_;
    std::optional<double> milliseconds_;
    std::set<std::string> caveats_;
};

Expected<run::RunResult> dispatch(Launch& launch, const scenario::Dispatch& work);
Expected<run::RunResult> draw(Launch& launch, const scenario::Draw& work);
Expected<run::RunResult> trace(Launch& launch, const scenario::Trace& work, std::optional<scenario::Extent> loggedRay);

}  // namespace dxlens::gpu
