#include "app/cli/commands.h"
#include "core/project/store.h"
#include "core/signature/llvm_emit.h"
#include "core/signature/llvm_form.h"
#include "core/support/identifiers.h"
#include "core/support/output_files.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace dxlens::cli {
namespace {

class EmitCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "LLVM IR with dx.semantic.signatures", Options::kRequired);
        options.add("-o,--output", folder_, "Save each entry point's metadata, ISG1, OSG1 and PSV0 in this folder");
        options.footer("Without -o, prints the analysis and the DXIL metadata of each entry point.");
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const dxil::ShaderPtr shader, project::Store().file(path_)->onlyShader());
        if (shader->form != dxil::Form::LlvmSignatures)
            return failure("{}: is not LLVM IR with dx.semantic.signatures; `dxlens inspect` reports on it", path_);
        if (const std::optional<Finding> broken = signature::checkLlvmForm(*shader))
            return failure("{}: {} {}", path_, broken->message, broken->fix);
        for (size_t position = 0; position < shader->entries.size(); ++position) {
            const dxil::EntryPoint& entry = shader->entries[position];
            if (!entry.record)
                continue;
            const signature::Emitted emitted = signature::emitLlvmForm(*shader, entry);
            if (folder_.empty())
                print(text("{}\n{}\n", signature::llvmFormText(entry), emitted.metadata));
            else
                DXLENS_TRY(save(baseName(entry, position), emitted));
        }
        return ExitStatus::Fine;
    }

private:
    /// A function's name can hold anything, so one that is no identifier gives way to its position.
    std::string baseName(const dxil::EntryPoint& entry, size_t position) const {
        const bool isPlain = std::ranges::all_of(entry.name, isNameCharacter);
        return text("{}.{}", llvm::sys::path::stem(path_).str(), isPlain ? entry.name : text("entry-{}", position));
    }

    Error save(const std::string& base, const signature::Emitted& emitted) const {
        std::vector<OutputFile> files = {{pathIn(folder_, base + ".metadata.txt"), asBytes(emitted.metadata)}};
        for (const auto& [name, bytes] : emitted.parts)
            files.push_back({pathIn(folder_, text("{}.{}", base, name)), bytes});
        DXLENS_TRY(writeTogether(files));
        for (const OutputFile& file : files)
            print(text("{}: {}\n", file.path, counted(file.contents.size(), "byte")));
        return Error::success();
    }

    std::string path_;
    std::string folder_;
};

}  // namespace

std::unique_ptr<Command> makeEmitCommand() {
    return std::make_unique<EmitCommand>();
}

}  // namespace dxlens::cli
