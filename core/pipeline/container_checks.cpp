#include "core/container/small_parts.h"
#include "core/dxil/derived/parts.h"
#include "core/pipeline/checks.h"
#include "core/viewid/analysis.h"
#include "core/viewid/names.h"
#include "core/viewid/serialized.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MD5.h>

namespace dxlens::pipeline {
namespace {

using container::HashStatus;
using dxil::Shader;

constexpr std::string_view kRebuild = "Compile it again, or rebuild it with `dxlens patch none`.";

Finding fault(Severity severity, std::string rule, const Shader& shader, std::string message) {
    return {.severity = severity,
            .rule = std::move(rule),
            .file = shader.path,
            .message = std::move(message),
            .fix = std::string(kRebuild),
            .patch = "none"};
}

std::optional<Finding> checkHashPart(const Shader& shader) {
    const std::optional<container::ShaderHash> hash = container::readShaderHash(shader.container);
    const std::optional<Bytes> part = shader.container.find(hash && hash->includesSource ? "ILDB" : "DXIL");
    if (!hash || !part)
        return std::nullopt;
    const auto program = llvm::expectedToStdOptional(container::readProgram(*part));
    if (!program || llvm::equal(llvm::MD5::hash({program->bitcode.data(), program->bitcode.size()}), hash->digest))
        return std::nullopt;
    return fault(Severity::Warning, "hash-part", shader,
                 text("The HASH part says {}, which is not the hash of the code, so tools may pair the shader with the "
                      "wrong PDB.",
                      container::toHex(hash->digest)));
}

/// `patch none` leaves the module as it is, so it cures none of these.
Finding stateFault(Severity severity, std::string rule, const Shader& shader, std::string message) {
    return {severity, std::move(rule), shader.path, std::move(message), "Compile it again."};
}

std::optional<Finding> checkStoredState(const ShaderFacts& facts) {
    const Shader& shader = facts.shader();
    if (!viewid::canAnalyze(shader) || !shader.storedViewIdState)
        return std::nullopt;
    Expected<std::optional<viewid::State>> stored = viewid::storedState(shader);
    if (!stored)
        return stateFault(Severity::Error, "view-state-damaged", shader,
                          text("dx.viewIdState cannot be read: {}.", messageOf(stored.takeError())));
    const viewid::State& computed = facts.viewIdState();
    if (**stored == computed)
        return std::nullopt;

    const dxil::EntryPoint& entry = shader.entry();
    const std::vector<viewid::Cell> lacking =
        cellsBeyond(computeState(shader, entry, viewid::Mode::DxcAtLeast), **stored);
    const std::vector<viewid::Cell> surplus = cellsBeyond(**stored, computed);
    if (lacking.empty() && surplus.empty())
        return std::nullopt;
    const viewid::Cell& cell = lacking.empty() ? surplus.front() : lacking.front();
    return stateFault(Severity::Warning, "view-state-stale", shader,
                      text("The stored ViewID state differs from the code in {}: it {} that {} depends on {}.",
                           counted(lacking.size() + surplus.size(), "bit"),
                           lacking.empty() ? "wrongly says" : "does not say",
                           viewid::outputName(entry, computed.outputs[cell.set], cell.output),
                           viewid::sourceName(entry, cell.source)));
}

}  // namespace

std::optional<Finding> checkSigning(const std::string& path, HashStatus hash) {
    const auto unvalidated = [&](Severity severity, std::string rule, std::string message) {
        return Finding{.severity = severity,
                       .rule = std::move(rule),
                       .file = path,
                       .message = std::move(message),
                       .fix = "Compile it with validation, or run `dxlens patch none` with dxv on PATH, which writes a "
                              "real hash if the validator accepts the code.",
                       .patch = "none"};
    };
    switch (hash) {
    case HashStatus::None:
    case HashStatus::Valid: break;
    case HashStatus::Unsigned:
        return unvalidated(Severity::Warning, "hash-unsigned",
                           "The container is not signed, so D3D12 loads it only with experimental shader models "
                           "enabled.");
    case HashStatus::Bypass:
        return unvalidated(Severity::Warning, "hash-unsigned",
                           "The container has the bypass hash, so no validator vouches for its code, and D3D12 "
                           "runtimes before Agility SDK 1.615 refuse it.");
    case HashStatus::Preview:
        return Finding{.severity = Severity::Warning,
                       .rule = "hash-preview",
                       .file = path,
                       .message = "The container has the preview hash, so every D3D12 runtime refuses it unless "
                                  "developer mode is on and experimental shader models are enabled.",
                       .fix = "To ship it, compile it for a released shader model with a released compiler."};
    case HashStatus::Wrong:
        return unvalidated(Severity::Error, "hash-wrong",
                           "The container's hash is not that of its bytes, so it was changed after it was signed.");
    }
    return std::nullopt;
}

Findings checkContainer(const ShaderFacts& facts) {
    const Shader& shader = facts.shader();
    Findings findings;
    for (const std::string& part : dxil::staleParts(shader))
        findings.push_back(
            fault(Severity::Error, "part-stale", shader,
                  text("The {} part {}.", part,
                       shader.container.find(part) ? "does not say what the module says" : "is missing")));
    for (std::optional<Finding>& finding :
         std::array{checkSigning(shader.path, shader.container.hash), checkHashPart(shader), checkStoredState(facts)})
        if (finding)
            findings.push_back(std::move(*finding));
    return findings;
}

}  // namespace dxlens::pipeline
