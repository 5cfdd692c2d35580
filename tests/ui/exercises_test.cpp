#include "tests/ui/window.h"
#include "ui/lessons/exercise.h"

#include <gmock/gmock.h>
#include <imgui.h>
#include <set>

namespace dxlens::test {
namespace {

using testing::HasSubstr;
using ui::ExerciseKind;

class Exercises : public testing::TestWithParam<ExerciseKind> {};

void dragTo(Window& window, const ui::Piece& piece, ui::BoardCell cell) {
    window.dragOnto("piece/" + piece.name, text("cell/{}/{}", cell.row, cell.col));
}

TEST_P(Exercises, AreSolvedByDraggingAndMarkedByTheAnalysis) {
    const ui::Exercise exercise = makeExercise(GetParam(), 7);
    Window window({}, {}, {1280, 720});
    window.click("welcome/" + exercise.title);
    window.fill("Seed", "7");
    for (const ui::Piece& piece : llvm::drop_begin(exercise.pieces))
        dragTo(window, piece, piece.solution);
    window.click("exercise/Check");
    EXPECT_FALSE(window.has(ui::kGuessRegion));

    const ui::Piece& first = exercise.pieces.front();
    dragTo(window, first, {0, 0});
    window.click("exercise/Check");
    EXPECT_THAT(window.text(), HasSubstr(first.name + " is not where the analysis puts it"));
    EXPECT_THAT(window.text(), HasSubstr(GetParam() == ExerciseKind::Record ? "The first 32 bytes" : "SV_Position"));
    EXPECT_TRUE(window.has(ui::kGuessRegion));

    dragTo(window, first, first.solution);
    dragTo(window, first, {0, 0});
    window.press(ImGuiKey_F1);
    window.press(ImGuiKey_Escape);
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    window.click("exercise/Check");
    EXPECT_THAT(window.text(), HasSubstr("All right: the analysis gives this layout. " + exercise.conclusion));
}

TEST_P(Exercises, FitTheirBoardsAndHaveARuleAgainstEveryWrongCell) {
    std::set<std::string> declarations;
    for (uint32_t seed = 0; seed < 200; ++seed) {
        const ui::Exercise exercise = makeExercise(GetParam(), seed);
        const auto rows = static_cast<int32_t>(exercise.rowLabels.size());
        const auto columns = static_cast<int32_t>(exercise.columnLabels.size());
        std::string all;
        std::set<std::string> names;
        for (const auto [index, piece] : llvm::enumerate(exercise.pieces)) {
            all += piece.declaration;
            ASSERT_TRUE(names.insert(piece.name).second) << seed;
            ASSERT_LE((piece.solution.row + piece.rows - 1) * columns + piece.solution.col + piece.cols, rows * columns)
                << seed;
            for (int32_t cell = 0; cell < rows * columns; ++cell) {
                const ui::BoardCell place = {cell / columns, cell % columns};
                ASSERT_EQ(exercise.objectionTo(index, place).empty(), place == piece.solution) << seed;
            }
        }
        declarations.insert(all);
    }
    EXPECT_GT(declarations.size(), 190U);
}

INSTANTIATE_TEST_SUITE_P(Both, Exercises, testing::Values(ExerciseKind::Signature, ExerciseKind::Record),
                         [](const auto& kind) { return kind.param == ExerciseKind::Record ? "Record" : "Signature"; });

}  // namespace
}  // namespace dxlens::test
