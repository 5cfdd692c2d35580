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

}  // namespace

Expected<std::string> answerToQuery(const LessonScreen& screen, const std::string& query, const std::string& compiler) {
    Pipeline pipeline = {.recipe = screen.recipe};
    project::Store store;
    DXLENS_TRY(refresh(pipeline, store, compiler));
    if (!pipeline.error.empty())
        return failureFromText(pipeline.error);
    if (!pipeline.scene || screen.shader >= pipeline.scene->originals.size())
        return failure("the lesson asks for shader {}, which its files do not have; count from 0", screen.shader);
    DXLENS_ASSIGN(Json value, report::inspectionJson(*pipeline.scene->shaders()[screen.shader],
                                                     pipeline.scene->checkSettings->application));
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

}  // namespace dxlens::ui
