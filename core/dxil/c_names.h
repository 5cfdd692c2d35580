#pragma once

#include <llvm/ADT/StringSet.h>
#include <string>
#include <string_view>

namespace dxlens::dxil {

/// Hands out identifiers for one scope of generated C or C++.
class CNames {
public:
    /// As close to `wanted` as is legal: no other characters, no keyword, and never the same one twice.
    std::string claim(std::string_view wanted);

private:
    llvm::StringSet<> taken_;
};

}  // namespace dxlens::dxil
