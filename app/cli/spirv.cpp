// PLACEHOLDER (spirv)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeSpirvCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
