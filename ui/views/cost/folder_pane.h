#pragma once

#include "core/measure/ranking.h"
#include "ui/frame/frame.h"
#include "ui/widgets/table.h"

namespace dxlens::ui::cost_view {

/// Measures a whole folder when asked, as `dxlens cost` does, and sorts its shaders.
class FolderPane {
public:
    /// `gpu` may be empty.
    void draw(const Frame& frame, const std::string& gpu);
    void drawDetails(const Frame& frame) const;

private:
    void drawToolbar(const Frame& frame, const std::string& gpu);
    void start(const Frame& frame, measure::Batch batch);
    void drawResults(const Frame& frame);
    void sort();
    TableRow rowOf(const measure::Summary& summary) const;

    std::string folder_;  ///< empty for that of the active shader
    std::string before_;
    bool isMeasuring_ = false;

    measure::Batch measured_;
    bool wasCancelled_ = false;
    std::vector<measure::Summary> summaries_;
    measure::Order order_;
    std::vector<size_t> columns_;
    std::string tally_;
};

}  // namespace dxlens::ui::cost_view
