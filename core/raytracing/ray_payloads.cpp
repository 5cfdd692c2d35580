#include "core/raytracing/ray_payloads.h"

#include "core/dxil/calls.h"
#include "core/dxil/stages.h"
#include "core/dxil/type_annotations.h"
#include "core/ir/data_layout.h"

#include "core/dxil/ray_flags.h"
#include <llvm/ADT/STLExtras.h>
#include <map>
#include <set>

namespace dxlens::raytracing {
namespace {

using enum dxil::RayFlag;

struct PayloadCall {
    CallSite site;
    std::optional<uint32_t> flags;
    uint64_t bytes = 0;
    std::string typeName;
};

std::vector<PayloadCall> payloadCallsOf(const StateObject& state) {
    std::map<size_t, ir::DataLayout> layouts;
    std::vector<PayloadCall> calls;
    for (const CallSite& site : callSitesOf(state)) {
        const ir::Module& module = state.libraries[site.library]->module;
        const dxil::RayCall ray = *dxil::rayCall(module, site.call);
        if (const ir::Type& pointer = module.typeOf(ray.data); pointer.isPointer())
            calls.push_back({site, ray.flags,
                             layouts.try_emplace(site.library, module).first->second.sizeOf(pointer.element),
                             dxil::plainStructName(module[pointer.element].name)});
    }
    return calls;
}

/// Nothing if the call does not use that table, or computes its index.
std::optional<uint64_t> constantIndex(const PayloadCall& call, TableKind table) {
    const CallSite& site = call.site;
    const bool isKnown = site.isCallable ? table == TableKind::Callable && site.callableIndex
                                         : (table == TableKind::Miss && site.missIndex) ||
                                               (table == TableKind::HitGroup && site.rayContribution);
    return isKnown ? std::optional(recordIndex(table, site.applyTo({}))) : std::nullopt;
}

class PayloadChecker {
public:
    PayloadChecker(const StateObject& state, const ShaderTables& tables)
        : state_(state), tables_(tables), calls_(payloadCallsOf(state)) {}

    std::vector<Finding> run(bool isOrderKnown) const {
        std::vector<Finding> findings;
        for (const TableKind kind : {TableKind::HitGroup, TableKind::Miss, TableKind::Callable}) {
            std::map<uint64_t, bool> isCurable;
            for (const PayloadCall& call : calls_) {
                const std::optional<uint64_t> index = constantIndex(call, kind);
                if (!index || tables_[kind].entries.empty())
                    continue;
                const std::optional<size_t> entry = selectRecord(tables_[kind], call.site.applyTo({})).entry;
                if (!entry && !mayRepeatRecords(tables_[kind]) && (isOrderKnown || hasAllRecordsOf(kind)))
                    findings.push_back(pastTable(call, kind, *index));
                const dxil::EntryPoint* shader = entry ? misfitIn(tables_[kind].entries[*entry], call) : nullptr;
                if (!shader)
                    continue;
                const auto [known, isNew] = isCurable.try_emplace(*index);
                if (isNew)
                    known->second = !isOrderKnown && someRecordSuits(kind, *index);
                if (!known->second)
                    findings.push_back(mismatch(call, kind, *index, *shader));
            }
        }
        return findings;
    }

private:
    /// Flags that are computed may skip either hit shader, so then neither counts.
    static bool runs(const dxil::EntryPoint& shader, const PayloadCall& call) {
        if (!dxil::takesAttributes(shader.stage))
            return dxil::takesPayload(shader.stage);
        const uint32_t skips = shader.stage == dxil::Stage::AnyHit ? kForceOpaque | kCullNonOpaque : kSkipClosestHit;
        return call.flags && (*call.flags & skips) == 0;
    }

    /// A shader of the record that the call runs with another payload; else null.
    const dxil::EntryPoint* misfitIn(std::optional<size_t> record, const PayloadCall& call) const {
        if (!record)
            return nullptr;
        const size_t owner = tables_.records[*record].owner;
        const Export& item = state_.exports[owner];
        if (item.isHitGroup()) {
            const bool isProcedural = state_.subobjects[*item.hitGroup].hitGroup.isProcedural;
            if ((call.flags.value_or(0) & (isProcedural ? kSkipBoxes : kSkipTriangles)) != 0)
                return nullptr;
        }
        for (const size_t shader : item.isHitGroup() ? item.shaders : std::vector{owner})
            if (const dxil::EntryPoint* entry = state_.exports[shader].entry;
                runs(*entry, call) && entry->payloadBytes != call.bytes)
                return entry;
        return nullptr;
    }

    /// Whether any record would serve all the calls with this index.
    bool someRecordSuits(TableKind kind, uint64_t index) const {
        return llvm::any_of(tables_[kind].entries, [&](std::optional<size_t> record) {
            return llvm::none_of(calls_, [&](const PayloadCall& call) {
                return constantIndex(call, kind) == index && misfitIn(record, call);
            });
        });
    }

    /// A shader with local arguments may have several records, which only the application's order tells.
    bool mayRepeatRecords(const ShaderTable& table) const {
        return !table.hasGivenOrder && llvm::any_of(table.entries, [&](std::optional<size_t> record) {
            return record && !tables_.records[*record].layout.fields.empty();
        });
    }

    /// A hit table has records for each geometry. Other tables have each shader once, and files that declare their
    /// configs seldom leave shaders to another library.
    bool hasAllRecordsOf(TableKind kind) const {
        return kind != TableKind::HitGroup && llvm::all_of(state_.exports, [&](const Export& item) {
                   return item.absentShaders.empty() &&
                          (item.isHitGroup() || state_.associated(item, Role::PipelineConfig));
               });
    }

    Finding warning(const PayloadCall& call, std::string message, std::string fix) const {
        return {.severity = Severity::Warning,
                .rule = "ray-payload",
                .file = state_.libraries[call.site.library]->path,
                .message = std::move(message),
                .fix = std::move(fix),
                .subject = call.site.caller,
                .instruction = call.site.call};
    }

    static std::string_view argumentFor(TableKind kind) {
        return kind == TableKind::HitGroup ? "RayContributionToHitGroupIndex"
               : kind == TableKind::Miss   ? "MissShaderIndex"
                                           : "shader index";
    }

    Finding pastTable(const PayloadCall& call, TableKind kind, uint64_t index) const {
        return warning(
            call,
            text("{} selects record {} of the {} table, which has {}.", call.site.label(), index, nameOf(kind),
                 counted(tables_[kind].entries.size(), "record")),
            text("Lower the call's {}, or give the table a record there, if only a null one.", argumentFor(kind)));
    }

    Finding mismatch(const PayloadCall& call, TableKind kind, uint64_t index, const dxil::EntryPoint& shader) const {
        const auto& entries = tables_[kind].entries;
        const auto suited =
            llvm::find_if(entries, [&](std::optional<size_t> record) { return record && !misfitIn(record, call); });
        return warning(call,
                       text("{} passes {} of {} bytes, but record {} of the {} table runs {}, which takes {}.",
                            call.site.label(), call.typeName.empty() ? "a payload" : "the payload " + call.typeName,
                            call.bytes, index, nameOf(kind), shader.name, shader.payloadBytes),
                       suited == entries.end()
                           ? "Give the call and the shaders that it runs one payload struct."
                           : text("Make the call's {} select a record with that payload, such as {}.",
                                  argumentFor(kind), entryName(state_, tables_, *suited)));
    }

    const StateObject& state_;
    const ShaderTables& tables_;
    std::vector<PayloadCall> calls_;
};

}  // namespace

std::vector<Finding> checkRayPayloads(const StateObject& state, const ShaderTables& tables) {
    return PayloadChecker(state, tables).run(/*isOrderKnown=*/true);
}

std::vector<Finding> checkRayPayloadsInAnyOrder(const StateObject& state) {
    const std::optional<ShaderTables> tables = llvm::expectedToOptional(layOutTables(state));
    return tables ? PayloadChecker(state, *tables).run(/*isOrderKnown=*/false) : std::vector<Finding>();
}

}  // namespace dxlens::raytracing
