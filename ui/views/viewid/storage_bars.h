#pragma once

#include "core/viewid/storage.h"
#include "ui/picture/picture.h"

namespace dxlens::ui {

struct StorageCard {
    std::string title;
    viewid::Storage storage;
};

inline constexpr float kStorageCardHeight = 106;

/// For each card, a bar for 1 to 4 views against the limit, named "storage/PS inputs/2". The picture refers to `cards`.
Picture storagePicture(std::span<const StorageCard> cards, Size room);

}  // namespace dxlens::ui
