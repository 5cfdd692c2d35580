#pragma once

#include "core/diff/diff.h"
#include "core/viewid/state.h"
#include "ui/frame/scene.h"
#include "ui/picture/color.h"

#include <map>
#include <set>

namespace dxlens::ui::comparison {

struct Options {
    size_t step = 0;            ///< 0 for all patches together; else the patch to show alone, counted from 1
    std::set<size_t> unfolded;  ///< folds, by Line::fold
    bool showsAllCode = false;
    friend bool operator==(const Options&, const Options&) = default;
};

struct Line {
    enum class Kind : uint8_t { Row, Function, Fold };
    Kind kind = Kind::Row;
    diff::Row row;
    std::string before;  ///< for a function or a fold, its caption
    std::string after;
    std::string reason;
    size_t fold = 0;  ///< the position of its first hidden row among all rows
};

struct Model {
    /// Null while there is neither a patch nor a baseline.
    const dxil::Shader* before = nullptr;
    const dxil::Shader* after = nullptr;
    std::string title;
    std::span<const PatchStep> steps;  ///< those between the two
    diff::ShaderDiff diff;
    std::vector<Line> lines;
    std::map<size_t, Color> marks;
    std::optional<std::array<viewid::State, 2>> viewIdStates;  ///< if they differ
};

Expected<Model> buildModel(const Scene& scene, const Options& options);

Color colorOf(diff::Status status);

}  // namespace dxlens::ui::comparison
