#include "ui/workspace/lesson.h"

#include "core/report/inspection.h"
#include "ui/picture/assets.h"
#include "ui/workspace/json_file.h"
#include "ui/workspace/listing.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

using Strings = std::vector<std::string>;

/// What a screen leaves out is as it was on the one before, except for what it points at and covers.
LessonScreen screenOf(const Json& json, LessonScreen screen, const std::string& lessonFile) {
    if (json.contains("files")) {
        screen = {.view = screen.view};
        for (const std::string& file : json["files"].get<Strings>())
            screen.recipe.files.push_back(resolvedFrom(lessonFile, file));
        screen.recipe.name = pipelineNameOf(json["files"].at(0).get<std::string>());
    }
    screen.recipe.passes = json.value("patches", screen.recipe.passes);
    screen.shader = json.value("shader", screen.shader);
    screen.view = json.value("view", screen.view);
    screen.point = json.value("point", "");
    screen.covers = json.value("cover", Strings{});
    return screen;
}

std::string plainText(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

/// One step of a query: a key, a position, `key=value` for the first such item, or `#` for the number of items.
Json follow(const Json& from, llvm::StringRef part) {
    if (part == "#")
        return from.size();
    if (size_t position = 0; from.is_array() && llvm::to_integer(part, position, 10))
        return position < from.size() ? from[position] : Json();
    const auto [key, wanted] = part.split('=');
    if (wanted.empty())
        return memberOf(from, key.str().c_str());
    for (const Json& item : from)
        if (plainText(memberOf(item, key.str().c_str())) == wanted)
            return item;
    return {};
}

}  // namespace

Expected<Lesson> loadLesson(const std::string& path) {
    Lesson lesson;
    DXLENS_TRY(readJsonFile(path, "a lesson", [&](const Json& json) {
        lesson.title = json.at("title").get<std::string>();
        LessonScreen screen;
        for (const Json& item : json.at("steps")) {
            const LessonScreen before = screenOf(item.at("before"), screen, path);
            screen = screenOf(item.at("after"), before, path);
            lesson.steps.push_back({item.value("text", ""), item.at("question").get<std::string>(),
                                    item.value("choices", Strings{}), item.at("answer").get<std::string>(),
                                    item.value("because", ""), before, screen});
        }
    }));
    if (lesson.steps.empty() || lesson.steps.front().before.recipe.files.empty())
        return failure("{}: has no step that opens a file; give the first step's \"before\" some \"files\"", path);
    return lesson;
}

std::vector<std::string> bundledLessons() {
    Strings paths;
    std::error_code code;
    for (llvm::sys::fs::directory_iterator file(assetPath("lessons"), code), end; !code && file != end;
         file.increment(code))
        if (file->path().ends_with(kLessonSuffix))
            paths.push_back(file->path());
    std::ranges::sort(paths);
    return paths;
}

Expected<std::string> answerOf(const LessonStep& step) {
    Pipeline pipeline = {.recipe = step.after.recipe};
    DXLENS_TRY(refresh(pipeline, {}));
    if (!pipeline.error.empty())
        return failureFromText(pipeline.error);
    if (!pipeline.scene || step.after.shader >= pipeline.scene->originals.size())
        return failure("the lesson asks for shader {}, which its files do not have; count from 0", step.after.shader);
    DXLENS_ASSIGN(Json value, report::inspectionJson(*pipeline.scene->shaders()[step.after.shader]));
    value["findings"] = Json::array();
    for (const Finding& finding : pipeline.scene->findings)
        value["findings"].push_back({{"rule", finding.rule}, {"subject", finding.subject}});
    for (const llvm::StringRef part : llvm::split(step.query, '/'))
        if (value = follow(value, part); value.is_null())
            return failure("the lesson's answer {} finds nothing at \"{}\"; compare it with `dxlens inspect --json`",
                           step.query, part.str());
    return plainText(value);
}

bool isRightAnswer(std::string_view prediction, std::string_view answer) {
    return llvm::StringRef(prediction).trim().equals_insensitive(answer);
}

}  // namespace dxlens::ui
