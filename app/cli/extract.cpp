// PLACEHOLDER (writer)
#include "app/cli/commands.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeExtractCommand() {
    return nullptr;
}

}  // namespace dxlens::cli
