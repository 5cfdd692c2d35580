#include "ui/lessons/answers.h"

#include "core/report/inspection.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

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

std::string bare(llvm::StringRef words) {
    return words.trim().rtrim(".!").trim().lower();
}

}  // namespace

Expected<std::string> answerToQuery(const LessonScreen& screen, const std::string& query, const std::string& compiler) {
    Pipeline pipeline = {.recipe = screen.recipe};
    project::Store store;
    DXLENS_TRY(refresh(pipeline, store, compiler));
    if (!pipeline.error.empty())
        return failureFromText(pipeline.error);
    if (!pipeline.scene || screen.shader >= pipeline.scene->originals.size())
        return failure("the lesson asks for shader {}, which its files do not have; count from 0", screen.shader);
    DXLENS_ASSIGN(Json value, report::inspectionJson(*pipeline.scene->shaders()[screen.shader]));
    value["findings"] = Json::array();
    for (const Finding& finding : pipeline.scene->findings)
        value["findings"].push_back({{"rule", finding.rule}, {"subject", finding.subject}});
    for (const llvm::StringRef part : llvm::split(query, '/'))
        if (value = follow(value, part); value.is_null())
            return failure("the lesson's answer {} finds nothing at \"{}\"; compare it with `dxlens inspect --json`",
                           query, part.str());
    return plainText(value);
}

Expected<std::string> answerFromFact(const Context& context, const std::string& label) {
    for (const CanvasState* canvas : context.drawnCanvases()) {
        const Region* region = canvas->picture.findRegion(context.marks.point);
        if (!region || !region->explain)
            continue;
        std::vector<std::string> labels;
        for (const Fact& fact : region->explain().facts) {
            if (equalsIgnoringCase(fact.label, label))
                return fact.value;
            labels.push_back(fact.label);
        }
        return failure("the lesson asks for the fact \"{}\" of {}, which has only {}", label, region->name,
                       listed(labels));
    }
    return failure(
        "the lesson asks for a fact of \"{}\", which is not in the picture; `dxlens shot --names` lists what is",
        context.marks.point);
}

std::optional<uint64_t> numberTyped(std::string_view prediction) {
    const std::string typed = bare(prediction);
    llvm::StringRef rest =
        llvm::StringRef(typed).drop_while([](char letter) { return llvm::isAlpha(letter) || letter == ' '; });
    uint64_t number = 0;
    const unsigned base = rest.consume_front("0x") ? 16 : 10;
    // Words may follow, but no second number, and no unit that would change the amount.
    if (rest.consumeInteger(base, number) || llvm::any_of(rest, llvm::isDigit) ||
        llvm::is_contained({"k", "kb", "kib", "bit", "bits"}, rest.trim().str()) || typed.starts_with("not "))
        return std::nullopt;
    return number;
}

std::optional<uint64_t> numberWanted(std::string_view answer) {
    uint64_t number = 0;
    return llvm::to_integer(llvm::StringRef(answer).split(' ').first, number, 10) ? std::optional(number)
                                                                                  : std::nullopt;
}

bool isRightAnswer(std::string_view prediction, std::string_view answer) {
    const std::optional<uint64_t> wanted = numberWanted(answer);
    const std::string whole = bare(answer);
    const std::string_view afterWords =
        llvm::StringRef(whole).drop_while([](char letter) { return llvm::isLower(letter) || letter == ' '; });
    const bool leavesOutWords =
        !afterWords.empty() && whole.ends_with(text(" {}", afterWords)) && bare(prediction) == afterWords;
    return bare(prediction) == whole || leavesOutWords || (wanted && wanted == numberTyped(prediction));
}

}  // namespace dxlens::ui
