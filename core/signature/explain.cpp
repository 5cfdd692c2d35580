#include "core/signature/explain.h"

#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::SignatureElement;

std::string rowRange(int32_t first, int32_t last) {
    return first == last ? text("register {}", first) : text("registers {} to {}", first, last);
}

std::string whyRefused(const Refusal& refusal, const SignatureElement& element, const dxil::Signature& elements) {
    if (refusal.rule != Rule::Overlap || refusal.blocker == kNoElement)
        return describe(refusal, elements);
    if (element.rows > 1)
        return text("no free block of {} by {} starts there", counted(element.rows, "row"),
                    counted(element.cols, "column"));
    return element.cols == 1 ? "no column is free" : text("there are no {} free columns side by side", element.cols);
}

/// One sentence for each run of rows that were refused for the same reason.
void addRefusals(const Step& step, const dxil::Signature& elements, std::vector<std::string>& reasons) {
    const std::vector<Refusal> rows = refusedRows(step);
    const auto why = [&](size_t index) { return whyRefused(rows[index], elements[step.element], elements); };
    for (size_t first = 0, last = 0; first < rows.size(); first = ++last) {
        while (last + 1 < rows.size() && rows[last + 1].spot.row == rows[last].spot.row + 1 &&
               why(last + 1) == why(first))
            ++last;
        reasons.push_back(text("Not in {}: {}.", rowRange(rows[first].spot.row, rows[last].spot.row), why(first)));
    }
}

void addStep(const Step& step, const dxil::Signature& elements, std::vector<std::string>& reasons) {
    reasons.emplace_back(describe(step.phase));
    addRefusals(step, elements, reasons);
    const SignatureElement& element = elements[step.element];
    if (!step.location.isAllocated())
        reasons.emplace_back("No spot accepts it, so the shader would not compile.");
    else if (!step.refusals.empty())
        reasons.push_back(
            text("The first spot that accepts it is {}.", registerName(step.location, element.rows, element.cols)));
}

/// DXC's prefix-stable packer can lay an array of clip or cull distances across the row below the first reserved one.
void addCollision(const SignatureAnalysis& analysis, const Packing& packing, uint32_t element,
                  std::vector<std::string>& reasons) {
    Grid grid;
    for (const Step& step : packing.steps)
        if (step.element != element && step.location.isAllocated() &&
            analysis.elements[step.element].stream == analysis.elements[element].stream)
            grid.place(shapeOf(analysis.elements[step.element], step.element, analysis.site), step.location);
    const Shape shape = shapeOf(analysis.elements[element], element, analysis.site);
    if (const std::optional<Refusal> refusal = grid.check(shape, packing.locations[element]))
        reasons.push_back(text("DXC does not check that the two rows are adjacent, and the validator refuses the "
                               "result: {}. Declare the distances next to each other.",
                               describe(*refusal, analysis.elements)));
}

void addPlacement(const SignatureAnalysis& analysis, uint32_t element, std::optional<Strategy> strategy,
                  std::vector<std::string>& reasons) {
    const Interpretation interpretation = interpretationOf(analysis.elements[element].kind, analysis.site.point);
    if (!takesCells(interpretation)) {
        reasons.push_back(text("At {} it is {}{}, so it is not packed.", nameOf(analysis.site.point),
                               interpretation == Interpretation::Illegal ? "" : "a ", nameOf(interpretation)));
    } else if (!strategy) {
        reasons.emplace_back("Neither of DXC's packers gives the locations of this signature, so a patch or another "
                             "compiler chose them.");
    } else if (const Step* step = analysis.packing(*strategy).stepOf(element)) {
        addStep(*step, analysis.elements, reasons);
        if (step->phase == Phase::ReservedRows && step->location.isAllocated())
            addCollision(analysis, analysis.packing(*strategy), element, reasons);
    }
}

}  // namespace

std::vector<Refusal> refusedRows(const Step& step) {
    std::vector<Refusal> rows;
    for (const Refusal& refusal : step.refusals) {
        if (refusal.spot.row == step.location.row)
            continue;
        const auto known =
            std::ranges::find_if(rows, [&](const Refusal& row) { return row.spot.row == refusal.spot.row; });
        if (known == rows.end())
            rows.push_back(refusal);
        else if (known->rule == Rule::Overlap && refusal.rule == Rule::ComponentOrder)
            *known = refusal;
    }
    std::ranges::stable_sort(rows, {}, &Refusal::spot);
    return rows;
}

std::string objectionToSpot(const dxil::Signature& elements, Site site, const Packing& packing, uint32_t element,
                            Location spot) {
    const SignatureElement& declared = elements[element];
    const Step* own = packing.stepOf(element);
    if (!own || (spot.row == own->location.row && (spot.col < 0 || spot.col == own->location.col)))
        return {};
    Grid grid;
    for (const Step& step : std::span(packing.steps.data(), own))
        if (step.location.isAllocated() && elements[step.element].stream == declared.stream)
            grid.place(shapeOf(elements[step.element], step.element, site), step.location);
    std::optional<Refusal> refusal;
    const int32_t lastCol = spot.col < 0 ? static_cast<int32_t>(dxil::kSignatureColumns - declared.cols) : spot.col;
    for (int32_t col = std::max(spot.col, 0); col <= lastCol; ++col)
        if (refusal = grid.check(shapeOf(declared, element, site), {spot.row, col}); !refusal)
            break;
    if (refusal)
        return text("{}. {}",
                    capitalized(spot.col < 0 ? whyRefused(*refusal, declared, elements) : describe(*refusal, elements)),
                    refusal->rule == Rule::Interpolation ? "" : motiveOf(refusal->rule));
    return text("It would fit there, but that is not the spot that the packer takes. {}", describe(own->phase));
}

std::string describeUse(const SignatureAnalysis& analysis, uint32_t element) {
    const SignatureElement& declared = analysis.elements[element];
    if (interpretationOf(declared.kind, analysis.site.point) == Interpretation::Shadow)
        return "read by an op of its own";
    const ElementUse& use = analysis.use[element];
    const bool isWritten = isOutput(analysis.site.point);
    const uint8_t used = isWritten ? use.written : use.read;
    if (used == 0)
        return isWritten ? "never written" : "never read";
    std::string words = text("{} {}", isWritten ? "writes" : "reads", columnLetters(used));
    if (const uint8_t unused = fullMask(declared.cols) & ~used)
        words += ", never " + columnLetters(unused);
    return use.actual.dynamic != 0 ? words + ", indexed dynamically" : words;
}

Explanation explainElement(const SignatureAnalysis& analysis, uint32_t element, std::optional<Strategy> strategy) {
    const SignatureElement& declared = analysis.elements[element];
    const auto registerAt = [&](Location location) { return registerName(location, declared.rows, declared.cols); };
    const Location location = strategy ? analysis.packing(*strategy).locations[element] : locationOf(declared);

    Explanation explanation{.title = declared.displayName()};
    std::vector<Fact>& facts = explanation.facts;
    facts.push_back({"Signature", text("{} ({})", titleOf(analysis.site.point), nameOf(analysis.site.point))});
    if (declared.stream != 0)
        facts.push_back({"Stream", std::to_string(declared.stream)});
    facts.push_back({"Type", typeName(declared, analysis.site.isNative16Bit)});
    facts.push_back({"Kind", std::string(nameOf(interpretationOf(declared.kind, analysis.site.point)))});
    if (declared.interpolation != dxil::Interpolation::Undefined)
        facts.push_back({"Interpolation", std::string(dxil::nameOf(declared.interpolation))});
    facts.push_back({"Location", registerAt(location)});
    for (const Strategy other : kStrategies)
        if (const Location there = analysis.packing(other).locations[element]; there != location)
            facts.push_back({text("If {}", nameOf(other)), registerAt(there)});
    facts.push_back({"Code", describeUse(analysis, element)});

    addPlacement(analysis, element, strategy ? strategy : analysis.compiledWith(), explanation.reasons);
    const ElementUse& use = analysis.use[element];
    if (const uint8_t missed = use.actual.usage & ~use.dxc.usage)
        explanation.reasons.push_back(
            text("DXC's usage mask lacks {}: it does not see called functions, output control points, or attributes "
                 "that are evaluated or taken at a vertex.",
                 columnLetters(missed)));
    return explanation;
}

Explanation explainRefusal(const SignatureAnalysis& analysis, uint32_t element, const Refusal& refusal) {
    const SignatureElement& declared = analysis.elements[element];
    const std::string spot = refusal.spot.col < 0 ? text("register {}", refusal.spot.row)
                                                  : registerName(refusal.spot, declared.rows, declared.cols);
    return {
        .title = text("{} is refused at {}", declared.displayName(), spot),
        .facts = {{"Rule", std::string(nameOf(refusal.rule))},
                  {"Refused by", text("register {}", refusal.conflictRow)},
                  {"Validator", std::string(validatorNameOf(refusal.rule))}},
        .reasons = {text("Not here: {}.", describe(refusal, analysis.elements)), std::string(motiveOf(refusal.rule))}};
}

}  // namespace dxlens::signature
