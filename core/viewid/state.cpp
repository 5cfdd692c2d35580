#include "core/viewid/state.h"

#include "core/dxil/stages.h"
#include <algorithm>

namespace dxlens::viewid {
namespace {

using dxil::SignatureKind;
using dxil::Stage;

bool isStageWithState(Stage stage) {
    return isGraphics(stage) && stage != Stage::Amplification;
}

uint32_t scalarCount(const dxil::Signature& signature, uint32_t stream) {
    uint32_t count = 0;
    for (const dxil::SignatureElement& element : signature)
        if (element.isAllocated() && element.stream == stream)
            count = std::max(count, element.scalar(element.rows - 1, element.cols - 1) + 1);
    return count;
}

}  // namespace

bool Sources::has(Source source) const {
    if (source.kind == Source::Kind::ViewId)
        return viewId;
    return source.scalar < kMaxScalars && (source.kind == Source::Kind::Input ? inputs : patchConstants)[source.scalar];
}

void Sources::add(Source source) {
    if (source.kind == Source::Kind::ViewId)
        viewId = true;
    else
        (source.kind == Source::Kind::Input ? inputs : patchConstants).set(source.scalar);
}

std::vector<Source> Sources::list() const {
    std::vector<Source> sources;
    if (viewId)
        sources.emplace_back();
    const auto append = [&](Source::Kind kind, const ScalarSet& scalars) {
        for (uint32_t scalar = 0, left = scalars.count(); left > 0; ++scalar) {
            if (scalars[scalar]) {
                sources.push_back({kind, scalar});
                --left;
            }
        }
    };
    append(Source::Kind::Input, inputs);
    append(Source::Kind::PatchConstant, patchConstants);
    return sources;
}

Sources& Sources::operator|=(const Sources& other) {
    viewId |= other.viewId;
    inputs |= other.inputs;
    patchConstants |= other.patchConstants;
    return *this;
}

ScalarSet OutputSet::dependentsOf(Source source) const {
    ScalarSet mask;
    for (size_t scalar = 0; scalar < scalars.size(); ++scalar)
        mask[scalar] = scalars[scalar].has(source);
    return mask;
}

bool State::has(const Cell& cell) const {
    return cell.set < outputs.size() && cell.output < outputs[cell.set].scalars.size() &&
           outputs[cell.set].scalars[cell.output].has(cell.source);
}

bool hasState(const dxil::Shader& shader) {
    return isStageWithState(shader.stage);
}

bool hasState(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    return isStageWithState(shader.form == dxil::Form::LlvmSignatures ? entry.stage : shader.stage);
}

State emptyState(Stage stage, bool usesViewId) {
    State state{.stage = stage, .usesViewId = usesViewId};
    for (uint32_t stream = 0; stream < streamCount(stage); ++stream)
        state.outputs.push_back({.stream = stream});
    if (stage == Stage::Hull || stage == Stage::Mesh)
        state.outputs.push_back({.signature = SignatureKind::PatchConstant});
    return state;
}

State emptyState(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    State state = emptyState(entry.stage, shader.has(dxil::ShaderFlag::ViewId));
    state.inputCount = scalarCount(entry.inputs(), 0);
    if (entry.stage == Stage::Domain)
        state.patchConstantInputCount = scalarCount(entry.patchConstants(), 0);
    for (OutputSet& set : state.outputs)
        set.scalars.resize(scalarCount(entry.signature(set.signature), set.stream));
    return state;
}

std::vector<Cell> cellsBeyond(const State& state, const State& other) {
    std::vector<Cell> cells;
    for (uint32_t set = 0; set < state.outputs.size(); ++set)
        for (uint32_t output = 0; output < state.outputs[set].scalars.size(); ++output)
            for (const Source source : state.outputs[set].scalars[output].list())
                if (const Cell cell{set, output, source}; !other.has(cell))
                    cells.push_back(cell);
    return cells;
}

}  // namespace dxlens::viewid
