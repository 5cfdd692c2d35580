#include "ui/lessons/exercise_page.h"

#include "core/support/text.h"
#include "ui/picture/marks.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/still.h"
#include "ui/widgets/text.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Process.h>

namespace dxlens::ui {
namespace {

constexpr uint32_t kMostSeed = 99'999;
constexpr float kBoardMargin = 56;  ///< between the tray and the board, with the row labels in it
constexpr float kBoardTop = 22;
constexpr float kDeclarationHeight = 19;

uint32_t freshSeed() {
    return llvm::sys::Process::GetRandomNumber() % (kMostSeed + 1);
}

int32_t countOf(const std::vector<std::string>& labels) {
    return static_cast<int32_t>(labels.size());
}

}  // namespace

void ExercisePage::start(ExerciseKind kind) {
    kind_ = kind;
    seed_ = freshSeed();
    deal();
}

void ExercisePage::deal() {
    exercise_ = makeExercise(kind_, seed_);
    places_.assign(exercise_.pieces.size(), std::nullopt);
    earlierPlaces_.clear();
    drag_.reset();
    isMarked_ = false;
}

void ExercisePage::undo() {
    places_ = std::move(earlierPlaces_.back());
    earlierPlaces_.pop_back();
    isMarked_ = false;
}

void ExercisePage::draw() {
    paragraph(exercise_.title, Role::Text, Font::Title);
    paragraph(exercise_.task);
    drawToolbar();
    drawVerdict();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Point mouse = {(ImGui::GetMousePos().x - corner.x) / px(1), (ImGui::GetMousePos().y - corner.y) / px(1)};
    const Board board = boardFor({ImGui::GetWindowWidth() / px(1) - 60, ImGui::GetWindowHeight() / px(1) - 290});
    const Picture picture = layOut(board, mouse);
    const Region* hovered = still(picture);
    if (drag_ || (hovered && hovered->tag))
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (hovered && ImGui::IsItemActivated())
        pickUp(*hovered, board, mouse);
    if (drag_ && !ImGui::IsMouseDown(0)) {
        earlierPlaces_.push_back(places_);
        places_[drag_->piece] = landing(*drag_, board, mouse);
        drag_.reset();
    }
}

void ExercisePage::drawToolbar() {
    const bool isComplete = !llvm::is_contained(places_, std::nullopt);
    isMarked_ |= primaryButton("exercise\tCheck", isComplete ? "" : "Put every piece on the board first.");
    sameLineOrWrap();
    if (button("exercise\tShow the solution")) {
        earlierPlaces_.push_back(places_);
        for (const auto [place, piece] : llvm::zip(places_, exercise_.pieces))
            place = piece.solution;
        isMarked_ = false;
    }
    sameLineOrWrap();
    if (button("exercise\tStart again"))
        deal();
    sameLineOrWrap();
    if (button("exercise\tAnother one"))
        start(kind_);
    sameLineOrWrap();
    if (stepper("Seed", seed_, 0, kMostSeed))
        deal();
    tooltip("Everyone who enters this number gets this exercise.");
}

/// Always one line, so that the board does not jump under the mouse.
void ExercisePage::drawVerdict() const {
    const std::optional<size_t> mistake = firstMistake(exercise_, places_);
    if (!isMarked_)
        banner("Drag a piece off the board to take it back.", Role::Neutral);
    else if (mistake)
        banner(text("{} is not where the analysis puts it. The pieces after it depend on it, and are not marked.",
                    exercise_.pieces[*mistake].name),
               Role::Warning);
    else
        banner("All right: the analysis gives this layout. " + exercise_.conclusion, Role::Success);
}

ExercisePage::Board ExercisePage::boardFor(Size room) const {
    const float trayWidth = std::clamp(room.width * 0.42F, 330.0F, 460.0F);
    const float width = (room.width - trayWidth - kBoardMargin) / static_cast<float>(exercise_.columnLabels.size());
    const float height = room.height / static_cast<float>(exercise_.rowLabels.size());
    return {{trayWidth + kBoardMargin, kBoardTop},
            {std::clamp(std::floor(width), 44.0F, 90.0F), std::clamp(std::floor(height), 38.0F, 52.0F)},
            trayWidth};
}

std::vector<Rect> ExercisePage::partsOf(const Piece& piece, BoardCell first, const Board& board) const {
    const auto rectOf = [&](int32_t row, int32_t col, int32_t cols) {
        return Rect{board.origin.x + col * board.cell.width, board.origin.y + row * board.cell.height,
                    cols * board.cell.width, piece.rows * board.cell.height};
    };
    const int32_t over = first.col + piece.cols - countOf(exercise_.columnLabels);
    if (over <= 0)
        return {rectOf(first.row, first.col, piece.cols)};
    return {rectOf(first.row, first.col, piece.cols - over), rectOf(first.row + 1, 0, over)};
}

std::optional<BoardCell> ExercisePage::landing(const Drag& drag, const Board& board, Point mouse) const {
    const int32_t columns = countOf(exercise_.columnLabels);
    const int32_t rows = countOf(exercise_.rowLabels);
    if (!Rect{board.origin.x, board.origin.y, columns * board.cell.width, rows * board.cell.height}.contains(mouse))
        return std::nullopt;
    const Piece& piece = exercise_.pieces[drag.piece];
    const auto row = static_cast<int32_t>(std::lround((mouse.y - drag.held.y - board.origin.y) / board.cell.height));
    const auto col = static_cast<int32_t>(std::lround((mouse.x - drag.held.x - board.origin.x) / board.cell.width));
    if (!exercise_.wraps)
        return BoardCell{std::clamp(row, 0, rows - piece.rows), std::clamp(col, 0, columns - piece.cols)};
    const int32_t cell = std::clamp(row * columns + col, 0, rows * columns - piece.cols);
    return BoardCell{cell / columns, cell % columns};
}

void ExercisePage::pickUp(const Region& region, const Board& board, Point mouse) {
    if (!region.tag)
        return;
    Drag drag = {*region.tag, {mouse.x - region.rect.x, mouse.y - region.rect.y}};
    if (const std::optional<BoardCell>& place = places_[drag.piece]; place && region.name.ends_with("/rest"))
        drag.held.x += (countOf(exercise_.columnLabels) - place->col) * board.cell.width;
    drag_ = drag;
    isMarked_ = false;
}

void ExercisePage::addGrid(Picture& picture, const Board& board) const {
    for (int32_t row = 0; row < countOf(exercise_.rowLabels); ++row) {
        for (int32_t col = 0; col < countOf(exercise_.columnLabels); ++col) {
            const Rect cell = partsOf({}, {row, col}, board).front();
            picture.add(Box{.rect = cell.inset(1.5F), .fill = Role::Cell, .radius = 4});
            picture.add(Region{text("cell/{}/{}", row, col), cell});
            if (row == 0)
                picture.add(Label{{cell.x, 0, cell.width, kBoardTop},
                                  exercise_.columnLabels[col],
                                  Font::Mono,
                                  Role::DimText,
                                  Align::Center});
            if (col == 0)
                picture.add(Label{{cell.x - 40, cell.y, 34, cell.height},
                                  exercise_.rowLabels[row],
                                  Font::Mono,
                                  Role::DimText,
                                  Align::Right});
        }
    }
    const Rect given = partsOf(exercise_.given, exercise_.given.solution, board).front();
    picture.addBlock(given.inset(1.5F), Role::Neutral, exercise_.given.name, exercise_.given.detail);
}

/// A piece keeps its place in the tray, so that the others do not move when it is taken.
float ExercisePage::addTray(Picture& picture, const Board& board) const {
    Rect line = {10, 8, board.trayWidth - 20, kDeclarationHeight};
    const size_t lines = exercise_.pieces.size() + (exercise_.given.declaration.empty() ? 0 : 1);
    picture.add(Box{.rect = {0, 0, board.trayWidth, lines * kDeclarationHeight + 16},
                    .fill = Role::Panel,
                    .border = Role::Border,
                    .radius = 6});
    const auto declare = [&](const Piece& piece, Color color) {
        picture.add(Label{line, piece.declaration, Font::Mono, color});
        line.y += kDeclarationHeight;
    };
    if (!exercise_.given.declaration.empty())
        declare(exercise_.given, Role::DimText);
    for (const auto [index, piece] : llvm::enumerate(exercise_.pieces))
        declare(piece, hueAt(index));
    Point at = {0, line.y + 20};
    float bottom = at.y;
    for (const auto [index, piece] : llvm::enumerate(exercise_.pieces)) {
        const Size size = {piece.cols * board.cell.width, piece.rows * board.cell.height};
        if (at.x > 0 && at.x + size.width > board.trayWidth)
            at = {0, bottom + 4};
        const Rect slot = {at.x, at.y, size.width, size.height};
        picture.add(Box{
            .rect = slot.inset(1.5F), .border = isMarked_ ? Role::None : Role::Border, .radius = 4, .isDashed = true});
        if (!places_[index] && !(drag_ && drag_->piece == index))
            addPiece(picture, index, {&slot, 1});
        at.x = slot.right() + 4;
        bottom = std::max(bottom, slot.bottom());
    }
    return line.y + 20;
}

void ExercisePage::addPiece(Picture& picture, size_t index, std::span<const Rect> parts) const {
    const Piece& piece = exercise_.pieces[index];
    const bool isRight = isMarked_ && index < firstMistake(exercise_, places_).value_or(places_.size());
    for (const Rect& part : parts) {
        picture.add(Box{.rect = part.inset(1.5F), .fill = Color(Role::Background).faded(0.8F), .radius = 4});
        picture.addBlock(part.inset(1.5F), hueAt(index), isRight ? "✓ " + piece.name : piece.name, piece.detail);
        picture.add(Region{
            .name = text("piece/{}{}", piece.name, &part == parts.data() ? "" : "/rest"), .rect = part, .tag = index});
    }
}

Picture ExercisePage::layOut(const Board& board, Point mouse) const {
    Picture picture;
    addGrid(picture, board);
    const float trayTop = addTray(picture, board);
    for (size_t index = 0; index < places_.size(); ++index)
        if (const std::optional<BoardCell>& place = places_[index]; place && !(drag_ && drag_->piece == index))
            addPiece(picture, index, partsOf(exercise_.pieces[index], *place, board));
    if (drag_) {
        const Piece& piece = exercise_.pieces[drag_->piece];
        const Size size = {piece.cols * board.cell.width, piece.rows * board.cell.height};
        const Rect afloat = {std::min(mouse.x - drag_->held.x, picture.size().width - size.width),
                             std::min(mouse.y - drag_->held.y, picture.size().height - size.height), size.width,
                             size.height};
        const std::optional<BoardCell> cell = landing(*drag_, board, mouse);
        addPiece(picture, drag_->piece, cell ? partsOf(piece, *cell, board) : std::vector{afloat});
    }
    if (const std::optional<size_t> mistake = isMarked_ ? firstMistake(exercise_, places_) : std::nullopt)
        addObjection(picture, *mistake, trayTop, board);
    return picture;
}

/// In the tray, which is empty by now, so that it hides nothing of the board.
void ExercisePage::addObjection(Picture& picture, size_t index, float top, const Board& board) const {
    const Piece& piece = exercise_.pieces[index];
    const BoardCell place = places_[index].value();
    for (const Rect& part : partsOf(piece, place, board))
        picture.add(Box{.rect = part, .border = Role::Error, .radius = 6, .borderWidth = 3});
    Picture words;
    words.add(
        Label{{0, 0, board.trayWidth - 20, 22}, text("{} does not go there", piece.name), Font::Bold, Role::Error});
    words.addParagraph({0, 22}, board.trayWidth - 20, exercise_.objectionTo(index, place), Font::Body, Role::Text);
    const Rect note = {0, top, board.trayWidth, words.size().height + 16};
    picture.add(Box{.rect = note, .fill = Role::Background, .border = Role::Error, .radius = 6, .borderWidth = 2});
    picture.add(words, {10, top + 7});
    picture.add(Region{std::string(kGuessRegion), note});
}

}  // namespace dxlens::ui
