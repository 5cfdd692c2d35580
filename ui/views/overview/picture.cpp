#include "ui/picture/flow.h"
#include "ui/views/overview/model.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace dxlens::ui::overview {
namespace {

using dxil::Resource;

constexpr float kGap = 8;
constexpr Size kGaps = {kGap, kGap};
constexpr float kCardHeight = 54;
constexpr size_t kMostParts = 24;

/// Gives where the section's contents start.
float addHeading(Picture& picture, std::string_view title, std::string_view note, float width) {
    const float top = picture.size().height + 14;
    const float noteLeft = textWidth(title, Font::Bold) + 12;
    picture.add(Label{{0, top, width, 22}, std::string(title), Font::Bold});
    picture.add(Label{{noteLeft, top + 1, width - noteLeft, 22}, std::string(note), Font::Small, Role::DimText});
    return top + 28;
}

void addCards(Picture& picture, const Model& model, float width) {
    Flow flow({0, 0, width, kCardHeight}, kGaps);
    for (const Card& card : model.cards) {
        const Rect rect =
            flow.take(std::max(textWidth(card.name, Font::Small), textWidth(card.value, Font::Title)) + 32);
        picture.add(Box{.rect = rect, .fill = Role::Panel, .border = Role::Border, .radius = 7});
        picture.add(Label{{rect.x + 14, rect.y + 7, rect.width - 18, 16}, card.name, Font::Small, Role::DimText});
        picture.add(Label{{rect.x + 14, rect.y + 24, rect.width - 18, 22}, card.value, Font::Title, card.color});
        picture.add(Region{.name = "card/" + card.name, .rect = rect, .explain = [&card] { return card.explanation; }});
    }
    const std::string features = model.features.empty() ? "none" : listed(model.features);
    constexpr float kNarrowestFeatures = 170;
    Rect rect = flow.take(flow.leftOnLine() >= kNarrowestFeatures ? flow.leftOnLine() : width);
    Picture words;
    const float height = words.addParagraph({}, rect.width - 24, features, Font::Body,
                                            model.features.empty() ? Role::DimText : Role::Text);
    rect.height = std::max(rect.height, height + 34);
    picture.add(Box{.rect = rect, .fill = Role::Panel, .border = Role::Border, .radius = 7});
    picture.add(Label{{rect.x + 14, rect.y + 7, rect.width - 18, 16}, "Required features", Font::Small, Role::DimText});
    picture.add(words, {rect.x + 14, rect.y + 26});
    picture.add(Region{.name = "card/Features", .rect = rect, .explain = [features] {
                           return Explanation{"Required features",
                                              {{"Features", features}},
                                              {"The SFI0 part lists the optional features that the code uses. Creating "
                                               "the pipeline fails on a device that lacks one."}};
                       }});
}

/// Small parts would be too thin to name, so each also has a chip below the bar.
void addContainer(Picture& picture, const container::Container& container, float width) {
    constexpr float kBar = 30;
    constexpr float kFan = 26;
    const size_t count = std::min(container.parts.size(), kMostParts);
    const float top = addHeading(
        picture, "Container",
        text("{} in {}, to scale", counted(container.bytes.size(), "byte"), counted(container.parts.size(), "part")),
        width);
    const float unitsPerByte = width / static_cast<float>(container.bytes.size());
    const float pitch = (width + 6) / static_cast<float>(count);
    picture.add(Box{.rect = {0, top, width, kBar}, .fill = Role::Cell, .radius = 3});
    for (size_t index = 0; index < count; ++index) {
        const container::Part& part = container.parts[index];
        const Color color = hueAt(index);
        const Subject subject = Subject::other("part", index);
        const Rect slice = {part.offset * unitsPerByte, top, std::max(part.size * unitsPerByte, 1.0F), kBar};
        const Rect chip = {pitch * index, top + kBar + kFan, pitch - 6, 40};
        picture.add(Line{.points = verticalWire(slice.bottomMiddle(), chip.topMiddle()),
                         .color = color.faded(0.55F),
                         .litBy = {subject}});
        if (slice.width > 44)
            picture.addBlock(slice, color, part.name);
        else
            picture.add(Box{.rect = slice, .fill = color.soft(), .border = color});
        picture.addBlock(chip, color, part.name, text("{} B", part.size));
        const Explainer explain = [&container, &part] { return explainPart(container, part); };
        picture.add(Region{text("slice/{}", part.name), slice, subject, explain});
        picture.add(Region{text("part/{}", part.name), chip, subject, explain});
    }
}

std::string rangeText(char letter, uint64_t first, uint64_t count) {
    if (first == Resource::kUnassigned)
        return text("{}?", letter);
    if (count == Resource::kUnbounded)
        return text("{}{}…", letter, first);
    return count == 1 ? text("{}{}", letter, first) : text("{}{}-{}", letter, first, first + count - 1);
}

void addRegisterRow(Picture& picture, const dxil::Shader& shader, std::vector<size_t> positions, Flow& flow) {
    std::ranges::stable_sort(positions, {}, [&](size_t position) { return shader.resources[position].lowerBound; });
    uint64_t nextFree = 0;
    for (const size_t position : positions) {
        const Resource& resource = shader.resources[position];
        const char letter = registerLetter(resource.resourceClass());
        if (resource.lowerBound > nextFree && resource.lowerBound != Resource::kUnassigned) {
            const std::string free = rangeText(letter, nextFree, resource.lowerBound - nextFree);
            const Rect gap = flow.take(textWidth(free, Font::Small) + 16);
            picture.add(Box{.rect = gap, .border = Role::FaintText, .isDashed = true});
            picture.add(Label{gap, free, Font::Small, Role::FaintText, Align::Center});
        }
        nextFree = std::max(nextFree, uint64_t{resource.lowerBound} + resource.count);
        const std::string name = resource.displayName();
        const std::string detail =
            text("{} · {}", rangeText(letter, resource.lowerBound, resource.count), resource.shape.hlslName());
        const Rect rect = flow.take(std::max(textWidth(name), textWidth(detail, Font::Small)) + 20);
        picture.addBlock(rect, hueOf(name), name, detail);
        picture.add(Region{"resource/" + name, rect, Subject::resource(name),
                           [&shader, position] { return explainResource(shader, position); }});
    }
}

void addResources(Picture& picture, const dxil::Shader& shader, float width) {
    constexpr float kCaption = 112;
    constexpr float kRowHeight = 40;
    constexpr std::array kClasses = {"SRV", "UAV", "CBV", "Sampler"};
    std::map<std::pair<uint32_t, dxil::ResourceClass>, std::vector<size_t>> rows;
    for (const auto [position, resource] : llvm::enumerate(shader.resources))
        rows[{resource.space, resource.resourceClass()}].push_back(position);
    float top = addHeading(picture, "Resources", "by space and register", width);
    std::optional<uint32_t> lastSpace;
    for (const auto& [key, positions] : rows) {
        const auto [space, resourceClass] = key;
        Flow flow({kCaption, top, width - kCaption, kRowHeight}, kGaps);
        if (std::exchange(lastSpace, space) != space)
            picture.add(Label{{0, top, 56, kRowHeight},
                              space == Resource::kUnassigned ? "space ?" : text("space {}", space),
                              Font::Small,
                              Role::Text,
                              Align::Left,
                              std::to_string(space)});
        picture.add(Label{{56, top, kCaption - 56 - kGap, kRowHeight},
                          kClasses[static_cast<size_t>(resourceClass)],
                          Font::Small,
                          Role::DimText,
                          Align::Right});
        addRegisterRow(picture, shader, positions, flow);
        top = flow.bottom() + 6;
    }
}

/// Each goes into the column that is shortest so far.
template <class Buffer>
void addBuffers(Picture& picture, std::string_view title, const std::vector<Buffer>& buffers,
                const dxil::Shader& shader, float width) {
    constexpr float kLeastWidth = 330;
    constexpr float kGutter = 22;
    const float top = addHeading(picture, title, "in rows of 16 bytes", width);
    const size_t places = std::max<size_t>(static_cast<size_t>((width + kGutter) / (kLeastWidth + kGutter)), 1);
    const size_t lanes = std::max<size_t>(places / buffers.size(), 1);
    const size_t columns = std::min(places, buffers.size());
    const float pitch = (width + kGutter) / static_cast<float>(columns);
    std::vector<float> bottoms(columns, top);
    for (const Buffer& buffer : buffers) {
        const auto shortest = std::ranges::min_element(bottoms);
        const Picture drawn =
            layOutBuffer(buffer, shader, std::floor((pitch - kGutter) / static_cast<float>(lanes)), lanes);
        picture.add(drawn, {std::floor(pitch * static_cast<float>(shortest - bottoms.begin())), *shortest}, "buffer/");
        *shortest += drawn.size().height + 14;
    }
}

}  // namespace

Picture layOut(const Model& model, Size room) {
    Picture picture;
    addCards(picture, model, room.width);
    if (!model.shader->container.parts.empty())
        addContainer(picture, model.shader->container, room.width);
    if (!model.shader->resources.empty())
        addResources(picture, *model.shader, room.width);
    if (!model.buffers.empty())
        addBuffers(picture, "Constant buffers", model.buffers, *model.shader, room.width);
    if (!model.layouts.empty())
        addBuffers(picture, "Other layouts", model.layouts, *model.shader, room.width);
    return picture;
}

}  // namespace dxlens::ui::overview
