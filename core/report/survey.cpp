#include "core/report/survey.h"

#include "core/support/json.h"
#include "core/support/printable.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

std::string surveyedPaths(const project::Survey& survey, std::span<const size_t> shaders) {
    constexpr size_t kMostNamed = 8;
    std::vector<std::string> paths;
    for (const size_t shader : shaders.first(shaders.size() > kMostNamed ? kMostNamed - 1 : shaders.size()))
        paths.push_back(printableLine(survey.shaders[shader].path));
    if (paths.size() < shaders.size())
        paths.push_back(text("{} more", shaders.size() - paths.size()));
    return listed(paths);
}

std::string stageCounts(const project::Survey& survey) {
    std::map<std::string_view, size_t> counts;
    for (const project::Survey::Shader& shader : survey.shaders)
        ++counts[nameOf(shader.stage)];
    std::vector<std::string> parts;
    for (const auto& [stage, count] : counts)
        parts.push_back(text("{} {}", count, stage));
    return llvm::join(parts, ", ");
}

}  // namespace

std::string surveyText(const project::Survey& survey) {
    std::string links;
    std::string unfed;
    size_t unfedCount = 0;
    for (const project::Survey::Consumers& group : survey.consumers) {
        if (!group.fedBy.empty()) {
            links += text("  {}\n    <- {}\n", surveyedPaths(survey, group.shaders),
                          surveyedPaths(survey, survey.feedersOf(group)));
        } else if (survey.isUnfed(survey.shaders[group.shaders.front()])) {
            unfed += text("  {}\n", surveyedPaths(survey, group.shaders));
            unfedCount += group.shaders.size();
        }
    }
    std::string duplicates;
    size_t spareCount = 0;
    for (const std::vector<size_t>& group : survey.duplicates) {
        duplicates += text("  {}\n", surveyedPaths(survey, group));
        spareCount += group.size() - 1;
    }
    const auto section = [](std::string_view title, const std::string& lines) {
        return lines.empty() ? "" : text("{}\n{}\n", title, lines);
    };
    return section("What can feed what", links) + section("Fed by no shader here", unfed) +
           section("The same code", duplicates) +
           text("{} ({}); {} without a stage that fits before it; {}.\n", counted(survey.shaders.size(), "shader"),
                stageCounts(survey), unfedCount, counted(spareCount, "spare copy", "spare copies"));
}

void writeSurveyJson(const project::Survey& survey, llvm::function_ref<void(std::string_view)> write) {
    std::vector<std::string> names;
    for (const project::Survey::Shader& shader : survey.shaders)
        names.push_back(llvm::StringRef(toLine(shader.path)).rtrim('\n').str());
    const auto listOf = [&](const std::vector<size_t>& shaders) {
        std::string list = "[";
        for (const size_t shader : shaders)
            list.append(list.size() > 1 ? "," : "").append(names[shader]);
        return list + ']';
    };
    write(text(R"({{"shaders":{},"links":{{)", survey.shaders.size()));
    llvm::ListSeparator comma(",");
    std::vector<size_t> unfed;
    for (const auto [index, shader] : llvm::enumerate(survey.shaders)) {
        if (shader.group)
            write(llvm::StringRef(comma).str() + names[index] + ':' +
                  listOf(survey.feedersOf(survey.consumers[*shader.group])));
        if (survey.isUnfed(shader))
            unfed.push_back(index);
    }
    write(R"(},"unfed":)" + listOf(unfed) + R"(,"duplicates":[)");
    for (const std::vector<size_t>& group : survey.duplicates)
        write((&group == survey.duplicates.data() ? "" : ",") + listOf(group));
    write("]}\n");
}

}  // namespace dxlens::report
