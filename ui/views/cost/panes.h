#pragma once

#include "ui/frame/frame.h"
#include "ui/views/cost/model.h"
#include "ui/widgets/table.h"

// The parts of the Cost view that are listings and tables.
namespace dxlens::ui::cost_view {

/// The HLSL with a bar beside each line. Sides whose text is equal share one listing.
class SourcePane {
public:
    void draw(const Model& model, const Frame& frame);

private:
    uint64_t modelVersion_ = 0;
    std::string file_;
};

/// The driver's code for one GPU and program, before and after.
class AssemblyPane {
public:
    void draw(const Model& model, const Frame& frame);

private:
    struct Text {
        std::vector<std::string> lines;
        size_t widest = 0;
    };

    size_t gpu_ = 0;
    size_t program_ = 0;
    std::tuple<uint64_t, size_t, size_t> shown_;
    std::vector<Text> texts_;  ///< of each side
};

/// The loops and arrays, and a library's exports.
class PlacesPane {
public:
    const std::vector<TableRow>& rowsOf(const Model& model, const Frame& frame);
    void draw(const Model& model, const Frame& frame);

private:
    uint64_t version_ = 0;
    std::vector<TableRow> rows_;  ///< of that model
    std::vector<Column> columns_;
};

/// Every figure of the code and of each GPU, before and after; below them the places, if there are any.
void drawFigures(const Model& model, const Frame& frame, float height, PlacesPane& places);

}  // namespace dxlens::ui::cost_view
