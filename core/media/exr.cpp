#include "core/media/images.h"

#include <cstring>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>
#include <openexr.h>

namespace dxlens::media {
namespace {

constexpr int32_t kTexelBytes = 4 * sizeof(float);

/// An EXR file in memory. It keeps the first failure of the library's calls.
class ExrStream {
public:
    explicit ExrStream(Bytes contents = {}) : bytes(contents.begin(), contents.end()) {
        setup.user_data = this;
        setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
        setup.size_fn = [](exr_const_context_t, void* self) { return static_cast<int64_t>(bytesIn(self).size()); };
    }
    ExrStream(const ExrStream&) = delete;
    ExrStream& operator=(const ExrStream&) = delete;
    ~ExrStream() { exr_finish(&context); }

    static ByteBuffer& bytesIn(void* self) { return static_cast<ExrStream*>(self)->bytes; }
    bool ok(exr_result_t result = EXR_ERR_SUCCESS) {
        first_ = first_ == EXR_ERR_SUCCESS ? result : first_;
        return first_ == EXR_ERR_SUCCESS;
    }
    std::string_view problem() const { return exr_get_default_error_message(first_); }

    ByteBuffer bytes;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    exr_context_t context = nullptr;

private:
    exr_result_t first_ = EXR_ERR_SUCCESS;
};

/// Lays a channel of the library over rows of RGBA floats. Gives its offset in a texel, or nothing if it is no colour.
std::optional<size_t> interleave(exr_coding_channel_info_t& channel, uint32_t width) {
    channel.user_bytes_per_element = sizeof(float);
    channel.user_data_type = EXR_PIXEL_FLOAT;
    channel.user_pixel_stride = kTexelBytes;
    channel.user_line_stride = kTexelBytes * static_cast<int32_t>(width);
    const llvm::StringRef name = channel.channel_name;
    const size_t index = name == "Y" ? 0 : llvm::StringRef("RGBA").find(name);
    return name.size() == 1 && index < 4 ? std::optional(index * sizeof(float)) : std::nullopt;
}

void decodeChunk(ExrStream& stream, const exr_chunk_info_t& chunk, uint8_t* corner, uint32_t width) {
    exr_decode_pipeline_t decoder = {};
    const llvm::scope_exit cleanUp([&] { exr_decoding_destroy(stream.context, &decoder); });
    if (!stream.ok(exr_decoding_initialize(stream.context, 0, &chunk, &decoder)))
        return;
    for (exr_coding_channel_info_t& channel : std::span(decoder.channels, decoder.channel_count)) {
        const std::optional<size_t> offset = interleave(channel, width);
        channel.decode_to_ptr = offset ? corner + *offset : nullptr;
    }
    if (stream.ok(exr_decoding_choose_default_routines(stream.context, 0, &decoder)))
        stream.ok(exr_decoding_run(stream.context, 0, &decoder));
}

void decodeMip(ExrStream& stream, bool isTiled, int32_t firstLine, int32_t mip, scenario::Extent size,
               uint8_t* texels) {
    auto chunkWidth = static_cast<int32_t>(size[0]);
    int32_t chunkHeight = 0;
    stream.ok(isTiled ? exr_get_tile_sizes(stream.context, 0, mip, mip, &chunkWidth, &chunkHeight)
                      : exr_get_scanlines_per_chunk(stream.context, 0, &chunkHeight));
    for (int32_t y = 0; stream.ok() && std::cmp_less(y, size[1]); y += chunkHeight) {
        for (int32_t x = 0; stream.ok() && std::cmp_less(x, size[0]); x += chunkWidth) {
            exr_chunk_info_t chunk = {};
            if (stream.ok(isTiled ? exr_read_tile_chunk_info(stream.context, 0, x / chunkWidth, y / chunkHeight, mip,
                                                             mip, &chunk)
                                  : exr_read_scanline_chunk_info(stream.context, 0, firstLine + y, &chunk)))
                decodeChunk(stream, chunk, texels + (size_t{size[0]} * y + x) * kTexelBytes, size[0]);
        }
    }
}

uint32_t mipsOf(ExrStream& stream) {
    exr_tile_level_mode_t levels = EXR_TILE_ONE_LEVEL;
    exr_tile_round_mode_t rounding = EXR_TILE_ROUND_DOWN;
    int32_t count = 1;
    stream.ok(exr_get_tile_descriptor(stream.context, 0, nullptr, nullptr, &levels, &rounding));
    // Mips that round their size up are not D3D's.
    if (levels == EXR_TILE_MIPMAP_LEVELS && rounding == EXR_TILE_ROUND_DOWN)
        stream.ok(exr_get_tile_levels(stream.context, 0, &count, nullptr));
    return count;
}

void encodeChunk(ExrStream& stream, const scenario::Texture& texture, int32_t line) {
    exr_chunk_info_t chunk = {};
    exr_encode_pipeline_t encoder = {};
    const llvm::scope_exit cleanUp([&] { exr_encoding_destroy(stream.context, &encoder); });
    if (!stream.ok(exr_write_scanline_chunk_info(stream.context, 0, line, &chunk)) ||
        !stream.ok(exr_encoding_initialize(stream.context, 0, &chunk, &encoder)))
        return;
    for (exr_coding_channel_info_t& channel : std::span(encoder.channels, encoder.channel_count))
        channel.encode_from_ptr =
            &texture.data.bytes[size_t{texture.size[0]} * line * kTexelBytes + *interleave(channel, texture.size[0])];
    if (stream.ok(exr_encoding_choose_default_routines(stream.context, 0, &encoder)))
        stream.ok(exr_encoding_run(stream.context, 0, &encoder));
}

}  // namespace

Expected<StoredImage> readExr(Bytes file) {
    ExrStream stream(file);
    stream.setup.read_fn = [](exr_const_context_t, void* self, void* target, uint64_t count, uint64_t offset,
                              exr_stream_error_func_ptr_t) {
        ByteReader reader(ExrStream::bytesIn(self), offset);
        const Bytes bytes = reader.take(std::min(count, reader.remaining()));
        std::ranges::copy(bytes, static_cast<uint8_t*>(target));
        return static_cast<int64_t>(bytes.size());
    };
    const auto damage = [&] { return failure("the EXR cannot be read ({}); export it again", stream.problem()); };
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_attr_box2i_t window = {};
    const exr_attr_chlist_t* channels = nullptr;
    if (!stream.ok(exr_start_read(&stream.context, "image", &stream.setup)) ||
        !stream.ok(exr_get_storage(stream.context, 0, &storage)) ||
        !stream.ok(exr_get_data_window(stream.context, 0, &window)) ||
        !stream.ok(exr_get_channels(stream.context, 0, &channels)))
        return damage();
    const std::span entries(channels->entries, channels->num_channels);
    const auto has = [&](llvm::StringRef name) {
        return llvm::any_of(entries, [&](const auto& entry) { return name == entry.name.str; });
    };
    const bool isTiled = storage == EXR_STORAGE_TILED;
    if ((!isTiled && storage != EXR_STORAGE_SCANLINE) || has("Y") == (has("R") || has("G") || has("B")) ||
        llvm::any_of(entries, [](const auto& entry) { return entry.x_sampling != 1 || entry.y_sampling != 1; }))
        return failure("the EXR must be flat, with whole R, G and B channels or one Y; export it as RGB");
    DXLENS_ASSIGN(StoredImage image,
                  StoredImage::of({.size = {static_cast<uint32_t>(window.max.x - window.min.x) + 1,
                                            static_cast<uint32_t>(window.max.y - window.min.y) + 1, 1},
                                   .mips = isTiled ? mipsOf(stream) : 1},
                                  "R32G32B32A32_FLOAT"));
    std::vector<std::array<float, 4>> texels(image.byteCount() / kTexelBytes, {0, 0, 0, 1});
    const std::span bytes(reinterpret_cast<uint8_t*>(texels.data()), image.byteCount());
    size_t start = 0;
    for (uint32_t mip = 0; mip < image.shape.mips; ++mip) {
        const scenario::Extent size = image.shape.sizeOfMip(mip);
        decodeMip(stream, isTiled, window.min.y, static_cast<int32_t>(mip), size, &bytes[start]);
        start += size_t{size[0]} * size[1] * kTexelBytes;
    }
    if (!stream.ok())
        return damage();
    if (has("Y"))
        for (std::array<float, 4>& texel : texels)
            texel[1] = texel[2] = texel[0];
    image.bytes.assign(bytes.begin(), bytes.end());
    return image;
}

Expected<ByteBuffer> encodeExr(const scenario::Texture& texture) {
    ExrStream stream;
    stream.setup.write_fn = [](exr_const_context_t, void* self, const void* source, uint64_t count, uint64_t offset,
                               exr_stream_error_func_ptr_t) {
        ByteBuffer& bytes = ExrStream::bytesIn(self);
        bytes.resize(std::max<size_t>(bytes.size(), offset + count));
        std::memcpy(bytes.data() + offset, source, count);
        return static_cast<int64_t>(count);
    };
    const auto width = static_cast<int32_t>(texture.size[0]);
    const auto height = static_cast<int32_t>(texture.size[1]);
    int part = 0;
    int32_t linesInChunk = 1;
    stream.ok(exr_start_write(&stream.context, "image", EXR_WRITE_FILE_DIRECTLY, &stream.setup));
    stream.ok(exr_add_part(stream.context, "", EXR_STORAGE_SCANLINE, &part));
    stream.ok(exr_initialize_required_attr_simple(stream.context, part, width, height, EXR_COMPRESSION_ZIP));
    for (const char* name : {"R", "G", "B", "A"})
        stream.ok(exr_add_channel(stream.context, part, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    stream.ok(exr_write_header(stream.context));
    stream.ok(exr_get_scanlines_per_chunk(stream.context, part, &linesInChunk));
    for (int32_t line = 0; stream.ok() && line < height; line += linesInChunk)
        encodeChunk(stream, texture, line);
    if (!stream.ok(exr_finish(&stream.context)))
        return failure("cannot encode the picture: {}", stream.problem());
    return std::move(stream.bytes);
}

}  // namespace dxlens::media
