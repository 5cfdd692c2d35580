#include "core/inspect/tables.h"

#include "core/raytracing/ray_payloads.h"

namespace dxlens::inspect {
namespace {

using raytracing::TableKind;

Selections selectionsOf(const raytracing::ShaderTables& tables, const raytracing::RayIndices& ray, bool traces,
                        bool calls) {
    Selections selections;
    for (const TableKind kind : {TableKind::HitGroup, TableKind::Miss, TableKind::Callable})
        if (kind == TableKind::Callable ? calls : traces)
            selections.emplace_back(kind, selectRecord(tables[kind], ray));
    return selections;
}

}  // namespace

TablesInspection inspectTables(const raytracing::StateObject& state, raytracing::ShaderTables tables,
                               std::span<const raytracing::CallSite> sites,
                               const std::optional<raytracing::RayIndices>& ray) {
    TablesInspection result = {.records = listRecords(state, &tables), .doubts = doubtsAbout(state, tables)};
    for (const raytracing::CallSite& site : sites)
        result.calls.push_back({site, selectionsOf(tables, site.applyTo(ray.value_or(raytracing::RayIndices())),
                                                   /*traces=*/!site.isCallable, /*calls=*/site.isCallable)});
    if (ray)
        result.chosenRay =
            selectionsOf(tables, *ray, /*traces=*/true, /*calls=*/!tables[TableKind::Callable].entries.empty());
    result.warnings = raytracing::checkRayPayloads(state, tables);
    result.tables = std::move(tables);
    return result;
}

}  // namespace dxlens::inspect
