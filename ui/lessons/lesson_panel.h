#pragma once

#include "ui/lessons/player.h"

namespace dxlens::ui {

/// A lesson's words, and the field for the prediction, at the top of the inspector.
class LessonPanel {
public:
    void draw(LessonPlayer& player, Deferred& deferred);

private:
    void drawQuestion(LessonPlayer& player, Deferred& deferred);

    std::string typed_;
};

}  // namespace dxlens::ui
