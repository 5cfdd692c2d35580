#include "core/patch/passes/records/host_bindings.h"

#include "core/patch/edits.h"

#include <algorithm>
#include <map>

namespace dxlens::patch {
namespace {

using dxil::Resource;
using dxil::ResourceClass;
using dxil::ResourceKind;
using dxil::ResourceShape;

constexpr uint32_t kFirstViewSpace = kTableSpace + 1;
constexpr uint32_t kLargestConstantBuffer = 65536;
constexpr std::string_view kDispatchConstantsName = "Constants";
constexpr ResourceShape kRawUav{.resourceClass = ResourceClass::Uav, .kind = ResourceKind::RawBuffer};

std::string tableSymbol(raytracing::TableKind table) {
    constexpr std::array<std::string_view, 4> kPrefixes = {"RayGen", "Miss", "HitGroup", "Callable"};
    return text("\01?{}ShaderTable@@3UByteAddressBuffer@@A", kPrefixes[static_cast<size_t>(table)]);
}

std::optional<raytracing::TableKind> tableAt(const Resource& resource) {
    for (const raytracing::TableKind table : raytracing::kTableKinds)
        if (resource.resourceClass() == ResourceClass::Srv && resource.space == kTableSpace &&
            resource.lowerBound == tableRegister(table))
            return table;
    return std::nullopt;
}

std::string viewSymbol(ResourceClass resourceClass, uint32_t space) {
    const uint32_t position = space - kFirstViewSpace;
    switch (resourceClass) {
    case ResourceClass::Srv: return text("SRVDescriptorHeapTable{}", position);
    case ResourceClass::Uav:
        return position == 0 ? "\01?DescriptorHeapBufferTable@@3PAURWByteAddressBuffer@@A"
                             : text("UAVDescriptorHeapTable{}", position);
    case ResourceClass::Cbv: return "CBVDescriptorHeapTable";
    case ResourceClass::Sampler:
        return position == 0 ? "SamplerDescriptorHeapTable" : "SamplerComparisonDescriptorHeapTable";
    }
    return {};
}

/// Whether an earlier patch declared a resource that lies in a reserved space. A name that was taken got a suffix.
bool isOurs(const Resource& resource) {
    const auto isNamed = [&](std::string_view symbol) {
        return resource.global && resource.name.starts_with(dxil::unmangled(symbol));
    };
    if (resource.space != kTableSpace)
        return resource.lowerBound == 0 && resource.count == Resource::kUnbounded &&
               isNamed(viewSymbol(resource.resourceClass(), resource.space));
    if (const std::optional<raytracing::TableKind> table = tableAt(resource))
        return resource.count == 1 && resource.shape.kind == ResourceKind::RawBuffer && isNamed(tableSymbol(*table));
    return resource.resourceClass() == ResourceClass::Cbv && resource.lowerBound == 0 && resource.count == 1 &&
           resource.shape.sizeBytes == sizeof(DispatchConstants) && isNamed(kDispatchConstantsName);
}

/// All constant buffers share one view, which is as large as any can be.
ResourceShape viewShape(ResourceShape shape) {
    if (shape.resourceClass == ResourceClass::Cbv)
        shape.sizeBytes = kLargestConstantBuffer;
    if (shape.samplerKind == dxil::SamplerKind::Mono)
        shape.samplerKind = dxil::SamplerKind::Default;
    return shape;
}

/// The views that have a place of their own, whatever else is in use.
std::optional<uint32_t> fixedSpace(const ResourceShape& shape) {
    if (shape.resourceClass == ResourceClass::Sampler)
        return kFirstViewSpace + (shape.samplerKind == dxil::SamplerKind::Comparison ? 1 : 0);
    return shape.resourceClass == ResourceClass::Cbv || shape == kRawUav ? std::optional(kFirstViewSpace)
                                                                         : std::nullopt;
}

size_t declare(dxil::Shader& library, Resource wanted, ir::TypeId objectType = {}) {
    // Ours are the last of their class.
    const auto ofClass =
        std::ranges::equal_range(library.resources, wanted.resourceClass(), {}, &Resource::resourceClass);
    for (const Resource& resource : llvm::reverse(ofClass))
        if (resource.space == wanted.space && resource.lowerBound == wanted.lowerBound)
            return &resource - library.resources.data();
    const size_t position = addResource(library, std::move(wanted), objectType);
    std::string& name = library.resources[position].name;
    name = std::string(dxil::unmangled(name));
    return position;
}

std::string purposeOf(const Resource& resource, const RecordPatchOptions& options) {
    if (const std::optional<raytracing::TableKind> table = tableAt(resource))
        return text("the {} table as a ByteAddressBuffer, with {}-byte identifiers", nameOf(*table),
                    options.identifierBytes);
    if (resource.space == kTableSpace)
        return "32 bytes: width, height, hit stride and miss stride, then the 64-bit start handles of the sampler heap "
               "and of the resource heap";
    const bool isSampler = resource.resourceClass() == ResourceClass::Sampler;
    return text("the whole {} heap ({} bytes a descriptor, at most 4 GiB) as {}", isSampler ? "sampler" : "resource",
                isSampler ? options.samplerDescriptorBytes : options.descriptorBytes, resource.shape.hlslName());
}

}  // namespace

Expected<HeapViews> HeapViews::gather(std::span<const HeapView> given, std::span<const dxil::Shader> shaders) {
    HeapViews views;
    DXLENS_TRY(views.adopt(kFirstViewSpace, kRawUav));
    for (const HeapView& view : given)
        DXLENS_TRY(within("the given heap views", views.adopt(view.space, view.shape)));
    for (const dxil::Shader& shader : shaders) {
        for (const Resource& resource : shader.resources) {
            if (!shader.isLibrary() || !isReservedSpace(resource.space))
                continue;
            if (!isOurs(resource))
                return failure("{}: {} ({}) is in a space that the patch needs; move it out of spaces {} to {}",
                               shader.path, resource.displayName(), resource.binding(), kTableSpace,
                               kTableSpace + kMaxViewsPerClass);
            if (resource.space != kTableSpace)
                DXLENS_TRY(within(shader.path, views.adopt(resource.space, resource.shape)));
        }
    }
    return views;
}

Error HeapViews::adopt(uint32_t space, const ResourceShape& shape) {
    if (space == kTableSpace || !isReservedSpace(space) || fixedSpace(shape).value_or(space) != space)
        return failure("a view of {} cannot be in space {}", shape.hlslName(), space);
    for (const HeapView& view : views_) {
        if (view.space != space || view.shape.resourceClass != shape.resourceClass)
            continue;
        if (view.shape == viewShape(shape))
            return Error::success();
        return failure("space {} is a view of {}, but must be one of {}; patch the original libraries in one call",
                       space, shape.hlslName(), view.shape.hlslName());
    }
    views_.push_back({viewSymbol(shape.resourceClass, space), space, viewShape(shape)});
    return Error::success();
}

Expected<HeapView> HeapViews::viewFor(const ResourceShape& shape) {
    if (const auto known = std::ranges::find(views_, viewShape(shape), &HeapView::shape); known != views_.end())
        return *known;
    uint32_t space = fixedSpace(shape).value_or(kFirstViewSpace);
    const auto isTaken = [&](const HeapView& view) {
        return view.space == space && view.shape.resourceClass == shape.resourceClass;
    };
    while (std::ranges::any_of(views_, isTaken))
        ++space;
    if (!isReservedSpace(space))
        return failure(
            "its type, {}, would be one more than the {} kinds of {} that heap views have spaces for; use fewer "
            "types, or bind some globally",
            shape.hlslName(), kMaxViewsPerClass, shape.resourceClass == ResourceClass::Srv ? "SRV" : "UAV");
    DXLENS_TRY(adopt(space, shape));
    return views_.back();
}

size_t declareTable(dxil::Shader& library, raytracing::TableKind table) {
    return declare(library, {.shape = {.kind = ResourceKind::RawBuffer},
                             .name = tableSymbol(table),
                             .space = kTableSpace,
                             .lowerBound = tableRegister(table)});
}

size_t declareDispatchConstants(dxil::Shader& library) {
    ir::TypeTable& types = library.module.types;
    const std::vector<ir::TypeId> words(sizeof(DispatchConstants) / 4, types.integer(32));
    return declare(library,
                   {.shape = {.resourceClass = ResourceClass::Cbv,
                              .kind = ResourceKind::CBuffer,
                              .sizeBytes = sizeof(DispatchConstants)},
                    .name = std::string(kDispatchConstantsName),
                    .space = kTableSpace},
                   types.structure(kDispatchConstantsName, words));
}

size_t declareView(dxil::Shader& library, const HeapView& view, ir::TypeId objectType) {
    return declare(library,
                   {.shape = view.shape, .name = view.name, .space = view.space, .count = Resource::kUnbounded},
                   objectType);
}

Expected<ir::FunctionId> declareRecordOffset(ir::Module& module) {
    const ir::TypeId type = module.types.function(module.types.integer(32), {});
    const ir::FunctionId existing = module.findFunction(kRecordOffsetFunction);
    if (existing ? module[existing].type != type : static_cast<bool>(module.findGlobal(kRecordOffsetFunction)))
        return failure("the library has its own {} of another type; rename it", dxil::unmangled(kRecordOffsetFunction));
    return existing ? existing : module.addFunction(kRecordOffsetFunction, type);
}

std::vector<const Resource*> hostResources(std::span<const dxil::Shader> shaders) {
    std::map<std::tuple<uint32_t, ResourceClass, uint32_t>, const Resource*> declared;
    for (const dxil::Shader& shader : shaders)
        for (const Resource& resource : shader.resources)
            if (shader.isLibrary() && isReservedSpace(resource.space))
                declared.try_emplace({resource.space, resource.resourceClass(), resource.lowerBound}, &resource);
    const auto resources = llvm::make_second_range(declared);
    return {resources.begin(), resources.end()};
}

std::vector<HostRequirement> requirementsOf(std::span<const dxil::Shader> shaders, const RecordPatchOptions& options) {
    std::vector<HostRequirement> requirements;
    for (const Resource* resource : hostResources(shaders))
        requirements.push_back({resource->name, resource->binding(), purposeOf(*resource, options)});
    if (std::ranges::any_of(shaders, [](const dxil::Shader& shader) {
            return static_cast<bool>(shader.module.findFunction(kRecordOffsetFunction));
        }))
        requirements.push_back(
            {std::string(dxil::unmangled(kRecordOffsetFunction)), "",
             "an exported function `uint ()` that gives the running record's byte offset in its table"});
    return requirements;
}

std::vector<raytracing::TableKind> declaredTables(std::span<const dxil::Shader> shaders) {
    std::vector<raytracing::TableKind> tables;
    for (const Resource* resource : hostResources(shaders))
        if (const std::optional<raytracing::TableKind> table = tableAt(*resource))
            tables.push_back(*table);
    return tables;
}

}  // namespace dxlens::patch
