#include "core/raytracing/shader_tables.h"

#include "core/dxil/calls.h"
#include "core/rootsig/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <numeric>
#include <set>

namespace dxlens::raytracing {
namespace {

using Entries = std::vector<std::optional<size_t>>;

// The bits of each index that count (DXR spec, addressing within shader tables).
constexpr uint32_t kRayContributionMask = 0xF;
constexpr uint32_t kMultiplierMask = 0xF;
constexpr uint32_t kInstanceContributionMask = 0xFFFFFF;
constexpr uint32_t kMissIndexMask = 0xFFFF;

Expected<Entries> entriesOf(const StateObject& state, std::span<const Record> records, TableKind kind,
                            std::span<const std::string> order) {
    Entries entries;
    llvm::StringMap<size_t> byName;
    for (size_t index = 0; index < records.size(); ++index) {
        if (records[index].table != kind)
            continue;
        byName.try_emplace(state.exports[records[index].owner].name, index);
        entries.emplace_back(index);
    }
    if (order.empty()) {
        // Only a hit group has an identifier. Where the application makes them all, closest-hit shaders stand in.
        const bool hasGroups = std::ranges::any_of(state.exports, &Export::isHitGroup);
        std::erase_if(entries, [&](std::optional<size_t> entry) {
            const Export& item = state.exports[records[*entry].owner];
            return lacksGroup(item) && (hasGroups || item.entry->stage != dxil::Stage::ClosestHit);
        });
        // The compiler sorts entry points by name; the order of the source is the better guess at the application's.
        std::ranges::stable_sort(entries, {}, [&](std::optional<size_t> entry) {
            const Export& item = state.exports[records[*entry].owner];
            return item.isHitGroup() ? FunctionRef{} : item.functions.front();
        });
        return entries;
    }

    Entries chosen;
    for (const std::string& name : order) {
        if (const auto found = byName.find(name); found != byName.end())
            chosen.emplace_back(found->second);
        else if (name == kNullRecordName)
            chosen.emplace_back();
        else
            return failure("'{}' cannot be in the {} table; name {}, or {} for an empty record", name, nameOf(kind),
                           entries.empty() ? "one of its exports (there are none)"
                                           : "an export such as " + state.exports[records[*entries.front()].owner].name,
                           kNullRecordName);
    }
    return chosen;
}

/// A dispatch points at one raygen record, whose address must be aligned like a table's.
uint32_t strideAlignment(const ShaderTable& table) {
    return table.kind == TableKind::RayGeneration && table.entries.size() > 1 ? kTableAlignment : kRecordAlignment;
}

Error checkStride(const ShaderTable& table, uint32_t stride, uint64_t smallest) {
    if (stride % strideAlignment(table) != 0 || stride > kMaxRecordBytes)
        return failure("the {} stride {} must be a multiple of {}, at most {}", nameOf(table.kind), stride,
                       strideAlignment(table), kMaxRecordBytes);
    if (stride != 0 && stride < smallest)
        return failure("the {} stride {} is too small for the table's largest record; it needs {}", nameOf(table.kind),
                       stride, smallest);
    return Error::success();
}

Error measure(ShaderTable& table, const ShaderTables& all, std::optional<uint32_t> stride) {
    if (stride == 0U && table.entries.size() > 1)
        table.entries.resize(1);
    uint64_t largestSize = table.entries.empty() ? 0 : all.identifierBytes;
    for (const std::optional<size_t> entry : table.entries) {
        table.usedBytes += all.identifierBytes;
        if (!entry)
            continue;
        const RecordLayout& layout = all.records[*entry].layout;
        for (const RecordField& field : layout.fields)
            table.usedBytes += field.size;
        if (!table.largest || layout.size > largestSize) {
            table.largest = entry;
            largestSize = layout.size;
        }
    }
    const uint64_t smallest = llvm::alignTo(largestSize, strideAlignment(table));
    if (stride)
        DXLENS_TRY(checkStride(table, *stride, smallest));
    table.stride = stride ? *stride : smallest;
    table.size = table.entries.size() * std::max(table.stride, smallest);
    return Error::success();
}

std::optional<CallSite> callSiteAt(const ir::Module& module, ir::ValueId call) {
    const std::optional<dxil::RayCall> ray = dxil::rayCall(module, call);
    const bool isCallable = ray && ray->kind == dxil::RayCall::Kind::Callable;
    if (!ray || (!ray->tracesRay && !isCallable))
        return std::nullopt;
    return CallSite{.call = call,
                    .isCallable = isCallable,
                    .rayContribution = ray->contribution,
                    .multiplier = ray->multiplier,
                    .missIndex = ray->missIndex,
                    .callableIndex = ray->callableIndex};
}

}  // namespace

Expected<ShaderTables> layOutTables(const StateObject& state, const TableOptions& options) {
    DXLENS_TRY(checkIdentifierSize(options.identifierBytes));
    ShaderTables result;
    result.identifierBytes = options.identifierBytes;
    result.records = recordsOf(state, options.identifierBytes);
    for (const TableKind kind : kTableKinds) {
        ShaderTable& table = result.tables[static_cast<size_t>(kind)];
        table.kind = kind;
        table.hasGivenOrder = !options[kind].order.empty();
        DXLENS_ASSIGN(table.entries, entriesOf(state, result.records, kind, options[kind].order));
        DXLENS_TRY(measure(table, result, options[kind].stride));
        table.start = llvm::alignTo(result.size, kTableAlignment);
        if (table.entries.empty())
            continue;
        table.gapBefore = table.start - result.size;
        result.size = table.start + table.size;
        result.wastedBytes += table.gapBefore + table.wastedBytes();
    }
    return result;
}

std::vector<std::string> doubtsAbout(const StateObject& state, const ShaderTables& tables) {
    const Entries& hits = tables[TableKind::HitGroup].entries;
    const std::set<std::optional<size_t>> placed(hits.begin(), hits.end());
    std::vector<std::string> doubts;
    std::vector<std::string> standIns;
    std::vector<std::string> leftOut;
    for (size_t index = 0; index < tables.records.size(); ++index) {
        const Export& item = state.exports[tables.records[index].owner];
        if (lacksGroup(item))
            (placed.contains(index) ? standIns : leftOut).push_back(item.name);
        if (std::string doubt = doubtAboutRecord(state, item); !doubt.empty())
            doubts.push_back(std::move(doubt));
    }
    if (!standIns.empty())
        doubts.push_back(
            text("No given hit group has {}, so the hit table assumes a group of its own for each.", listed(standIns)));
    if (!leftOut.empty())
        doubts.push_back(
            text("The hit table has no record for {}: a shader in no hit group has no identifier.", listed(leftOut)));
    return doubts;
}

std::string_view entryName(const StateObject& state, const ShaderTables& tables, std::optional<size_t> entry) {
    return entry ? state.exports[tables.records[*entry].owner].name : kNullRecordName;
}

uint64_t recordIndex(TableKind table, const RayIndices& ray) {
    switch (table) {
    case TableKind::HitGroup:
        return (ray.rayContribution & kRayContributionMask) +
               uint64_t{ray.multiplier & kMultiplierMask} * ray.geometry +
               (ray.instanceContribution & kInstanceContributionMask);
    case TableKind::Miss: return ray.missIndex & kMissIndexMask;
    case TableKind::Callable: return ray.callableIndex;
    case TableKind::RayGeneration: break;
    }
    return 0;
}

SelectedRecord selectRecord(const ShaderTable& table, const RayIndices& ray) {
    SelectedRecord selected{.index = recordIndex(table.kind, ray)};
    if (table.kind == TableKind::HitGroup)
        selected.formula =
            text("{} + {} × {} + {} = ", ray.rayContribution & kRayContributionMask, ray.multiplier & kMultiplierMask,
                 ray.geometry, ray.instanceContribution & kInstanceContributionMask);
    selected.formula += std::to_string(selected.index);
    selected.offset = selected.index * table.stride;
    if (const uint64_t entry = table.stride == 0 ? 0 : selected.index; entry < table.entries.size())
        selected.entry = entry;
    return selected;
}

RayIndices CallSite::applyTo(RayIndices ray) const {
    ray.rayContribution = rayContribution.value_or(ray.rayContribution);
    ray.multiplier = multiplier.value_or(ray.multiplier);
    ray.missIndex = missIndex.value_or(ray.missIndex);
    ray.callableIndex = callableIndex.value_or(ray.callableIndex);
    return ray;
}

std::string CallSite::label() const {
    const auto shown = [](std::optional<uint32_t> value) { return value ? std::to_string(*value) : "varies"; };
    if (isCallable)
        return text("CallShader in {} (index {})", caller, shown(callableIndex));
    return text("TraceRay in {} (contribution {}, multiplier {}, miss {})", caller, shown(rayContribution),
                shown(multiplier), shown(missIndex));
}

std::vector<CallSite> callSitesOf(const StateObject& state) {
    std::vector<const Export*> callers;
    for (const Export& item : state.exports)
        callers.push_back(&item);
    std::ranges::stable_partition(callers,
                                  [](const Export* item) { return tableOf(*item) == TableKind::RayGeneration; });

    std::vector<CallSite> sites;
    std::set<FunctionRef> seen;
    for (const Export* caller : callers) {
        for (const FunctionRef function : caller->functions) {
            if (!seen.insert(function).second)
                continue;
            const ir::Module& module = state.libraries[function.library]->module;
            for (const ir::ValueId instruction : module.instructions(function.function)) {
                if (std::optional<CallSite> site = callSiteAt(module, instruction)) {
                    site->caller = dxil::unmangled(module.nameOf(function.function));
                    site->library = function.library;
                    sites.push_back(std::move(*site));
                }
            }
        }
    }
    return sites;
}

std::optional<ParameterOrder> suggestOrder(std::span<const rootsig::RootParameter> parameters,
                                           uint32_t identifierBytes) {
    // With the 8-byte arguments first, nothing needs padding.
    ParameterOrder order;
    order.positions.resize(parameters.size());
    std::iota(order.positions.begin(), order.positions.end(), 0);
    std::ranges::stable_partition(order.positions, [&](size_t index) { return !parameters[index].isConstants(); });
    std::vector<rootsig::RootParameter> reordered;
    for (const size_t index : order.positions)
        reordered.push_back(parameters[index]);
    order.stride = layOutRecord(reordered, identifierBytes).stride;
    if (order.stride >= layOutRecord(parameters, identifierBytes).stride)
        return std::nullopt;
    std::vector<std::string> items;
    for (const rootsig::RootParameter& parameter : reordered)
        items.push_back(rootsig::toHlsl(parameter));
    order.hlsl = llvm::join(items, ", ");
    return order;
}

}  // namespace dxlens::raytracing
