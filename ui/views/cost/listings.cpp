#include "ui/views/cost/panes.h"

#include "core/support/files.h"
#include "ui/views/cost/pictures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/listing.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui::cost_view {
namespace {

constexpr float kHeatWidth = 64;
constexpr float kHeatCountWidth = 40;
/// Where the text is not embedded, a damaged line number must not decide the listing's length.
constexpr size_t kMostBlankLines = 100'000;

/// One side's lines in one file.
struct FileHeat {
    size_t side = 0;
    const std::vector<std::string>* text = nullptr;
    llvm::ArrayRef<cost::LineCost> lines;

    const cost::LineCost* find(size_t number) const {
        const auto* found = std::ranges::lower_bound(lines, number, {}, &cost::LineCost::line);
        return found != lines.end() && found->line == number ? found : nullptr;
    }
};

uint64_t heatOf(const cost::LineCost& line) {
    return line.own.total() + line.inCalls;
}

/// The file of that name, or else the side's main file. The side must have lines.
FileHeat heatIn(const Model& model, size_t index, const std::string& name) {
    const measure::Side& side = model.sides[index];
    const std::vector<dxil::SourceFile>& files = side.sources->files;
    auto found = std::ranges::find(files, name, &dxil::SourceFile::name);
    if (found == files.end())
        found = llvm::find_if(files, [&](const dxil::SourceFile& one) { return fileName(one.name) == fileName(name); });
    const auto file = static_cast<uint32_t>(found == files.end() ? 0 : found - files.begin());
    const auto range = std::ranges::equal_range(side.lines.lines, file, {}, &cost::LineCost::file);
    return {index, &files[file].lines, {std::to_address(range.begin()), range.size()}};
}

void drawHeat(const cost::LineCost& line, Rect rect, uint64_t most) {
    const std::string count = std::to_string(heatOf(line));
    drawText({rect.x + px(kHeatCountWidth - 5) - ImGui::CalcTextSize(count.c_str()).x, rect.y}, count,
             line.own.total() > 0 ? Role::Text : Role::DimText);
    Rect bar = {rect.x + px(kHeatCountWidth), rect.y + px(3), 0, rect.height - px(7)};
    const auto next = [&](uint64_t instructions) {
        bar.x = bar.right();
        bar.width = std::max(px(1), px(kHeatWidth - 10) * static_cast<float>(instructions) / static_cast<float>(most));
        return bar;
    };
    for (const cost::KindInfo& info : cost::kKinds)
        if (line.own[info.kind] > 0)
            fillRect(next(line.own[info.kind]), colorOf(info.kind));
    if (line.inCalls > 0)
        outlineRect(next(line.inCalls), Role::FaintText);
}

Select selectionOfLine(const Model& model, std::span<const FileHeat> heats, size_t number) {
    Select selection{Subject::other("cost-line", number), {text("Line {}", number)}};
    for (const FileHeat& heat : heats) {
        const cost::LineCost* line = heat.find(number);
        std::vector<Fact>& facts = selection.explanation.facts;
        facts.push_back({model.compares() ? std::string(model.titleOf(heat.side)) : "Instructions",
                         line && line->own.total() > 0 ? cost::describe(line->own) : "none"});
        if (!line)
            continue;
        selection.subject = subjectOf(model, heat.side, line->first);
        if (line->inCalls > 0)
            facts.push_back({"In functions that it calls", std::to_string(line->inCalls)});
        facts.push_back({"Live values", std::to_string(line->peakLive)});
    }
    selection.explanation.reasons = {
        "Each instruction counts once, however often a loop runs it. An outlined bar "
        "stands for the functions that were inlined here, whose own lines count them too."};
    return selection;
}

/// One listing, with a column of bars for each of `heats`.
void drawHeatListing(const Model& model, const Frame& frame, std::span<const FileHeat> heats, uint64_t most,
                     float width, bool revealsHottest) {
    const FileHeat& last = heats.back();
    const std::vector<std::string>& source = *last.text;
    const std::string name = text("{}hlsl", model.prefixOf(last.side));
    Listing options{.name = name, .lineCount = source.size(), .width = width};
    for (const std::string& line : source)
        options.widestLine = std::max(options.widestLine, line.size() + 16 * heats.size());
    if (!last.lines.empty()) {
        options.lineCount = std::max(source.size(), std::min<size_t>(last.lines.back().line, kMostBlankLines));
        const auto* hottest = std::ranges::max_element(last.lines, {}, [](const auto& one) { return one.own.total(); });
        if (revealsHottest)
            options.reveal = std::max(hottest->line, 1U) - 1;
    }
    const auto clicked = listing(options, [&](size_t index, Rect rect) {
        for (const FileHeat& heat : heats) {
            if (const cost::LineCost* line = heat.find(index + 1))
                drawHeat(*line, rect, most);
            rect.x += px(kHeatCountWidth + kHeatWidth);
        }
        if (index < source.size())
            drawCode({rect.x, rect.y}, source[index], Language::Hlsl);
    });
    if (clicked)
        frame.request(selectionOfLine(model, heats, *clicked + 1));
}

float widthOfEach(size_t count) {
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1)) /
           static_cast<float>(count);
}

}  // namespace

void SourcePane::draw(const Model& model, const Frame& frame) {
    const measure::Side& now = model.now();
    std::vector<std::string> names;
    for (const cost::LineCost& line : now.lines.lines)
        if (const std::string& name = now.sources->files[line.file].name; names.empty() || names.back() != name)
            names.push_back(name);
    size_t chosen = llvm::is_contained(names, file_) ? llvm::find(names, file_) - names.begin() : 0;
    bool isFresh = std::exchange(modelVersion_, frame.modelVersion) != frame.modelVersion;
    if (names.size() > 1)
        isFresh = dropdown("Source file\t", chosen, names) || isFresh;
    file_ = names[chosen];

    std::vector<FileHeat> heats;
    uint64_t most = 1;
    for (size_t side = 0; side < model.sides.size(); ++side) {
        if (model.sides[side].lines.lines.empty())
            continue;
        for (const cost::LineCost& line : heats.emplace_back(heatIn(model, side, file_)).lines)
            most = std::max(most, heatOf(line));
    }
    const bool isOneText = heats.front().text == heats.back().text || *heats.front().text == *heats.back().text;
    const uint64_t unplaced = now.lines.unplaced.total();
    label(text("Instructions on each line of {}{}{}", fileName(file_), heats.size() > 1 ? ", before and after" : "",
               unplaced > 0 ? text("; {} now have no line", unplaced) : ""),
          Role::DimText, Font::Small);
    if (isOneText)
        return drawHeatListing(model, frame, heats, most, 0, isFresh);
    const float width = widthOfEach(2);
    drawHeatListing(model, frame, {&heats.front(), 1}, most, width, isFresh);
    ImGui::SameLine();
    drawHeatListing(model, frame, {&heats.back(), 1}, most, width, isFresh);
}

void AssemblyPane::draw(const Model& model, const Frame& frame) {
    std::vector<std::string> gpus;
    for (const measure::GpuCost& gpu : model.now().gpus)
        gpus.push_back(captionOf(gpu.gpu));
    gpu_ = std::min(gpu_, gpus.size() - 1);
    dropdown("GPU\t", gpu_, gpus);
    const measure::GpuCost& now = model.now().gpus[gpu_];
    if (!now.problem.empty())
        return banner(now.problem, Role::Warning);
    std::vector<std::string> programs;
    for (const chips::Executable& program : now.compiled.executables)
        programs.push_back(measure::titleOf(program));
    if (programs.empty())
        return emptyState("This driver shows no assembly", "Choose an AMD or Intel chip above.");
    program_ = std::min(program_, programs.size() - 1);
    sameLineOrWrap();
    dropdown("Program\t", program_, programs);
    sameLineOrWrap();
    copyButton("Copy", [&] { return now.compiled.executables[program_].assembly; });
    paragraph(measure::driverSentence(now.compiled) + (model.compares() ? " Before is on the left." : ""),
              Role::DimText, Font::Small);

    if (const std::tuple key(frame.modelVersion, gpu_, program_); std::exchange(shown_, key) != key) {
        texts_.assign(model.sides.size(), {});
        for (auto [side, shown] : llvm::zip(model.sides, texts_)) {
            const std::vector<chips::Executable>& own = side.gpus[gpu_].compiled.executables;
            const auto found = program_ < own.size() && measure::titleOf(own[program_]) == programs[program_]
                                   ? own.begin() + static_cast<ptrdiff_t>(program_)
                                   : std::ranges::find(own, programs[program_], measure::titleOf);
            const bool isThere = found != own.end() && !found->assembly.empty();
            for (const llvm::StringRef line :
                 llvm::split(isThere ? llvm::StringRef(found->assembly) : "The driver gave none.", '\n')) {
                std::ranges::replace(shown.lines.emplace_back(line.take_front(kMostDrawnCharacters)), '\t', ' ');
                shown.widest = std::max(shown.widest, line.size());
            }
        }
    }
    const float width = widthOfEach(texts_.size());
    for (size_t side = 0; side < texts_.size(); ++side) {
        if (side > 0)
            ImGui::SameLine();
        const std::vector<std::string>& lines = texts_[side].lines;
        const std::string name = text("{}assembly", model.prefixOf(side));
        listing({.name = name, .lineCount = lines.size(), .widestLine = texts_[side].widest, .width = width},
                [&](size_t line, Rect rect) { drawText({rect.x, rect.y}, lines[line]); });
    }
}

}  // namespace dxlens::ui::cost_view
