#include "core/patch/passes/records/patch_records.h"
#include "core/raytracing/record_members.h"
#include "core/support/files.h"
#include "ui/views/records/pictures.h"
#include "ui/views/records/state_editor.h"
#include "ui/views/run/record_arguments.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/Hashing.h>

namespace dxlens::ui {
namespace {

using raytracing::Record;
using raytracing::TableKind;

/// The two lines of controls between the records and the tables, and the tables' margins.
constexpr float kRayControlsHeight = 80;
/// With less than this left for the records, the tables are only on their own page.
constexpr float kLeastRecordsHeight = 380;

// DXR reads only the low bits of these indices.
constexpr uint32_t kMost4Bits = 0xF;
constexpr uint32_t kMost16Bits = 0xFFFF;
constexpr uint32_t kMost24Bits = 0xFFFFFF;

TableRow dumpRow(const RecordsModel& model, size_t row) {
    const DumpRow place = model.dumpRows[row];
    const raytracing::DumpedRecord& record = model.dump.records[place.record];
    const raytracing::DumpedField field =
        record.fields.empty() ? raytracing::DumpedField{"identifier", 0, "all zeros"} : record.fields[place.field];
    const bool isFirst = place.field == 0;
    Explanation why{
        text("{} of record {}", field.name, place.record),
        {{"Export", record.name}, {"Byte in the dump", std::to_string(record.offset + field.offset)}},
        {text("The record starts at byte {}, and this field {} bytes into it.", record.offset, field.offset),
         "Value: " + field.value}};
    return {{isFirst ? text("{}: {}", place.record, record.name) : "", field.name, std::to_string(field.offset),
             field.warning.empty() ? field.value : text("{} ({})", field.value, field.warning)},
            Subject::other("dumped field", row),
            [why = std::move(why)] { return why; },
            isFirst && record.record ? hueOf(record.name) : Color(),
            field.warning.empty() ? Role::Text : Role::Warning};
}

class RecordsView final : public ModelView<RecordsModel, RecordsOptions> {
public:
    RecordsView() : ModelView(buildRecordsModel) {}

    bool appliesTo(const Scene& scene) const override {
        return std::ranges::any_of(scene.shader().entries, dxil::isRayTracing, &dxil::EntryPoint::stage);
    }

    void enter(const Scene& scene) override {
        if (firstPath_ == scene.originals.front()->path)
            return;
        firstPath_ = scene.originals.front()->path;
        options = {};
        orders_ = {};
        callSite_.reset();
        ray_ = {};
        revealedEntry_ = scene.activeEntry;
    }

private:
    enum class Page : uint8_t { Layout, Tables, Dump, StateObject };

    void draw(const RecordsModel& model, const Frame& frame) override {
        editor_.applyChosenFiles(frame);
        options.draft = frame.stateDraft ? std::optional(*frame.stateDraft) : std::nullopt;
        summary(model.sentence);
        for (const std::string& problem : model.problems)
            banner(problem, Role::Error);
        segmented("Page\t", page_, {"Layout", "Tables", "Dumped table", "State object"});
        switch (page_) {
        case Page::Layout: return drawLayout(model, frame);
        case Page::Tables: return drawTables(model, frame);
        case Page::Dump: return drawDump(model, frame);
        case Page::StateObject: return editor_.draw(model, frame);
        }
    }

    void drawLayout(const RecordsModel& model, const Frame& frame) {
        sameLineOrWrap();
        copyButton("Copy C structs", [&] { return raytracing::tableStructs(model.state, model.tables); });
        if (model.state.subobjects.empty()) {
            banner("This library has no subobjects, so its records show no arguments yet.", Role::Warning);
            if (link("Give its local root signatures and hit groups"))
                page_ = Page::StateObject;
        }
        if (std::ranges::count(frame.scene.shader().resources, patch::kTableSpace, &dxil::Resource::space) != 0)
            banner("This library is patched: its shaders load these arguments from the tables themselves.",
                   Role::Accent);
        legend({{Role::Neutral, "identifier"},
                {Role::Accent, "argument"},
                {Role::Accent, "unused", LegendItem::Mark::Faint},
                kPaddingLegend,
                {Role::DimText, "feeds", LegendItem::Mark::Line},
                {Role::Error, "not bound"}});
        const float tablesHeight = shaderTablesHeight(model) + kRayControlsHeight;
        const bool hasRoomForTables = ImGui::GetContentRegionAvail().y / px(1) - tablesHeight >= kLeastRecordsHeight;
        CanvasOptions recordsCanvas{.leaveBelow = hasRoomForTables ? tablesHeight : 0};
        if (const Record* record = selectedRecord(model, frame); record && frame.selected != revealed_)
            recordsCanvas.reveal = model.ownerOf(*record).name;
        revealed_ = frame.selected;
        if (const dxil::EntryPoint* entry = frame.scene.entry(); entry && revealedEntry_ != frame.scene.activeEntry) {
            if (const Record* record = model.findRecord(entry->name))
                recordsCanvas.reveal = model.ownerOf(*record).name;
            revealedEntry_ = frame.scene.activeEntry;
        }
        canvas(frame, "records", [&](Size room) { return layOutRecords(model, room); }, recordsCanvas);
        if (hasRoomForTables)
            drawTables(model, frame);
    }

    void drawTables(const RecordsModel& model, const Frame& frame) {
        drawRayControls(model);
        const uint64_t revision = llvm::hash_combine(ray_.rayContribution, ray_.multiplier, ray_.geometry,
                                                     ray_.instanceContribution, ray_.missIndex, ray_.callableIndex);
        canvas(frame, "shader tables", [&](Size room) { return layOutShaderTables(model, ray_, room); },
               {.revision = revision});
    }

    void drawRayControls(const RecordsModel& model) {
        if (!model.callSites.empty()) {
            const bool isUnset = !callSite_ || *callSite_ >= model.callSites.size();
            if (isUnset)
                callSite_ = 0;
            if (dropdown("Call", *callSite_, model.callLabels) || isUnset)
                ray_ = model.callSites[*callSite_].applyTo(ray_);
            sameLineOrWrap();
        }
        stepper("Miss", ray_.missIndex, 0, kMost16Bits);
        if (!model.tables[TableKind::Callable].entries.empty()) {
            sameLineOrWrap();
            stepper("Callable", ray_.callableIndex, 0, UINT32_MAX);
        }
        stepper("Contribution", ray_.rayContribution, 0, kMost4Bits);
        sameLineOrWrap();
        stepper("Multiplier", ray_.multiplier, 0, kMost4Bits);
        sameLineOrWrap();
        stepper("Geometry", ray_.geometry, 0, kMost24Bits);
        sameLineOrWrap();
        stepper("Instance", ray_.instanceContribution, 0, kMost24Bits);
        tooltip("The instance's InstanceContributionToHitGroupIndex.");
    }

    void drawDump(const RecordsModel& model, const Frame& frame) {
        sameLineOrWrap();
        if (button("Load dump…"))
            frame.request(ChooseFile{
                .title = "Open a dumped shader table", .use = [this](const std::string& path) -> Expected<std::string> {
                    DXLENS_ASSIGN(ByteBuffer bytes, readFile(path));
                    options.dump = std::make_shared<const DumpFile>(DumpFile{path, std::move(bytes)});
                    return "Loaded " + fileName(path);
                }});
        sameLineOrWrap();
        segmented("Table", options.dumpedTable, {"raygen", "miss", "hit", "callable"});
        drawTableChoices(options.dumpedTable);
        for (const std::string& note : model.dump.notes)
            banner(note, Role::Warning);
        if (model.dumpRows.empty())
            return emptyState("No table is loaded", "Save a shader table's bytes from your application or a capture, "
                                                    "from its first record on, and load them here.");
        table(frame, "dump", {{"Record", 170}, {"Field", 150}, {"Offset", 56}, {"Value", 0, true}},
              model.dumpRows.size(), [&](size_t row) { return dumpRow(model, row); });
    }

    void drawTableChoices(TableKind kind, std::string_view scope = {}) {
        raytracing::TableChoices& choices = options.tables[kind];
        std::string& order = orders_[static_cast<size_t>(kind)];
        const auto named = [&](std::string_view caption) {
            return scope.empty() ? std::string(caption) : text("{}\t{}", scope, caption);
        };
        if (textField(named("Order"), order, 200, "exports, with commas"))
            choices.order = raytracing::splitNames(order);
        sameLineOrWrap();
        std::vector<std::string> strides = {"smallest"};
        for (uint32_t stride = 0; stride <= raytracing::kMaxRecordBytes; stride += raytracing::kRecordAlignment)
            strides.push_back(std::to_string(stride));
        size_t chosen = choices.stride ? *choices.stride / raytracing::kRecordAlignment + 1 : 0;
        if (dropdown(named("Stride"), chosen, strides))
            choices.stride =
                chosen == 0 ? std::nullopt : std::optional<uint32_t>((chosen - 1) * raytracing::kRecordAlignment);
    }

    static const Record* selectedRecord(const RecordsModel& model, const Frame& frame) {
        return frame.selected.kind == Subject::Kind::Export ? model.findRecord(frame.selected.name) : nullptr;
    }

    void drawDetails(const RecordsModel& model, const Frame& frame) override {
        for (const TableKind kind : raytracing::kTableKinds) {
            if (frame.selected == tableSubject(kind)) {
                heading("As the application fills it");
                drawTableChoices(kind, "table");
            }
        }
        const Record* record = selectedRecord(model, frame);
        if (!record)
            return;
        copyButton("Copy C struct", [&] { return raytracing::recordStructs(model.state, {record, 1}); });
        if (const auto order = raytracing::suggestOrder(raytracing::parametersOf(model.state, model.ownerOf(*record))))
            copyButton("Copy the better order", [&] { return order->hlsl; });
        arguments_.draw(frame, model.ownerOf(*record).name);
    }

    Page page_ = Page::Layout;
    StateEditor editor_;
    RecordArguments arguments_;
    std::string firstPath_;  ///< tells a new pipeline from a new scene of the same one
    std::array<std::string, raytracing::kTableKinds.size()> orders_;
    std::optional<size_t> callSite_;
    raytracing::RayIndices ray_;
    Subject revealed_;
    size_t revealedEntry_ = 0;
};

}  // namespace

std::unique_ptr<View> makeRecordsView() {
    return std::make_unique<RecordsView>();
}

}  // namespace dxlens::ui
