#include "ui/views/stack/picture.h"

#include <algorithm>

namespace dxlens::ui::stack_view {
namespace {

using namespace raytracing;

constexpr float kHeadHeight = 48;
constexpr float kOffsetWidth = 40;
constexpr float kHeadIndent = kOffsetWidth + 6;
constexpr float kLowestBlock = 20;
constexpr float kTallestByte = 1.5F;

std::string roleOf(const ShaderStack& shader, const ChainLink& link) {
    return link.depth == 0 ? std::string(nameOf(shader.stage)) : text("depth {}", link.depth);
}

}  // namespace

Picture layOutChain(const StackAnalysis& analysis, uint32_t recursionDepth, Size room) {
    const PipelineStack stack = pipelineStack(analysis.shaders, recursionDepth);
    Picture picture;
    picture.add(Label{{kHeadIndent, 0, room.width - kHeadIndent, 22}, "Deepest call chain", Font::Bold});
    picture.add(Label{{kHeadIndent, 20, room.width - kHeadIndent, 18},
                      text("{} bytes for each ray", stack.totalBytes),
                      Font::Small,
                      Role::Model});
    picture.add(Region{"total", {kOffsetWidth, 0, room.width - kOffsetWidth, 40}, {}, [&analysis, recursionDepth] {
                           return explainPipelineStack(analysis, recursionDepth);
                       }});

    // Every frame gets room for its name; what is left is shared by size.
    const float spare = std::max(0.0F, room.height - kHeadHeight - (stack.chain.size() + 1) * kLowestBlock);
    const float byteHeight = std::min(kTallestByte, spare / std::max<uint64_t>(stack.totalBytes, 1));
    const auto addOffset = [&](uint64_t offset, float y) {
        picture.add(Label{
            {0, y - 7, kOffsetWidth - 5, 14}, std::to_string(offset), Font::SmallMono, Role::DimText, Align::Right});
    };
    float y = kHeadHeight + 4;
    addOffset(stack.totalBytes, y);
    for (size_t position = stack.chain.size(); position-- > 0;) {
        const ChainLink& link = stack.chain[position];
        const ShaderStack& shader = analysis.shaders[link.shader];
        const Rect rect{kOffsetWidth, y, room.width - kOffsetWidth, kLowestBlock + link.sizeBytes * byteHeight};
        picture.addBlock(rect.inset(1), hueOf(shader.name), shader.name,
                         text("{} B, {}", link.sizeBytes, roleOf(shader, link)));
        picture.add(Region{text("chain/{}/offsets", position), {0, y - 7, kOffsetWidth, rect.height + 14}, {}, [link] {
                               return Explanation{
                                   text("Stack bytes {} to {}", link.startBytes, link.startBytes + link.sizeBytes)};
                           }});
        picture.add(Region{text("chain/{}", position), rect, Subject::exported(shader.name), [&shader, link] {
                               Explanation explanation = explainFrame(shader, shader.largestFrame());
                               explanation.facts.push_back({"Starts at stack byte", std::to_string(link.startBytes)});
                               return explanation;
                           }});
        y += rect.height;
        addOffset(link.startBytes, y);
    }
    return picture;
}

}  // namespace dxlens::ui::stack_view
