#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

// Asks the user's own `dxv`, DXC's validator.
namespace dxlens::hlsl {

/// The one beside the compiler that `findCompiler` gives, or else in `toolFolders`; empty if there is none.
std::string findValidator(const std::string& preferredCompiler = {});

struct Validation {
    bool isAccepted = false;
    std::string reason;  ///< for a refusal, on one line
};

/// The error is for a validator that gave no verdict.
Expected<Validation> validate(const std::string& validator, Bytes container);

}  // namespace dxlens::hlsl
