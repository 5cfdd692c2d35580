#pragma once

#include "core/chips/compiled.h"
#include "core/support/json.h"

namespace dxlens::report {

/// One line of figures for each executable, and then the assembly if there is any.
std::string compiledText(const chips::Compiled& compiled);
Json executableJson(const chips::Executable& executable);
Json compiledJson(const chips::Compiled& compiled);

}  // namespace dxlens::report
