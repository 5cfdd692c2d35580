#pragma once

#include "ui/frame/frame.h"

namespace dxlens::ui {

/// One tab of the window. Views derive from ModelView below; the workspace sees this interface.
/// A view lives as long as the window does.
class View {
public:
    using ModelPtr = std::shared_ptr<const void>;
    using Build = std::function<Expected<ModelPtr>(const Scene&, Progress&)>;

    virtual ~View() = default;

    /// Whether it gets a tab. Asked on every frame, so it must be cheap.
    virtual bool appliesTo(const Scene& scene) const = 0;
    /// Called before the first model of each new scene is built: the place to reset options that no longer fit.
    virtual void enter(const Scene& /*scene*/) {}

    /// Whether the user has changed something that the model depends on since `prepareBuild`.
    virtual bool hasNewOptions() const = 0;
    /// What it gives runs on a worker thread.
    virtual Build prepareBuild() = 0;
    virtual void drawModel(const void* model, const Frame& frame) = 0;
    virtual void drawModelDetails(const void* model, const Frame& frame) = 0;
};

struct NoOptions {
    friend bool operator==(NoOptions, NoOptions) = default;
};

/// A view whose model is a pure function of the scene and the view's options. The model is built on a worker while the
/// tab is open, whenever either changes; the old model stays on screen meanwhile, and an error is shown in the view's
/// place. The scene outlives the model, which may point into it.
///
///     class UrbView final : public ModelView<UrbModel, UrbOptions> {
///     public:
///         UrbView() : ModelView(buildUrbModel) {}
///         bool appliesTo(const Scene& scene) const override { return scene.shader().stage == dxil::Stage::Hull; }
///
///     private:
///         void draw(const UrbModel& model, const Frame& frame) override {
///             summary(model.sentence);
///             toggle("Merge writes", options.merges);
///             legend({{Role::Neutral, "header"}, kPaddingLegend});
///             canvas(frame, "urb", [&](Size room) { return layOutEntries(model, room); });
///         }
///     };
template <class Model, class Options = NoOptions>
class ModelView : public View {
protected:
    using Builder = Expected<Model> (*)(const Scene&, const Options&);

    /// For a model that takes long enough to show progress, and to be cancelled.
    using LongBuilder = Expected<Model> (*)(const Scene&, const Options&, Progress&);

    explicit ModelView(Builder builder)
        : builder_([builder](const Scene& scene, const Options& wanted, Progress&) { return builder(scene, wanted); }) {
    }
    explicit ModelView(LongBuilder builder) : builder_(builder) {}

    /// Draws the tab's contents.
    virtual void draw(const Model& model, const Frame& frame) = 0;
    /// Draws in the inspector, below the selection's explanation: links, buttons, a chain of instructions.
    virtual void drawDetails(const Model& /*model*/, const Frame& /*frame*/) {}

    /// Widgets edit these directly. They can be ahead of the model on screen, so never index the model with them.
    Options options;

private:
    bool hasNewOptions() const final { return !(options == builtOptions_); }
    Build prepareBuild() final {
        builtOptions_ = options;
        return [builder = builder_, snapshot = options](const Scene& scene, Progress& progress) -> Expected<ModelPtr> {
            DXLENS_ASSIGN(Model model, builder(scene, snapshot, progress));
            return ModelPtr(std::make_shared<const Model>(std::move(model)));
        };
    }
    void drawModel(const void* model, const Frame& frame) final { draw(*static_cast<const Model*>(model), frame); }
    void drawModelDetails(const void* model, const Frame& frame) final {
        drawDetails(*static_cast<const Model*>(model), frame);
    }

    std::function<Expected<Model>(const Scene&, const Options&, Progress&)> builder_;
    Options builtOptions_;
};

}  // namespace dxlens::ui
