// PLACEHOLDER (viewid)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeCheckCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
