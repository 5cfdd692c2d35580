// Texels by their integer coordinates. Outside a texture, loads give zero and stores are dropped.
#include "core/cpu/numbers.h"
#include "core/cpu/ops/image.h"
#include "core/dxil/sample_patterns.h"

namespace dxlens::cpu {
namespace {

using dxil::DxOp;
using dxil::OpRole;

llvm::ArrayRef<Operand> coordinatesOf(const Call& call, const Image& image) {
    return call.range(call.info->has(OpRole::Address) ? OpRole::Address : OpRole::Coordinates,
                      std::min(image.coordinates(), 3U));
}

void checkCoordinates(Wave& wave, const Call& call, const Image& image) {
    for (const Operand& coordinate : coordinatesOf(call, image))
        wave.check(coordinate, Sink::Address);
    checkLevel(wave, call);
}

/// Of the lane's texel or sample; nothing outside the texture.
std::optional<size_t> offsetIn(const Wave& wave, const Call& call, const View& view, const Image& image,
                               uint32_t lane) {
    Image::Place place{};
    for (const auto [axis, coordinate] : llvm::enumerate(coordinatesOf(call, image))) {
        uint32_t& own = place[axis < image.axes() ? axis : 2] = wave.word(coordinate, lane);
        if (axis < image.axes() && call.info->has(OpRole::TexelOffsets))
            own += llvm::SignExtend32<4>(wave.word(call.range(OpRole::TexelOffsets, 3)[axis], lane));
    }
    const uint32_t level = call.info->has(OpRole::Level)    ? wave.word(call[OpRole::Level], lane)
                           : call.info->has(OpRole::Sample) ? wave.word(call[OpRole::Sample], lane)
                                                            : 0;
    const uint32_t sample = image.samples() > 1 ? level : 0;
    const uint32_t mip = image.samples() > 1 || view.isUav() ? 0 : level;
    if (mip >= image.mips() || sample >= image.samples() || !std::ranges::equal(place, image.sizeOf(mip), std::less()))
        return std::nullopt;
    return image.offsetOf(mip, place) + size_t{sample} * image.format.bytes();
}

void loadTexel(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        const Image image(view, call.result.isFloat);
        checkCoordinates(wave, call, image);
        for (const uint32_t lane : view.lanes) {
            uint8_t bytes[sizeof(Texel)] = {};
            if (const std::optional<size_t> offset = offsetIn(wave, call, view, image, lane))
                view.read(wave, lane, *offset, bytes, image.format.bytes());
            giveTexel(wave, call, lane, image.format.decode(bytes));
        }
    });
}

void storeTexel(Wave& wave, const Call& call) {
    forEachView(wave, call[OpRole::Resource], wave.live(), [&](const View& view) {
        const Image image(view, call[OpRole::Value].isFloat);
        checkCoordinates(wave, call, image);
        if (image.samples() > 1)
            wave.launch().addCaveat(text("The samples of {} were not examined.", view.storage().name));
        LaneMask inside;
        for (const uint32_t lane : view.lanes) {
            const std::optional<size_t> offset = offsetIn(wave, call, view, image, lane);
            if (!offset)
                continue;
            inside.add(lane);
            uint8_t bytes[sizeof(Texel)];
            image.format.encode(texelIn(wave, call, lane, view.shape()), bytes);
            view.write(wave, lane, *offset, bytes, image.format.bytes());
        }
        checkStored(wave, inside, call.range(OpRole::Value, 4), (1U << image.format.components()) - 1);
    });
}

void updateTexel(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.live(), [&](const View& view) {
        const Image image(view, false);
        checkCoordinates(wave, call, image);
        checkStored(wave, view.lanes, call[OpRole::Value], 1);
        if (image.format.bytes() != call.result.bits / 8)
            return wave.fail(
                text("an atomic of {} bits does not fit the format of {}", call.result.bits, view.storage().name));
        for (const uint32_t lane : view.lanes)
            if (const std::optional<size_t> offset = offsetIn(wave, call, view, image, lane))
                view.update(wave, call, lane, *offset);
    });
}

/// The size, and last the number of mips or samples. A mip that does not exist has size zero.
void measureTexture(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        const Image image(view, false);
        const bool hasMips = !view.isUav() && image.samples() == 1;
        const uint32_t sides = image.isCube() ? 2 : image.axes();
        for (const uint32_t lane : view.lanes) {
            wave.setWord(call.result.element(3), lane, hasMips ? image.mips() : image.samples());
            const uint32_t mip = hasMips ? wave.word(call[OpRole::Level], lane) : 0;
            if (mip >= image.mips())
                continue;
            for (uint32_t axis = 0; axis < sides; ++axis)
                wave.setWord(call.result.element(axis), lane, image.sizeOf(mip)[axis]);
            if (image.isArray())
                wave.setWord(call.result.element(sides), lane, image.sizeOf(mip)[2] / (image.isCube() ? 6 : 1));
        }
    });
}

void locateSample(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& view) {
        const uint32_t count = Image(view, false).samples();
        for (const uint32_t lane : view.lanes)
            if (const uint32_t sample = wave.word(call[OpRole::Sample], lane); sample < count)
                for (uint32_t axis = 0; axis < 2; ++axis)
                    wave.setNumber(call.result.element(axis), lane,
                                   static_cast<float>(dxil::kSamplePositions[count + sample][axis]) / 16);
    });
}

}  // namespace

Kernel textureKernel(const Call& call) {
    switch (call.op()) {
    case DxOp::TextureLoad: return runCall<loadTexel>;
    case DxOp::TextureStore:
    case DxOp::TextureStoreSample: return runCall<storeTexel>;
    case DxOp::AtomicBinOp:
    case DxOp::AtomicCompareExchange: return runCall<updateTexel>;
    case DxOp::GetDimensions: return runCall<measureTexture>;
    case DxOp::Texture2DMSGetSamplePosition: return runCall<locateSample>;
    default: return samplingKernel(call);
    }
}

}  // namespace dxlens::cpu
