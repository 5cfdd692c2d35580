#pragma once

#include "core/measure/figures.h"
#include "ui/frame/scene.h"

namespace dxlens::ui::cost_view {

struct Options {
    std::vector<std::string> gpus;
    bool comparesWithBaseline = false;  ///< where there are patches too
    friend bool operator==(const Options&, const Options&) = default;
};

struct Model {
    std::vector<measure::Side> sides;  ///< the shader as it is; in front of it the one before, if there is one
    std::string comparison;            ///< "the patch repack"

    const measure::Side& now() const { return sides.back(); }
    bool compares() const { return sides.size() > 1; }
    /// "Before", "After", or nothing for a shader by itself.
    std::string_view titleOf(size_t side) const { return !compares() ? "" : side == 0 ? "Before" : "After"; }
    /// In front of the names of a side's regions.
    std::string_view prefixOf(size_t side) const { return side + 1 < sides.size() ? "before/" : ""; }
};

Expected<Model> buildModel(const Scene& scene, const Options& options);

std::string summaryOf(const Model& model);

}  // namespace dxlens::ui::cost_view
