#include "core/gpu/compile.h"

#include "core/chips/chips.h"
#include "core/chips/figures.h"
#include "core/gpu/run.h"

#include "core/gpu/stage_bits.h"
#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <map>

namespace dxlens::gpu {
namespace {

using chips::Executable;

std::vector<dxil::Stage> stagesIn(VkShaderStageFlags bits) {
    using dxil::Stage;
    std::vector<Stage> stages;
    for (const auto& [bit, stage] : kStageBits) {
        if ((bits & bit) != 0)
            stages.push_back(stage);
    }
    return stages;
}

/// Asks for the number of items, and then for the items.
template <class Item, class Info>
Expected<std::vector<Item>> enumerate(const Device& device,
                                      VkResult(VKAPI_PTR* ask)(VkDevice, const Info*, uint32_t*, Item*),
                                      const Info& info, VkStructureType type) {
    uint32_t count = 0;
    DXLENS_TRY(check(ask(device.handle(), &info, &count, nullptr), "describe the pipeline"));
    std::vector<Item> items(count, Item{.sType = type});
    if (count != 0)
        DXLENS_TRY(check(ask(device.handle(), &info, &count, items.data()), "describe the pipeline"));
    items.resize(count);
    return items;
}

double numberIn(const VkPipelineExecutableStatisticKHR& statistic) {
    switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return static_cast<double>(statistic.value.u64);
    default: return statistic.value.f64;
    }
}

/// Drivers also offer their intermediate forms, and list the final one last.
Expected<std::string> assemblyOf(const Device& device, const VkPipelineExecutableInfoKHR& info) {
    const auto ask = DXLENS_VK(device, vkGetPipelineExecutableInternalRepresentationsKHR);
    DXLENS_ASSIGN(auto forms,
                  enumerate(device, ask, info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR));
    const auto reversed = llvm::reverse(forms);
    const auto form = llvm::find_if(reversed, [](const auto& item) { return item.isText && item.dataSize > 1; });
    if (form == reversed.end())
        return "";
    std::string assembly(form->dataSize, '\0');
    form->pData = assembly.data();
    uint32_t count = countOf(forms);
    DXLENS_TRY(check(ask(device.handle(), &info, &count, forms.data()), "give the assembly"));
    return llvm::StringRef(assembly).split('\0').first.str();
}

chips::RegisterFile registerFileOf(const Device& device) {
    VkPhysicalDeviceShaderCorePropertiesAMD core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &core};
    if (device.features().has(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME))
        vkGetPhysicalDeviceProperties2(device.physical(), &properties);
    return {core.vgprsPerSimd, core.vgprAllocationGranularity, core.wavefrontsPerSimd};
}

Expected<Executable> describeExecutable(const Device& device, const VkPipelineExecutableInfoKHR& info,
                                        const VkPipelineExecutablePropertiesKHR& properties, bool wantsAssembly) {
    Executable executable{.name = properties.name,
                          .description = properties.description,
                          .stages = stagesIn(properties.stages),
                          .waveSize = properties.subgroupSize};
    DXLENS_ASSIGN(const auto statistics, enumerate(device, DXLENS_VK(device, vkGetPipelineExecutableStatisticsKHR),
                                                   info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR));
    for (const VkPipelineExecutableStatisticKHR& statistic : statistics) {
        // A hash is no figure, and would lose bits as one.
        if (!llvm::StringRef(statistic.name).contains_insensitive("hash"))
            executable.statistics.push_back({statistic.name, statistic.description, numberIn(statistic)});
    }
    executable.figures = chips::figuresOf(executable.statistics);
    executable.occupancy = chips::occupancyOf(executable, registerFileOf(device));
    if (wantsAssembly) {
        DXLENS_ASSIGN(executable.assembly, assemblyOf(device, info));
    }
    return executable;
}

/// Drivers name an executable by its stage alone. Where a stage has one for each shader, they are in the same order.
void nameEntries(std::vector<Executable>& executables, PipelineStages stages) {
    std::map<std::vector<dxil::Stage>, std::vector<std::string>> entries;
    for (const VkPipelineShaderStageCreateInfo& stage : stages)
        entries[stagesIn(stage.stage)].emplace_back(stage.pName);
    for (const auto& [stage, names] : entries) {
        if (std::ranges::count(executables, stage, &Executable::stages) != std::ssize(names))
            continue;
        auto name = names.begin();
        for (Executable& executable : executables) {
            if (executable.stages == stage)
                executable.entry = *name++;
        }
    }
}

Expected<std::vector<Executable>> executablesOf(const Device& device, VkPipeline pipeline, bool wantsAssembly) {
    const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    DXLENS_ASSIGN(const auto all, enumerate(device, DXLENS_VK(device, vkGetPipelineExecutablePropertiesKHR), whole,
                                            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR));
    std::vector<Executable> executables;
    for (const VkPipelineExecutablePropertiesKHR& properties : all) {
        const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               .pipeline = pipeline,
                                               .executableIndex = countOf(executables)};
        DXLENS_ASSIGN(executables.emplace_back(), describeExecutable(device, info, properties, wantsAssembly));
    }
    return executables;
}

Expected<std::unique_ptr<Device>> openChip(DeviceOptions options, const chips::Chip& chip) {
    // Not the best device, which would be lavapipe if the driver failed to load.
    options.choice = chip.vendor == chips::Vendor::Amd ? "RADV" : "Intel";
    auto device = Device::open(options);
    if (device)
        return device;
    return failure("Mesa's driver for {} did not start, and `ldd` on it shows whether it lacks a library: {}",
                   chip.name, messageOf(device.takeError()));
}

}  // namespace

Expected<chips::Compiled> compile(DeviceOptions options, const run::Program& program, bool wantsAssembly) {
    chips::Compiled compiled{.notes = program.notes};
    options.keepsAssembly = wantsAssembly;
    options.onPipeline = [&](const Device& device, VkPipeline pipeline, PipelineStages stages) -> Error {
        if (device.features().executables.pipelineExecutableInfo) {
            DXLENS_ASSIGN(compiled.executables, executablesOf(device, pipeline, wantsAssembly));
        }
        nameEntries(compiled.executables, stages);
        return Error::success();
    };
    const chips::Chip* chip = chips::findChip(options.choice);
    DXLENS_ASSIGN(const std::unique_ptr<Device> device, chip ? openChip(options, *chip) : Device::open(options));
    DXLENS_TRY(run(*device, program).takeError());
    device->enter(run::Phase::Closing);

    const VkPhysicalDeviceVulkan12Properties& driver = device->features().limits12;
    compiled.device = device->name();
    compiled.driver = text("{} {}", std::string_view(driver.driverName), std::string_view(driver.driverInfo));
    compiled.chip = chip ? chip->name : "";
    if (compiled.executables.empty())
        compiled.notes.push_back(text("{} built the pipeline, and tells nothing about it.", compiled.device));
    return compiled;
}

}  // namespace dxlens::gpu
