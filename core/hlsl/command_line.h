#pragma once

#include "core/hlsl/compiler.h"

namespace dxlens::hlsl {

/// What the `dxc` command in a comment asks for, with its `harmlessFlags`. The profile is empty if there is none.
Target targetOfComment(std::string_view comment);

}  // namespace dxlens::hlsl
