#include "core/run/unexamined.h"

#include "core/support/text.h"

namespace dxlens::run {

std::vector<std::string> unexaminedOutputs(const scenario::Draw& draw, const dxil::EntryPoint& pixel) {
    using dxil::SemanticKind;
    std::vector<std::string> caveats;
    for (const dxil::SignatureElement& output : pixel.outputs()) {
        const bool isDepth = output.kind == SemanticKind::Depth || output.kind == SemanticKind::DepthLessEqual ||
                             output.kind == SemanticKind::DepthGreaterEqual;
        if (isDepth && !draw.testsDepth)
            caveats.push_back(text("{} was not examined, since the draw has no `depth_test`.", nameOf(output.kind)));
        if (output.kind == SemanticKind::StencilRef)
            caveats.emplace_back("SV_StencilRef was not examined, since there is no stencil buffer.");
    }
    return caveats;
}

}  // namespace dxlens::run
