#include "core/support/files.h"
#include "ui/views/code/focus.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/listing.h"
#include "ui/widgets/search.h"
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

std::string sentenceOf(const Model& model) {
    const std::string size =
        text("{} in {} of {}", counted(model.instructionLines.size(), "instruction"),
             counted(model.blockLines.size(), "block"), counted(model.functions.size(), "function"));
    return model.sources.empty() ? size + '.'
                                 : text("{}, from {} of HLSL.", size, counted(model.linesBySource.size(), "line"));
}

/// The IR, then each file of HLSL.
std::vector<SearchedText> textsOf(const Model& model) {
    std::vector<SearchedText> texts = {
        {model.lines.size(), [&](size_t line) -> std::string_view { return model.lines[line].text; }}};
    for (const dxil::SourceFile& file : model.sources.files)
        texts.push_back({file.lines.size(), [&](size_t line) -> std::string_view { return file.lines[line]; }});
    return texts;
}

/// A hovered instruction lights only its HLSL line, or the IR would flicker under the mouse.
bool marksIr(const Subject& hovered) {
    return hovered && !hovered.asInstruction();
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
        if (isNewModel || frame.hovered != hovered_) {
            if (marksIr(hovered_) || marksIr(frame.hovered))
                irMarks_.reset();
            hovered_ = frame.hovered;
            hoverFocus_ = focusOn(model, hovered_);
        }
        if (isNewModel || wasAway || frame.selected != selected_) {
            selected_ = frame.selected;
            focus_ = focusOn(model, selected_);
            irMarks_.reset();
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
        moveTo(model, model.headerLineOf(function));
        source_ = start.source.value_or(SourceKey{});
        if (std::exchange(shownPath_, model.shader->path) != model.shader->path && !hasChosenBeside_)
            beside_ = model.sources.empty() ? Beside::Graph : Beside::Hlsl;
        search_.findMatches(textsOf(model));
    }

    void moveTo(const Model& model, size_t line) {
        irReveal_ = line;
        if (model.lines[line].function)
            function_ = model.lines[line].function;
    }

    /// At the first match, the HLSL shows its own first one too, which comes only after all those of the IR.
    void showMatch(const Model& model) {
        irMarks_.reset();
        const std::optional<Search::Match> current = search_.current();
        if (!current)
            return;
        const auto inHlsl = std::ranges::find_if(search_.matches(), &Search::Match::text);
        std::optional<Search::Match> beside = current;
        if (current->text == 0) {
            moveTo(model, current->line);
            const bool isFirst = current->line == search_.matches().front().line;
            beside = isFirst && inHlsl != search_.matches().end() ? std::optional(*inHlsl) : std::nullopt;
        } else {
            beside_ = Beside::Hlsl;
        }
        if (beside) {
            source_ = SourceKey(beside->text - 1, beside->line + 1);
            revealsBeside_ = true;
        }
    }

    void drawToolbar(const Model& model) {
        if (search_.draw(textsOf(model)))
            showMatch(model);
        if (model.functions.size() > 1) {
            sameLineOrWrap();
            if (size_t chosen = std::ranges::find(model.functions, function_) - model.functions.begin();
                dropdown("Function\t", chosen, model.functionNames))
                moveTo(model, model.headerLineOf(model.functions[chosen]));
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

    const std::map<size_t, Color>& irMarks() {
        if (irMarks_)
            return *irMarks_;
        std::map<size_t, Color>& marks = irMarks_.emplace(focus_.irMarks);
        search_.addMarks(0, marks);
        if (marksIr(hovered_))
            marks.insert(hoverFocus_.irMarks.begin(), hoverFocus_.irMarks.end());
        return marks;
    }

    void drawIr(const Model& model, const Frame& frame) {
        const float share = beside_ == Beside::Nothing ? 0 : beside_ == Beside::Graph ? 0.6F : 0.5F;
        Subject pointedAt;
        const std::optional<size_t> clicked =
            listing({.name = "ir",
                     .lineCount = model.lines.size(),
                     .widestLine = model.widestLine,
                     .width = std::floor(ImGui::GetContentRegionAvail().x * share),
                     .reveal = irReveal_,
                     .marks = &irMarks()},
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
        search_.addMarks(file + 1, marks);
        const auto reveal =
            revealsBeside_ && source_.second > 0 ? std::optional<size_t>(source_.second - 1) : std::nullopt;
        const Listing source{.name = "hlsl",
                             .lineCount = lines.size(),
                             .widestLine = model.widestSourceLines[file],
                             .reveal = reveal,
                             .marks = &marks};
        const auto clicked = listing(source, [&](size_t line, Rect rect) {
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
        listing({.name = "spirv", .lineCount = model.spirv.size(), .widestLine = model.widestSpirvLine},
                [&](size_t line, Rect rect) { drawCode({rect.x, rect.y}, model.spirv[line], Language::Spirv); });
    }

    void drawDetails(const Model& model, const Frame& frame) override {
        if (frame.modelVersion != modelVersion_)
            return;
        if (selected_.asInstruction()) {
            drawLinks(model, frame, "Operands", kDefinitionMark);
            drawLinks(model, frame, "Uses", kUseMark);
        } else {
            drawLinks(model, frame, "Instructions", kRelatedMark);
        }
    }

    /// To the first instructions that the selection marks in one colour.
    void drawLinks(const Model& model, const Frame& frame, std::string_view title, Color color) const {
        constexpr size_t kMostLinks = 24;
        size_t count = 0;
        for (const auto& [number, mark] : focus_.irMarks) {
            const CodeLine& line = model.lines[number];
            if (mark != color || !line.instruction)
                continue;
            if (count == 0)
                heading(title);
            if (listItem(text("{} {}\t{}", title, count, llvm::StringRef(line.text).trim().str()), false))
                frame.request(ShowInstruction{line.instruction});
            nameLastItem(text("{}/{}", title, count));
            if (++count == kMostLinks)
                return;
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
    Search search_;
    /// Those of the selection, the search and the hover. There can be one for each line, so they last until one
    /// changes.
    std::optional<std::map<size_t, Color>> irMarks_;
};

}  // namespace
}  // namespace dxlens::ui::code

namespace dxlens::ui {

std::unique_ptr<View> makeCodeView() {
    return std::make_unique<code::CodeView>();
}

}  // namespace dxlens::ui
