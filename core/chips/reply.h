#pragma once

#include "core/chips/compiled.h"
#include "core/support/bytes.h"
#include "core/support/error.h"

// A run's request compiles only if one of these follows it on the command line of `dxlens-runner`.
namespace dxlens::chips {

inline constexpr std::string_view kCompileArgument = "compile";
inline constexpr std::string_view kAssemblyArgument = "compile-with-assembly";

ByteBuffer encodeReply(const Compiled& compiled);
Expected<Compiled> decodeReply(Bytes bytes);

}  // namespace dxlens::chips
