#pragma once

#include "ui/lessons/lesson.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// Makes a lesson's step of what is on screen, with the teacher's words.
class StepDialog {
public:
    /// Right after a frame that drew a view.
    void show(const Context& context, Workspace& workspace);
    void draw(Workspace& workspace, Deferred& deferred);

private:
    enum class Hiding : uint8_t { Nothing, Selection, FromSelection };
    struct Form {
        LessonScreen screen;
        std::vector<Fact> facts;                    ///< of the selection
        std::vector<std::string> namesOfSelection;  ///< a picture may show it more than once
        bool hasUnsavedEdits = false;
        std::string text;
        std::string question;
        size_t fact = 0;  ///< one past the last for an answer that is typed
        std::string stated;
        std::string choices;
        Hiding hiding = Hiding::Nothing;
        std::string because;
        std::string problem;

        LessonStep step() const;
    };

    static void drawAnswer(Form& form);
    void drawButtons(const Form& form, Workspace& workspace, Deferred& deferred);
    /// The dialog stays, with the problem, unless it succeeds. Gives the message for a toast.
    std::string save(const std::string& chosen, bool isNew);

    std::optional<Form> form_;
    std::optional<Form> escaped_;  ///< whose words the next form starts with
    std::string lastLesson_;
};

}  // namespace dxlens::ui
