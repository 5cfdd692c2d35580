#include "core/image/png.h"

#include "core/support/files.h"

#include <png.h>

namespace dxlens::image {

Expected<ByteBuffer> encodePng(uint32_t width, uint32_t height, Bytes pixels) {
    png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    ByteBuffer encoded(size);
    if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
        return failure("cannot encode the picture: {}", std::string_view(image.message));
    encoded.resize(size);
    return encoded;
}

Error writePng(const std::string& path, uint32_t width, uint32_t height, Bytes pixels) {
    DXLENS_ASSIGN(const ByteBuffer encoded, within(path, encodePng(width, height, pixels)));
    return writeFile(path, encoded);
}

}  // namespace dxlens::image
