#include "core/measure/culprits.h"
#include "core/report/compiled.h"
#include "core/report/cost.h"
#include "core/report/json_builders.h"
#include "core/support/json_values.h"

namespace dxlens::report {
namespace {

using measure::Figure;

Json& placeFor(const Figure& figure, Json& json) {
    Json& holder = figure.origin == Figure::Origin::Code ? json : json[figure.needsDriver() ? "gpu" : "kinds"];
    return holder[std::string(figure.key())];
}

void addCodeFigures(Json& json, const cost::Totals& totals) {
    for (const Figure& figure : measure::allFigures())
        if (!figure.needsDriver())
            placeFor(figure, json) = orNull(figure.of(totals, {}));
}

Json kindsJson(const cost::Counts& counts) {
    Json json = Json::object();
    for (const cost::KindInfo& info : cost::kKinds)
        if (counts[info.kind] > 0)
            json[std::string(info.name)] = counts[info.kind];
    return json;
}

JsonField sourceField(const dxil::SourceLine& source) {
    return {"source", jsonObject({{"file", source.file}, {"line", source.line}}), static_cast<bool>(source)};
}

Json loopJson(const cost::LoopCost& loop) {
    return jsonObject({{"function", loop.function},
                       sourceField(loop.source),
                       {"depth", loop.depth},
                       {"trips", orNull(loop.trips)},
                       {"divergent", loop.isDivergent},
                       {"instructions", loop.counts.total()},
                       {"kinds", kindsJson(loop.counts)},
                       {"live_values", loop.peakLive}});
}

Json arrayCostJson(const cost::Array& array) {
    return jsonObject({{"storage", cost::nameOf(array.storage)},
                       {"name", array.name},
                       {"type", array.type},
                       {"bytes", array.bytes},
                       {"dynamically_indexed", array.isIndexedDynamically},
                       sourceField(array.source)});
}

Json entryCostJson(const cost::EntryCost& entry) {
    Json json = jsonObject({{"name", entry.name}, {"stage", entry.stage ? Json(dxil::nameOf(*entry.stage)) : Json()}});
    addCodeFigures(json, entry.totals);
    return json;
}

Json peakJson(const measure::Peak& peak) {
    return jsonObject({{"function", peak.function},
                       sourceField(peak.source),
                       {"values", jsonArray(peak.groups, [](const cost::LiveGroup& group) {
                            return jsonObject({{"from", group.origin}, {"count", group.count.all}});
                        })}});
}

Json gpuCostJson(const measure::GpuCost& gpu) {
    if (!gpu.problem.empty())
        return jsonObject({{"error", gpu.problem}});
    Json json = jsonObject({{"api", "Vulkan"}, {"stubbed", !gpu.compiled.chip.empty()}, {"with", gpu.neighbours}});
    if (!gpu.compiled.executables.empty())
        json.update(executableJson(gpu.total));
    for (const char* key : {"name", "stages", "entry"})
        json.erase(key);
    json.update(compiledJson(gpu.compiled));
    return json;
}

Json sideJson(const measure::Side& side) {
    constexpr size_t kKeyCount = 28;
    Json json = objectWithRoom(kKeyCount);
    json["file"] = side.shader->path;
    json["stage"] = dxil::nameOf(side.shader->stage);
    addCodeFigures(json, side.code.totals);
    if (const std::optional<measure::Peak> peak = peakOf(side))
        json["peak"] = peakJson(*peak);
    json["each_loop"] = jsonArray(side.code.loops, loopJson);
    json["arrays"] = jsonArray(side.code.arrays, arrayCostJson);
    json["lines"] = jsonArray(side.lines.lines, [&](const cost::LineCost& line) {
        return jsonObject({{"file", side.sources->files[line.file].name},
                           {"line", line.line},
                           {"instructions", line.own.total()},
                           {"kinds", kindsJson(line.own)},
                           {"in_calls", line.inCalls},
                           {"live_values", line.peakLive}});
    });
    if (side.shader->isLibrary()) {
        json["entries"] = jsonArray(side.code.entries, entryCostJson);
        json["absent_functions"] = side.code.absentFunctions;
    }
    if (!side.gpus.empty())
        json["gpu"] = gpuCostJson(side.gpus.front());
    return json;
}

Json costChangeJson(const measure::Values& before, const measure::Values& after) {
    Json json = Json::object();
    for (const auto [figure, was, now] : llvm::zip(measure::allFigures(), before, after))
        if (was && now)
            placeFor(figure, json) = static_cast<int64_t>(*now - *was);
    return json;
}

}  // namespace

Json costJson(const measure::Measurement& measured) {
    Json json = sideJson(measured.after);
    if (measured.before) {
        json["change"] = costChangeJson(measure::valuesOf(*measured.before), measure::valuesOf(measured.after));
        json["before"] = sideJson(*measured.before);
    }
    return json;
}

}  // namespace dxlens::report
