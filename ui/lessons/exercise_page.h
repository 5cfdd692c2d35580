#pragma once

#include "ui/lessons/exercise.h"
#include "ui/picture/picture.h"
#include <span>

namespace dxlens::ui {

/// An exercise's board and its tray of pieces. They are found as "cell/2/0" and "piece/NAME".
class ExercisePage {
public:
    /// With a seed of its own choice.
    void start(ExerciseKind kind);
    void draw();
    bool canUndo() const { return !earlierPlaces_.empty(); }
    /// Takes the last move back.
    void undo();

private:
    struct Drag {
        size_t piece = 0;
        Point held;  ///< where the mouse is on it, from its top left corner
    };
    /// Where things lie for one size of the page.
    struct Board {
        Point origin;
        Size cell;
        float trayWidth = 0;
    };

    void deal();
    void drawToolbar();
    void drawVerdict() const;
    Board boardFor(Size room) const;
    Picture layOut(const Board& board, Point mouse) const;
    void addGrid(Picture& picture, const Board& board) const;
    /// Gives the top of its slots, which lie below the declarations.
    float addTray(Picture& picture, const Board& board) const;
    void addObjection(Picture& picture, size_t index, float top, const Board& board) const;
    void addPiece(Picture& picture, size_t index, std::span<const Rect> parts) const;
    /// One rectangle, or two where it wraps.
    std::vector<Rect> partsOf(const Piece& piece, BoardCell first, const Board& board) const;
    /// Of the piece that is being dragged; none off the board.
    std::optional<BoardCell> landing(const Drag& drag, const Board& board, Point mouse) const;
    void pickUp(const Region& region, const Board& board, Point mouse);

    ExerciseKind kind_ = ExerciseKind::Signature;
    uint32_t seed_ = 0;
    Exercise exercise_;
    std::vector<std::optional<BoardCell>> places_;
    std::vector<std::vector<std::optional<BoardCell>>> earlierPlaces_;
    std::optional<Drag> drag_;
    bool isMarked_ = false;
};

}  // namespace dxlens::ui
