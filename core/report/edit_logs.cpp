#include "core/report/edit_logs.h"

#include "core/ir/printer.h"
#include "core/report/plain_text.h"
#include "core/support/files.h"

#include <llvm/ADT/MapVector.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

Json editJson(const patch::Edit& edit, const dxil::Shader& shader, const ir::Printer& printer) {
    Json json = {{"file", shader.path}, {"reason", edit.reason}};
    // An instruction that an earlier pass added is not in the input.
    if (edit.origin && edit.origin.index < shader.module.valueCount() && shader.module[edit.origin].block) {
        json["function"] = dxil::unmangled(shader.module.nameOf(shader.module.functionOf(edit.origin)));
        json["instruction"] = printer.instruction(edit.origin);
    }
    return json;
}

std::string editsText(const patch::EditLog& log, std::span<const dxil::ShaderPtr> before) {
    std::vector<llvm::MapVector<llvm::StringRef, size_t>> reasons(before.size());
    for (const patch::Edit& edit : log.edits)
        ++reasons[edit.shader][edit.reason];
    std::string lines;
    for (size_t index = 0; index < before.size(); ++index) {
        if (!reasons[index].empty())
            lines += text("  {}\n", fileName(before[index]->path));
        for (const auto& [reason, count] : reasons[index])
            lines += text("    {}{}\n", reason.str(), count > 1 ? text(" ({} times)", count) : "");
    }
    return lines;
}

}  // namespace

Json editLogsJson(std::span<const patch::EditLog> logs, std::span<const dxil::ShaderPtr> before) {
    std::vector<std::optional<ir::Printer>> printers(before.size());
    Json passes = Json::array();
    for (const patch::EditLog& log : logs) {
        Json pass = {{"pass", log.pass},       {"summary", log.summary},        {"figures", Json::object()},
                     {"edits", Json::array()}, {"requirements", Json::array()}, {"notes", log.notes}};
        for (const patch::Figure& figure : log.figures)
            pass["figures"][figure.key] = figure.value;
        for (const patch::Edit& edit : log.edits) {
            std::optional<ir::Printer>& printer = printers[edit.shader];
            if (!printer)
                printer.emplace(before[edit.shader]->module);
            pass["edits"].push_back(editJson(edit, *before[edit.shader], *printer));
        }
        for (const patch::HostRequirement& needed : log.requirements)
            pass["requirements"].push_back(
                {{"name", needed.name}, {"binding", needed.binding}, {"purpose", needed.purpose}});
        passes.push_back(std::move(pass));
    }
    return passes;
}

std::string editLogsText(std::span<const patch::EditLog> logs, std::span<const dxil::ShaderPtr> before) {
    std::string lines;
    for (const patch::EditLog& log : logs) {
        lines += text("{}: {}\n", log.pass, log.summary) + editsText(log, before);
        std::vector<Row> requirements;
        for (const patch::HostRequirement& needed : log.requirements)
            requirements.push_back({std::string(dxil::unmangled(needed.name)), needed.binding, needed.purpose});
        if (!requirements.empty())
            lines += "  The application must supply\n" + table(requirements, 4);
        for (const std::string& note : log.notes)
            lines += text("  Note: {}\n", note);
    }
    return lines;
}

}  // namespace dxlens::report
