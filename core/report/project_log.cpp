#include "core/report/project_log.h"

#include "core/report/edit_logs.h"
#include "core/support/output_files.h"
#include "core/support/printable.h"

#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {

void ProjectLog::add(const project::PatchedGroup& group) {
    if (asJson_) {
        const std::string line =
            toLine({{"pipelines", group.pipelines}, {"passes", editLogsJson(group.logs, group.before)}});
        groups_ += (groups_.empty() ? "" : ",") + llvm::StringRef(line).rtrim('\n').str();
        return;
    }
    std::string lines;
    for (const patch::EditLog& log : group.logs) {
        if (log.edits.empty() && log.notes.empty())
            continue;
        patch::EditLog brief = log;
        brief.edits.clear();  // a project has too many to read
        lines += editLogsText({&brief, 1}, {});
    }
    if (!lines.empty())
        groups_ += text("== {}\n{}", printableLine(pipeline::listedBriefly(group.pipelines, 6)), lines);
}

std::string ProjectLog::conclude(const project::PatchedProject& patched, const std::string& folder) const {
    constexpr int64_t kRowBytes = 16;
    const int64_t rowsSaved = patched.rowsBefore - patched.rowsAfter;
    if (asJson_) {
        Json json = {{"pipelines", patched.pipelineCount},
                     {"shaders", patched.shaderCount},
                     {"changed", patched.changedCount},
                     {"rows_before", patched.rowsBefore},
                     {"rows_after", patched.rowsAfter},
                     {"rows_saved", rowsSaved},
                     {"vertex_bytes_saved", rowsSaved * kRowBytes},
                     {"bytes_before", patched.bytesBefore},
                     {"bytes_after", patched.bytesAfter},
                     {"bytes_saved", patched.bytesBefore - patched.bytesAfter},
                     {"written", Json::array()}};
        for (const auto& [path, bytes] : patched.outputs)
            json["written"].push_back({{"file", pathIn(folder, path)}, {"bytes", bytes.size()}});
        return R"({"groups":[)" + groups_ + "]," + toLine(json).substr(1);
    }
    std::string totals = text("Changed {} of {} in {}, from {} to {} bytes.\n", patched.changedCount,
                              counted(patched.shaderCount, "shader"), counted(patched.pipelineCount, "pipeline"),
                              patched.bytesBefore, patched.bytesAfter);
    if (patched.rowsBefore > 0)
        totals += text("Saved {} of {} between the stages, which is {} bytes for one vertex of each producer.\n",
                       rowsSaved, counted(patched.rowsBefore, "row"), rowsSaved * kRowBytes);
    return groups_ + totals + text("Wrote {} into {}.\n", counted(patched.outputs.size(), "file"), folder);
}

}  // namespace dxlens::report
