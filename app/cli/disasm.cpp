#include "app/cli/commands.h"
#include "core/dxil/listing.h"
#include "core/dxil/load.h"
#include "core/project/store.h"

namespace dxlens::cli {
namespace {

class DisasmCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "A shader", Options::kRequired);
        options.add("--part", part_, "Print the module of another part: ILDB (debug information) or STAT (reflection)");
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const dxil::ShaderPtr shader, project::Store().file(path_)->onlyShader());
        if (shader->form == dxil::Form::Legacy)
            return failure("{}: is {} bytecode, not DXIL; `fxc /dumpbin` prints that", path_, shader->profile());
        if (part_.empty()) {
            print(dxil::disassemble(*shader));
        } else {
            DXLENS_ASSIGN(const ir::Module module, within(path_, dxil::readModulePart(shader->container, part_)));
            print(dxil::disassemble(module));
        }
        return ExitStatus::Fine;
    }

private:
    std::string path_;
    std::string part_;
};

}  // namespace

std::unique_ptr<Command> makeDisasmCommand() {
    return std::make_unique<DisasmCommand>();
}

}  // namespace dxlens::cli
