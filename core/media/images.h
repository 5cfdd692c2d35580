#pragma once

#include "core/media/dxgi_format.h"

namespace dxlens::media {

/// An image in the format of its file.
struct StoredImage {
    /// Fails for a size past the limits, before anything is read. `shape` has no data.
    static Expected<StoredImage> of(const scenario::Texture& shape, std::string_view format);

    uint64_t byteCount() const;
    /// Takes the same bytes for another format.
    Error reinterpret(std::string_view name);

    scenario::Texture shape;
    DxgiFormat format;
    ByteBuffer bytes;  ///< as in DDS: layer after layer, each with all its mips
};

Expected<scenario::Texture> textureOf(const StoredImage& image);

/// No colour profile or gamma is applied.
Expected<StoredImage> readPng(Bytes file);
Expected<StoredImage> readJpeg(Bytes file);
Expected<StoredImage> readDds(Bytes file);
/// The channels R, G, B and A, or Y, of the first part.
Expected<StoredImage> readExr(Bytes file);
/// The first layer of an rgba32f texture.
Expected<ByteBuffer> encodeExr(const scenario::Texture& texture);

}  // namespace dxlens::media
