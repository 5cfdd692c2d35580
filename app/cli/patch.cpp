// PLACEHOLDER (writer)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makePatchCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
