// PLACEHOLDER (gpu)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeRunCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
