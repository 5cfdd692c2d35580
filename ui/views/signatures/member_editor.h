#pragma once

#include "core/signature/draft.h"

namespace dxlens::ui::signatures {

/// Draws the controls for one member of a draft that is not empty. `position` follows the member when it moves.
void editMember(signature::Draft& draft, size_t& position, signature::Site site);

}  // namespace dxlens::ui::signatures
