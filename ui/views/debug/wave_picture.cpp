#include "ui/views/debug/wave_picture.h"

#include "core/support/text.h"

#include <cmath>

namespace dxlens::ui {
namespace {

using debug::WaveRow;

constexpr float kWaveRow = 21;
constexpr float kLineColumn = 34;
constexpr float kCountColumn = 30;

Explanation explainWaveRow(const debug::Session& session, const WaveRow& row) {
    Explanation explanation = {row.code,
                               {{"Line", std::to_string(row.line.line)},
                                {"Active lanes", text("{} of {}", row.active.count(), row.laneCount)},
                                {"Lanes with NaN", std::to_string(row.withNan.count())},
                                {"On the way, it meets", row.withNan.has(row.ownLane)        ? "NaN"
                                                         : row.withInfinity.has(row.ownLane) ? "infinity"
                                                                                             : "finite values"}}};
    if (!row.values.empty())
        explanation.facts.push_back({text("In lane {}", row.ownLane), row.values});
    if (row.active.count() < row.laneCount)
        explanation.reasons.emplace_back("The other lanes are not in use, or have taken another branch. The line takes "
                                         "as long as if all had run it.");
    if (row.nanEvent != debug::kNone) {
        const debug::Event& event = session.trace.events[row.nanEvent];
        const std::string instruction = session.printerOf(event).instruction(event.instruction);
        explanation.reasons.push_back(
            text("Its first NaN on this line is {}", llvm::StringRef(instruction).split(", !dbg").first.trim().str()));
    }
    return explanation;
}

void addLaneCells(Picture& picture, const WaveRow& row, Rect rect) {
    const float pitch = rect.width / static_cast<float>(row.laneCount);
    for (uint32_t lane = 0; lane < row.laneCount; ++lane) {
        const Rect cell = {rect.x + pitch * static_cast<float>(lane), rect.y + 3, std::max(pitch - 1, 1.0F),
                           rect.height - 6};
        picture.add(Box{.rect = cell, .fill = Role::Cell, .radius = 1});
        if (row.active.has(lane) || row.withNan.has(lane))
            picture.add(Box{.rect = cell,
                            .fill = Color(row.withNan.has(lane)        ? Role::Error
                                          : row.withInfinity.has(lane) ? Role::Warning
                                                                       : Role::Accent)
                                        .faded(0.8F),
                            .border = lane == row.ownLane ? Role::Text : Role::None,
                            .radius = 1});
    }
}

}  // namespace

std::vector<LegendItem> waveLegend() {
    using enum LegendItem::Mark;
    return {{Role::Accent, "active lane", Solid},
            {Role::Cell, "idle", Solid},
            {Role::Error, "meets a NaN", Solid},
            {Role::Warning, "meets an infinity", Solid},
            {Role::Text, "this invocation", Outline}};
}

Picture layOutWave(const debug::Session& session, std::span<const WaveRow> rows, debug::Cursor current, float width) {
    const float lanesWidth = std::floor(width * 0.22F);
    float codeWidth = 200;
    for (const WaveRow& row : rows)
        codeWidth = std::max(codeWidth, kLineColumn + textWidth(row.code, Font::SmallMono) + 10);
    codeWidth = std::floor(std::min(codeWidth, width * 0.56F));
    Picture picture;
    picture.add(Label{{0, 0, codeWidth, kWaveRow}, "The lines that it runs, in order", Font::Small, Role::DimText});
    picture.add(Label{{codeWidth, 0, lanesWidth, kWaveRow}, "Lanes, from 0", Font::Small, Role::DimText});
    bool hasMetNan = rows.empty() || rows.front().cursor != session.stops().front().cursor;
    float top = kWaveRow;
    for (const WaveRow& row : rows) {
        if (row.cursor == current)
            picture.add(Box{.rect = {0, top, codeWidth - 4, kWaveRow}, .fill = faint(Role::Warning), .radius = 3});
        picture.add(Label{{0, top, kLineColumn - 8, kWaveRow},
                          row.line ? std::to_string(row.line.line) : "",
                          Font::SmallMono,
                          Role::DimText,
                          Align::Right});
        picture.add(Label{{kLineColumn, top, codeWidth - kLineColumn - 8, kWaveRow}, row.code, Font::SmallMono});
        const Rect lanes = {codeWidth, top, lanesWidth, kWaveRow};
        addLaneCells(picture, row, lanes);
        picture.add(Label{{lanes.right(), top, kCountColumn - 8, kWaveRow},
                          std::to_string(row.active.count()),
                          Font::SmallMono,
                          Role::DimText,
                          Align::Right});
        const float left = lanes.right() + kCountColumn;
        picture.add(Label{{left, top, width - left, kWaveRow},
                          row.values,
                          Font::SmallMono,
                          row.nanEvent == debug::kNone ? Role::Accent : Role::Error});
        Region region = {.name = text("wave/{}:{}", row.line.line, row.visit),
                         .rect = {lanes.x, top, width - lanes.x, kWaveRow},
                         .explain = [&session, row] { return explainWaveRow(session, row); },
                         .tag = row.cursor};
        region.judge = [pitch = lanesWidth / static_cast<float>(row.laneCount)](std::string_view quantity,
                                                                                uint64_t count) {
            return quantity == "active lanes" ? Objection{Rect{0, 0, pitch * static_cast<float>(count), kWaveRow}}
                                              : Objection();
        };
        picture.add(region);
        if (row.nanEvent != debug::kNone && !std::exchange(hasMetNan, true)) {
            region.name = "wave/first NaN";
            region.judge = [rows = std::vector(rows.begin(), rows.end()), region, lanes](std::string_view quantity,
                                                                                         uint64_t line) {
                const auto other = std::ranges::find(rows, line, [](const WaveRow& one) { return one.line.line; });
                if (quantity != "line")
                    return Objection();
                if (other == rows.end())
                    return Objection{.rule = "This invocation runs no instruction of that line."};
                const float y = kWaveRow * static_cast<float>(other - rows.begin() + 1) - lanes.y;
                return Objection{Rect{-lanes.x, y, region.rect.right(), kWaveRow},
                                 y < 0 ? "This line computes no NaN in this lane."
                                       : "An earlier line has made a NaN already."};
            };
            picture.add(std::move(region));
        }
        top += kWaveRow;
    }
    picture.add(Box{.rect = {width, 0}});
    return picture;
}

}  // namespace dxlens::ui
