#pragma once

#include <string>
#include <string_view>

namespace dxlens {

/// A file or folder below share/dxlens, which is found from the running program so that an installation can be moved.
std::string assetPath(std::string_view name);

}  // namespace dxlens
