#include "core/chips/chips.h"

#include "core/support/assets.h"
#include "core/support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace dxlens::chips {
namespace {

constexpr Chip kChips[] = {
    {"polaris10", "GCN 4, Radeon RX 580", Vendor::Amd, "polaris10"},
    {"navi10", "RDNA 1, Radeon RX 5700", Vendor::Amd, "navi10"},
    {"navi21", "RDNA 2, Radeon RX 6800", Vendor::Amd, "navi21"},
    {"navi31", "RDNA 3, Radeon RX 7900", Vendor::Amd, "navi31"},
    {"skylake", "Gen 9, HD Graphics 530", Vendor::Intel, "1912"},
    {"tigerlake", "Xe-LP, Iris Xe", Vendor::Intel, "9a49"},
    {"a770", "Xe-HPG, Arc A770", Vendor::Intel, "56a0"},
    {"b580", "Xe2, Arc B580", Vendor::Intel, "e20b"},
};

struct StubbedDriver {
    std::string_view name;
    std::string_view manifest;
    std::string_view library;
    std::string_view stub;
    std::string_view stubVariable;
};

StubbedDriver driverOf(Vendor vendor) {
    if (vendor == Vendor::Amd)
        return {"RADV", "radeon.json", "libvulkan_radeon.so", "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID"};
    return {"ANV", "intel.json", "libvulkan_intel.so", "libdxlens_intel_stub.so", "DXLENS_INTEL_PCI_ID"};
}

std::string sharedFolder() {
    return folderOf(assetPath("drivers"));
}

std::string driverFolder() {
    const std::string chosen = llvm::sys::Process::GetEnv("DXLENS_DRIVERS").value_or("");
    return chosen.empty() ? assetPath("drivers") : absolutePath(chosen);
}

#ifdef __linux__
constexpr bool kHasStubs = true;
#else
constexpr bool kHasStubs = false;
#endif

}  // namespace

std::span<const Chip> knownChips() {
    return kChips;
}

const Chip* findChip(std::string_view name) {
    for (const Chip& chip : llvm::reverse(kChips)) {
        if (equalsIgnoringCase(name, chip.name) ||
            equalsIgnoringCase(name, chip.vendor == Vendor::Amd ? "amd" : "intel"))
            return &chip;
    }
    return nullptr;
}

Error requireDriver(const Chip& chip) {
    const StubbedDriver driver = driverOf(chip.vendor);
    if (!kHasStubs) {
        return failure("{} is compiled for by Mesa's {}, which needs Linux; use WSL, or name an installed device from "
                       "`dxlens devices`",
                       chip.name, driver.name);
    }
    const std::string folder = driverFolder();
    const auto has = [](const std::string& place, std::string_view file) {
        return llvm::sys::fs::exists(text("{}/{}", place, file));
    };
    if (chip.vendor == Vendor::Intel && !has(sharedFolder(), driver.stub)) {
        return failure("{} needs {}/{}, which is built where the kernel's header drm/i915_drm.h is found; build with "
                       "./dev",
                       chip.name, sharedFolder(), driver.stub);
    }
    for (const std::string_view file : {driver.manifest, driver.library, driver.stub}) {
        if (has(folder, file) || has(sharedFolder(), file))
            continue;
        return failure("{} needs Mesa's Vulkan driver {}, and {} has no {}; get it with `./dev drivers`, or run "
                       "`{}/fetch-drivers FOLDER` and set DXLENS_DRIVERS to that folder",
                       chip.name, driver.name, folder, file, sharedFolder());
    }
    return Error::success();
}

Expected<std::vector<std::string>> environmentFor(const Chip& chip) {
    DXLENS_TRY(requireDriver(chip));
    const StubbedDriver driver = driverOf(chip.vendor);
    const std::string libraries = llvm::sys::Process::GetEnv("LD_LIBRARY_PATH").value_or("");
    // LD_PRELOAD ends a path at a space, so the stub is found by its name.
    return std::vector{
        text("LD_LIBRARY_PATH={}:{}{}{}", driverFolder(), sharedFolder(), libraries.empty() ? "" : ":", libraries),
        text("LD_PRELOAD={}", driver.stub),
        text("{}={}", driver.stubVariable, chip.stubId),
        text("VK_DRIVER_FILES={}/{}", driverFolder(), driver.manifest),
        std::string("VK_LOADER_LAYERS_DISABLE=~implicit~"),
        std::string("MESA_SHADER_CACHE_DISABLE=true")};
}

}  // namespace dxlens::chips
