#include "ui/views/records/state_editor.h"

#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using raytracing::ApplicationState;
using raytracing::Scope;
using raytracing::ScopedSubobject;
using raytracing::Subobject;
using raytracing::SubobjectKind;
using Subobjects = std::vector<Subobject>;

constexpr std::string_view kSubobjectSubject = "subobject";
constexpr std::string_view kNone = "none";
constexpr size_t kMostFindingsShown = 3;

void chooseName(std::string_view control, std::string& chosen, std::vector<std::string> names) {
    names.insert(names.begin(), std::string(kNone));
    size_t position = (std::ranges::find(names, chosen) - names.begin()) % names.size();
    dropdown(control, position, names);
    chosen = position == 0 ? "" : names[position];
}

std::vector<std::string> shadersOf(const RecordsModel& model, dxil::Stage stage) {
    std::vector<std::string> names;
    for (const raytracing::Export& item : model.state.exports)
        if (item.entry && item.entry->stage == stage)
            names.push_back(item.name);
    return names;
}

std::string scopeName(const RecordsModel& model, Scope scope) {
    if (scope.kind == Scope::Kind::Collection)
        return model.application.collections[scope.index].name;
    if (scope.kind == Scope::Kind::Pipeline)
        return "application";
    return model.state.libraries.size() == 1 ? "library" : fileName(model.state.fileOf(scope));
}

Explanation explainSubobject(const RecordsModel& model, size_t index) {
    const ScopedSubobject& subobject = model.state.subobjects[index];
    Explanation why{
        subobject.name,
        {{"Kind", std::string(raytracing::nameOf(subobject.kind))}, {"Declared in", scopeName(model, subobject.scope)}},
        {raytracing::toHlsl(subobject)}};
    if (const std::optional<raytracing::Role> role = raytracing::roleOf(subobject.kind)) {
        const auto count = std::ranges::count_if(model.state.exports, [&](const raytracing::Export& item) {
            return model.state.associated(item, *role) == &subobject;
        });
        why.facts.push_back({"Applies to", counted(count, "export")});
    }
    return why;
}

/// A new subobject takes the place of one with its name; associations add up.
void addTo(ApplicationState& state, const Subobjects& added) {
    for (const Subobject& subobject : added) {
        std::erase_if(state.subobjects, [&](const Subobject& old) {
            return subobject.kind == SubobjectKind::Association ? old == subobject : old.name == subobject.name;
        });
        state.subobjects.push_back(subobject);
    }
}

const Subobject* selectedOwnSubobject(const RecordsModel& model, const Frame& frame) {
    if (!frame.selected.isOther(kSubobjectSubject) || frame.selected.index >= model.state.subobjects.size())
        return nullptr;
    const ScopedSubobject& subobject = model.state.subobjects[frame.selected.index];
    return subobject.scope.kind == Scope::Kind::Pipeline ? &subobject : nullptr;
}

void drawSubobjects(const RecordsModel& model, const Frame& frame) {
    const std::vector<Finding>& findings = model.state.findings;
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostFindingsShown)))
        banner(finding.message, finding.severity == Severity::Error ? Role::Error : Role::Warning);
    if (model.state.subobjects.empty())
        return emptyState("No subobjects yet",
                          "Add them above, or open the files that your application builds them from.");
    table(frame, "subobjects", {{"Name", 150}, {"Declared in", 100}, {"HLSL", 0, true}}, model.state.subobjects.size(),
          [&](size_t index) {
              const ScopedSubobject& subobject = model.state.subobjects[index];
              return TableRow{{subobject.name, scopeName(model, subobject.scope), raytracing::toHlsl(subobject)},
                              Subject::other(kSubobjectSubject, index),
                              [&model, index] { return explainSubobject(model, index); }};
          });
}

}  // namespace

void StateEditor::applyChosenFiles(const Frame& frame) {
    if (chosenInputs_)
        frame.request(SetApplicationFiles{*std::exchange(chosenInputs_, std::nullopt)});
}

void StateEditor::chooseInput(const Frame& frame, std::string title, std::string project::ApplicationFiles::* field) {
    frame.request(ChooseFile{.title = std::move(title),
                             .use = [this, field, inputs = frame.scene.applicationFiles](
                                        const std::string& path) mutable -> Expected<std::string> {
                                 inputs.*field = path;
                                 DXLENS_TRY(inputs.load().takeError());
                                 chosenInputs_ = inputs;
                                 return "Using " + fileName(path);
                             }});
}

void StateEditor::drawFiles(const Frame& frame) {
    const project::ApplicationFiles& inputs = frame.scene.applicationFiles;
    const std::string_view unsaved = frame.stateDraft ? "Save or discard your changes first." : "";
    if (button("Open state object…", unsaved))
        chooseInput(frame, "Open a state-object file", &project::ApplicationFiles::stateObjectFile);
    sameLineOrWrap();
    if (button("Open local root signature…", unsaved))
        chooseInput(frame, "Open a local root signature, serialized or as text",
                    &project::ApplicationFiles::localRootSignatureFile);
    sameLineOrWrap();
    if (!frame.stateDraft) {
        const bool hasFiles = !inputs.empty();
        if (button("Close files", hasFiles ? "" : "No file is open."))
            frame.request(SetApplicationFiles{});
        return;
    }
    if (primaryButton("Save and apply…"))
        frame.request(SaveStateDraft{});
    tooltip("Until then, only this view shows your changes.");
    sameLineOrWrap();
    if (button("Discard changes"))
        frame.request(SetStateDraft{});
}

Expected<Subobjects> StateEditor::drawRootSignatureForm() {
    textField("Name", name_, 150);
    sameLineOrWrap();
    textField("Exports", exports_, 260, "all, or names with commas");
    textField("Root signature\t", rootSignature_, 0,
              "RootConstants(num32BitConstants=4, b0, space=1), SRV(t0, space=1)");
    DXLENS_ASSIGN(rootsig::RootSignature signature, rootsig::parseRootSignature(rootSignature_));
    if (name_.empty())
        return failure("Give it a name.");
    Subobjects subobjects = {
        raytracing::rootSignatureSubobject(name_, std::move(signature), form_ == Form::LocalRootSignature)};
    if (std::vector<std::string> exports = raytracing::splitNames(exports_); !exports.empty())
        subobjects.push_back(raytracing::associationSubobject(name_, std::move(exports)));
    return subobjects;
}

Expected<Subobjects> StateEditor::drawHitGroupForm(const RecordsModel& model) {
    textField("Name", name_, 150);
    sameLineOrWrap();
    chooseName("Closest hit", hitGroup_.closestHit, shadersOf(model, dxil::Stage::ClosestHit));
    sameLineOrWrap();
    chooseName("Any hit", hitGroup_.anyHit, shadersOf(model, dxil::Stage::AnyHit));
    sameLineOrWrap();
    chooseName("Intersection", hitGroup_.intersection, shadersOf(model, dxil::Stage::Intersection));
    hitGroup_.isProcedural = !hitGroup_.intersection.empty();
    if (name_.empty())
        return failure("Give it a name.");
    return Subobjects{{.kind = SubobjectKind::HitGroup, .name = name_, .hitGroup = hitGroup_}};
}

Expected<Subobjects> StateEditor::drawAssociationForm(const RecordsModel& model) {
    std::vector<std::string> names;
    for (const Subobject& subobject : model.state.subobjects)
        if (raytracing::roleOf(subobject.kind))
            names.push_back(subobject.name);
    chooseName("Subobject", associated_, std::move(names));
    sameLineOrWrap();
    textField("Exports", exports_, 260, "all, or names with commas");
    if (associated_.empty())
        return failure("Choose a subobject.");
    return Subobjects{raytracing::associationSubobject(associated_, raytracing::splitNames(exports_))};
}

Expected<Subobjects> StateEditor::drawForm(const RecordsModel& model) {
    segmented("Add\t", form_, {"Local root signature", "Global root signature", "Hit group", "Association", "Configs"});
    if (form_ == Form::HitGroup)
        return drawHitGroupForm(model);
    if (form_ == Form::Association)
        return drawAssociationForm(model);
    if (form_ != Form::Configs)
        return drawRootSignatureForm();
    stepper("Payload bytes", payloadBytes_, 0, 1 << 16);
    sameLineOrWrap();
    stepper("Attribute bytes", attributeBytes_, 0, 32);
    sameLineOrWrap();
    stepper("Recursion depth", recursionDepth_, 0, 31);
    return Subobjects{
        {.kind = SubobjectKind::ShaderConfig,
         .name = "shader_config",
         .maxPayloadBytes = payloadBytes_,
         .maxAttributeBytes = attributeBytes_},
        {.kind = SubobjectKind::PipelineConfig, .name = "pipeline_config", .maxRecursionDepth = recursionDepth_}};
}

void StateEditor::draw(const RecordsModel& model, const Frame& frame) {
    const auto edit = [&](const auto& change) {
        auto draft = std::make_shared<ApplicationState>(frame.stateDraft ? *frame.stateDraft : model.application);
        change(*draft);
        frame.request(SetStateDraft{std::move(draft)});
    };
    drawFiles(frame);
    heading("Add a subobject");
    Expected<Subobjects> added = drawForm(model);
    const std::string obstacle = added ? "" : messageOf(added.takeError());
    if (primaryButton("Add subobject", obstacle))
        edit([&](ApplicationState& state) { addTo(state, *added); });
    sameLineOrWrap();
    const Subobject* selected = selectedOwnSubobject(model, frame);
    if (button("Remove selected", selected ? "" : "Select one of the application's subobjects below.")) {
        edit([&](ApplicationState& state) { std::erase(state.subobjects, *selected); });
        frame.request(Select{});
    }
    if (!obstacle.empty()) {
        sameLineOrWrap();
        paragraph(obstacle, Role::DimText);
    }
    heading("Subobjects");
    drawSubobjects(model, frame);
}

}  // namespace dxlens::ui
