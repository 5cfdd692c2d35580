#include "core/report/shader_tables.h"

#include "core/report/plain_text.h"
#include "core/report/records.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using namespace raytracing;

Json selectionJson(const StateObject& state, const ShaderTables& tables, const inspect::Selections& selections) {
    Json json;
    for (const auto& [kind, selected] : selections) {
        json[nameOf(kind)] = {{"index", selected.index},
                              {"offset", selected.offset},
                              {"export", selected.entry
                                             ? Json(entryName(state, tables, tables[kind].entries[*selected.entry]))
                                             : Json()}};
    }
    return json;
}

std::string selectionText(const StateObject& state, const ShaderTables& tables, const inspect::Selections& selections) {
    std::vector<Row> rows;
    for (const auto& [kind, selected] : selections) {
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

Json callSiteJson(const StateObject& state, const ShaderTables& tables, const inspect::TableCall& call) {
    const CallSite& site = call.site;
    const auto constant = [](std::optional<uint32_t> value) { return value ? Json(*value) : Json(); };
    Json json = {{"caller", site.caller}, {"call", site.isCallable ? "CallShader" : "TraceRay"}};
    if (site.isCallable) {
        json["callable_index"] = constant(site.callableIndex);
    } else {
        json["ray_contribution"] = constant(site.rayContribution);
        json["multiplier"] = constant(site.multiplier);
        json["miss_index"] = constant(site.missIndex);
    }
    json["selects"] = selectionJson(state, tables, call.selections);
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

Json shaderTablesJson(const StateObject& state, const inspect::TablesInspection& inspection) {
    const ShaderTables& tables = inspection.tables;
    Json json = {{"size", tables.size},
                 {"wasted_bytes", tables.wastedBytes},
                 {"tables", Json::object()},
                 {"records", recordsJson(state, inspection.records)},
                 {"unchecked", inspection.doubts},
                 {"calls", Json::array()}};
    for (const ShaderTable& table : tables.tables)
        json["tables"][nameOf(table.kind)] = tableJson(state, tables, table);
    for (const inspect::TableCall& call : inspection.calls)
        json["calls"] += callSiteJson(state, tables, call);
    for (const Finding& warning : inspection.warnings)
        json["findings"] += Json{{"severity", "warning"},
                                 {"rule", warning.rule},
                                 {"file", warning.file},
                                 {"message", warning.message},
                                 {"fix", warning.fix}};
    if (inspection.chosenRay)
        json["selects"] = selectionJson(state, tables, *inspection.chosenRay);
    if (inspection.dump)
        json["dump"] = dumpJson(*inspection.dump);
    return json;
}

std::string shaderTablesText(const StateObject& state, const inspect::TablesInspection& inspection) {
    const ShaderTables& tables = inspection.tables;
    std::string result = tablesText(state, tables);
    if (inspection.dump)
        result += dumpText(*inspection.dump);
    if (inspection.chosenRay)
        result += "\nThe chosen ray selects\n" + selectionText(state, tables, *inspection.chosenRay);
    if (inspection.dump || inspection.chosenRay)
        return result;

    result += "\nRecords\n";
    for (const inspect::ListedRecord& record : inspection.records)
        result += recordText(state, record);
    if (!inspection.calls.empty())
        result += "\nCalls, at geometry 0 of an instance that contributes 0, with 0 for an index that varies and 1 for "
                  "such a multiplier\n";
    for (size_t index = 0; index < inspection.calls.size(); ++index) {
        const auto& [site, selections] = inspection.calls[index];
        result += text("  {}: {}\n{}", index, site.label(), selectionText(state, tables, selections));
    }
    return result;
}

}  // namespace dxlens::report
