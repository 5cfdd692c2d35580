#include "core/support/files.h"
#include "ui/view.h"
#include "ui/views/code/focus.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/listing.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui::code {
namespace {

enum class Beside : uint8_t { Hlsl, Graph, Spirv, Nothing };

struct CodeOptions {
    bool isRaw = false;
    bool wantsSpirv = false;
    friend bool operator==(const CodeOptions&, const CodeOptions&) = default;
};

Expected<Model> build(const Scene& scene, const CodeOptions& options) {
    Model model = buildModel(scene.shader(), scene.original(), options.isRaw);
    if (options.wantsSpirv)
        addSpirv(model, scene.entry());
    return model;
}

size_t widestOf(const std::vector<std::string>& lines) {
    return lines.empty() ? 0 : std::ranges::max(lines, {}, &std::string::size).size();
}

std::string sentenceOf(const Model& model) {
    const std::string size =
        text("{} in {} of {}", counted(model.instructionLines.size(), "instruction"),
             counted(model.blockLines.size(), "block"), counted(model.functions.size(), "function"));
    return model.sources.empty() ? size
                                 : text("{}, from {} of HLSL", size, counted(model.linesBySource.size(), "line"));
}

/// Gives what the word under the mouse stands for.
Subject drawIrLine(const Model& model, const CodeLine& line, Rect rect) {
    Context::current().drawnText.push_back(line.text);
    const bool isHovered = ImGui::IsItemHovered();
    const Point mouse = {ImGui::GetMousePos().x, ImGui::GetMousePos().y};
    Subject pointedAt;
    float left = rect.x;
    for (const auto [word, role] :
         tokenize(std::string_view(line.text).substr(0, kMostDrawnCharacters), Language::Ir)) {
        if (left > rect.right())
            break;
        const Subject name = role == Role::Keyword ? referentOf(model, line, word) : Subject{};
        const Color color =
            name ? hueOf(name.kind == Subject::Kind::Semantic ? text("{}{}", name.name, name.index) : name.name) : role;
        const Rect place = {left, rect.y, drawToken({left, rect.y}, word, color), rect.height};
        left = place.right();
        if (isHovered && place.contains(mouse))
            if (pointedAt = referentOf(model, line, word); pointedAt)
                fillRect({place.x, place.bottom() - px(1), place.width, 1}, color);
        if (word.starts_with('%') && line.instruction)
            nameRect(text("ir/{}/{}", &line - model.lines.data(), word), place);
    }
    return pointedAt;
}

class CodeView final : public ModelView<Model, CodeOptions> {
public:
    CodeView() : ModelView(build) {}
    bool appliesTo(const Scene& scene) const override { return !scene.shader().module.functions().empty(); }

private:
    void draw(const Model& model, const Frame& frame) override {
        if (model.functions.empty())
            return emptyState("There is no code", "This module only declares functions.");
        follow(model, frame);
        summary(sentenceOf(model));
        drawToolbar(model);
        using enum LegendItem::Mark;
        if (beside_ == Beside::Graph)
            legend({{Role::Success, "if true", Line},
                    {Role::Warning, "if false", Line},
                    {Role::Neutral, "always", Line},
                    {Role::Neutral, "back into a loop", DashedLine}});
        else
            legend({{Role::Accent, "selected"},
                    {Role::Success, "its operands"},
                    {Role::Keyword, "its uses"},
                    {Role::Warning, "found"}});
        drawIr(model, frame);
        if (beside_ != Beside::Nothing) {
            ImGui::SameLine(0, px(6));
            ImGui::BeginChild("beside");
            if (beside_ == Beside::Hlsl)
                drawHlsl(model, frame);
            else if (beside_ == Beside::Graph)
                drawGraph(model, frame);
            else
                drawSpirv(model);
            ImGui::EndChild();
        }
        irReveal_.reset();
        revealsBeside_ = false;
    }

    /// Keeps the marks and the scroll positions in step with the model, the selection and the hover.
    void follow(const Model& model, const Frame& frame) {
        const bool isNewModel = std::exchange(modelVersion_, frame.modelVersion) != frame.modelVersion;
        const bool wasAway = std::exchange(lastFrame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount();
        if (isNewModel)
            startAtEntry(model, frame.scene);
        if (isNewModel || frame.hovered != hovered_)
            hoverFocus_ = focusOn(model, hovered_ = frame.hovered);
        if (isNewModel || wasAway || frame.selected != selected_) {
            focus_ = focusOn(model, selected_ = frame.selected);
            revealsBeside_ = true;
            if (focus_.irLine)
                moveTo(model, *focus_.irLine);
            if (focus_.source)
                source_ = *focus_.source;
        }
        if (frame.wantsExplanation && frame.selected.asInstruction() && focus_.irLine)
            frame.request(Explain{explainInstruction(model, frame.selected.asInstruction())});
        else if (frame.wantsExplanation && focus_.irLine && frame.selected.kind != Subject::Kind::Other)
            frame.request(Explain{{frame.selected.name, {{"Marked lines", std::to_string(focus_.irMarks.size())}}}});
    }

    void startAtEntry(const Model& model, const Scene& scene) {
        const dxil::EntryPoint* entry = scene.entry();
        const ir::FunctionId function = entry && entry->function ? entry->function : model.functions.front();
        const ir::BlockId first = model.shader->module[function].blocks.front();
        const Focus start = focusOn(model, Subject::other("block", first.index));
        moveTo(model, model.blockLines.at(first) - 1);
        source_ = start.source.value_or(SourceKey{});
        if (std::exchange(shownPath_, model.shader->path) != shownPath_ && beside_ <= Beside::Graph &&
            !hasChosenBeside_)
            beside_ = model.sources.empty() ? Beside::Graph : Beside::Hlsl;
        findMatches(model);
    }

    void moveTo(const Model& model, size_t line) {
        irReveal_ = line;
        if (model.lines[line].function)
            function_ = model.lines[line].function;
    }

    void findMatches(const Model& model) {
        matches_.clear();
        match_ = 0;
        for (size_t line = 0; line < model.lines.size() && !search_.empty(); ++line)
            if (llvm::StringRef(model.lines[line].text).contains_insensitive(search_))
                matches_.push_back(line);
    }

    void drawSearch(const Model& model) {
        if (std::exchange(keepsSearching_, false) ||
            ImGui::Shortcut(ImGuiMod_Ctrl | ImGuiKey_F, ImGuiInputFlags_RouteGlobal))
            ImGui::SetKeyboardFocusHere();
        bool hasMoved = textField("Search\t", search_, 150, "Search (Ctrl+F)");
        keepsSearching_ = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Enter);
        if (hasMoved)
            findMatches(model);
        if (search_.empty())
            return;
        const bool isStepped = keepsSearching_ || ImGui::IsKeyPressed(ImGuiKey_F3);
        const std::string_view whyNot = matches_.empty() ? "Nothing matches." : "";
        ImGui::SameLine(0, px(2));
        const bool goesBack = button("Search\t←", whyNot) || (isStepped && ImGui::GetIO().KeyShift);
        ImGui::SameLine(0, px(2));
        const bool goesOn = button("Search\t→", whyNot) || isStepped;
        if (!matches_.empty() && (goesBack || goesOn || hasMoved)) {
            match_ = (match_ + (goesBack ? matches_.size() - 1 : goesOn ? 1 : 0)) % matches_.size();
            moveTo(model, matches_[match_]);
        }
        ImGui::SameLine();
        label(matches_.empty() ? "no match" : text("{} of {}", match_ + 1, matches_.size()), Role::DimText);
    }

    void drawToolbar(const Model& model) {
        drawSearch(model);
        if (model.functions.size() > 1) {
            std::vector<std::string> names;
            for (const ir::FunctionId function : model.functions)
                names.emplace_back(dxil::unmangled(model.shader->module.nameOf(function)));
            sameLineOrWrap();
            if (size_t chosen = std::ranges::find(model.functions, function_) - model.functions.begin();
                dropdown("Function\t", chosen, names))
                moveTo(model, model.blockLines.at(model.shader->module[model.functions[chosen]].blocks.front()) - 1);
        }
        sameLineOrWrap();
        toggle("Raw IR", options.isRaw);
        sameLineOrWrap();
        if (segmented("Beside\t", beside_, {"HLSL", "Graph", "SPIR-V", "IR only"}))
            hasChosenBeside_ = revealsBeside_ = true;
        options.wantsSpirv = beside_ == Beside::Spirv;
        sameLineOrWrap();
        copyButton("Copy", [&] {
            return llvm::join(
                llvm::map_range(model.lines, [](const CodeLine& line) -> llvm::StringRef { return line.text; }), "\n");
        });
    }

    void drawIr(const Model& model, const Frame& frame) {
        std::map<size_t, Color> marks = focus_.irMarks;
        if (!matches_.empty())
            marks[matches_[match_]] = kMatchMark.faded(2);
        for (const size_t line : matches_)
            marks.try_emplace(line, kMatchMark);
        if (!hovered_.asInstruction())
            marks.insert(hoverFocus_.irMarks.begin(), hoverFocus_.irMarks.end());
        const float share = beside_ == Beside::Nothing ? 0 : beside_ == Beside::Graph ? 0.6F : 0.5F;
        Subject pointedAt;
        const std::optional<size_t> clicked =
            listing({"ir", model.lines.size(), model.widestLine, std::floor(ImGui::GetContentRegionAvail().x * share),
                     irReveal_, &marks},
                    [&](size_t number, Rect rect) {
                        const CodeLine& line = model.lines[number];
                        if (const Subject subject = drawIrLine(model, line, rect))
                            pointedAt = subject;
                        if (line.instruction && isPointingAt(rect))
                            frame.request(Hover{Subject::instruction(line.instruction)});
                    });
        if (pointedAt)
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (clicked && pointedAt.asInstruction())
            frame.request(ShowInstruction{pointedAt.asInstruction()});
        else if (clicked && (pointedAt || model.lines[*clicked].instruction))
            frame.request(Select{pointedAt ? pointedAt : Subject::instruction(model.lines[*clicked].instruction)});
    }

    static bool isPointingAt(Rect line) {
        return ImGui::IsItemHovered() && line.inset(0, -px(0.5F)).contains({line.x, ImGui::GetMousePos().y});
    }

    void drawHlsl(const Model& model, const Frame& frame) {
        const std::vector<dxil::SourceFile>& files = model.sources.files;
        if (model.sources.empty())
            return emptyState("No debug information",
                              "Compile with -Zi -Qembed_debug, or put the shader's PDB beside it.");
        if (files.size() > 1) {
            std::vector<std::string> names;
            for (const dxil::SourceFile& file : files)
                names.push_back(fileName(file.name));
            dropdown("File", source_.first, names);
        }
        const uint32_t file = source_.first;
        const std::vector<std::string>& lines = files[file].lines;
        if (lines.empty())
            return emptyState("The source is not embedded", files[file].name);
        std::map<size_t, Color> marks;
        for (const auto& [place, color] :
             {std::pair(hoverFocus_.source, kRelatedMark), std::pair(focus_.source, kSelectedMark)})
            if (place && place->first == file)
                marks[place->second - 1] = color;
        const auto reveal =
            revealsBeside_ && source_.second > 0 ? std::optional<size_t>(source_.second - 1) : std::nullopt;
        const auto clicked =
            listing({"hlsl", lines.size(), widestOf(lines), 0, reveal, &marks}, [&](size_t line, Rect rect) {
                const SourceKey place(file, line + 1);
                if (model.linesBySource.contains(place))
                    fillRect({rect.x - px(6), rect.y, px(2), rect.height}, soft(Role::Accent));
                drawCode({rect.x, rect.y}, lines[line], Language::Hlsl);
                if (isPointingAt(rect))
                    frame.request(Hover{subjectOf(place)});
            });
        if (const SourceKey place(file, clicked.value_or(0) + 1); clicked)
            frame.request(Select{subjectOf(place), explainSourceLine(model, place)});
    }

    void drawGraph(const Model& model, const Frame& frame) const {
        const ir::BlockId block = focus_.irLine ? model.lines[*focus_.irLine].block : ir::BlockId{};
        canvas(frame, "graph", [&](Size room) { return layOutGraph(model, function_, block, room); },
               {.revision = uint64_t{function_.index} << 32 | block.index,
                .reveal = revealsBeside_ && block ? "block/" + model.printer.label(block) : ""});
    }

    static void drawSpirv(const Model& model) {
        if (!model.spirvProblem.empty())
            return emptyState("It has no SPIR-V form", model.spirvProblem);
        listing({"spirv", model.spirv.size(), widestOf(model.spirv)},
                [&](size_t line, Rect rect) { drawCode({rect.x, rect.y}, model.spirv[line], Language::Spirv); });
    }

    void drawDetails(const Model& model, const Frame& frame) override {
        constexpr size_t kMostLinks = 24;
        if (frame.modelVersion != modelVersion_)
            return;
        for (const auto& [title, color] :
             {std::pair("Operands", kDefinitionMark), {"Uses", kUseMark}, {"Instructions", kRelatedMark}}) {
            size_t count = 0;
            for (const auto& [number, mark] : focus_.irMarks) {
                const CodeLine& line = model.lines[number];
                if (mark != color || !line.instruction || count == kMostLinks)
                    continue;
                if (count == 0)
                    heading(title);
                if (listItem(text("{} {}\t{}", title, count, llvm::StringRef(line.text).trim().str()), false))
                    frame.request(ShowInstruction{line.instruction});
                nameLastItem(text("{}/{}", title, count++));
            }
        }
    }

    Beside beside_ = Beside::Hlsl;
    bool hasChosenBeside_ = false;
    std::string shownPath_;
    uint64_t modelVersion_ = 0;
    int lastFrame_ = 0;
    Subject selected_;
    Subject hovered_;
    Focus focus_;
    Focus hoverFocus_;
    ir::FunctionId function_;
    SourceKey source_;  ///< the file in sight, and the line to scroll to
    std::optional<size_t> irReveal_;
    bool revealsBeside_ = false;
    std::string search_;
    std::vector<size_t> matches_;
    size_t match_ = 0;
    bool keepsSearching_ = false;
};

}  // namespace
}  // namespace dxlens::ui::code

namespace dxlens::ui {

std::unique_ptr<View> makeCodeView() {
    return std::make_unique<code::CodeView>();
}

}  // namespace dxlens::ui
