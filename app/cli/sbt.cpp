// PLACEHOLDER (rays)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeSbtCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
