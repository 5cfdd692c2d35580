#include "core/gpu/launch.h"

namespace dxlens::gpu {

Expected<run::RunResult> dispatch(Launch& launch, const scenario::Dispatch& work) {
    const Device& device = launch.device();
    DXLENS_ASSIGN(const scenario::StageCode stage, scenario::computeStage(launch.program().shaders));
    DXLENS_TRY(requireLimits(device.features(), demandsOfGroups(device.features(), dxil::Stage::Compute, work.groups)));
    device.enter(run::Phase::Translating);
    DXLENS_TRY(launch.addStage(stage));
    DXLENS_TRY(launch.seal());

    device.enter(run::Phase::Compiling);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = device.pipelineFlags(),
                                           .stage = launch.stages().front(),
                                           .layout = launch.layout()};
    VkPipeline handle = VK_NULL_HANDLE;
    DXLENS_TRY(check(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &handle),
                     "compile the pipeline"));
    const Owned<VkPipeline> pipeline(device.handle(), handle, vkDestroyPipeline);
    if (device.compilesOnly()) {
        DXLENS_TRY(device.handOver(pipeline.get(), launch.stages()));
        return run::RunResult();
    }
    device.enter(run::Phase::Running);
    DXLENS_TRY(launch.execute(
        VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get(), [&](VkCommandBuffer commands, Launch::Take take) {
            vkCmdDispatch(commands, take == Launch::Take::Timed ? work.groups[0] : 0, work.groups[1], work.groups[2]);
        }));
    return launch.finish();
}

}  // namespace dxlens::gpu
