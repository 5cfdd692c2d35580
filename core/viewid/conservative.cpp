#include "core/viewid/conservative.h"

#include "core/signature/conservative.h"

namespace dxlens::viewid {

State conservativeMap(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const signature::EntryUse uses = signature::analyzeUse(shader, entry);
    State state = emptyState(shader, entry);
    Sources read{.viewId = state.usesViewId, .inputs = usedScalars(entry, uses, dxil::SignatureKind::Input)};
    if (entry.stage == dxil::Stage::Domain)
        read.patchConstants = usedScalars(entry, uses, dxil::SignatureKind::PatchConstant);
    for (OutputSet& set : state.outputs) {
        const ScalarSet written = usedScalars(entry, uses, set.signature, set.stream);
        for (size_t scalar = 0; scalar < set.scalars.size(); ++scalar)
            if (written[scalar])
                set.scalars[scalar] = read;
    }
    return state;
}

}  // namespace dxlens::viewid
