#include "ui/lessons/lesson.h"

#include "core/project/names.h"
#include "core/support/assets.h"
#include "core/support/files.h"
#include "core/support/json_values.h"
#include "core/support/paths.h"
#include "ui/workspace/recipe_json.h"
#include "ui/workspace/settings.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

constexpr JsonFormat kLessonFormat = {.name = "a lesson", .decidesVerdict = false};
/// By LessonStep::Source.
constexpr std::array kAnswerKeys = {"answer", "fact", "stated"};

/// What a screen leaves out is as it was on the one before, except for what it points at and covers.
LessonScreen screenOf(const JsonField& item, LessonScreen screen, const std::string& folder) {
    if (const JsonField files = item["files"]) {
        std::vector<Recipe> recipes = {readRecipe(item, folder)};
        if (!files.require(!recipes.front().files.empty(), "a list of one or more files"))
            return screen;
        addListedSettings(recipes);
        screen = {.recipe = recipes.front(), .view = screen.view, .controls = screen.controls};
        if (screen.recipe.name.empty())
            screen.recipe.name = project::pipelineNameOf(screen.recipe.files.front());
    }
    if (item["patches"])
        screen.recipe.passes = item["patches"].strings();
    screen.shader = item["shader"].integerOr(screen.shader);
    screen.entry = item["entry"].integerOr(screen.entry);
    if (item["view"]) {
        screen.view = item["view"].string();
        screen.controls.clear();
    }
    for (const auto& [name, value] : item["controls"].members())
        screen.controls[name] = value.string();
    screen.marks = {item["point"].stringOr(""), item["cover"].strings(), item["cover_from"].stringOr("")};
    return screen;
}

LessonStep stepOf(const JsonField& item, const LessonScreen& last, const std::string& folder) {
    LessonStep step = {.text = item["text"].stringOr(""),
                       .question = item["question"].stringOr(""),
                       .choices = item["choices"].strings(),
                       .rule = item["rule"].stringOr(""),
                       .because = item["because"].stringOr(""),
                       .before = screenOf(item["before"], last, folder)};
    step.after = step.question.empty() && !item["after"] ? step.before : screenOf(item["after"], step.before, folder);
    size_t answers = 0;
    for (const auto [source, key] : llvm::enumerate(kAnswerKeys)) {
        if (item[key]) {
            step.source = static_cast<LessonStep::Source>(source);
            step.answer = item[key].string();
            ++answers;
        }
    }
    if (answers != (step.question.empty() ? 0 : 1))
        item.fail("must have a \"question\" with one of \"answer\", \"fact\" and \"stated\", or none of the four");
    step.quantity = item["quantity"].stringOr(llvm::StringRef(step.answer).substr(step.answer.rfind('/') + 1).lower());
    return step;
}

Json marksJson(const Marks& marks) {
    Json json = Json::object();
    addUnlessEmpty(json, "point", marks.point);
    addUnlessEmpty(json, "cover", marks.covers);
    addUnlessEmpty(json, "cover_from", marks.coverFrom);
    return json;
}

/// Its two screens differ only in their marks.
Json stepJson(const LessonStep& step, const std::string& path) {
    Json before = toJson(step.before.recipe, folderOf(absolutePath(path)));
    before.update({{"shader", step.before.shader}, {"entry", step.before.entry}, {"view", step.before.view}});
    addUnlessEmpty(before, "controls", step.before.controls);
    before.update(marksJson(step.before.marks));
    Json json = {{"before", before}};
    addUnlessEmpty(json, "text", step.text);
    if (step.question.empty())
        return json;
    json["question"] = step.question;
    addUnlessEmpty(json, "choices", step.choices);
    json[kAnswerKeys[static_cast<size_t>(step.source)]] = step.answer;
    json["after"] = marksJson(step.after.marks);
    addUnlessEmpty(json, "because", step.because);
    return json;
}

}  // namespace

Expected<Lesson> loadLesson(const std::string& path) {
    Lesson lesson;
    const std::string folder = folderOf(absolutePath(path));
    const auto read = [&](const JsonField& file) {
        lesson.title = file["title"].string();
        for (const JsonField& item : file["steps"].requiredList().items())
            lesson.steps.push_back(
                stepOf(item, lesson.steps.empty() ? LessonScreen() : lesson.steps.back().after, folder));
    };
    DXLENS_ASSIGN(const std::vector<IgnoredKey> ignored, JsonField::readFile(path, kLessonFormat, read));
    for (const IgnoredKey& key : ignored)
        lesson.remarks.push_back(key.sentence);
    if (lesson.steps.empty() || lesson.steps.front().before.recipe.files.empty())
        return failure("{}: has no step that opens a file; give the first step's \"before\" some \"files\"", path);
    return lesson;
}

std::vector<std::string> bundledLessons() {
    std::vector<std::string> paths;
    std::error_code code;
    for (llvm::sys::fs::directory_iterator file(assetPath("lessons"), code), end; !code && file != end;
         file.increment(code))
        if (file->path().ends_with(kLessonSuffix))
            paths.push_back(file->path());
    // Their names start with numbers.
    std::ranges::sort(paths,
                      [](llvm::StringRef left, llvm::StringRef right) { return left.compare_numeric(right) < 0; });
    return paths;
}

Error startLesson(const std::string& path, const LessonStep& step) {
    const std::string name = fileName(path);
    const Json json = {{"version", kLessonFormat.version},
                       {"title", name.substr(0, name.size() - std::min(name.size(), kLessonSuffix.size()))},
                       {"steps", Json::array({stepJson(step, path)})}};
    return writeFile(path, asBytes(toIndented(json)));
}

Expected<size_t> appendStep(const std::string& path, const LessonStep& step) {
    DXLENS_TRY(loadLesson(path).takeError());
    DXLENS_ASSIGN(const std::string stored, readTextFile(path));
    if (!Json::accept(stored))
        return failure("{}: has comments, which adding a step would lose; move them into \"comment\" keys", path);
    std::set<std::string> repeatedKeys;
    DXLENS_ASSIGN(Json json, within(path, parseJson(stored, {}, &repeatedKeys)));
    if (!repeatedKeys.empty())
        return failure("{}: {} is repeated, and adding a step would keep only the last; merge them", path,
                       *repeatedKeys.begin());
    json["steps"].push_back(stepJson(step, path));
    DXLENS_TRY(writeEditedFile(path, asBytes(toIndented(json))));
    return json["steps"].size();
}

}  // namespace dxlens::ui
