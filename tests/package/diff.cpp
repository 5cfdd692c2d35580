#include "core/diff/diff.h"

using namespace dxlens;

std::string useDiff(const dxil::Shader& before, const dxil::Shader& after) {
    Expected<diff::ShaderDiff> changes = diff::compare(before, after);
    if (!changes)
        return messageOf(changes.takeError());
    return changes->isEmpty() ? "same" : "different";
}
