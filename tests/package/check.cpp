#include "core/pipeline/check.h"

using namespace dxlens;

std::string useCheck(const std::vector<dxil::ShaderPtr>& shaders) {
    const auto findings = pipeline::checkPipeline(shaders);
    const pipeline::Verdict verdict = pipeline::judgePipeline(shaders);
    return (findings.empty() ? "nothing" : findings.front().rule) + ", " + std::to_string(verdict.unchecked.size()) +
           " unchecked";
}
