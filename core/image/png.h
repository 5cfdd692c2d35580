#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

namespace dxlens::image {

/// `pixels` holds 8-bit RGBA rows from the top down.
Expected<ByteBuffer> encodePng(uint32_t width, uint32_t height, Bytes pixels);
Error writePng(const std::string& path, uint32_t width, uint32_t height, Bytes pixels);

}  // namespace dxlens::image
