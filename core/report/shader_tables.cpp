#include "core/report/shader_tables.h"

#include "core/report/plain_text.h"
#include "core/report/records.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using namespace raytracing;

std::vector<TableKind> tablesReachedBy(const CallSite& site) {
    return site.isCallable ? std::vector{TableKind::Callable} : std::vector{TableKind::HitGroup, TableKind::Miss};
}

std::vector<TableKind> indexedTables(const ShaderTables& tables) {
    std::vector<TableKind> kinds = {TableKind::HitGroup, TableKind::Miss};
    if (!tables[TableKind::Callable].entries.empty())
        kinds.push_back(TableKind::Callable);
    return kinds;
}

Json selectionJson(const StateObject& state, const ShaderTables& tables, std::span<const TableKind> kinds,
                   const RayIndices& ray) {
    Json json;
    for (const TableKind kind : kinds) {
        const SelectedRecord selected = selectRecord(tables[kind], ray);
        json[nameOf(kind)] = {{"index", selected.index},
                              {"offset", selected.offset},
                              {"export", selected.entry
                                             ? Json(entryName(state, tables, tables[kind].entries[*selected.entry]))
                                             : Json()}};
    }
    return json;
}

std::string selectionText(const StateObject& state, const ShaderTables& tables, std::span<const TableKind> kinds,
                          const RayIndices& ray) {
    std::vector<Row> rows;
    for (const TableKind kind : kinds) {
        const SelectedRecord selected = selectRecord(tables[kind], ray);
        rows.push_back({std::string(nameOf(kind)), "index " + selected.formula, text("byte {}", selected.offset),
                        std::string(selected.entry ? entryName(state, tables, tables[kind].entries[*selected.entry])
                                                   : "outside the table: undefined")});
    }
    return table(rows, 4);
}

Json tableJson(const StateObject& state, const ShaderTables& tables, const ShaderTable& table) {
    Json json = {{"start", table.start},
                 {"stride", table.stride},
                 {"size", table.size},
                 {"wasted_bytes", table.wastedBytes()},
                 {"exports", Json::array()}};
    for (const std::optional<size_t> entry : table.entries)
        json["exports"] += entryName(state, tables, entry);
    return json;
}

Json callSiteJson(const StateObject& state, const TablesReport& report, const CallSite& site) {
    const auto constant = [](std::optional<uint32_t> value) { return value ? Json(*value) : Json(); };
    Json json = {{"caller", site.caller}, {"call", site.isCallable ? "CallShader" : "TraceRay"}};
    if (site.isCallable) {
        json["callable_index"] = constant(site.callableIndex);
    } else {
        json["ray_contribution"] = constant(site.rayContribution);
        json["multiplier"] = constant(site.multiplier);
        json["miss_index"] = constant(site.missIndex);
    }
    json["selects"] = selectionJson(state, report.tables, tablesReachedBy(site), site.applyTo(report.ray));
    return json;
}

Json dumpJson(const TableDump& dump) {
    Json json = {{"table", nameOf(dump.kind)}, {"notes", dump.notes}, {"records", Json::array()}};
    for (const DumpedRecord& record : dump.records) {
        Json fields = Json::array();
        for (const DumpedField& field : record.fields) {
            fields += Json{{"name", field.name}, {"offset", field.offset}, {"value", field.value}};
            if (!field.warning.empty())
                fields.back()["warning"] = field.warning;
        }
        json["records"] += Json{{"offset", record.offset}, {"export", record.name}, {"fields", std::move(fields)}};
    }
    return json;
}

std::string dumpText(const TableDump& dump) {
    std::string result = text("\nDumped {} table\n", nameOf(dump.kind));
    for (size_t index = 0; index < dump.records.size(); ++index) {
        const DumpedRecord& record = dump.records[index];
        std::vector<Row> rows;
        for (const DumpedField& field : record.fields)
            rows.push_back({std::to_string(field.offset), field.name,
                            field.warning.empty() ? field.value : text("{} ({})", field.value, field.warning)});
        result += text("  {} at byte {}: {}\n{}", index, record.offset, record.name, table(rows, 4));
    }
    for (const std::string& note : dump.notes)
        result += text("  {}\n", note);
    return result;
}

std::string tablesText(const StateObject& state, const ShaderTables& tables) {
    constexpr size_t kMostNames = 8;
    std::vector<Row> rows = {{"table", "start", "stride", "size", "wasted", "records"}};
    for (const ShaderTable& item : tables.tables) {
        if (item.entries.empty())
            continue;
        std::vector<std::string> names;
        for (size_t index = 0; index < std::min(item.entries.size(), kMostNames); ++index)
            names.emplace_back(entryName(state, tables, item.entries[index]));
        if (item.entries.size() > kMostNames)
            names.push_back(text("and {} more", item.entries.size() - kMostNames));
        rows.push_back({std::string(nameOf(item.kind)), std::to_string(item.start), std::to_string(item.stride),
                        std::to_string(item.size), std::to_string(item.wastedBytes()), llvm::join(names, ", ")});
    }
    return text("Shader tables: {} bytes, {} of them padding\n{}", tables.size, tables.wastedBytes, table(rows));
}

}  // namespace

Json shaderTablesJson(const StateObject& state, const TablesReport& report) {
    const ShaderTables& tables = report.tables;
    Json json = {{"size", tables.size},
                 {"wasted_bytes", tables.wastedBytes},
                 {"tables", Json::object()},
                 {"records", recordsJson(state, listedRecords(state, &tables))},
                 {"unchecked", doubtsAbout(state, tables)},
                 {"calls", Json::array()}};
    for (const ShaderTable& table : tables.tables)
        json["tables"][nameOf(table.kind)] = tableJson(state, tables, table);
    for (const CallSite& site : report.callSites)
        json["calls"] += callSiteJson(state, report, site);
    if (report.isRayChosen)
        json["selects"] = selectionJson(state, tables, indexedTables(tables), report.ray);
    if (report.dump)
        json["dump"] = dumpJson(*report.dump);
    return json;
}

std::string shaderTablesText(const StateObject& state, const TablesReport& report) {
    const ShaderTables& tables = report.tables;
    const RayIndices& ray = report.ray;
    std::string result = tablesText(state, tables);
    if (report.dump)
        result += dumpText(*report.dump);
    if (report.isRayChosen)
        result += "\nThe chosen ray selects\n" + selectionText(state, tables, indexedTables(tables), ray);
    if (report.dump || report.isRayChosen)
        return result;

    result += "\nRecords\n";
    for (const Record& record : listedRecords(state, &tables))
        result += recordText(state, record);
    if (!report.callSites.empty())
        result += "\nCalls, at geometry 0 of an instance that contributes 0\n";
    for (size_t index = 0; index < report.callSites.size(); ++index) {
        const CallSite& site = report.callSites[index];
        result += text("  {}: {}\n{}", index, site.label(),
                       selectionText(state, tables, tablesReachedBy(site), site.applyTo(ray)));
    }
    return result;
}

}  // namespace dxlens::report
