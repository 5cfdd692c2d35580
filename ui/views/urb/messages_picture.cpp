#include "core/support/text.h"
#include "core/urb/explain.h"
#include "ui/picture/flow.h"
#include "ui/views/urb/pictures.h"

#include <algorithm>

namespace dxlens::ui::urb_view {
namespace {

using urb::MessageKind;

constexpr float kWidestStage = 640;
constexpr float kKindWidth = 48;
constexpr float kChipHeight = 21;
constexpr float kChipMargin = 5;

/// The lines of a stage's column, in the order of its work. Padding goes with the writes.
struct ChipLine {
    MessageKind kind;
    std::string_view title;
};
constexpr std::array<ChipLine, 4> kLines = {{{MessageKind::Pushed, "pushed"},
                                             {MessageKind::Pulled, "pulled"},
                                             {MessageKind::ReadBack, "reread"},
                                             {MessageKind::Write, "writes"}}};

/// The dwords that it can touch, and the semantics in them.
std::vector<Subject> subjectsTouched(const urb::Chain& chain, const urb::Message& message) {
    std::vector<Subject> subjects;
    const urb::Entry* entry = chain.find(message.entry);
    for (uint32_t dword = 0; entry && dword < entry->slots.size() * urb::kSlotDwords; ++dword)
        if (message.touches(dword))
            subjects.push_back(dwordSubject(entry->kind, dword));
    const size_t dwordCount = subjects.size();
    for (size_t index = 0; index < dwordCount; ++index)
        if (Subject semantic = semanticAt(chain, subjects[index]);
            semantic && std::find(subjects.begin() + dwordCount, subjects.end(), semantic) == subjects.end())
            subjects.push_back(std::move(semantic));
    return subjects;
}

void addChip(Picture& picture, Rect rect, const urb::Message& message) {
    const Color color =
        message.names.size() == 1 && !factorKindOf(message.target) ? hueOf(message.names.front()) : Role::Neutral;
    if (message.kind == MessageKind::Padding)
        picture.addPadding(rect);
    else
        picture.add(readBox(rect, color, message.isWrite() || message.kind == MessageKind::Pushed));
    picture.add(Label{rect, message.toText(), Font::SmallMono, Role::Text, Align::Center});
}

Picture stageColumn(const urb::Chain& chain, size_t index, const Display& display, float width) {
    const urb::ChainStage& stage = chain.stages[index];
    const std::string_view name = abbreviationOf(stage.stage());
    const std::vector<urb::Message>& messages = display.messagesOf(stage);
    Picture picture;
    const Rect title{0, 0, width, kTitleHeight};
    picture.add(Label{title, text("{} messages", name), Font::Bold});
    picture.add(Label{title,
                      text("{} → {} merged", countMessages(stage.messages).sent(), countMessages(stage.merged).sent()),
                      Font::Small, Role::DimText, Align::Right});
    float y = kTitleHeight;
    for (const ChipLine& line : kLines) {
        Flow flow({kKindWidth, y, width - kKindWidth, kChipHeight}, {});
        for (size_t position = 0; position < messages.size(); ++position) {
            const urb::Message& message = messages[position];
            if ((message.isWrite() ? MessageKind::Write : message.kind) != line.kind)
                continue;
            const Rect rect = flow.take(textWidth(message.toText(), Font::SmallMono) + 2 * kChipMargin);
            addChip(picture, rect.inset(1.5F), message);
            picture.add(Region{text("{}/{}", name, position), rect, messageSubject(index, position, display),
                               [&chain, &stage, &message] { return explainMessage(chain, stage, message); },
                               subjectsTouched(chain, message)});
        }
        if (flow.bottom() > y) {
            picture.add(Label{{0, y, kKindWidth, kChipHeight}, std::string(line.title), Font::Small, Role::DimText});
            y = flow.bottom() + 2;
        }
    }
    return picture;
}

}  // namespace

Picture layOutMessages(const urb::Chain& chain, const Display& display, Size room) {
    const float width = std::min((room.width + kGap) / std::max<size_t>(chain.stages.size(), 1) - kGap, kWidestStage);
    Picture picture;
    for (size_t index = 0; index < chain.stages.size(); ++index)
        picture.add(stageColumn(chain, index, display, width), {index * (width + kGap), 0});
    return picture;
}

}  // namespace dxlens::ui::urb_view
