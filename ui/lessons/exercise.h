#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// A layout for a student to make on a board of cells. The analyses that explain real shaders mark it.
namespace dxlens::ui {

enum class ExerciseKind : uint8_t { Signature, Record };

struct BoardCell {
    int32_t row = 0;
    int32_t col = 0;
    friend bool operator==(BoardCell, BoardCell) = default;
};

struct Piece {
    std::string name;
    std::string detail;
    std::string declaration;  ///< in HLSL
    int32_t rows = 1;
    int32_t cols = 1;
    BoardCell solution;  ///< of its first cell
};

struct Exercise {
    std::string title;
    std::string task;
    std::vector<std::string> rowLabels;
    std::vector<std::string> columnLabels;
    /// Whether the board is one run of memory, so that a piece goes on in the next row.
    bool wraps = false;
    Piece given;                ///< lies there from the start
    std::vector<Piece> pieces;  ///< in the order of placing
    /// The rule that a piece breaks at a cell other than its solution, with those before it in their right places.
    std::function<std::string(size_t piece, BoardCell cell)> objectionTo;
    std::string conclusion;  ///< for when all is right
};

/// A seed gives the same one on every machine.
Exercise makeExercise(ExerciseKind kind, uint32_t seed);

/// The first piece that is not where the analysis puts it. The places of the later ones follow from its place.
std::optional<size_t> firstMistake(const Exercise& exercise, const std::vector<std::optional<BoardCell>>& places);

}  // namespace dxlens::ui
