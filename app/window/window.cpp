#include "app/window/flags.h"
#include "app/window/swapchain.h"
#include "core/gpu/loader.h"
#include "core/support/files.h"
#include "core/support/output_files.h"
#include "ui/shell/shell.h"
#include "ui/widgets/export/raster.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <algorithm>
#include <array>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>

namespace dxlens::window {
namespace {

/// ImGui needs a frame to react to input, one to measure what that opened, and one to scroll it.
constexpr int kSettlingFrames = 3;

Error glfwFailure(std::string_view problem) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return failure("{} ({}); without a display, `dxlens inspect` and `dxlens shot` still work", problem,
                   cause ? cause : "no reason given");
}

/// GLFW asks which kinds of surface there are before the fallback driver is loaded, and on a machine without a driver
/// of its own would hear of none. Creating the instance still fails if the one that it then picks is missing.
VKAPI_ATTR VkResult VKAPI_CALL listSurfaceExtensions(const char* /*layer*/, uint32_t* count,
                                                     VkExtensionProperties* extensions) {
    static constexpr std::array<VkExtensionProperties, 5> kSurfaces = {{{"VK_KHR_surface"},
                                                                        {"VK_KHR_xcb_surface"},
                                                                        {"VK_KHR_wayland_surface"},
                                                                        {"VK_KHR_win32_surface"},
                                                                        {"VK_EXT_metal_surface"}}};
    *count = extensions ? std::min(*count, gpu::countOf(kSurfaces)) : gpu::countOf(kSurfaces);
    if (extensions)
        std::copy_n(kSurfaces.begin(), *count, extensions);
    return VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL findVulkanFunction(VkInstance instance, const char* name) {
    if (std::string_view(name) == "vkEnumerateInstanceExtensionProperties")
        return reinterpret_cast<PFN_vkVoidFunction>(listSurfaceExtensions);
    return vkGetInstanceProcAddr(instance, name);
}

Expected<std::unique_ptr<gpu::Device>> openDevice(const std::string& choice) {
    uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (!extensions)
        return glfwFailure("Vulkan cannot draw in a window here");
    return gpu::Device::open({.instance = {.extensions = {extensions, extensions + count}},
                              .choice = choice,
                              .extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME},
                              .acceptsQueue = glfwGetPhysicalDevicePresentationSupport});
}

GLFWwindow* createWindow() {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "dxlens");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "dxlens");
    int width = 1600;
    int height = 900;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        int roomWidth = 0;
        int roomHeight = 0;
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &roomWidth, &roomHeight);
        const float scale = ImGui_ImplGlfw_GetContentScaleForMonitor(monitor);
        width = std::clamp(static_cast<int>(roomWidth / scale), 640, width);
        height = std::clamp(static_cast<int>(roomHeight / scale), 400, height);
    }
    return glfwCreateWindow(width, height, "dxlens", nullptr, nullptr);
}

/// A small packed signature.
Error setIcon(GLFWwindow* window) {
    constexpr std::array<ui::Rect, 5> kBlocks = {
        {{3, 3, 26, 8}, {3, 12, 18, 8}, {22, 12, 7, 8}, {3, 21, 12, 8}, {16, 21, 13, 8}}};
    ui::Picture picture;
    picture.add(ui::Box{.rect = {0, 0, 32, 32}});
    for (size_t index = 0; index < kBlocks.size(); ++index)
        picture.add(ui::Box{.rect = kBlocks[index], .fill = ui::hueAt(index), .radius = 2});
    DXLENS_ASSIGN(ui::Bitmap bitmap, rasterize(picture, ui::Theme::Dark, 2));
    const GLFWimage image = {static_cast<int>(bitmap.width), static_cast<int>(bitmap.height), bitmap.rgba.data()};
    glfwSetWindowIcon(window, 1, &image);
    return Error::success();
}

void openDropped(GLFWwindow* window, int count, const char** paths) {
    static_cast<ui::Shell*>(glfwGetWindowUserPointer(window))->open({paths, paths + count});
}

std::string titleOf(const ui::Workspace& workspace) {
    return workspace.scene() ? text("{} - dxlens", fileName(workspace.scene()->shader().path)) : "dxlens";
}

/// Draws until the picture is still, then sleeps until there is input, a finished job or a timer.
Error runLoop(GLFWwindow* window, Swapchain& swapchain, ui::Shell& shell, const ui::Context& context,
              ui::SettingsFile& settingsFile) {
    std::string title;
    for (int framesLeft = kSettlingFrames; !shell.wantsToQuit();) {
        const bool isButtonHeld = ImGui::IsAnyMouseDown();  // it may repeat
        const std::optional<double> timeout = isButtonHeld ? 0.03 : context.nextRedraw();
        if (framesLeft > 0)
            glfwPollEvents();
        else if (timeout)
            glfwWaitEventsTimeout(std::max(*timeout, 0.001));
        else
            glfwWaitEvents();
        const bool hadInput = !ImGui::GetCurrentContext()->InputEventsQueue.empty();
        if (glfwWindowShouldClose(window)) {
            glfwSetWindowShouldClose(window, GLFW_FALSE);
            if (glfwGetWindowAttrib(window, GLFW_ICONIFIED))
                glfwRestoreWindow(window);  // there may be a question to answer
            shell.askToQuit();
        }
        ImGui_ImplVulkan_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        const bool hasChanged = shell.runFrame(ImGui_ImplGlfw_GetContentScaleForWindow(window));
        if (!ImGui::IsAnyMouseDown())  // not for every step of a dragged splitter
            if (Error error = settingsFile.store(shell.workspace().settings))
                shell.workspace().toasts.push_back({messageOf(std::move(error)), true});
        DXLENS_ASSIGN(const bool isShown, swapchain.present());
        framesLeft = hadInput || hasChanged || !isShown || framesLeft == 0 ? kSettlingFrames - 1 : framesLeft - 1;
        if (std::exchange(title, titleOf(shell.workspace())) != title)
            glfwSetWindowTitle(window, title.c_str());
    }
    return Error::success();
}

/// A shader that hangs the GPU can take the window's device with it, and then no question can be drawn.
Error withRescuedWork(Error cause, ui::Workspace& workspace) {
    const std::string folder = pathIn(llvm::sys::path::parent_path(ui::defaultSettingsPath()).str(), "unsaved");
    std::vector<std::string> files;
    Error all = llvm::joinErrors(std::move(cause), workspace.rescueUnsaved(folder, files));
    return files.empty()
               ? std::move(all)
               : llvm::joinErrors(std::move(all), failure("your unsaved work is in {}", listed(files, "and")));
}

Error runShell(GLFWwindow* window, const gpu::Device& device, const Launch& launch) {
    DXLENS_TRY(setIcon(window));
    DXLENS_ASSIGN(const std::unique_ptr<ui::Context> context, ui::Context::create());
    ui::SettingsFile settingsFile(ui::defaultSettingsPath());
    Expected<ui::Settings> stored = settingsFile.load();
    ui::Shell shell(*context, stored ? *stored : ui::Settings{}, glfwPostEmptyEvent);
    ui::Workspace& workspace = shell.workspace();
    if (!stored)
        workspace.toasts.push_back({messageOf(stored.takeError()), true});
    if (!launch.theme.empty())
        workspace.settings.theme = launch.theme == "light" ? ui::Theme::Light : ui::Theme::Dark;
    shell.device = device.name();
    shell.useSystemDialogs();
    shell.start(launch.files, {launch.view, launch.patches, launch.applicationFiles});

    glfwSetWindowUserPointer(window, &shell);
    glfwSetDropCallback(window, openDropped);
    ImGui_ImplGlfw_InitForVulkan(window, true);
    const llvm::scope_exit stopInput(ImGui_ImplGlfw_Shutdown);
    DXLENS_ASSIGN(const std::unique_ptr<Swapchain> swapchain, Swapchain::create(device, window));
    if (Error error = runLoop(window, *swapchain, shell, *context, settingsFile))
        return withRescuedWork(std::move(error), workspace);
    glfwHideWindow(window);  // jobs may take a moment to end
    return settingsFile.store(workspace.settings);
}

}  // namespace

Error runWindow(const Launch& launch) {
    const std::optional<ui::Settings> settings =
        llvm::expectedToOptional(ui::SettingsFile(ui::defaultSettingsPath()).load());
    DXLENS_TRY(checkFlags(launch, Product::Window, settings.value_or(ui::Settings{})));
    DXLENS_TRY(gpu::checkLoader());
    glfwInitVulkanLoader(findVulkanFunction);
    if (!glfwInit())
        return glfwFailure("the window cannot be opened");
    const llvm::scope_exit stopGlfw(glfwTerminate);
    DXLENS_ASSIGN(const std::unique_ptr<gpu::Device> device, openDevice(launch.device));
    GLFWwindow* window = createWindow();
    return window ? runShell(window, *device, launch) : glfwFailure("the window cannot be opened");
}

}  // namespace dxlens::window
