#include "ui/views/cost/pictures.h"

#include "core/chips/chips.h"
#include "core/chips/figures.h"
#include "ui/picture/flow.h"

#include <algorithm>

namespace dxlens::ui::cost_view {
namespace {

constexpr float kStairsHeight = 110;
constexpr Size kTile = {108, 44};
constexpr float kTileGap = 6;

/// One step for each number of waves, as wide as its range of registers. Gives the height.
float addStairs(Picture& picture, const chips::Occupancy& occupancy, uint64_t used, float top, float width) {
    const auto xOf = [&](uint64_t registers) {
        return width *
               std::min(1.0F, static_cast<float>(registers) / static_cast<float>(occupancy.steps.back().registers));
    };
    const float bottom = top + kStairsHeight;
    const auto heightOf = [most = occupancy.mostWaves](uint64_t waves) {
        return 14 + (kStairsHeight - 36) * static_cast<float>(waves) / static_cast<float>(most);
    };
    picture.add(Box{.rect = {0, bottom - heightOf(occupancy.mostWaves), width, heightOf(occupancy.mostWaves)},
                    .fill = Role::Cell});
    std::optional<Region> current;
    uint32_t least = 0;
    float axisEnd = 0;
    for (const chips::OccupancyStep& step : occupancy.steps) {
        const float height = heightOf(step.waves);
        const Rect rect = {xOf(least), bottom - height, xOf(step.registers) - xOf(least), height};
        const bool isCurrent = used <= step.registers && (used > least || least == 0);
        const Color color = isCurrent ? Role::Accent : step == occupancy.next ? Role::Success : Role::Neutral;
        picture.add(Box{.rect = rect, .fill = color == Role::Neutral ? faint(color) : soft(color), .border = color});
        const std::string waves = std::to_string(step.waves);
        if (textWidth(waves, Font::Tiny) < rect.width)
            picture.add(Label{{rect.x, rect.y, rect.width, 18},
                              counted(step.waves, "wave"),
                              smallFontFor(waves, rect.width - 2),
                              Role::Text,
                              Align::Center,
                              waves});
        if (const Rect tick = {rect.right() - 22, bottom + 1, 22, 14}; tick.x >= axisEnd) {
            picture.add(Label{tick, std::to_string(step.registers), Font::Tiny, Role::DimText, Align::Right});
            axisEnd = tick.right();
        }
        Region region{text("step/{}", step.waves), rect, {}, [step, least] {
                          return Explanation{counted(step.waves, "wave") + " on a SIMD",
                                             {{"Waves", std::to_string(step.waves)},
                                              {"Registers", text("{} to {}", least + 1, step.registers)}},
                                             {"A SIMD's waves share its registers. More waves hide more of the time "
                                              "that each waits for memory."}};
                      }};
        region.judge = [rect, heightOf](std::string_view quantity, uint64_t waves) {
            return quantity == "waves" ? Objection{Rect{0, rect.height - heightOf(waves), rect.width, heightOf(waves)}}
                                       : Objection();
        };
        if (isCurrent)
            current = region;
        picture.add(std::move(region));
        least = step.registers;
    }
    if (current) {
        current->name = "step/current";
        picture.add(std::move(*current));
    }
    const std::string caption = counted(used, "register");
    const float captionWidth = textWidth(caption, Font::Small) + 4;
    // In two parts, so that it crosses no step's label.
    picture.add(Line{.points = {{xOf(used), top + 17}, {xOf(used), top + 25}}, .color = Role::Warning, .width = 2});
    picture.add(
        Line{.points = {{xOf(used), bottom - 12}, {xOf(used), bottom + 2}}, .color = Role::Warning, .width = 2});
    picture.add(
        Label{{std::max(0.0F, std::min(xOf(used) - captionWidth / 2, width - captionWidth)), top, captionWidth, 17},
              caption,
              Font::Small,
              Role::Warning,
              Align::Center});
    return kStairsHeight + 22;
}

/// Gives their bottom.
float addTiles(Picture& picture, const Model& model, size_t side, size_t gpu, float top, float width) {
    const measure::Values own = measure::valuesOf(model.sides[side], gpu);
    const measure::Values before = measure::valuesOf(model.sides.front(), gpu);
    Flow flow({0, top, width, kTile.height}, {kTileGap, kTileGap});
    for (size_t index = 0; index < own.size(); ++index) {
        const measure::Figure& figure = measure::allFigures()[index];
        if (!figure.needsDriver() || !own[index])
            continue;
        const Rect rect = flow.take(kTile.width);
        const std::string value = measure::valueText(own[index]);
        const std::string change =
            llvm::StringRef(measure::changeText(before[index], own[index])).split(' ').first.str();
        picture.add(Box{.rect = rect, .fill = Role::Panel, .border = Role::Border, .radius = 4});
        picture.add(Label{{rect.x, rect.y + 3, rect.width, 22},
                          change.empty() ? value : text("{} ({})", value, change),
                          Font::Bold,
                          colorOfChange(figure, before[index], own[index]),
                          Align::Center,
                          value});
        picture.add(Label{{rect.x, rect.y + 24, rect.width, 17},
                          figure.label,
                          smallFontFor(figure.label, rect.width),
                          Role::DimText,
                          Align::Center});
        picture.add(Region{std::string(figure.key()), rect, Subject::other(text("cost-gpu-{}", gpu), index),
                           [&figure, &model, gpu] { return explainFigure(figure, model, gpu); }});
    }
    return flow.bottom();
}

Picture layOutGpuSide(const Model& model, size_t side, size_t gpu, float width) {
    const measure::GpuCost& cost = model.sides[side].gpus[gpu];
    Picture picture;
    float top = 0;
    if (model.compares()) {
        picture.add(Label{{0, 0, width, 22}, std::string(model.titleOf(side)), Font::Bold});
        top = 22;
    }
    if (!cost.problem.empty()) {
        picture.addParagraph({0, top}, width, cost.problem, Font::Body, Role::Warning);
        return picture;
    }
    if (!cost.total.occupancy.steps.empty())
        top += addStairs(picture, cost.total.occupancy, cost.total.figures.registers.value_or(0), top, width);
    top = addTiles(picture, model, side, gpu, top, width) + kTileGap;
    std::string remarks;
    for (const std::string& sentence : measure::remarksOn(cost))
        remarks += sentence + ' ';
    if (const size_t count = cost.compiled.executables.size(); count > 1)
        remarks += text("Of its {} programs, code and spills are added up, and the rest is the most of any.", count);
    picture.addParagraph({0, top}, width, remarks, Font::Small);
    return picture;
}

}  // namespace

Picture layOutGpus(const Model& model, float width) {
    const float columnWidth = std::max(model.compares() ? (width - kSideGap) / 2 : width, kTile.width);
    Picture picture;
    for (const auto [gpu, cost] : llvm::enumerate(model.now().gpus)) {
        float top = gpu == 0 ? 0 : picture.size().height + 18;
        picture.add(Label{{0, top, width, 26}, captionOf(cost.gpu), Font::Title});
        top += 26;
        if (!cost.problem.empty() && cost.problem == model.sides.front().gpus[gpu].problem) {
            picture.addParagraph({0, top}, width, cost.problem, Font::Body, Role::Warning);
            continue;
        }
        if (cost.problem.empty())
            top += picture.addParagraph({0, top}, width, measure::driverSentence(cost.compiled), Font::Small) + 6;
        for (size_t side = 0; side < model.sides.size(); ++side)
            picture.add(layOutGpuSide(model, side, gpu, columnWidth),
                        {static_cast<float>(side) * (columnWidth + kSideGap), top},
                        text("{}/{}", cost.gpu, model.prefixOf(side)));
    }
    return picture;
}

Picture layOutOccupancy(uint32_t registers, uint32_t waveSize, float width) {
    Picture picture;
    for (const auto& [chip, file] : chips::kKnownRegisterFiles) {
        Picture part;
        part.add(Label{{0, 0, width, 24},
                       text("{}: {} registers for each lane of a SIMD", captionOf(std::string(chip)),
                            file.registers * 64 / waveSize),
                       Font::Bold});
        addStairs(part, chips::occupancyOf(registers, waveSize, file), registers, 24, width);
        picture.add(part, {0, picture.size().height == 0 ? 0 : picture.size().height + 14}, text("{}/", chip));
    }
    return picture;
}

std::string captionOf(const std::string& gpu) {
    const chips::Chip* chip = chips::findChip(gpu);
    return chip ? std::string(chip->description) : gpu;
}

}  // namespace dxlens::ui::cost_view
