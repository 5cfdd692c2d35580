#include "core/gpu/device.h"

#include "core/run/runner.h"

#include <algorithm>
#include <optional>
#include <vma/vk_mem_alloc.h>

namespace dxlens::gpu {
namespace {

struct Candidate {
    VkPhysicalDevice physical;
    uint32_t queueFamily;
};

std::vector<VkQueueFamilyProperties> queueFamiliesOf(VkPhysicalDevice device) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    return families;
}

std::optional<Candidate> choose(const Instance& instance, const DeviceOptions& options) {
    constexpr VkQueueFlags kWork = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const std::vector<VkPhysicalDevice> devices = instance.physicalDevices();
    for (size_t position = 0; position < devices.size(); ++position) {
        VkPhysicalDevice device = devices[position];
        if (!run::isChosenDevice(options.choice, position, propertiesOf(device).deviceName))
            continue;
        const std::vector<VkQueueFamilyProperties> families = queueFamiliesOf(device);
        for (uint32_t family = 0; family < families.size(); ++family) {
            if ((families[family].queueFlags & kWork) == kWork &&
                (!options.acceptsQueue || options.acceptsQueue(instance.handle(), device, family)))
                return Candidate{device, family};
        }
    }
    return std::nullopt;
}

/// Null if the system's drivers have no GPU that fits.
std::unique_ptr<Device> findRealGpu(const DeviceOptions& options) {
    auto instance = Instance::create(options.instance, Drivers::System);
    if (!instance) {
        llvm::consumeError(instance.takeError());
        return nullptr;
    }
    const std::optional<Candidate> found = choose(**instance, options);
    if (!found || propertiesOf(found->physical).deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return nullptr;
    return std::make_unique<Device>(std::move(*instance), found->physical, found->queueFamily);
}

Expected<std::unique_ptr<Device>> findAnyDevice(const DeviceOptions& options) {
    constexpr std::string_view kRemedy = "install a GPU driver, or build with ./dev, which brings lavapipe";
    auto instance = Instance::create(options.instance, Drivers::SystemAndFallback);
    if (!instance && options.instance.onValidationMessage)
        return instance.takeError();
    if (!instance)
        return failure("{}; {}", messageOf(instance.takeError()), kRemedy);
    if (const std::optional<Candidate> found = choose(**instance, options))
        return std::make_unique<Device>(std::move(*instance), found->physical, found->queueFamily);
    if (!options.choice.empty())
        return failure("no Vulkan 1.3 device matches '{}'; `dxlens devices` lists them", options.choice);
    return failure("no Vulkan 1.3 device was found; {}", kRemedy);
}

}  // namespace

Expected<std::unique_ptr<Device>> Device::open(const DeviceOptions& options) {
    if (options.onPhase)
        options.onPhase(run::Phase::Opening);
    std::unique_ptr<Device> device = findRealGpu(options);
    if (!device) {
        DXLENS_ASSIGN(device, findAnyDevice(options));
    }
    DXLENS_TRY(within(device->name(), device->start(options)));
    device->enter(run::Phase::Uploading);
    return device;
}

Device::Device(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, uint32_t queueFamily)
    : instance_(std::move(instance)), physical_(physical), queueFamily_(queueFamily), features_(physical) {}

Device::~Device() {
    vmaDestroyAllocator(allocator_);
    if (device_)
        vkDestroyDevice(device_, nullptr);
}

Error Device::start(const DeviceOptions& options) {
    options_ = options;
    std::vector<const char*> extensions = features_.extensions;
    for (const std::string& extension : options.extensions) {
        if (!features_.has(extension))
            return failure("the device lacks {}", extension);
        extensions.push_back(extension.c_str());
    }
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queueFamily_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features_.base,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = countOf(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
    DXLENS_TRY(check(vkCreateDevice(physical_, &info, nullptr, &device_), "open the device"));
    vkGetDeviceQueue(device_, queueFamily_, 0, &queue_);
    const VmaAllocatorCreateInfo allocator{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                           .physicalDevice = physical_,
                                           .device = device_,
                                           .instance = instance(),
                                           .vulkanApiVersion = VK_API_VERSION_1_3};
    return check(vmaCreateAllocator(&allocator, &allocator_), "manage the device's memory");
}

uint32_t Device::timestampBits() const {
    return queueFamiliesOf(physical_)[queueFamily_].timestampValidBits;
}

void Device::enter(run::Phase phase) const {
    if (options_.onPhase)
        options_.onPhase(phase);
}

VkPipelineCreateFlags Device::pipelineFlags() const {
    if (!compilesOnly() || !features_.executables.pipelineExecutableInfo)
        return 0;
    return VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
           (options_.keepsAssembly ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
}

Error Device::handOver(VkPipeline pipeline, PipelineStages stages) const {
    enter(run::Phase::Describing);
    return options_.onPipeline(*this, pipeline, stages);
}

Error Device::execute(const std::function<void(VkCommandBuffer)>& record) const {
    if (compilesOnly())
        return Error::success();
    const VkCommandPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                           .queueFamilyIndex = queueFamily_};
    DXLENS_ASSIGN(const auto pool,
                  create(device_, poolInfo, vkCreateCommandPool, vkDestroyCommandPool, "create a command pool"));
    const VkCommandBufferAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool.get(), .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    DXLENS_TRY(check(vkAllocateCommandBuffers(device_, &allocation, &commands), "allocate a command buffer"));

    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    DXLENS_TRY(check(vkBeginCommandBuffer(commands, &begin), "record commands"));
    record(commands);
    fullBarrier(commands);
    DXLENS_TRY(check(vkEndCommandBuffer(commands), "record commands"));

    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    DXLENS_TRY(check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands"));
    return check(vkQueueWaitIdle(queue_), "finish the work");
}

void fullBarrier(VkCommandBuffer commands) {
    const VkMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                   .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                   .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                   .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT,
                                   .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT |
                                                    VK_ACCESS_2_HOST_READ_BIT};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &dependency);
}

}  // namespace dxlens::gpu
