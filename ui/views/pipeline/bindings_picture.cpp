#include "core/rootsig/text.h"
#include "ui/views/pipeline/pictures.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <numeric>

namespace dxlens::ui {
namespace {

using pipeline::BindingMap;
using rootsig::RootBinding;

constexpr float kPitch = 27;
constexpr float kTitleHeight = 24;
constexpr float kWidestColumn = 380;
constexpr float kMargin = 8;

std::string kindOf(const BindingMap::Root& root, const RootBinding& binding) {
    if (binding.kind == RootBinding::Kind::StaticSampler)
        return "static sampler";
    const std::string label = root.signature.parameters[binding.parameter].label();
    return text("{}: {}", binding.parameter, label);
}

std::string hlslOf(const BindingMap::Root& root, const RootBinding& binding) {
    if (binding.kind == RootBinding::Kind::StaticSampler)
        return toHlsl(root.signature.staticSamplers[binding.parameter]);
    return toHlsl(root.signature.parameters[binding.parameter]);
}

std::string_view visibilityOf(const RootBinding& binding) {
    constexpr std::array<std::string_view, 8> kNames = {"all stages", "VS", "HS", "DS", "GS", "PS", "AS", "MS"};
    return kNames[static_cast<size_t>(binding.visibility)];
}

/// A name on the left and dim details on the right.
void addChip(Picture& picture, Rect rect, Color color, Color alarm, const std::string& name, std::string details) {
    picture.add(alarmedBox(rect, color, alarm));
    const Rect inner = rect.inset(kMargin, 0);
    const float nameWidth = std::min(textWidth(name, Font::Small) + kMargin, inner.width * 0.65F);
    picture.add(Label{{inner.x, inner.y, nameWidth, inner.height}, name, Font::Small});
    picture.add(Label{{inner.x + nameWidth, inner.y, inner.width - nameWidth, inner.height},
                      std::move(details),
                      Font::Small,
                      Role::Text,
                      Align::Right});
}

class BindingsLayout {
public:
    BindingsLayout(const PipelineModel& model, float width)
        : model_(model), map_(model.bindings), columnWidth_(std::min(width * 0.39F, kWidestColumn)),
          resourcesLeft_(std::min(width - columnWidth_, 1.8F * kWidestColumn)) {}

    Picture draw() && {
        float top = 0;
        for (size_t root = 0; root < map_.roots.size(); ++root)
            top = drawRoot(root, top);
        if (map_.roots.empty()) {
            addTitle({0, 0}, "No root signature");
            picture_.addParagraph({0, kTitleHeight}, columnWidth_,
                                  "The shaders embed none. Open a root signature file together with them to check "
                                  "these bindings.",
                                  Font::Small);
        }

        addTitle({resourcesLeft_, 0}, "Resources");
        top = kTitleHeight;
        for (const size_t index : resourceOrder()) {
            const BindingMap::Resource& resource = map_.resources[index];
            // Level with its parameter where there is room, so that few wires cross.
            if (!resource.feeds.empty())
                top = std::max(top, rectOf(resource.feeds.front()).y - 1);
            drawResource(resource, top);
            top += kPitch;
        }
        return std::move(picture_);
    }

private:
    const Rect& rectOf(const BindingMap::Feed& feed) const { return rects_[feed.root][feed.binding]; }

    void addTitle(Point at, std::string title) {
        picture_.add(Label{{at.x, at.y, columnWidth_, kTitleHeight}, std::move(title), Font::Bold});
    }

    /// By their first parameter, with the unbound ones in front.
    std::vector<size_t> resourceOrder() const {
        std::vector<size_t> order(map_.resources.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](size_t index) {
            const std::vector<BindingMap::Feed>& feeds = map_.resources[index].feeds;
            return feeds.empty() ? 0 : rectOf(feeds.front()).y;
        });
        return order;
    }

    float drawRoot(size_t index, float top) {
        const BindingMap::Root& root = map_.roots[index];
        addTitle({0, top}, root.signature.isLocal() ? root.name + " (local)" : root.name);
        top += kTitleHeight;
        rects_.emplace_back();
        for (const auto [position, binding] : llvm::enumerate(root.bindings)) {
            const Rect rect = rects_.back().emplace_back(Rect{0, top, columnWidth_, kPitch}.inset(0, 1));
            const bool isForAll = binding.visibility == rootsig::Visibility::All;
            addChip(picture_, rect, Role::Neutral, {}, kindOf(root, binding),
                    binding.registers.label() + (isForAll ? "" : text(" · {}", visibilityOf(binding))));
            picture_.add(Region{.name = nameOf({index, position}), .rect = rect, .explain = [&root, &binding] {
                                    return Explanation{text("{}, {}", root.name, binding.label()),
                                                       {{"Binds", binding.registers.label()},
                                                        {"Visible to", std::string(visibilityOf(binding))}},
                                                       {hlslOf(root, binding)}};
                                }});
            top += kPitch;
        }
        return top + kMargin;
    }

    static std::string nameOf(const BindingMap::Feed& feed) { return text("binding/{}/{}", feed.root, feed.binding); }

    void drawResource(const BindingMap::Resource& resource, float top) {
        const dxil::Resource& declaration = *resource.declaration;
        const std::string name = declaration.displayName();
        std::vector<size_t> findings;
        std::vector<std::string> stages;
        for (const size_t shader : resource.shaders) {
            llvm::append_range(findings, model_.findingsAbout(name, shader));
            stages.emplace_back(dxil::abbreviationOf(model_.shaders[shader]->stage));
        }
        llvm::sort(findings);
        findings.erase(llvm::unique(findings), findings.end());

        const Rect rect = Rect{resourcesLeft_, top, columnWidth_, kPitch}.inset(0, 1);
        const Color alarm = model_.alarmOf(findings);
        const bool isAssigned = declaration.lowerBound != dxil::Resource::kUnassigned;
        const std::string registers = isAssigned ? rootsig::registersOf(declaration).label() : "no register";
        addChip(picture_, rect, hueOf(name), alarm, name,
                model_.shaders.size() == 1 ? registers : text("{} · {}", registers, llvm::join(stages, " ")));
        Explanation explanation = model_.withFindings(
            {name, {{"Type", declaration.shape.hlslName()}, {"Registers", registers}, {"Used by", listed(stages)}}},
            findings);
        picture_.add(Region{"resource/" + name, rect, Subject::resource(name),
                            [explanation = std::move(explanation)] { return explanation; }, findingSubjects(findings)});

        std::vector<Subject> litBy = findingSubjects(findings);
        litBy.push_back(Subject::resource(name));
        drawWires(resource, rect.leftMiddle(), alarm == Role::Error, litBy);
    }

    void drawWires(const BindingMap::Resource& resource, Point to, bool hasError, const std::vector<Subject>& litBy) {
        const bool isExplained =
            llvm::any_of(resource.feeds, [](const BindingMap::Feed& feed) { return !feed.isSound; });
        for (const BindingMap::Feed& feed : resource.feeds) {
            // A binding that serves one stage and fails another is drawn as broken.
            if (feed.isSound && llvm::is_contained(resource.feeds, BindingMap::Feed{feed.root, feed.binding, false}))
                continue;
            const bool isBroken = !feed.isSound || (hasError && !isExplained && resource.feeds.size() == 1);
            Line line{.points = wire(rectOf(feed).rightMiddle(), to),
                      .color = isBroken ? Role::Error : hueOf(resource.declaration->displayName()),
                      .width = isBroken ? 2.0F : 1.5F,
                      .isDashed = isBroken,
                      .hasArrow = true,
                      .litBy = litBy};
            line.litBy.push_back(Subject::other(nameOf(feed)));
            picture_.add(std::move(line));
        }
        if (resource.feeds.empty() && hasError) {
            const Point stub = {to.x - 36, to.y};
            picture_.add(Line{.points = {stub, to},
                              .color = Role::Error,
                              .width = 2,
                              .isDashed = true,
                              .hasArrow = true,
                              .litBy = litBy});
            picture_.add(Label{{stub.x - 64, to.y - 9, 60, 18}, "unbound", Font::Small, Role::Error, Align::Right});
        }
    }

    const PipelineModel& model_;
    const BindingMap& map_;
    float columnWidth_;
    float resourcesLeft_;
    std::vector<std::vector<Rect>> rects_;  ///< by root signature and binding
    Picture picture_;
};

}  // namespace

Picture bindingsPicture(const PipelineModel& model, float width) {
    const pipeline::BindingMap& map = model.bindings;
    return map.roots.empty() && map.resources.empty() ? Picture() : BindingsLayout(model, width).draw();
}

}  // namespace dxlens::ui
