#include "core/gpu/instance.h"

#include "core/gpu/loader.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens::gpu {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

PFN_vkGetInstanceProcAddrLUNARG loadFallbackDriver() {
    llvm::SmallString<256> link(siblingProgram("dxlens"));
    llvm::sys::path::remove_filename(link);
    llvm::sys::path::append(link, "..", "share", "dxlens", "lavapipe");
    // The driver finds its own libraries relative to its real place.
    llvm::SmallString<256> path;
    if (llvm::sys::fs::real_path(link, path))
        return nullptr;
    auto library = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str());
    return reinterpret_cast<PFN_vkGetInstanceProcAddrLUNARG>(library.getAddressOfSymbol("vk_icdGetInstanceProcAddr"));
}

VKAPI_ATTR VkBool32 VKAPI_CALL forwardMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* options) {
    static_cast<const InstanceOptions*>(options)->onValidationMessage(data->pMessage);
    return VK_FALSE;
}

template <class Function>
Function instanceFunction(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

Error createMessenger(VkInstance instance, InstanceOptions& options, VkDebugUtilsMessengerEXT& messenger) {
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = forwardMessage,
                                                  .pUserData = &options};
    const auto make = instanceFunction<PFN_vkCreateDebugUtilsMessengerEXT>(instance, "vkCreateDebugUtilsMessengerEXT");
    return check(make(instance, &info, nullptr, &messenger), "listen to the validation layer");
}

int rankOf(VkPhysicalDevice device) {
    switch (propertiesOf(device).deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
    }
}

}  // namespace

Expected<std::unique_ptr<Instance>> Instance::create(InstanceOptions options, Drivers drivers) {
    DXLENS_TRY(checkLoader());
    auto instance = std::make_unique<Instance>(std::move(options));
    const bool validates = static_cast<bool>(instance->options_.onValidationMessage);
    std::vector<const char*> extensions;
    for (const std::string& name : instance->options_.extensions)
        extensions.push_back(name.c_str());

    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "dxlens", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

    const VkDirectDriverLoadingInfoLUNARG driver{
        .sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG,
        .pfnGetInstanceProcAddr = drivers == Drivers::SystemAndFallback ? loadFallbackDriver() : nullptr};
    const VkDirectDriverLoadingListLUNARG driverList{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                                     .mode = VK_DIRECT_DRIVER_LOADING_MODE_INCLUSIVE_LUNARG,
                                                     .driverCount = 1,
                                                     .pDrivers = &driver};
    if (driver.pfnGetInstanceProcAddr) {
        extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
        info.pNext = &driverList;
    }

    const VkBool32 enabled = VK_TRUE;
    const VkLayerSettingEXT synchronization{kValidationLayer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1,
                                            &enabled};
    const VkLayerSettingsCreateInfoEXT settings{.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                .pNext = info.pNext,
                                                .settingCount = 1,
                                                .pSettings = &synchronization};
    if (validates) {
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        extensions.push_back(VK_EXT_LAYER_SETTINGS_EXTENSION_NAME);
        info.pNext = &settings;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &kValidationLayer;
    }

    info.enabledExtensionCount = countOf(extensions);
    info.ppEnabledExtensionNames = extensions.data();
    DXLENS_TRY(check(vkCreateInstance(&info, nullptr, &instance->instance_), "start"));
    if (validates)
        DXLENS_TRY(createMessenger(instance->instance_, instance->options_, instance->messenger_));
    return instance;
}

Instance::~Instance() {
    if (messenger_) {
        instanceFunction<PFN_vkDestroyDebugUtilsMessengerEXT>(instance_, "vkDestroyDebugUtilsMessengerEXT")(
            instance_, messenger_, nullptr);
    }
    vkDestroyInstance(instance_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::physicalDevices() const {
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance_, &count, nullptr);
    std::vector<VkPhysicalDevice> devices(count);
    if (vkEnumeratePhysicalDevices(instance_, &count, devices.data()) < VK_SUCCESS)
        return {};
    devices.resize(count);
    std::erase_if(devices,
                  [](VkPhysicalDevice device) { return propertiesOf(device).apiVersion < VK_API_VERSION_1_3; });
    // Of two software devices, the newer Vulkan version is the one with ray tracing.
    std::ranges::stable_sort(devices, {}, [](VkPhysicalDevice device) {
        const VkPhysicalDeviceProperties properties = propertiesOf(device);
        const bool isSoftware = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        return std::pair(rankOf(device), isSoftware ? ~properties.apiVersion : 0);
    });
    return devices;
}

VkPhysicalDeviceProperties propertiesOf(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

}  // namespace dxlens::gpu
