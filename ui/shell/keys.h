#pragma once

#include "ui/shell/commands.h"

namespace dxlens::ui {

/// A page of Markdown with the commands' shortcuts, and the keys that views answer to by themselves.
std::string keysPage(const std::vector<Command>& commands);

}  // namespace dxlens::ui
