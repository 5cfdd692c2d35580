#include "ui/shell/lesson_page.h"

#include "core/image/png.h"
#include "core/support/assets.h"
#include "core/support/files.h"
#include "core/support/json.h"
#include "core/support/json_values.h"
#include "ui/lessons/answer_key.h"
#include "ui/picture/svg.h"
#include "ui/shell/driver.h"
#include "ui/widgets/export/picture_export.h"
#include "ui/widgets/export/raster.h"

#include <algorithm>
#include <llvm/Support/Base64.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

/// With its colours settled, since the page has no table of hues.
std::optional<Picture> settledSlide(const Context& context) {
    std::optional<Picture> slide = slideOf(context);
    if (slide)
        slide->recolor([&](Color color) { return context.hues.apply(color); });
    return slide;
}

/// A view without a picture goes in as it looks on screen.
Expected<std::string> screenFigure(const Driver& driver, std::string_view moment) {
    if (const std::optional<Picture> slide = settledSlide(driver.context()))
        return text("<figure class=\"{}\">{}</figure>\n", moment, toSvg(*slide, Theme::Light, Tooltips::With));
    const std::optional<Rect> area = driver.locate("view");
    if (!area)
        return failure("it shows no view; give it a compiled shader");
    const Bitmap bitmap = rasterizeScreen(*area);
    DXLENS_ASSIGN(const ByteBuffer png, image::encodePng(bitmap.width, bitmap.height, bitmap.rgba));
    return text("<figure class=\"{}\"><img alt=\"{}\" src=\"data:image/png;base64,{}\"></figure>\n", moment,
                escapedXml(driver.context().summary), llvm::encodeBase64(png));
}

/// The page has no analysis, so it carries the objections to all the numbers that a student is likely to give.
std::string objectionList(const Context& context, const LessonStep& step, const AnswerKey& key) {
    const std::optional<Picture> slide = settledSlide(context);
    const Region* region = slide ? slide->findRegion(step.after.marks.point) : nullptr;
    if (!slide || !region)
        return text("<li>{}</li>", escapedXml(step.rule));
    const auto item = [&](std::optional<uint64_t> value) {
        const Objection objection = objectionTo({step.quantity, {}, value, step.rule}, *region, slide->size());
        const Rect place = objection.place.value_or(Rect());
        return text("<li{}{}>{}</li>\n", value ? text(" data-value=\"{}\"", *value) : "",
                    objection.place ? text(" data-place=\"{:.1f} {:.1f} {:.1f} {:.1f}\"", place.x, place.y, place.width,
                                           place.height)
                                    : "",
                    escapedXml(objection.rule));
    };
    std::string items = item(std::nullopt);
    const std::optional<uint64_t> wanted = key.number;
    if (!wanted || !region->judge)
        return items;
    for (const std::string& choice : step.choices)
        items += item(amountIn(choice, key));
    for (uint64_t value = 0; step.choices.empty() && value <= std::clamp<uint64_t>(3 * *wanted, 32, 512); ++value)
        items += item(value);
    return items;
}

std::string keyJson(const AnswerKey& key) {
    return toLine({{"pattern", kNumberPattern},
                   {"spellings", key.spellings},
                   {"number", orNull(key.number)},
                   {"outOf", orNull(key.outOf)},
                   {"takesNumber", key.takesNumber},
                   {"refusedWords", key.refusedWords}});
}

std::string formOf(const LessonStep& step) {
    std::string form = "<form>";
    for (const std::string& choice : step.choices)
        form += text("<button value=\"{0}\">{0}</button>", escapedXml(choice));
    if (step.choices.empty())
        form += R"(<input aria-label="Your prediction" placeholder="Your prediction" required><button>Check</button>)";
    return form + "</form>\n";
}

Error shownProblem(Driver& driver) {
    const std::vector<std::string>& errors = driver.shell().errors();
    const std::vector<std::string>& problems = errors.empty() ? driver.shell().lesson().mistakes() : errors;
    return problems.empty() ? Error::success() : failureFromText(problems.front());
}

Expected<std::string> sectionOf(Driver& driver) {
    LessonPlayer& player = driver.shell().lesson();
    const LessonStep& step = player.step();
    driver.settle();
    DXLENS_TRY(shownProblem(driver));
    DXLENS_ASSIGN(const std::string before, screenFigure(driver, "before"));
    const std::string start =
        xmlElement("h2", text("Step {} of {}", player.position() + 1, player.lesson().steps.size())) +
        xmlElement("p", step.text) + before;
    if (step.question.empty())
        return text("<section>\n{}{}</section>\n", start, xmlElement("p", step.because));
    player.predict({});
    driver.settle();
    DXLENS_TRY(shownProblem(driver));
    DXLENS_ASSIGN(const std::string after, screenFigure(driver, "after"));
    const AnswerKey key = answerKeyOf(player.answer().value_or(""), step.question, step.choices);
    return text("<section data-key=\"{}\" data-says=\"{}\">\n{}{}{}{}<p class=\"verdict\" role=\"status\"></p>\n"
                "<p class=\"because\">{}</p>\n<ul hidden>{}</ul>\n</section>\n",
                escapedXml(keyJson(key)), escapedXml(player.answerClause()), start, after,
                xmlElement("h3", step.question), formOf(step), escapedXml(step.because),
                objectionList(driver.context(), step, key));
}

}  // namespace

Expected<std::string> lessonPage(const std::string& path, const std::string& compiler) {
    DXLENS_ASSIGN(const std::string style, readTextFile(assetPath("lesson_page/page.css")));
    DXLENS_ASSIGN(const std::string script, readTextFile(assetPath("lesson_page/page.js")));
    DXLENS_ASSIGN(const Lesson lesson, loadLesson(path));
    DXLENS_ASSIGN(const std::unique_ptr<Driver> driver,
                  Driver::create({1440, 900}, {.theme = Theme::Light, .compiler = compiler}));
    LessonPlayer& player = driver->shell().lesson();
    driver->shell().present();
    player.start(path);
    std::string sections;
    for (size_t position = 0; position < player.lesson().steps.size(); ++position) {
        if (position > 0)
            player.enter(position);
        DXLENS_ASSIGN(const std::string section, within(text("{}: step {}", path, position + 1), sectionOf(*driver)));
        sections += section;
    }
    return text("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}<style>\n{}</style>\n{}{}"
                "<p id=\"score\" role=\"status\"></p>\n<script>\n{}</script>\n</html>\n",
                xmlElement("title", lesson.title), style, xmlElement("h1", lesson.title), sections, script);
}

}  // namespace dxlens::ui
