#pragma once

#include "core/urb/chain.h"
#include "ui/picture/picture.h"

namespace dxlens::ui::urb_view {

inline constexpr float kGap = 20;
inline constexpr float kTitleHeight = 22;

/// What the two pictures show of a chain.
struct Display {
    bool merges = true;
    bool showsAllPoints = false;
    std::span<const uint32_t> values;  ///< one patch's hull entry from a run; may be empty

    const std::vector<urb::Message>& messagesOf(const urb::ChainStage& stage) const {
        return merges ? stage.merged : stage.messages;
    }
};

Subject dwordSubject(urb::EntryKind entry, uint32_t dword);
Subject messageSubject(size_t stage, size_t message, const Display& display);
/// The message that a subject stands for, with its stage; nulls for any other subject.
std::pair<const urb::ChainStage*, const urb::Message*> findMessage(const urb::Chain& chain, const Subject& subject);
/// The semantic that a dword holds; none for any other subject.
Subject semanticAt(const urb::Chain& chain, const Subject& dword);

/// Each entry, and what the next stage reads of it, as columns of slots.
Picture layOutEntries(const urb::Chain& chain, const Display& display, Size room);
/// One column of messages for each stage.
Picture layOutMessages(const urb::Chain& chain, const Display& display, Size room);

/// The look of an input: filled if it is pushed, and a dashed outline if it is pulled.
Box readBox(Rect rect, Color color, bool isPushed);

}  // namespace dxlens::ui::urb_view
