#pragma once

#include "core/support/bytes.h"

namespace dxlens::fuzz {

/// One parser. Whatever loads goes on to the analyses, the patches and the translator.
struct Target {
    std::string_view name;
    /// Gives whether the input was accepted.
    bool (*run)(Bytes input);
    /// Valid inputs, from the test data.
    std::vector<ByteBuffer> (*seeds)();
    bool isText = false;
};

std::span<const Target> allTargets();

}  // namespace dxlens::fuzz
