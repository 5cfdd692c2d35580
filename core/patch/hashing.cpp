#include "core/patch/hashing.h"

#include "core/container/container_writer.h"
#include "core/hlsl/validator.h"
#include "core/support/files.h"
#include "core/support/parallel.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace dxlens::patch {
namespace {

using container::HashStatus;

constexpr dxil::Version kNewestReleasedModel = {6, 9};
constexpr std::string_view kNoValidator = "dxv was found neither beside dxc nor on PATH";

struct Judgement {
    HashStatus hash = HashStatus::Bypass;
    std::string doubt;  ///< why the validator does not stand behind the shader; empty if it does
    bool isSpoiled = false;
};

bool isAccepted(const std::string& validator, const container::Container& container) {
    const auto verdict = llvm::expectedToOptional(hlsl::validate(validator, container.bytes));
    return verdict && verdict->isAccepted;
}

Judgement judge(const container::Container& original, const container::Container& patched,
                const std::string& validator) {
    const HashStatus inherited = container::inheritedHash(original.hash);
    if (validator.empty())
        return {inherited, text("it was not validated, as {}", kNoValidator)};
    Expected<hlsl::Validation> verdict = hlsl::validate(validator, patched.bytes);
    if (!verdict)
        return {inherited, text("it was not validated ({})", messageOf(verdict.takeError()))};
    if (verdict->isAccepted)
        return {HashStatus::Valid};
    // Another validator passed these very bytes.
    if (patched.bytes == original.bytes)
        return {inherited, text("the validator refuses it, though nothing changed ({})", verdict->reason)};
    if (!original.bytes.empty() && isAccepted(validator, original))
        return {HashStatus::Bypass,
                text("the validator accepts the input, but refuses it as patched ({})", verdict->reason), true};
    return {HashStatus::Bypass, text("the validator refuses it ({})", verdict->reason)};
}

std::string_view meaningOf(HashStatus hash) {
    if (hash == HashStatus::Valid)
        return "It keeps a real hash because its input had one";
    return hash == HashStatus::Preview ? "It has the preview hash, which needs developer mode"
                                       : "It has the bypass hash, which needs Agility SDK 1.615 or later";
}

}  // namespace

HashReport settleHashes(std::span<const dxil::ShaderPtr> originals, std::span<dxil::Shader> patched,
                        const std::string& validator) {
    std::vector<Judgement> judgements(patched.size());
    const auto judgeOne = [&](size_t index) {
        judgements[index] = judge(originals[index]->container, patched[index].container, validator);
    };
    if (validator.empty())
        llvm::for_each(llvm::seq(patched.size()), judgeOne);
    else
        forEachInParallel(patched.size(), judgeOne);

    HashReport report;
    size_t trustedCount = 0;
    for (size_t index = 0; index < patched.size(); ++index) {
        const container::Container& original = originals[index]->container;
        dxil::Shader& shader = patched[index];
        Judgement& judgement = judgements[index];
        // A runtime takes neither of the other two for a preview model.
        if (shader.shaderModel > kNewestReleasedModel && original.hash != HashStatus::Valid)
            judgement.hash = HashStatus::Preview;
        container::setHash(shader.container, judgement.hash);

        const std::string name = fileName(shader.path);
        if (original.hash == HashStatus::Wrong)
            report.notes.push_back(text("{}: its hash was wrong, so it may be damaged.", name));
        if (validator.empty() && judgement.hash == HashStatus::Valid)
            trustedCount += shader.container.bytes != original.bytes ? 1 : 0;
        else if (!judgement.doubt.empty())
            report.notes.push_back(text("{}: {}. {}.", name, judgement.doubt, meaningOf(judgement.hash)));
        report.spoiledCount += judgement.isSpoiled ? 1 : 0;
    }
    if (trustedCount > 0)
        report.notes.push_back(text("No validator has seen {}, as {}. The real hash rests on that of the input.",
                                    counted(trustedCount, "rewritten shader"), kNoValidator));
    return report;
}

}  // namespace dxlens::patch
