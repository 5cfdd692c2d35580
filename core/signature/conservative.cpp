#include "core/signature/conservative.h"

#include "core/dxil/stages.h"
#include "core/signature/packer.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::signature {
namespace {

using dxil::SignatureKind;

struct Axis {
    uint32_t scalarCount = 0;
    ScalarSet used;
};

void appendTable(std::vector<uint32_t>& state, const Axis& inputs, const Axis& outputs) {
    std::vector<uint32_t> written(llvm::divideCeil(outputs.scalarCount, 32));
    for (uint32_t scalar = 0; scalar < outputs.scalarCount; ++scalar)
        written[scalar / 32] |= uint32_t{outputs.used[scalar]} << (scalar % 32);
    for (uint32_t scalar = 0; scalar < inputs.scalarCount; ++scalar)
        for (const uint32_t word : written)
            state.push_back(inputs.used[scalar] ? word : 0);
}

}  // namespace

ScalarSet usedScalars(const dxil::EntryPoint& entry, const EntryUse& uses, SignatureKind kind, uint32_t stream) {
    ScalarSet scalars;
    for (size_t id = 0; id < uses[kind].size(); ++id) {
        const dxil::SignatureElement& element = entry.signature(kind)[id];
        if (!element.isAllocated() || element.stream != stream)
            continue;
        const uint8_t columns = isOutput(pointOf(entry.stage, kind)) ? uses[kind][id].written : uses[kind][id].read;
        for (uint32_t row = 0; row < element.rows; ++row)
            for (uint32_t col = 0; col < element.cols; ++col)
                if ((columns >> col & 1) != 0)
                    scalars.set(element.scalar(row, col));
    }
    return scalars;
}

std::vector<uint32_t> conservativeState(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const EntryUse uses = analyzeUse(shader, entry);
    const auto axisOf = [&](SignatureKind kind, uint32_t stream = 0) {
        return Axis{dxil::kSignatureColumns * usedRows(entry.signature(kind), stream),
                    usedScalars(entry, uses, kind, stream)};
    };
    const Axis inputs = axisOf(SignatureKind::Input);
    std::vector<uint32_t> state = {inputs.scalarCount};
    const uint32_t streams = dxil::streamCount(entry.stage);
    for (uint32_t stream = 0; stream < streams; ++stream) {
        const Axis outputs = axisOf(SignatureKind::Output, stream);
        state.push_back(outputs.scalarCount);
        appendTable(state, inputs, outputs);
    }
    const Point third = pointOf(entry.stage, SignatureKind::PatchConstant);
    if (third == Point::None)
        return state;
    const Axis constants = axisOf(SignatureKind::PatchConstant);
    state.push_back(constants.scalarCount);
    if (isOutput(third))
        appendTable(state, inputs, constants);
    else
        appendTable(state, constants, axisOf(SignatureKind::Output));
    return state;
}

}  // namespace dxlens::signature
