#include "ui/views/viewid/storage_bars.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using viewid::kMaxViews;
using viewid::Storage;

constexpr float kCardGap = 24;
constexpr float kNarrowestCard = 215;
constexpr float kCardTitleHeight = 22;
constexpr float kBarPitch = (kStorageCardHeight - kCardTitleHeight) / kMaxViews;
constexpr float kCaptionWidth = 50;

std::string_view ruleOf(Storage::Limit limit) {
    switch (limit) {
    case Storage::Limit::Rows:
        return "Each scalar that depends on the view is stored once for each view. All are then packed into 32 rows, "
               "where a row has one interpolation mode and a dynamically indexed column stays in one piece.";
    case Storage::Limit::GeometryScalars:
        return "The scalars of one vertex, with their copies, times the maximum vertex count may not exceed 1024.";
    case Storage::Limit::MeshBytes:
        return "On view-instancing tier 3, all vertices and primitives, counted up to multiples of 32 and with a copy "
               "of each view-dependent scalar for each view, may not exceed 32 KiB.";
    }
    return {};
}

Explanation explainBar(const StorageCard& card, uint32_t views) {
    const Storage& storage = card.storage;
    Explanation explanation{
        .title = text("{} at {}", card.title, counted(views, "view")),
        .facts = {{"Needs", text("{} of {} {}", storage.needed[views - 1], storage.capacity, storage.unit())},
                  {"Shared", counted(storage.sharedScalars, "scalar")},
                  {"Per view", text("{} × {}", counted(storage.perViewScalars, "scalar"), views)}},
        .reasons = {std::string(ruleOf(storage.limit))}};
    if (!storage.perViewSemantics.empty())
        explanation.reasons.push_back(text("The view changes {}.", listed(storage.perViewSemantics)));
    if (!storage.fits(views))
        explanation.reasons.push_back(text("D3D12 refuses this pipeline with {}.", counted(views, "view")));
    return explanation;
}

/// The shared scalars, then one stretch for each view's copy.
void drawBar(Picture& picture, const Storage& storage, uint32_t views, Rect bar) {
    const auto scalars = static_cast<float>(std::max(storage.sharedScalars + views * storage.perViewScalars, 1U));
    const float shared = bar.width * static_cast<float>(storage.sharedScalars) / scalars;
    const float copy = (bar.width - shared) / static_cast<float>(views);
    if (storage.sharedScalars > 0)
        picture.add(
            Box{.rect = {bar.x, bar.y, shared, bar.height}, .fill = Color(Role::Neutral).faded(0.7F), .radius = 2});
    for (uint32_t view = 0; view < views && storage.perViewScalars > 0; ++view)
        picture.add(Box{
            .rect = {bar.x + shared + copy * static_cast<float>(view) + 1, bar.y, std::max(copy - 1, 1.0F), bar.height},
            .fill = Color(storage.fits(views) ? Role::Accent : Role::Error).faded(0.85F),
            .radius = 2});
}

void drawCard(Picture& picture, const StorageCard& card, float left, float width) {
    const Storage& storage = card.storage;
    const uint64_t most = std::max(storage.capacity, std::ranges::max(storage.needed));
    const float figureWidth = textWidth(std::to_string(most), Font::Small) + 12;
    const float barLeft = left + kCaptionWidth;
    const float scale = (width - kCaptionWidth - figureWidth) / static_cast<float>(most);
    const float limit = scale * static_cast<float>(storage.capacity);

    const std::string limitText = text("of {} {}", storage.capacity, storage.unit());
    const float limitWidth = textWidth(limitText, Font::Small) + 4;
    picture.add(Label{{left, 0, width - limitWidth, kCardTitleHeight}, card.title, Font::Bold});
    picture.add(Label{{left + width - limitWidth, 0, limitWidth, kCardTitleHeight},
                      limitText,
                      Font::Small,
                      Role::DimText,
                      Align::Right});
    for (uint32_t views = 1; views <= kMaxViews; ++views) {
        const Rect line = {left, kCardTitleHeight + kBarPitch * static_cast<float>(views - 1), width, kBarPitch};
        const uint64_t needed = storage.needed[views - 1];
        picture.add(
            Label{{left, line.y, kCaptionWidth, line.height}, counted(views, "view"), Font::Small, Role::DimText});
        picture.add(Box{.rect = {barLeft, line.y + 3, limit, line.height - 6}, .fill = Role::Cell, .radius = 2});
        drawBar(picture, storage, views, {barLeft, line.y + 3, scale * static_cast<float>(needed), line.height - 6});
        picture.add(Label{{line.right() - figureWidth, line.y, figureWidth, line.height},
                          std::to_string(needed),
                          Font::Small,
                          storage.fits(views) ? Role::Text : Role::Error,
                          Align::Right});
        const Judge judge = [scale](std::string_view quantity, uint64_t amount) {
            return quantity == "needed" ? Objection{Rect{0, 0, scale * static_cast<float>(amount), kBarPitch}}
                                        : Objection();
        };
        picture.add(Region{.name = text("storage/{}/{}", card.title, views),
                           .rect = {barLeft, line.y, line.right() - barLeft, line.height},
                           .explain = [&card, views] { return explainBar(card, views); },
                           .judge = judge});
    }
    picture.add(Line{.points = {{barLeft + limit, kCardTitleHeight}, {barLeft + limit, kStorageCardHeight}},
                     .color = Role::Text,
                     .isDashed = true});
}

}  // namespace

Picture storagePicture(std::span<const StorageCard> cards, Size room) {
    Picture picture;
    const float pitch = std::max((room.width + kCardGap) / static_cast<float>(cards.size()), kNarrowestCard + kCardGap);
    for (size_t index = 0; index < cards.size(); ++index)
        drawCard(picture, cards[index], pitch * static_cast<float>(index), pitch - kCardGap);
    return picture;
}

}  // namespace dxlens::ui
