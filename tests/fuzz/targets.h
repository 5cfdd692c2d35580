#pragma once

#include "tests/fuzz/mutate.h"

namespace dxlens::fuzz {

/// One parser. Whatever loads goes on to the analyses, the patches and the translator.
struct Target {
    std::string_view name;
    /// Gives whether the input was accepted.
    bool (*run)(Bytes input);
    /// Valid inputs, from the test data.
    std::vector<ByteBuffer> (*seeds)();
    ByteBuffer (*mutate)(Bytes input, std::mt19937& random);
};

std::span<const Target> coreTargets();
/// Those in `ui`, which `core_tests` does not link.
std::span<const Target> windowTargets();

}  // namespace dxlens::fuzz
