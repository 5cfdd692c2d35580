// PLACEHOLDER (shell)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeWindowCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
