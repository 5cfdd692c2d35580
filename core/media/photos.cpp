#include "core/media/images.h"

#include <cstring>
#include <llvm/ADT/ScopeExit.h>
#include <png.h>
#include <turbojpeg.h>

// PNG and JPEG.
namespace dxlens::media {
namespace {

struct PngSource {
    ByteReader reader;
    std::string problem;
};

void takePngBytes(png_structp png, png_bytep target, size_t count) {
    const Bytes bytes = static_cast<PngSource*>(png_get_io_ptr(png))->reader.take(count);
    if (bytes.size() != count)
        png_error(png, "it ends too early");
    std::memcpy(target, bytes.data(), count);
}

/// libpng's simple interface would change the values by their gamma and alpha. This one leaves by longjmp, so `step`
/// must hold nothing that has a destructor.
bool succeeds(png_structp png, llvm::function_ref<void()> step) {
    if (setjmp(png_jmpbuf(png)) != 0)
        return false;
    step();
    return true;
}

}  // namespace

Expected<StoredImage> readPng(Bytes file) {
    PngSource source{ByteReader(file)};
    const auto onError = [](png_structp png, png_const_charp message) {
        static_cast<PngSource*>(png_get_error_ptr(png))->problem = message;
        png_longjmp(png, 1);
    };
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, onError, [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    const llvm::scope_exit cleanUp([&] { png_destroy_read_struct(&png, &info, nullptr); });
    const auto damage = [&] { return failure("the PNG is damaged ({}); export it again", source.problem); };
    png_set_read_fn(png, &source, takePngBytes);
    if (!succeeds(png, [&] { png_read_info(png, info); }))
        return damage();
    DXLENS_ASSIGN(StoredImage image,
                  StoredImage::of({.size = {png_get_image_width(png, info), png_get_image_height(png, info), 1}},
                                  png_get_bit_depth(png, info) == 16 ? "R16G16B16A16_UNORM" : "R8G8B8A8_UNORM"));
    image.bytes.resize(image.byteCount());
    std::vector<png_bytep> rows;
    for (size_t start = 0; start < image.bytes.size(); start += image.bytes.size() / image.shape.size[1])
        rows.push_back(&image.bytes[start]);
    const auto readRows = [&] {
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
        png_set_swap(png);
        png_read_image(png, rows.data());
    };
    if (!succeeds(png, readRows))
        return damage();
    return image;
}

Expected<StoredImage> readJpeg(Bytes file) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    const auto damage = [&] {
        return failure("the JPEG cannot be read ({}); export it again",
                       std::string_view(tjGetErrorStr2(decoder.get())));
    };
    int width = 0;
    int height = 0;
    int unused = 0;
    if (tjDecompressHeader3(decoder.get(), file.data(), file.size(), &width, &height, &unused, &unused) != 0)
        return damage();
    DXLENS_ASSIGN(
        StoredImage image,
        StoredImage::of({.size = {static_cast<uint32_t>(width), static_cast<uint32_t>(height), 1}}, "R8G8B8A8_UNORM"));
    image.bytes.resize(image.byteCount());
    // Else a few bytes that claim a large image, or thousands of scans, are decoded to the end before they are refused.
    constexpr int kFlags = TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS;
    if (tjDecompress2(decoder.get(), file.data(), file.size(), image.bytes.data(), width, 0, height, TJPF_RGBA,
                      kFlags) != 0)
        return damage();
    return image;
}

}  // namespace dxlens::media
