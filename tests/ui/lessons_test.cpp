#include "core/support/assets.h"
#include "core/support/files.h"
#include "tests/support/program.h"
#include "tests/ui/window.h"
#include "ui/lessons/answer_key.h"
#include "ui/shell/lesson_page.h"

#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr ui::Size kSmallScreen = {1280, 720};

/// A question's right answer, and a wrong one with words of the rule that it breaks.
struct Exchange {
    std::string right;
    std::string wrong;
    std::string rule;
};

struct Course {
    std::string name;
    std::vector<Exchange> exchanges;
};

void PrintTo(const Course& course, std::ostream* stream) {
    *stream << course.name;
}

std::string lessonPath(const std::string& name) {
    for (const std::string& path : ui::bundledLessons())
        if (path.ends_with("-" + name + ".lesson.json"))
            return path;
    throw std::runtime_error("there is no lesson " + name);
}

// The answers are repeated here so that a change in an analysis cannot leave a lesson's prose behind unnoticed.
std::vector<Course> courses() {
    return {
        {"packing",
         {{"1", "2", "would fit there"}, {"9", "8", "one interpolation mode"}, {"3", "0", "holds one value"}}},
        {"linkage", {{"1", "2", "would fit there"}, {"2", "3", "very same register"}, {"3", "2", "After relink"}}},
        {"viewid", {{"7", "10", "once for each view"}, {"5", "20", "only once"}, {"35", "32", "more than fits"}}},
        {"records", {{"40", "36", "no multiple of 8"}, {"72", "68", "padding"}, {"96", "72", "multiple of 32"}}},
        {"urb", {{"4", "3", "even number"}, {"304", "240", "16 bytes"}, {"2", "3", "whole pairs"}}},
        {"stack", {{"16", "48", "not the payload itself"}, {"96", "56", "4 bytes for each"}, {"100", "164", "share"}}},
        {"constants",
         {{"16", "12", "cross a 16-byte"}, {"48", "36", "starts a new row"}, {"68", "80", "right behind"}}},
        {"waves", {{"8", "32", "own condition"}, {"8", "24", "switched off"}, {"32", "8", "meet again"}}},
        {"nan", {{"33", "29", "no NaN in this lane"}, {"infinity", "NaN", "minus infinity"}}},
        {"occupancy", {{"12", "15", "whole blocks"}, {"7", "6", "blocks of 12"}}},
    };
}

class Lessons : public testing::TestWithParam<Course> {
protected:
    void SetUp() override {
        window.click("menu/Learn");
        window.click("menu/Learn/Lessons");
        window.click("menu/Learn/Lessons/" + lesson.title);
    }

    void expectScreen(const ui::LessonScreen& screen) const {
        EXPECT_EQ(window.view(), screen.view);
        EXPECT_TRUE(screen.marks.point.empty() || window.has(screen.marks.point)) << screen.marks.point;
        EXPECT_THAT(window.driver().context().controls.seen, testing::IsSupersetOf(screen.controls));
    }

    void play(std::string Exchange::* given, const std::function<void(const Exchange&)>& expectVerdict) {
        auto exchange = GetParam().exchanges.begin();
        for (const ui::LessonStep& step : lesson.steps) {
            SCOPED_TRACE(step.question);
            expectScreen(step.before);
            if (!step.question.empty()) {
                ASSERT_NE(exchange, GetParam().exchanges.end());
                const bool hidesAnswer = !step.before.marks.covers.empty() || !step.before.marks.coverFrom.empty();
                EXPECT_FALSE(hidesAnswer && window.has(step.after.marks.point)) << step.after.marks.point;
                if (step.choices.empty())
                    window.fill("Prediction", *exchange.*given);
                else
                    window.click("lesson/" + *exchange.*given);
                expectScreen(step.after);
                expectVerdict(*exchange++);
            }
            window.click(&step == &lesson.steps.back() ? "lesson/Finish" : "lesson/Next");
        }
        EXPECT_THAT(window.errors(), IsEmpty());
        EXPECT_THAT(window.driver().shell().warnings(), IsEmpty());
    }

    const ui::Lesson lesson = valueOf(ui::loadLesson(lessonPath(GetParam().name)));
    Window window{{}, {}, kSmallScreen};
};

TEST_P(Lessons, PlayToTheirEnd) {
    play(&Exchange::right, [&](const Exchange& exchange) {
        EXPECT_THAT(window.text(), HasSubstr("Right: the analysis says " + exchange.right));
        EXPECT_FALSE(window.has(ui::kGuessRegion));
    });
    EXPECT_THAT(window.text(), HasSubstr(text("{0} of {0} predictions right", GetParam().exchanges.size())));
}

TEST_P(Lessons, ShowAWrongAnswerOnThePictureWithItsRule) {
    play(&Exchange::wrong, [&](const Exchange& exchange) {
        EXPECT_THAT(window.text(),
                    HasSubstr(text("You predicted {}, but the analysis says {}", exchange.wrong, exchange.right)));
        window.click(ui::kGuessRegion);
        EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Not " + exchange.wrong), HasSubstr(exchange.rule)));
    });
    EXPECT_THAT(window.text(), HasSubstr(text("0 of {} predictions right", GetParam().exchanges.size())));
}

INSTANTIATE_TEST_SUITE_P(Bundled, Lessons, testing::ValuesIn(courses()),
                         [](const auto& course) { return course.param.name; });

TEST(ReleasedLessons, StillPlay) {
    const std::vector<std::string> files = dataFiles("released_lessons", ".lesson.json");
    ASSERT_EQ(files.size(), 6U);
    for (const auto& [file, course] : llvm::zip(files, courses())) {
        Window window({file});
        for (const Exchange& exchange : course.exchanges) {
            window.has("Prediction") ? window.fill("Prediction", exchange.right)
                                     : window.click("lesson/" + exchange.right);
            window.click(window.has("lesson/Next") ? "lesson/Next" : "lesson/Finish");
        }
        EXPECT_THAT(window.text(), HasSubstr("3 of 3 predictions right")) << file;
        EXPECT_THAT(window.driver().shell().warnings(), IsEmpty()) << file;
    }
}

TEST(BundledLessons, AreAllPlayedAbove) {
    std::vector<std::string> played;
    for (const Course& course : courses())
        played.push_back(lessonPath(course.name));
    EXPECT_EQ(played, ui::bundledLessons());
}

TEST(LessonCover, LeavesTheGridAndTheMembersBeforeTheAnswer) {
    Window window({lessonPath("packing")});
    const auto emptyCells = [&] {
        return llvm::count_if(window.picture("signatures").shapes(), [](const ui::Shape& shape) {
            const auto* box = std::get_if<ui::Box>(&shape);
            return box && box->fill == ui::Role::Cell && box->radius > 1;
        });
    };
    const auto labels = [&] {
        std::vector<std::string> all;
        for (const ui::Shape& shape : window.picture("signatures").shapes())
            if (const auto* label = std::get_if<ui::Label>(&shape))
                all.push_back(label->text);
        return all;
    };
    const auto coveredCells = emptyCells();
    EXPECT_THAT(labels(), AllOf(Contains("SV_Position"), Contains("WORLDPOS"), Contains("12"), Not(Contains("FOG")),
                                Not(Contains("centroid"))));
    window.fill("Prediction", "row 3");
    EXPECT_EQ(emptyCells(), coveredCells);
    const ui::Picture& picture = window.picture("signatures");
    const ui::Rect right = picture.findRegion("output/FOG")->rect;
    const float pitch = right.y - picture.findRegion("output/SV_Position")->rect.y;
    EXPECT_FLOAT_EQ(picture.findRegion(ui::kGuessRegion)->rect.y, right.y + 2 * pitch);
}

TEST(WrongAnswer, TakesAsManySlotsAsWereSaidToBePushed) {
    Window window({lessonPath("urb")});
    for (const char* answer : {"4", "304"}) {
        window.fill("Prediction", answer);
        window.click("lesson/Next");
    }
    window.click("lesson/4");
    const ui::Rect guess = window.driver().locate(ui::kGuessRegion).value();
    const ui::Rect first = window.driver().locate("VS entry/8").value();
    EXPECT_NEAR(guess.y, first.y, 2);
    EXPECT_NEAR(guess.height / first.height, 4, 0.5);
}

TEST(LessonCover, HidesAFigureInATitle) {
    Window window({lessonPath("records")});
    window.fill("Prediction", "40");
    window.click("lesson/Next");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("\nmeshGroup\n"), Not(HasSubstr("72 bytes"))));
}

TEST(LessonAnswers, AreTakenAsPeopleTypeThem) {
    const auto isRight = [](const char* typed, const char* answer, const char* question = "How large is it?") {
        return isRightAnswer(typed, ui::answerKeyOf(answer, question));
    };
    for (const char* typed : {"32", " 32. ", "0x20", "32 bytes", "32B", "Offset 32", "032", "it's row #32", "32 of 64"})
        EXPECT_TRUE(isRight(typed, "32")) << typed;
    for (const char* typed :
         {"", "3", "320", "-32", "32.5", "32 or 64", "32 bits", "32 dwords", "not 32", "0x32", "c32", "less than 32"})
        EXPECT_FALSE(isRight(typed, "32")) << typed;
    EXPECT_TRUE(isRight("2 registers", "2", "It has 16 bytes. Which row?") &&
                isRight("2 dwords", "2", "How many dwords?"));
    EXPECT_FALSE(isRight("2 bytes", "2", "It has 16 bytes. Which row?") ||
                 isRight("304 slots", "304", "How many bytes?"));
    EXPECT_TRUE(isRight("0x10", "16 (c1.x)") && isRight("C1.x", "16 (c1.x)"));
    EXPECT_TRUE(isRight("8/32", "8 of 32") && isRight("8 out of 32", "8 of 32") && isRight("8 lanes", "8 of 32"));
    EXPECT_FALSE(isRight("32", "8 of 32") || isRight("8 of 64", "8 of 32") || isRight("1", "1.5"));
    EXPECT_TRUE(isRight("1.W", "register 1.w") && !isRight("3", "float3") && isRight("Centroid.", "centroid"));
}

TEST(LessonPipelines, LeaveTheUsersOwnAloneAndForgetTheStudentsEdits) {
    Window window({assetPath("problems/nan/ball.run.json")});
    window.request(ui::ApplyPatch{"repack"});
    window.open({lessonPath("nan")});
    window.click("Mesh");
    window.click("Mesh/screen");
    window.click("lesson/Next");
    window.fill("Prediction", "33");
    EXPECT_THAT(window.text(), HasSubstr("Right: the analysis says 33."));
    EXPECT_THAT(window.workspace().pipelines().front().recipe.passes, ElementsAre("repack"));
}

TEST(LessonPipelines, DoNotTakeTheUsersPatchesOutOfAWorkspace) {
    const ScratchFolder folder;
    Window window({assetPath("problems/nan/ball.run.json")});
    window.request(ui::ApplyPatch{"repack"});
    window.open({lessonPath("nan")});
    ASSERT_EQ(errorOf(saveWorkspace(window.workspace().snapshot(), folder.path("a.dxlens"))), "");
    EXPECT_THAT(Window({folder.path("a.dxlens")}).workspace().pipelines().front().recipe.passes, ElementsAre("repack"));
}

TEST(LessonAnswers, AmongChoicesAreOnlyTheOneThatIsSpelledSo) {
    const std::vector<std::string> choices = {"2 errors", "2 warnings"};
    EXPECT_TRUE(isRightAnswer("2 errors", ui::answerKeyOf("2 errors", "What is found?", choices)));
    EXPECT_FALSE(isRightAnswer("2 warnings", ui::answerKeyOf("2 errors", "What is found?", choices)));
    EXPECT_TRUE(isRightAnswer("2 errors", ui::answerKeyOf("2", "How many?", choices)));
}

TEST(LessonCover, HidesTheCountOfFindingsInTheList) {
    Window window({lessonPath("linkage")});
    EXPECT_THAT(window.text(), Not(HasSubstr("× 2")));
    window.click("lesson/Leave the lesson");
    EXPECT_THAT(window.text(), HasSubstr("× 2"));
}

std::string lessonOnBlur(const ScratchFolder& folder, std::string_view steps) {
    folder.write("blur.dxil", asText(valueOf(readFile(dataPath("examples/tiled_blur.cs.dxil")))));
    return folder.write("own.lesson.json", text(R"({{"version": 1, "title": "Mine", "steps": [{}]}})", steps));
}

TEST(OwnLesson, CorrectsAWrongPredictionAndReportsABadQueryOrFact) {
    const ScratchFolder folder;
    Window window({lessonOnBlur(folder, R"(
        {"before": {"files": ["blur.dxil"]}, "question": "Stage?", "answer": "stage", "after": {}},
        {"before": {}, "question": "And?", "answer": "resources/name=nothing/space", "after": {}},
        {"before": {}, "question": "And?", "fact": "Colour", "after": {"point": "resource/source"}})")});
    window.fill("Prediction", "pixel");
    EXPECT_THAT(window.text(), HasSubstr("You predicted pixel, but the analysis says compute."));
    window.click("lesson/Next");
    window.fill("Prediction", "0");
    EXPECT_THAT(window.text(), Not(HasSubstr("Right")));
    window.click("lesson/Next");
    window.fill("Prediction", "0");
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("finds nothing at \"name=nothing\""),
                                             HasSubstr("\"Colour\" of resource/source, which has only")));
}

TEST(OwnLesson, AnswersAndDrawsWithTheLocalRootSignatureOfItsScreen) {
    const ScratchFolder folder;
    folder.write("lib.dxil", asText(valueOf(readFile(dataPath("features/dxr_no_subobjects.lib.dxil")))));
    folder.write("local.txt", "RootConstants(num32BitConstants = 16, b9)");
    Window window({folder.write("a.lesson.json", R"({"version": 1, "title": "Mine", "steps": [{
        "before": {"files": ["lib.dxil"], "view": "records"}, "question": "?", "answer": "records/export=Sky/size",
        "after": {"files": ["lib.dxil"], "local_root_signature": "local.txt"}}]})")});
    window.fill("Prediction", "96");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("Right: the analysis says 96"), HasSubstr("96 bytes")));
}

TEST(OwnLesson, IsNotExportedWithANameOrAChoiceThatFindsNothing) {
    const ScratchFolder folder;
    for (const auto& [rest, complaint] :
         {std::pair(R"("point": "nowhere"})", "step 1: nothing on its screen is called \"nowhere\""),
          {R"("cover": ["nothing/"]})", "called \"nothing/\""},
          {R"("shader": 9})", "no shader 9"},
          {R"("view": "stack"})", "the view stack does not apply"},
          {R"("shader": 0}, "question": "?", "answer": "stage", "choices": ["pixel"], "after": {})",
           "is the answer, compute"}})
        EXPECT_THAT(errorOf(ui::lessonPage(
                        lessonOnBlur(folder, text(R"({{"before": {{"files": ["blur.dxil"], {}}})", rest)), {})),
                    HasSubstr(complaint));
}

TEST(OwnLesson, KeepsWhatWasTypedThroughEscape) {
    Window window({"examples/tiled_blur.cs.dxil"});
    window.command("add this screen");
    window.click("step/Text");
    window.driver().type("Hard-won words");
    window.press(ImGuiKey_Escape);
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(window.has("step/Text"));
    const ScratchFolder folder;
    window.command("add this screen");
    window.click("step/Start a new lesson…");
    window.chooseFile(folder.path("a.lesson.json"));
    EXPECT_EQ(valueOf(ui::loadLesson(folder.path("a.lesson.json"))).steps.at(0).text, "Hard-won words");
}

TEST(OwnLesson, NeedsOneAnswerForAQuestion) {
    const ScratchFolder folder;
    const std::string path =
        lessonOnBlur(folder, R"({"before": {"files": ["blur.dxil"]}, "question": "?", "after": {}})");
    EXPECT_THAT(errorOf(ui::loadLesson(path)), HasSubstr("steps[0] must have a \"question\" with one of"));
}

TEST(OwnLesson, IsWrittenFromTheScreenAndPlayed) {
    const ScratchFolder folder;
    Window window({"examples/path_tracer.lib.dxil"}, "records");
    window.click("meshGroup/1");
    window.command("add this screen");
    window.fill("step/Text", "Three constants come first.");
    window.fill("step/Question", "Where is the <b>SRV</b>?");
    window.click("step/Start a new lesson…");
    window.chooseFile(folder.path("Lab 1"));

    window.showView("stack");
    window.fill("Recursion depth", "5");
    window.command("add this screen");
    window.fill("step/Question", "Deep?");
    window.fill("step/Stated", "yes");
    window.fill("step/Choices", "yes; no");
    window.click("step/Add to Lab 1.lesson.json");
    const std::string path = folder.path("Lab 1.lesson.json");
    EXPECT_THAT(valueOf(readTextFile(path)), Not(HasSubstr('"' + dataPath("examples"))));

    Window student({path});
    EXPECT_THAT(student.text(), AllOf(HasSubstr("Lab 1"), HasSubstr("Three constants come first.")));
    EXPECT_TRUE(student.has("meshGroup/0") && !student.has("meshGroup/1"));
    student.fill("Prediction", "44");
    student.click(ui::kGuessRegion);
    EXPECT_THAT(student.inspector(), HasSubstr("44 is no multiple of 8"));
    student.click("lesson/Next");
    EXPECT_THAT(student.text(), HasSubstr("at depth 5"));
    student.click("lesson/yes");
    EXPECT_THAT(student.text(), HasSubstr("Right: the lesson says yes."));
    EXPECT_THAT(student.errors(), IsEmpty());
}

TEST(OwnLesson, KeepsItsCommentsAndTheTypedStep) {
    const ScratchFolder folder;
    const std::string path = lessonOnBlur(folder, R"({"before": {"files": ["blur.dxil"]}} /* mine */)");
    const std::string before = valueOf(readTextFile(path));
    Window window({"examples/tiled_blur.cs.dxil"});
    window.command("add this screen");
    window.fill("step/Text", "Hard-won words");
    window.click("step/Add to a lesson…");
    window.chooseFile(path);
    EXPECT_THAT(window.text(), HasSubstr("has comments"));
    EXPECT_EQ(valueOf(readTextFile(path)), before);
    window.click("step/Start a new lesson…");
    window.chooseFile(folder.path("other.lesson.json"));
    EXPECT_EQ(valueOf(ui::loadLesson(folder.path("other.lesson.json"))).steps.at(0).text, "Hard-won words");
}

TEST(LessonFile, TakesNoStepWhereARepeatedKeyWouldBeLost) {
    const ScratchFolder folder;
    for (const std::string key : {"text", "comment"}) {
        const std::string path =
            lessonOnBlur(folder, text(R"({{"before": {{"files": ["blur.dxil"]}}, "{0}": "one", "{0}": "two"}})", key));
        const std::string before = valueOf(readTextFile(path));
        const ui::Lesson lesson = valueOf(ui::loadLesson(path));
        EXPECT_EQ(lesson.remarks.size(), key == "text" ? 1U : 0U);
        EXPECT_THAT(messageOf(ui::appendStep(path, lesson.steps.at(0)).takeError()),
                    HasSubstr("steps[0]." + key + " is repeated"));
        EXPECT_EQ(valueOf(readTextFile(path)), before);
    }
}

TEST(LessonPage, NeedsNoOtherFileAndKeepsTextAsText) {
    const ScratchFolder folder;
    Window window({lessonOnBlur(folder, R"({"before": {"files": ["blur.dxil"], "view": "code"}, "text": "</script><i>",
        "question": "?", "choices": ["\"a\""], "stated": "\"a\"", "after": {"view": "overview"}})")});
    window.command("export the lesson");
    window.chooseFile(folder.path("lesson.html"));
    EXPECT_THAT(valueOf(readTextFile(folder.path("lesson.html"))),
                AllOf(HasSubstr("src=\"data:image/png;base64,"), HasSubstr("<svg"),
                      HasSubstr("<button value=\"&#34;a&#34;\">"), Not(HasSubstr("<i>")), Not(HasSubstr("href=")),
                      Not(HasSubstr(folder.path()))));
}

TEST(Presenter, ShowsOnePictureLargeAndStepsThroughALesson) {
    Window window({lessonPath("constants")}, {}, {1920, 1080});
    const float usualHeight = window.driver().locate("buffer/Material/tint").value().height;
    window.press(ImGuiKey_F9);
    EXPECT_FALSE(window.has("menu/File") || window.has("tab/Overview") || window.has("buffer/Material/tiling"));
    const ui::Rect tint = window.driver().locate("buffer/Material/tint").value();
    EXPECT_GT(tint.height, 1.9F * usualHeight);
    EXPECT_TRUE((ui::Rect{0, 0, 1920, 1080}.encloses(tint)));
    window.press(ImGuiKey_RightArrow);
    EXPECT_THAT(window.text(), HasSubstr("16 (c1.x)"));
    window.press(ImGuiKey_RightArrow);
    EXPECT_THAT(window.text(), HasSubstr("2 of 3"));
    window.press(ImGuiKey_LeftArrow);
    EXPECT_THAT(window.text(), AllOf(HasSubstr("1 of 3"), HasSubstr("16 (c1.x)")));
    for (int press = 0; press < 9; ++press)
        window.press(ImGuiKey_PageDown);
    EXPECT_THAT(window.text(), HasSubstr("68 (c4.y)"));
    window.press(ImGuiKey_Escape);
    EXPECT_TRUE(window.has("lesson/Finish"));
}

TEST(Presenter, StepsThroughTheViewsWithoutALesson) {
    Window window({"examples/pbr_forward.vs.dxil"}, "signatures");
    window.press(ImGuiKey_F9);
    window.press(ImGuiKey_RightArrow);
    EXPECT_EQ(window.view(), "pipeline");
    window.press(ImGuiKey_LeftArrow);
    EXPECT_THAT(window.text(), HasSubstr("pbr_forward.vs.dxil · Signatures"));
}

}  // namespace
}  // namespace dxlens::test
