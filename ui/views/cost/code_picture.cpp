#include "ui/views/cost/pictures.h"

#include <algorithm>

namespace dxlens::ui::cost_view {
namespace {

constexpr float kTitleHeight = 24;
constexpr float kKindBarHeight = 24;
constexpr float kChartHeight = 96;
constexpr float kPeakTagRoom = 20;
constexpr float kLoopHeight = 18;
constexpr float kNarrowestColumn = 3;
constexpr uint32_t kDeepestDrawnLoop = 4;
constexpr size_t kMostExplainedGroups = 14;

const cost::FunctionCost* functionNamed(const measure::Side& side, const std::string& name) {
    const auto found = std::ranges::find(side.code.functions, name, &cost::FunctionCost::name);
    return found == side.code.functions.end() ? side.code.busiestFunction() : &*found;
}

Explanation explainLive(const measure::Side& side, const cost::FunctionCost& function, uint32_t position) {
    const cost::LiveCount live = function.instructions[position].live;
    const std::string place = cost::shortPlaceOf(cost::lineNear(function, position, *side.sources));
    Explanation explanation{
        text("{} {}", counted(live.all, "live value"), place.empty() ? "in " + function.name : "at " + place),
        {{"Per lane", std::to_string(live.perLane)}},
        {"These were computed earlier and are needed later, so each must be in a register or be spilled. To lower "
         "the peak, compute or load the largest groups nearer to their use."}};
    const auto groups = cost::liveGroupsAt(side.shader->module, function, position, *side.sources);
    for (const cost::LiveGroup& group : llvm::ArrayRef(groups).take_front(kMostExplainedGroups))
        explanation.facts.push_back({group.origin, counted(group.count.all, "value")});
    if (groups.size() > kMostExplainedGroups)
        explanation.facts.push_back({"Other origins", std::to_string(groups.size() - kMostExplainedGroups)});
    for (const cost::LiveGroup& group : llvm::ArrayRef(groups).take_front(3))
        if (!group.code.empty())
            explanation.reasons.push_back(text("{}: {}", group.origin, group.code));
    return explanation;
}

/// Both sides are drawn to these, so that a longer bar means more.
struct CodeScales {
    uint64_t instructions = 1;
    uint32_t live = 1;
};

class CodeColumn {
public:
    CodeColumn(const Model& model, size_t side, CodeScales scales, float width)
        : model_(model), index_(side), side_(model.sides[side]), scales_(scales), width_(width) {}

    Picture layOut(const cost::FunctionCost* function) && {
        addKinds();
        if (function) {
            addLiveValues(*function);
            addLoops(*function);
        }
        return std::move(picture_);
    }

private:
    void addKinds() {
        const cost::Counts& counts = side_.code.totals.counts;
        const std::string total = counted(counts.total(), "instruction");
        picture_.add(Label{{0, 0, width_, kTitleHeight},
                           model_.compares() ? text("{}: {}", model_.titleOf(index_), total) : total,
                           Font::Bold});
        Rect rect = {0, kTitleHeight, 0, kKindBarHeight};
        for (const cost::KindInfo& info : cost::kKinds) {
            const uint64_t count = counts[info.kind];
            if (count == 0)
                continue;
            rect.x = rect.right();
            rect.width = width_ * static_cast<float>(count) / static_cast<float>(scales_.instructions);
            picture_.add(Box{.rect = rect, .fill = colorOf(info.kind).soft(), .border = colorOf(info.kind)});
            if (textWidth(std::to_string(count), Font::Small) + 4 < rect.width)
                picture_.add(Label{rect, text("{} {}", count, info.name), Font::Small, Role::Text, Align::Center,
                                   std::to_string(count)});
            const size_t figure = llvm::cantFail(measure::findFigure(info.name));
            picture_.add(
                Region{std::string(info.name), rect, Subject::other("cost-figure", figure),
                       [&model = model_, figure] { return explainFigure(measure::allFigures()[figure], model, 0); }});
        }
        top_ = rect.bottom() + 8;
    }

    void addLiveRegion(std::string name, Rect rect, const cost::FunctionCost& function, uint32_t position) {
        picture_.add(Region{std::move(name), rect, subjectOf(model_, index_, function.instructions[position].id),
                            [&side = side_, &function, position] { return explainLive(side, function, position); }});
    }

    void addLiveValues(const cost::FunctionCost& function) {
        picture_.add(Label{{0, top_, width_, 20}, "Live values along " + function.name, Font::Small, Role::DimText});
        const Rect chart = {0, top_ + 20, width_, kChartHeight};
        picture_.add(Box{.rect = chart, .fill = Role::Panel, .radius = 3});
        const auto barOf = [&](Rect column, uint32_t count) {
            const float height =
                (kChartHeight - kPeakTagRoom) * static_cast<float>(count) / static_cast<float>(scales_.live);
            return Rect{column.x, column.bottom() - height, column.width, height};
        };
        const llvm::ArrayRef<cost::InstructionCost> all = function.instructions;
        const size_t columns =
            std::min(all.size(), std::max<size_t>(static_cast<size_t>(width_ / kNarrowestColumn), 1));
        for (size_t column = 0; column < columns; ++column) {
            const size_t begin = column * all.size() / columns;
            const size_t end = (column + 1) * all.size() / columns;
            const auto* most = std::ranges::max_element(all.begin() + begin, all.begin() + end, {},
                                                        [](const cost::InstructionCost& one) { return one.live.all; });
            const Rect rect = spanOf(function, begin, end, chart.y + kPeakTagRoom, chart.height - kPeakTagRoom);
            picture_.add(Box{.rect = barOf(rect, most->live.all), .fill = soft(Role::Neutral)});
            picture_.add(Box{.rect = barOf(rect, most->live.perLane), .fill = Color(Role::Accent).faded(0.7F)});
            addLiveRegion(text("live/{}", column), rect, function, static_cast<uint32_t>(most - all.begin()));
        }
        addPeak(function, chart);
        top_ = chart.bottom() + 3;
    }

    void addPeak(const cost::FunctionCost& function, Rect chart) {
        const float x = spanOf(function, function.peak, function.peak + 1, 0, 0).center().x;
        const std::string caption = text("peak {}", function.totals.peakLive.all);
        const float width = textWidth(caption, Font::Small) + 14;
        const Rect tag = {std::max(0.0F, std::min(x - width / 2, width_ - width)), chart.y + 1, width, 17};
        picture_.add(Line{.points = {{x, tag.bottom()}, {x, chart.bottom()}}, .color = Role::Warning});
        picture_.add(Box{.rect = tag, .fill = soft(Role::Warning), .border = Role::Warning, .radius = 4});
        picture_.add(Label{tag, caption, Font::Small, Role::Text, Align::Center});
        addLiveRegion("peak", tag, function, function.peak);
    }

    void addLoops(const cost::FunctionCost& function) {
        for (const auto [number, loop] : llvm::enumerate(side_.code.loops)) {
            if (loop.owner != function.function || loop.depth > kDeepestDrawnLoop)
                continue;
            const float top = top_ + static_cast<float>(loop.depth - 1) * (kLoopHeight + 2);
            const Rect rect = spanOf(function, loop.begin, loop.end, top, kLoopHeight);
            picture_.add(Box{.rect = rect, .fill = Role::Cell, .border = Role::FaintText, .radius = 3});
            const std::string trips = loop.trips ? text("×{}", *loop.trips) : "×?";
            picture_.add(Label{rect, text("loop {} {}", cost::shortPlaceOf(loop.source), trips), Font::Small,
                               Role::DimText, Align::Center, trips});
            picture_.add(Region{text("loop/{}", number), rect, subjectOf(model_, index_, loop.branch),
                                [shown = &loop] { return explainLoop(*shown); }});
        }
    }

    Rect spanOf(const cost::FunctionCost& function, size_t begin, size_t end, float top, float height) const {
        const float step = width_ / static_cast<float>(function.instructions.size());
        return {step * static_cast<float>(begin), top, step * static_cast<float>(end - begin), height};
    }

    const Model& model_;
    size_t index_;
    const measure::Side& side_;
    CodeScales scales_;
    float width_;
    Picture picture_;
    float top_ = 0;
};

}  // namespace

Color colorOf(cost::Kind kind) {
    // The palette has nine hues, so the two kinds that compute nothing are grey.
    if (kind == cost::Kind::Interface || kind == cost::Kind::Control)
        return kind == cost::Kind::Interface ? Role::Neutral : Role::Text;
    return hueAt(static_cast<size_t>(kind) - (kind > cost::Kind::Interface ? 1 : 0));
}

std::vector<LegendItem> kindLegend(const Model& model) {
    std::vector<LegendItem> items;
    for (const cost::KindInfo& info : cost::kKinds)
        if (llvm::any_of(model.sides,
                         [&](const measure::Side& side) { return side.code.totals.counts[info.kind] > 0; }))
            items.push_back({colorOf(info.kind), std::string(info.name)});
    items.push_back({Color(Role::Accent).faded(0.7F), "live per lane", LegendItem::Mark::Solid});
    items.push_back({soft(Role::Neutral), "live per wave", LegendItem::Mark::Solid});
    return items;
}

Color colorOfChange(const measure::Figure& figure, measure::Value before, measure::Value after) {
    const double change = measure::worsening(figure, before, after).value_or(0);
    return change > 0 ? Role::Error : change < 0 ? Role::Success : Role::Text;
}

Explanation explainFigure(const measure::Figure& figure, const Model& model, size_t gpu) {
    Explanation explanation{figure.label, {}, {text("It counts {}.", figure.meaning)}};
    for (const auto [index, side] : llvm::enumerate(model.sides)) {
        const measure::Value value =
            figure.of(side.code.totals, figure.needsDriver() ? side.gpus[gpu].total : chips::Executable());
        explanation.facts.push_back(
            {model.compares() ? std::string(model.titleOf(index)) : "Value", measure::valueText(value)});
    }
    explanation.facts.push_back({"For --sort and --limit", figure.name});
    explanation.reasons.push_back(figure.needsDriver()
                                      ? measure::driverSentence(model.now().gpus[gpu].compiled)
                                      : "It comes from the DXIL, which a driver's compiler folds and reorders.");
    return explanation;
}

Explanation explainLoop(const cost::LoopCost& loop) {
    return {text("The loop {} {}", loop.source ? "at" : "in", cost::placeOf(loop)),
            {{"Trips", cost::tripsText(loop)},
             {"One trip", cost::describe(loop.counts)},
             {"Live values", std::to_string(loop.peakLive)}},
            {"The trips are known where a counter runs between constants. A wave repeats a loop until its last lane "
             "has left."}};
}

Subject subjectOf(const Model& model, size_t side, ir::ValueId instruction) {
    return side + 1 == model.sides.size() ? Subject::instruction(instruction)
                                          : Subject::other("cost-before", instruction.index);
}

Picture layOutCode(const Model& model, const std::string& function, float width) {
    CodeScales scales;
    for (const measure::Side& side : model.sides) {
        scales.instructions = std::max(scales.instructions, side.code.totals.counts.total());
        if (const cost::FunctionCost* shown = functionNamed(side, function))
            scales.live = std::max(scales.live, shown->totals.peakLive.all);
    }
    const float columnWidth = std::max(model.compares() ? (width - kSideGap) / 2 : width, 100.0F);
    Picture picture;
    for (const auto [index, side] : llvm::enumerate(model.sides))
        picture.add(CodeColumn(model, index, scales, columnWidth).layOut(functionNamed(side, function)),
                    {static_cast<float>(index) * (columnWidth + kSideGap), 0}, model.prefixOf(index));
    return picture;
}

}  // namespace dxlens::ui::cost_view
