#include "core/patch/driver.h"

#include "core/patch/finish.h"
#include "core/signature/relink.h"
#include "core/signature/repack.h"
#include "core/support/files.h"
#include "core/urb/patch_urb.h"
#include "core/viewid/pin_view.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::patch {
namespace {

using Shaders = std::span<dxil::Shader>;

struct Pass {
    PassInfo info;
    Expected<EditLog> (*run)(Shaders shaders, uint32_t argument, const Options& options);
};

Expected<EditLog> changeNothing(Shaders shaders, uint32_t, const Options&) {
    return EditLog{.pass = "none", .summary = text("Encoded and signed {}.", counted(shaders.size(), "shader"))};
}

constexpr Pass kPasses[] = {
    {{"none", "", "decode, encode again and sign"}, changeNothing},
    {{"records", "", "read local root arguments from shader tables that are bound as buffers"},
     [](Shaders shaders, uint32_t, const Options& options) -> Expected<EditLog> {
         DXLENS_ASSIGN(raytracing::RecordPatch result, raytracing::patchRecords(shaders, options.records));
         return std::move(result.log);
     }},
    {{"view", "N", "replace SV_ViewID by a constant, and remove the code that other views need"},
     [](Shaders shaders, uint32_t view, const Options&) { return viewid::pinView(shaders, view); }},
    {{"repack", "", "drop unread outputs, and fit each link into the fewest rows"},
     [](Shaders shaders, uint32_t, const Options& options) {
         return signature::repack(shaders, options.keepsAllOutputs);
     }},
    {{"relink", "", "move each stage's inputs to the registers that the stage before writes"},
     [](Shaders shaders, uint32_t, const Options&) { return signature::relink(shaders); }},
    {{"urb", "", "make a VS, HS and DS exchange their data through a buffer with Intel's URB layout"},
     [](Shaders shaders, uint32_t, const Options&) { return urb::patchUrb(shaders); }},
};

Expected<const Pass*> findPass(std::string_view name) {
    std::vector<std::string> known;
    for (const Pass& pass : kPasses) {
        if (pass.info.name == name)
            return &pass;
        known.push_back(pass.info.spelling());
    }
    return failure("there is no pass '{}'; choose from {}", name, listed(known));
}

Expected<Step> parseStep(llvm::StringRef spelling) {
    const auto [name, argument] = spelling.split('=');
    Step step{.pass = name.trim().str()};
    DXLENS_ASSIGN(const Pass* const pass, findPass(step.pass));
    if (pass->info.argument.empty() && spelling.contains('='))
        return failure("the pass '{}' takes no value", step.pass);
    if (!pass->info.argument.empty() && argument.trim().getAsInteger(10, step.argument))
        return failure("the pass '{0}' needs a whole number, as in {0}=1", step.pass);
    return step;
}

Error checkPatchable(const dxil::Shader& shader) {
    if (shader.container.find("ILDB") && !shader.container.find("DXIL"))
        return failure("{}: a PDB cannot be patched; give the shader that it belongs to", shader.path);
    if (shader.form == dxil::Form::Bitcode)
        return Error::success();
    if (shader.form == dxil::Form::Legacy)
        return failure("{}: this is {}, not DXIL; compile it for shader model 6 to patch it", shader.path,
                       shader.profile());
    return failure("{}: text cannot be patched; give the compiled shader (dxc -Fo)", shader.path);
}

/// Signing would otherwise hide that a file was changed after it was last signed.
void noteWrongHashes(std::span<const dxil::ShaderPtr> shaders, EditLog& log) {
    for (const dxil::ShaderPtr& shader : shaders)
        if (shader->container.hash == container::HashStatus::Wrong)
            log.notes.push_back(text("{}: its hash was wrong, so it may be damaged; it is signed all the same.",
                                     fileName(shader->path)));
}

/// Finishes the shaders that the log names, so that the next pass finds them consistent.
Error finishChanged(Shaders shaders, EditLog& log, std::vector<bool>& isWritten) {
    for (size_t index = 0; index < shaders.size(); ++index) {
        if (std::ranges::find(log.edits, index, &Edit::shader) == log.edits.end())
            continue;
        DXLENS_ASSIGN(const std::vector<std::string> notes, within(shaders[index].path, finish(shaders[index])));
        for (const std::string& note : notes)
            log.notes.push_back(text("{}: {}.", fileName(shaders[index].path), note));
        isWritten[index] = true;
    }
    return Error::success();
}

}  // namespace

std::string PassInfo::spelling() const {
    return argument.empty() ? std::string(name) : text("{}={}", name, argument);
}

std::vector<PassInfo> allPasses() {
    std::vector<PassInfo> passes;
    for (const Pass& pass : kPasses)
        passes.push_back(pass.info);
    return passes;
}

std::string Step::spelling() const {
    const auto takesValue = [&](const Pass& known) { return known.info.name == pass && !known.info.argument.empty(); };
    return std::ranges::any_of(kPasses, takesValue) ? text("{}={}", pass, argument) : pass;
}

Expected<std::vector<Step>> parseSteps(std::string_view list) {
    llvm::SmallVector<llvm::StringRef> spellings;
    llvm::StringRef(list).split(spellings, ',');
    std::vector<Step> steps;
    for (const llvm::StringRef spelling : spellings) {
        DXLENS_ASSIGN(Step step, parseStep(spelling));
        steps.push_back(std::move(step));
    }
    return steps;
}

Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::span<const Step> steps,
                              const Options& options) {
    std::vector<dxil::Shader> copies;
    for (const dxil::ShaderPtr& shader : shaders) {
        DXLENS_TRY(checkPatchable(*shader));
        copies.push_back(*shader);
    }
    Result result;
    std::vector<bool> isWritten(copies.size());
    for (const Step& step : steps) {
        DXLENS_ASSIGN(const Pass* const pass, findPass(step.pass));
        DXLENS_ASSIGN(EditLog log, pass->run(copies, step.argument, options));
        if (result.logs.empty())
            noteWrongHashes(shaders, log);
        DXLENS_TRY(within(step.spelling(), finishChanged(copies, log, isWritten)));
        result.logs.push_back(std::move(log));
    }
    for (size_t index = 0; index < copies.size(); ++index) {
        if (!isWritten[index])
            DXLENS_TRY(within(copies[index].path, reencode(copies[index])));
        result.shaders.push_back(std::make_shared<const dxil::Shader>(std::move(copies[index])));
    }
    return result;
}

Expected<Result> applyPatches(std::span<const dxil::ShaderPtr> shaders, std::string_view list, const Options& options) {
    DXLENS_ASSIGN(const std::vector<Step> steps, parseSteps(list));
    return applyPatches(shaders, steps, options);
}

}  // namespace dxlens::patch
