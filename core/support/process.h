#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <string>
#include <vector>

namespace dxlens {

struct ProcessOptions {
    enum class Streams : uint8_t {
        Together,  ///< both are kept in `output`
        Apart,
        Ours,
    };
    Streams streams = Streams::Together;
    unsigned limitSeconds = 0;  ///< 0 for none
    /// "NAME=value", over our own variables. "NAME=" removes one.
    std::vector<std::string> environment;
};

struct ProcessEnd {
    bool hasStarted = false;
    int status = -1;    ///< negative if it did not start, crashed or took too long
    std::string cause;  ///< "Segmentation fault", or else "status 3"
    std::string output;
    std::string errors;
};

/// Runs the program whose path comes first in `command` to its end. On Windows it opens no console, and does not
/// outlive this process.
ProcessEnd runProcess(llvm::ArrayRef<llvm::StringRef> command, const ProcessOptions& options = {});

}  // namespace dxlens
