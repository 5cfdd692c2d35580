#include "core/cpu/draw/targets.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::graphics {
namespace {

constexpr uint32_t kMaxTargets = 8;
constexpr uint32_t kChannels = 4;

run::Output blankTarget(const scenario::Draw& work, std::string name, scenario::ScalarType type, uint32_t channels) {
    const run::ImageSize size{work.target[0], work.target[1], work.views * work.layers, channels};
    return {.name = std::move(name),
            .values = scenario::Values::zeros(type, size.valuesInLayer() * size.layers),
            .image = size,
            .isWritten = true};
}

/// Whether any value differs from the one that it was cleared to, which -0 does not from 0.
bool differsFrom(const scenario::Values& values, float cleared) {
    for (size_t offset = 0; offset < values.bytes.size(); offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        std::memcpy(&word, &values.bytes[offset], sizeof(word));
        if (values.type == scenario::ScalarType::F32 ? std::bit_cast<float>(word) != cleared : word != 0)
            return true;
    }
    return false;
}

float blended(scenario::Blend blend, float source, float sourceAlpha, float stored, bool isAlpha) {
    using enum scenario::Blend;
    switch (blend) {
    case None: break;
    case Add: return source + stored;
    case Alpha: return source * (isAlpha ? 1 : sourceAlpha) + stored * (1 - sourceAlpha);
    case Premultiplied: return source + stored * (1 - sourceAlpha);
    case Max: return std::fmax(source, stored);
    }
    return source;
}

}  // namespace

Targets::Targets(const scenario::Draw& work, const dxil::Signature& pixelOutputs)
    : width_(work.target[0]), height_(work.target[1]), blend_(work.blend) {
    const Layout layout(pixelOutputs);
    for (uint32_t target = 0; target < kMaxTargets; ++target) {
        for (const auto [id, element] : llvm::enumerate(pixelOutputs)) {
            const auto row = llvm::find(element.indices, target);
            if (element.kind != dxil::SemanticKind::Target || row == element.indices.end())
                continue;
            const uint32_t first = layout.wordOf(id, static_cast<uint32_t>(row - element.indices.begin()));
            colours_.push_back({first, element.cols,
                                blankTarget(work, text("{}{}", scenario::kTargetPrefix, target),
                                            scenario::wordTypeOf(element.type), kChannels)});
            for (uint32_t channel = 0; channel < element.cols; ++channel)
                colourWords_.push_back(first + channel);
            break;
        }
    }
    if (work.testsDepth) {
        depth_ = blankTarget(work, std::string(scenario::kDepthTarget), scenario::ScalarType::F32, 1);
        for (size_t pixel = 0, count = depth_->values.size(); pixel < count; ++pixel)
            writeDepth(pixel, kFarthest);
    }
}

void Targets::writeColours(size_t pixel, const uint32_t* record) {
    for (Colour& colour : colours_) {
        uint8_t* texel = &colour.output.values.bytes[pixel * kChannels * sizeof(uint32_t)];
        const size_t bytes = colour.channels * sizeof(uint32_t);
        if (blend_ == scenario::Blend::None || colour.output.values.type != scenario::ScalarType::F32) {
            std::memcpy(texel, record + colour.firstWord, bytes);
            continue;
        }
        std::array<float, kChannels> source{};
        std::array<float, kChannels> stored{};
        std::memcpy(source.data(), record + colour.firstWord, bytes);
        std::memcpy(stored.data(), texel, bytes);
        for (uint32_t channel = 0; channel < colour.channels; ++channel)
            stored[channel] = blended(blend_, source[channel], source[3], stored[channel], channel == 3);
        std::memcpy(texel, stored.data(), bytes);
    }
}

std::vector<run::Output> Targets::take() {
    std::vector<run::Output> outputs;
    const auto add = [&](run::Output& output, float cleared) {
        output.hasChanged = differsFrom(output.values, cleared);
        outputs.push_back(std::move(output));
    };
    for (Colour& colour : colours_)
        add(colour.output, 0);
    if (depth_)
        add(*depth_, kFarthest);
    return outputs;
}

}  // namespace dxlens::cpu::graphics
