#include "ui/views/overview/model.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace dxlens::ui::overview {
namespace {

Expected<Model> build(const Scene& scene, const NoOptions& /*options*/) {
    return buildModel(scene.shader(), scene.entry());
}

bool isAbout(const Subject& subject, const dxil::ConstantBuffer& buffer) {
    return subject == Subject::resource(buffer.name) ||
           (subject.name.starts_with(kInBuffer) && subject.index == buffer.resource);
}

class OverviewView final : public ModelView<Model> {
public:
    OverviewView() : ModelView(build) {}
    bool appliesTo(const Scene& /*scene*/) const override { return true; }

private:
    void draw(const Model& model, const Frame& frame) override {
        using enum LegendItem::Mark;
        summary(model.sentence);
        if (!model.shader->resources.empty() || !model.layouts.empty())
            legend({{hueAt(0), "part, resource or variable"},
                    {hueAt(0), "never read", Faint},
                    kPaddingLegend,
                    {Role::FaintText, "free registers", DashedLine}});
        canvas(frame, "overview", [&](Size room) { return layOut(model, room); });
    }

    void drawDetails(const Model& model, const Frame& frame) override {
        const auto offerCopy = [&](const dxil::ConstantBuffer& buffer) {
            if (isAbout(frame.selected, buffer) && !buffer.variables.empty())
                copyButton("Copy as C struct", [&] { return dxil::toCStruct(buffer); });
        };
        llvm::for_each(model.buffers, offerCopy);
        llvm::for_each(model.layouts, offerCopy);
        if (frame.selected.kind == Subject::Kind::Resource && button("Show its uses"))
            frame.request(ShowView{"code"});
    }
};

}  // namespace
}  // namespace dxlens::ui::overview

namespace dxlens::ui {

std::unique_ptr<View> makeOverviewView() {
    return std::make_unique<overview::OverviewView>();
}

}  // namespace dxlens::ui
