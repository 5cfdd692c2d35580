#pragma once

#include "core/debug/trace.h"

namespace dxlens::debug {

/// The invocation that last wrote this byte of a buffer or texture.
Expected<Target> findWriter(const run::Program& program, const std::string& resource, size_t byte,
                            cpu::Options options);

}  // namespace dxlens::debug
