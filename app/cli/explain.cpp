#include "core/inspect/explain.h"

#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/inspect/constant_buffers.h"
#include "core/project/resolve.h"
#include "core/report/plain_text.h"

namespace dxlens::cli {
namespace {

class ExplainCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "A shader", Options::kRequired);
        options.add("NAME", name_, "A semantic such as TEXCOORD1, a resource, a constant buffer's member, or an export",
                    Options::kRequired);
        options.flag("--c-struct", asCStruct_,
                     "Print the buffer, payload or record NAME, or groupshared, as a C struct of the same layout");
        addLibraryOptions(options, inputs_);
    }

    Expected<ExitStatus> run() override {
        if (asCStruct_ && !inputs_.empty())
            return failure("--state-object and --local-root-signature have no effect on --c-struct; leave them out");
        const project::Resolved resolved = project::resolve({.files = {path_}, .applicationFiles = inputs_});
        complainOfEach(resolved.remarks);
        DXLENS_ASSIGN(const dxil::ShaderPtr shader, resolved.files.front()->onlyShader());
        DXLENS_TRY(refuseIdleLibraryOptions(inputs_, shader->isLibrary()));
        if (asCStruct_) {
            DXLENS_ASSIGN(const std::string header, inspect::constantBufferInC(*shader, name_));
            print(header);
            return ExitStatus::Fine;
        }
        DXLENS_TRY(resolved.requireApplication());
        DXLENS_ASSIGN(const std::vector<Explanation> explanations,
                      inspect::explainName(*shader, name_, resolved.settings.application));
        for (const Explanation& explanation : explanations)
            print((&explanation == &explanations.front() ? "" : "\n") + report::toText(explanation));
        return ExitStatus::Fine;
    }

private:
    std::string path_;
    std::string name_;
    bool asCStruct_ = false;
    project::ApplicationFiles inputs_;
};

}  // namespace

std::unique_ptr<Command> makeExplainCommand() {
    return std::make_unique<ExplainCommand>();
}

}  // namespace dxlens::cli
