// PLACEHOLDER (gpu)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeDevicesCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
