// The parsers that only the window has.
#include "core/support/files.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"
#include "ui/help/markdown.h"
#include "ui/lessons/answer_key.h"
#include "ui/lessons/lesson.h"

#include <cmath>

namespace dxlens::fuzz {
namespace {

/// Its questions, choices and answers go on to the code that reads what a student types.
bool openLesson(Bytes input) {
    const std::string path = asFile("own.lesson.json", input);
    const std::optional<ui::Lesson> lesson = llvm::expectedToStdOptional(ui::loadLesson(path));
    if (!lesson)
        return false;
    for (const ui::LessonStep& step : lesson->steps) {
        for (const std::string& answer : llvm::concat<const std::string>(step.choices, llvm::ArrayRef(step.answer))) {
            const ui::AnswerKey key = ui::answerKeyOf(answer, step.question);
            require(ui::isRightAnswer(answer, key), "an answer is right as it is spelled");
            ui::isRightAnswer(step.text, key);
        }
    }
    return true;
}

/// Any text is Markdown, so it gives whether the page has a link or a block of code.
bool layOutPage(Bytes input) {
    const ui::MarkdownPage page = ui::layOutMarkdown(asText(input), input.size() % 2 == 0 ? 700.0F : 120.0F);
    require(std::isfinite(page.picture.size().width + page.picture.size().height), "a page has a size");
    for (const ui::Region& region : page.picture.regions())
        require(!region.tag || *region.tag < page.targets.size(), "a link has its address");
    return !page.targets.empty();
}

Seeds lessons() {
    Seeds files;
    for (const std::string& path : ui::bundledLessons())
        files.push_back(test::valueOf(readFile(path)));
    return files;
}

Seeds pages() {
    Seeds files;
    for (const std::string_view page :
         {"# A `title`\n\nSome **bold** words, and [a `link`](check.md#rules).\n\n![](a.png)\n- one\n  two\n2. three\n",
          "### Code\n\n```sh\ndxlens check a.dxil b.dxil --json\n```\n",
          "| Key | Meaning |\n| --- | --- |\n| `a\\|b` | See [Limits](#limits), AVeryLongNameWithoutAnySpace |\n"})
        files.emplace_back(page.begin(), page.end());
    return files;
}

constexpr Target kWindowTargets[] = {{"lesson", openLesson, lessons, mutateText},
                                     {"markdown", layOutPage, pages, mutateText}};

}  // namespace

std::span<const Target> windowTargets() {
    return kWindowTargets;
}

}  // namespace dxlens::fuzz
