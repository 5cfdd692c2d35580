#include "ui/views/run/outputs.h"

#include "core/scenario/spelling.h"
#include "ui/widgets/table.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

using run::Difference;
using run::Output;

const Difference* findDifference(const std::vector<Difference>& differences, const std::string& output) {
    const auto found = std::ranges::find(differences, output, &Difference::output);
    return found == differences.end() ? nullptr : &*found;
}

std::string texelOf(const Output& output, size_t first) {
    std::vector<std::string> channels;
    for (size_t index = first; index < first + output.image->channels; ++index) {
        const scenario::Number value = output.values.at(index);
        channels.push_back(isFloat(output.values.type) ? text("{:.5g}", scenario::toDouble(value))
                                                       : output.values.textAt(index));
    }
    return llvm::join(channels, ", ");
}

std::string layerTitle(const OutputPair& pair, uint32_t layer) {
    const auto* draw = std::get_if<scenario::Draw>(&pair.model.scenario().work);
    const bool isView = draw && draw->layers == 1 && !pair.model.scenario().resources.contains(pair.original.name);
    return pair.original.image->layers > 1 ? text(", {} {}", isView ? "view" : "layer", layer) : "";
}

std::string verdictOn(const OutputPair& pair) {
    if (const Difference* difference = pair.difference())
        return difference->sentence();
    if (const Difference* unmet = findDifference(pair.model.report->unmet, pair.original.name))
        return text("unexpected: {}", unmet->sentence());
    const run::RunReport& report = *pair.model.report;
    const Output& output = pair.original;
    if (findDifference(report.unjudged, output.name))
        return text("not judged: {}", report.doubt);
    std::vector<std::string> clauses;
    if (pair.patched)
        clauses.emplace_back(report.telling.contains(output.name) ? "the same in both runs" : "nothing to compare");
    if (const auto checked = report.checked.find(output.name); checked != report.checked.end())
        clauses.push_back(checked->second >= output.values.size() + (output.counter ? 1 : 0)
                              ? "as expected"
                              : counted(checked->second, "value") + " as expected");
    else if (pair.model.scenario().outdatedExpectations.contains(output.name))
        clauses.emplace_back("not checked since the edit");
    return llvm::join(clauses, "; ");
}

/// Whether the patched image was compared and found the same, with nothing left open.
bool isProven(const OutputPair& pair) {
    const run::RunReport& report = *pair.model.report;
    const std::string& name = pair.original.name;
    return !pair.difference() && report.telling.contains(name) && !findDifference(report.unjudged, name) &&
           !findDifference(report.unmet, name) && pair.model.scenario().outdatedExpectations.empty() &&
           report.unproved().empty();
}

Output mipOf(const Output& output, const scenario::Texture& texture, uint32_t mip) {
    const scenario::Texture larger{texture.dimension, texture.format, texture.size, mip};
    const auto [width, height, layers] = texture.sizeOfMip(mip);
    const run::ImageSize size{width, height, layers, output.image->channels};
    const uint32_t each = bytesOf(output.values.type);
    const Bytes bytes =
        Bytes(output.values.bytes).subspan(larger.valueCount() * each, size.valuesInLayer() * layers * each);
    return {output.name, {output.values.type, {bytes.begin(), bytes.end()}}, size};
}

}  // namespace

OutputPair::OutputPair(const RunModel& runModel, const Output& output)
    : model(runModel), original(output), patched(model.patched() ? model.patched()->find(output.name) : nullptr),
      counterparts(model.scenario(), model.report->steps, output) {
    if (patched && (patched->values.size() != original.values.size() || patched->image != original.image))
        patched = nullptr;
}

OutputPair MipCache::pairAt(const RunModel& model, uint64_t version, const Output& output, uint32_t mip) {
    const OutputPair whole(model, output);
    const auto* texture = model.scenario().find<scenario::Texture>(output.name);
    if (mip == 0 || !texture || mip >= texture->mips)
        return whole;
    if (std::exchange(key_, {version, output.name, mip}) != key_) {
        original_ = mipOf(output, *texture, mip);
        patched_ = whole.patched ? mipOf(*whole.patched, *texture, mip) : Output();
    }
    OutputPair pair(model, original_);
    pair.patched = whole.patched ? &patched_ : nullptr;
    pair.mip = mip;
    return pair;
}

const Difference* OutputPair::difference() const {
    return findDifference(model.report->differences, original.name);
}

std::vector<const Output*> listedOutputs(const RunModel& model) {
    std::vector<const Output*> outputs;
    for (const Output& output : model.original().outputs) {
        if (output.isWritten || model.scenario().expectations.contains(output.name) ||
            findDifference(model.report->differences, output.name) ||
            findDifference(model.report->unjudged, output.name))
            outputs.push_back(&output);
    }
    std::ranges::stable_partition(outputs, [](const Output* output) { return output->image.has_value(); });
    for (const Output& output : model.original().outputs)
        if (const auto* texture = model.scenario().find<scenario::Texture>(output.name);
            texture && !texture->file.empty() && !llvm::is_contained(outputs, &output))
            outputs.push_back(&output);
    return outputs;
}

std::vector<ImageTile> tilesOf(const OutputPair& pair, ImageChoice choice, uint32_t firstLayer, uint32_t layerCount,
                               const ImageLook& look) {
    const auto shows = [&](ImageChoice part) {
        // An empty difference would only take room from the pictures.
        if (choice == ImageChoice::All && part == ImageChoice::Difference && !pair.difference())
            return false;
        return pair.patched ? choice == ImageChoice::All || choice == part : part == ImageChoice::Original;
    };
    std::optional<Output> difference;
    if (shows(ImageChoice::Difference) &&
        (pair.difference() || findDifference(pair.model.report->unjudged, pair.original.name)))
        difference = differenceImage(pair.original, *pair.patched, pair.counterparts,
                                     run::toleranceFor(pair.model.scenario(), pair.original.name));
    const auto tileOf = [&](std::string title, const Output& output, uint32_t layer, bool showsFaults) {
        const std::vector<run::Fault>* faults = showsFaults && output.isWritten ? pair.model.faults() : nullptr;
        return ImageTile::of(std::move(title), output, layer, look,
                             faults ? std::span(*faults) : std::span<const run::Fault>());
    };
    std::vector<ImageTile> tiles;
    for (uint32_t layer = firstLayer; layer < firstLayer + layerCount; ++layer) {
        const std::string place = layerTitle(pair, layer);
        if (shows(ImageChoice::Original))
            tiles.push_back(
                tileOf(pair.model.originalTitle() + place, pair.original, layer, !pair.model.isAgainstLastBuild));
        if (shows(ImageChoice::Patched))
            tiles.push_back(
                tileOf(pair.model.patchedTitle() + place, *pair.patched, layer, pair.model.isAgainstLastBuild));
        if (shows(ImageChoice::Patched) && isProven(pair))
            tiles.back().remark = "✓ agrees";
        if (!shows(ImageChoice::Difference))
            continue;
        tiles.push_back(ImageTile::of("Difference" + place, difference ? *difference : pair.original, layer));
        tiles.back().isBlank = !difference;
    }
    return tiles;
}

Explanation explainPixel(const OutputPair& pair, Pixel pixel) {
    const size_t first = pair.original.image->indexOf(pixel.x, pixel.y, pixel.layer);
    Explanation explanation{
        text("Pixel {}, {}{}", pixel.x, pixel.y, layerTitle(pair, pixel.layer)),
        {{"Image", pair.original.name}, {pair.model.originalTitle(), texelOf(pair.original, first)}}};
    if (pair.patched)
        explanation.facts.push_back(
            {pair.model.isAgainstLastBuild ? pair.model.patchedTitle() : "Patched", texelOf(*pair.patched, first)});
    if (pair.patched && pair.counterpart(first) != first)
        explanation.reasons.push_back(
            text("The patch pins the view, so this pixel is compared with {} in that view of the original.",
                 texelOf(pair.original, pair.counterpart(first))));
    return explanation;
}

std::optional<size_t> outputTable(const Frame& frame, const RunModel& model, std::span<const Output* const> outputs,
                                  float height) {
    const auto rowAt = [&](size_t row) {
        const Output& output = *outputs[row];
        const OutputPair pair(model, output);
        const std::string size = report::sizeOf(output) + (output.counter ? text(", counter {}", *output.counter) : "");
        const std::string type(scenario::spelling::kTypes[static_cast<size_t>(output.values.type)]);
        const std::string verdict = verdictOn(pair);
        const bool isWrong = pair.difference() || findDifference(model.report->unmet, output.name);
        return TableRow{.cells = {output.name, size, type, verdict},
                        .subject = Subject::resource(output.name),
                        .explain =
                            [=, name = output.name] {
                                return Explanation{
                                    name,
                                    {{"Size", size},
                                     {"Type", type},
                                     {"Verdict", verdict.empty() ? "nothing to compare with" : verdict}}};
                            },
                        .swatch = hueOf(output.name),
                        .textColor = isWrong ? Role::Error : Role::Text};
    };
    return table(frame, "outputs", {{"Output", 170}, {"Size", 170}, {"Type", 50}, {"Verdict"}}, outputs.size(), rowAt,
                 height);
}

std::optional<size_t> valueTable(const Frame& frame, const OutputPair& pair) {
    const scenario::Scenario& scenario = pair.model.scenario();
    const auto expectation = scenario.expectations.find(pair.original.name);
    const bool isExpected = expectation != scenario.expectations.end();
    std::vector<Column> columns = {{"Index", 90, true}, {pair.model.originalTitle(), 0, true}};
    if (pair.patched)
        columns.push_back({pair.model.patchedTitle(), 0, true});
    if (isExpected)
        columns.push_back({"Expected", 0, true});
    const run::Yardstick yardstick(scenario, pair.original.name);
    return table(frame, "values", columns, pair.original.values.size(), [&](size_t index) {
        const scenario::Values& values = pair.original.values;
        const scenario::Number original = yardstick.read(values, index);
        TableRow row{.cells = {text("{}", index), scenario::toText(original, values.type)},
                     .subject = Subject::other("value of " + pair.original.name, index)};
        if (pair.patched) {
            row.cells.push_back(scenario::toText(yardstick.read(pair.patched->values, index), values.type));
            if (!yardstick.accepts(pair.patched->values, index, original))
                row.textColor = Role::Error;
        }
        if (isExpected) {
            const auto& wanted = expectation->second.data;
            row.cells.push_back(index < wanted.size() && wanted[index] ? scenario::toText(*wanted[index], values.type)
                                                                       : "");
        }
        Explanation explanation{text("{}[{}]", pair.original.name, index),
                                {{"Byte offset", text("{}", index * bytesOf(values.type))}}};
        for (size_t column = 1; column < columns.size(); ++column)
            explanation.facts.push_back({columns[column].title, row.cells[column]});
        row.explain = [explanation] { return explanation; };
        return row;
    });
}

std::optional<size_t> visitTable(const Frame& frame, const scenario::Trace& trace,
                                 std::span<const run::RecordVisit> visits) {
    return table(frame, "visits", {{"Step", 70}, {"Record", 170}, {"Export", 200}, {"Shader that ran"}}, visits.size(),
                 [&](size_t step) {
                     const run::RecordVisit& visit = visits[step];
                     const std::string name = trace.record(visit.record).name;
                     const std::string stage(dxil::nameOf(visit.stage));
                     return TableRow{.cells = {text("{}", step + 1), visit.record.label(), name, stage},
                                     .subject = Subject::exported(name),
                                     .explain =
                                         [=, place = visit.record.label()] {
                                             return Explanation{name, {{"Record", place}, {"Shader", stage}}};
                                         },
                                     .swatch = hueOf(name)};
                 });
}

std::optional<size_t> faultTable(const Frame& frame, std::span<const run::Fault> faults, float height) {
    const auto rowAt = [&](size_t row) {
        const run::Fault& fault = faults[row];
        const std::string kind(nameOf(fault.kind));
        Explanation explanation{
            kind, {{"Place", fault.place()}, {"Happened", report::occurrencesOf(fault)}}, {fault.message}};
        return TableRow{.cells = {kind, fault.place(), text("{}", fault.count), fault.message},
                        .subject = Subject::other("fault", row),
                        .explain = [explanation] { return explanation; },
                        .swatch = Role::Error};
    };
    return table(frame, "faults", {{"Fault", 135}, {"Place", 150}, {"Times", 48}, {"What happens"}}, faults.size(),
                 rowAt, height);
}

}  // namespace dxlens::ui
