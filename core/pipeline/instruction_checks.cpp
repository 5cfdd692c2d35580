#include "core/pipeline/checks.h"

namespace dxlens::pipeline {

Findings checkInstructions(const dxil::Shader& shader) {
    using enum dxil::BadInstruction::Kind;
    Findings findings;
    for (const dxil::BadInstruction& bad : shader.badInstructions) {
        if (bad.kind == TooNew)
            continue;  // it may well be right, and is listed as not checked
        const bool isUsed = bad.kind == Harmful;
        findings.push_back(
            {.severity = isUsed ? Severity::Error : Severity::Warning,
             .rule = isUsed ? "bad-instruction" : "bad-instruction-unused",
             .file = shader.path,
             .message = text("The code has a bad call{}: {}.", isUsed ? "" : ", whose result is not used", bad.reason),
             .fix = "Compile it again with validation, and tell the compiler's makers if the call stays.",
             .instruction = bad.instruction});
    }
    return findings;
}

}  // namespace dxlens::pipeline
