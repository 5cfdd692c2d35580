// PLACEHOLDER (lead)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeDiffCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
