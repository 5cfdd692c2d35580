#include "ui/workspace/lesson.h"

#include "core/project/names.h"
#include "core/report/inspection.h"
#include "core/support/assets.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
#include "ui/workspace/listing.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

using Strings = std::vector<std::string>;

/// What a screen leaves out is as it was on the one before, except for what it points at and covers.
LessonScreen screenOf(const JsonField& item, LessonScreen screen, const std::string& folder) {
    if (const JsonField files = item["files"]) {
        Strings paths;
        for (const JsonField& file : files.items())
            paths.push_back(absolutePath(file.path(folder)));
        if (!files.require(!paths.empty(), "a list of one or more files"))
            return screen;
        screen = {.recipe = recipeOf(project::pipelineNameOf(paths.front()), paths), .view = screen.view};
    }
    if (item["patches"])
        screen.recipe.passes = item["patches"].strings();
    screen.shader = item["shader"].integerOr(screen.shader);
    screen.view = item["view"].stringOr(screen.view);
    screen.point = item["point"].stringOr("");
    screen.covers = item["cover"].strings();
    return screen;
}

/// Null if it is missing.
Json memberOf(const Json& json, llvm::StringRef key) {
    return json.contains(key.str()) ? json[key.str()] : Json();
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
        return memberOf(from, key);
    for (const Json& item : from)
        if (plainText(memberOf(item, key)) == wanted)
            return item;
    return {};
}

}  // namespace

Expected<Lesson> loadLesson(const std::string& path) {
    Lesson lesson;
    const std::string folder = folderOf(absolutePath(path));
    const auto read = [&](const JsonField& file) {
        lesson.title = file["title"].string();
        LessonScreen screen;
        for (const JsonField& item : file["steps"].requiredList().items()) {
            const LessonScreen before = screenOf(item["before"], screen, folder);
            screen = screenOf(item["after"], before, folder);
            lesson.steps.push_back({item["text"].stringOr(""), item["question"].string(), item["choices"].strings(),
                                    item["answer"].string(), item["because"].stringOr(""), before, screen});
        }
    };
    DXLENS_ASSIGN(const std::vector<IgnoredKey> ignored,
                  JsonField::readFile(path, {.name = "a lesson", .decidesVerdict = false}, read));
    for (const IgnoredKey& key : ignored)
        lesson.remarks.push_back(key.sentence);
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
    project::Store store;
    DXLENS_TRY(refresh(pipeline, store, {}));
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
    const llvm::StringRef typed = llvm::StringRef(prediction).trim().rtrim(".!").trim();
    uint64_t wanted = 0;
    if (!llvm::to_integer(answer, wanted, 10))
        return typed.equals_insensitive(answer);
    const std::string lower = typed.lower();
    llvm::StringRef rest =
        llvm::StringRef(lower).drop_while([](char letter) { return llvm::isAlpha(letter) || letter == ' '; });
    uint64_t number = 0;
    const unsigned base = rest.consume_front("0x") ? 16 : 10;
    // Words may follow, but no second number, and no unit that would change the amount.
    return !rest.consumeInteger(base, number) && number == wanted && llvm::none_of(rest, llvm::isDigit) &&
           !llvm::is_contained({"k", "kb", "kib", "bit", "bits"}, rest.trim().str()) && !lower.starts_with("not ");
}

}  // namespace dxlens::ui
