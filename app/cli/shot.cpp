// PLACEHOLDER (shell)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeShotCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
