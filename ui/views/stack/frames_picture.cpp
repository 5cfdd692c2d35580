#include "core/ir/printer.h"
#include "ui/views/stack/picture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace dxlens::ui::stack_view {
namespace {

using namespace raytracing;

constexpr float kTitleHeight = 22;
constexpr float kBarHeight = 30;
constexpr float kSiteHeight = 22;
constexpr float kRulerHeight = 14;
constexpr float kOffsetRoom = 26;
constexpr float kFrameGap = 8;
constexpr float kWidestByte = 14;
constexpr uint64_t kBytesToScale = 48;
constexpr std::string_view kItem = "stack-item";

/// Where an item is, packed into a subject's index. `site` is 0 for the frame's own entries, else a position plus 1.
struct ItemPlace {
    uint64_t shader : 24;
    uint64_t frame : 1;
    uint64_t site : 19;
    uint64_t entry : 20;
};

Color colorOf(const FrameEntry& entry) {
    switch (entry.kind) {
    case FrameEntryKind::ReturnIp: return Role::Neutral;
    case FrameEntryKind::Argument: return hueAt(entry.name == "Payload" ? 0 : 1);
    case FrameEntryKind::Alloca: return hueAt(2);
    case FrameEntryKind::Spill: break;
    }
    return hueAt(3);
}

std::string shortLabelOf(const FrameEntry& entry) {
    if (entry.kind == FrameEntryKind::ReturnIp)
        return "IP";
    if (entry.kind != FrameEntryKind::Argument)
        return entry.label;
    return entry.name == "Payload" ? "ptr" : entry.name == "HitKind" ? "K" : "attr";
}

/// A long array is shortened, so that the fields beside it stay readable.
float lengthOf(uint64_t bytes) {
    return bytes <= kBytesToScale ? bytes : kBytesToScale + 4 * std::log2(1.0F + bytes - kBytesToScale);
}

/// The drawn distance from the start of the frame to an offset.
float distanceTo(const StackFrame& frame, uint64_t offset) {
    double distance = offset;
    for (const FrameEntry& entry : frame.entries)
        if (entry.end() <= offset)
            distance -= static_cast<double>(entry.size) - lengthOf(entry.size);
    return static_cast<float>(distance);
}

Explanation explainItem(const Scene& scene, const ShaderStack& shader, const FrameEntry& entry, const SpillSite* site) {
    Explanation explanation = explainFrameEntry(shader, entry, site);
    const ir::Module& module = scene.shaders()[entry.library]->module;
    if (entry.value && module[entry.value].isInstruction())
        explanation.reasons.push_back(ir::Printer(module).instruction(entry.value));
    return explanation;
}

class FramePainter {
public:
    FramePainter(Picture& picture, const StackAnalysis& analysis, const Scene& scene, float width)
        : picture_(picture), analysis_(analysis), scene_(scene), width_(width) {
        float longest = 1;
        for (const ShaderStack& shader : analysis.shaders)
            for (const StackFrame& frame : shader.frames)
                longest = std::max(longest, distanceTo(frame, frame.sizeBytes));
        byteWidth_ = std::min(kWidestByte, width / longest);
    }

    void paint(ItemPlace place, std::optional<uint64_t> deviceBytes) {
        shader_ = &analysis_.shaders[place.shader];
        frame_ = &shader_->frames[place.frame];
        name_ = place.frame == 0 ? shader_->name : shader_->name + " (procedural)";
        addTitle(deviceBytes);
        if (frame_->sizeBytes == 0) {
            const bool isInlined = shader_->stage == dxil::Stage::AnyHit;
            picture_.add(Label{{0, y_, width_, kSiteHeight},
                               isInlined ? "Inlined into its intersection shader." : "Nothing has to be kept.",
                               Font::Small,
                               Role::FaintText});
            y_ += kSiteHeight + kFrameGap;
            return;
        }
        addRuler();
        addPadding();
        for (place.entry = 0; place.entry < frame_->entries.size(); ++place.entry)
            addEntry(place, frame_->entries[place.entry], nullptr, kBarHeight);
        addSites(place);
        y_ += kFrameGap;
    }

private:
    float xOf(uint64_t offset) const { return distanceTo(*frame_, offset) * byteWidth_; }
    Rect span(uint64_t first, uint64_t end, float height) const {
        return {xOf(first), y_, xOf(end) - xOf(first), height};
    }

    void addTitle(std::optional<uint64_t> deviceBytes) {
        std::string facts = text("{} B · {}", frame_->sizeBytes, nameOf(shader_->stage));
        if (shader_->arguments.attributes)
            facts += text(" · {}{}", frame_->isProcedural ? "procedural" : "triangles",
                          shader_->isTypeAssumed ? " (assumed)" : "");
        if (deviceBytes)
            facts += text(" · {} B on the device", *deviceBytes);
        const float nameEnd = 14 + std::min(textWidth(shader_->name, Font::Bold) + 10, width_ / 2);
        picture_.add(Box{.rect = {0, y_ + 7, 8, 8}, .fill = hueOf(shader_->name), .radius = 2});
        picture_.add(Label{{14, y_, nameEnd - 14, kTitleHeight}, shader_->name, Font::Bold});
        picture_.add(Label{{nameEnd, y_, width_ - nameEnd, kTitleHeight}, facts, Font::Small, Role::DimText});
        const Judge judge = [&frame = *frame_, byteWidth = byteWidth_](std::string_view quantity, uint64_t bytes) {
            if (quantity != "frame_bytes" && quantity != "spill_bytes")
                return Objection();
            const uint64_t first = quantity == "spill_bytes" ? frame.spillStart() : 0;
            const float left = distanceTo(frame, first) * byteWidth;
            return Objection{Rect{left, kTitleHeight + kRulerHeight,
                                  distanceTo(frame, first + bytes) * byteWidth - left, kBarHeight}};
        };
        picture_.add(Region{name_,
                            {0, y_, width_, kTitleHeight},
                            Subject::exported(shader_->name),
                            [&shader = *shader_, &frame = *frame_] { return explainFrame(shader, frame); },
                            {},
                            {},
                            judge});
        y_ += kTitleHeight;
    }

    void addRuler() {
        std::vector<uint64_t> offsets;
        for (const FrameEntry& entry : frame_->entries)
            offsets.push_back(entry.offset);
        if (frame_->spillStart() < frame_->sizeBytes)
            offsets.push_back(frame_->spillStart());
        float free = 0;
        for (const uint64_t offset : offsets) {
            const std::string number = std::to_string(offset);
            const float numberWidth = textWidth(number, Font::Tiny) + 4;
            if (xOf(offset) < free)
                continue;
            picture_.add(Label{{xOf(offset) + 1, y_, numberWidth, kRulerHeight}, number, Font::Tiny, Role::DimText});
            free = xOf(offset) + numberWidth;
        }
        y_ += kRulerHeight;
    }

    void addPadding() {
        const auto pad = [&](uint64_t first, uint64_t end) {
            if (first < end)
                picture_.addPadding(span(first, end, kBarHeight).inset(1));
        };
        uint64_t end = 0;
        for (const FrameEntry& entry : frame_->entries)
            pad(std::exchange(end, entry.end()), entry.offset);
        pad(end, frame_->spillStart());
        pad(frame_->spillStart() + frame_->spillBytes, frame_->sizeBytes);
    }

    void addEntry(ItemPlace place, const FrameEntry& entry, const SpillSite* site, float height) {
        const Rect rect = span(entry.offset, entry.end(), height);
        Rect block = rect;
        if (entry.kind == FrameEntryKind::Argument && entry.name == "Payload" && analysis_.target.has32BitPointers) {
            block.width /= 2;
            picture_.addPadding(block.moved({block.width, 0}).inset(1),
                                analysis_.target.padsPayloadPointer() ? "0" : "");
        }
        const Color color = colorOf(entry);
        const bool isSized = entry.kind == FrameEntryKind::Alloca || entry.name == "CustomHitAttr";
        picture_.add(Box{.rect = block.inset(std::min(1.0F, block.width / 4), 1),
                         .fill = color.soft(),
                         .border = color,
                         .radius = 3});
        picture_.add(Label{block, isSized ? text("{}, {} B", entry.label, entry.size) : entry.label, Font::Small,
                           Role::Text, Align::Center, shortLabelOf(entry)});
        picture_.add(Region{
            site ? text("{}/call {}/{}", name_, uint64_t{place.site}, uint64_t{place.entry})
                 : text("{}/{}", name_, entry.offset),
            rect, Subject::other(kItem, std::bit_cast<uint64_t>(place)),
            [&scene = scene_, &shader = *shader_, &entry, site] { return explainItem(scene, shader, entry, site); }});
    }

    /// The call with the most spills fills the bar, and the others overlay the same bytes below it.
    void addSites(ItemPlace place) {
        const std::vector<SpillSite>& sites = frame_->sites;
        const auto addSpills = [&](const SpillSite& site, float height) {
            place.site = &site - sites.data() + 1;
            for (place.entry = 0; place.entry < site.spills.size(); ++place.entry)
                addEntry(place, site.spills[place.entry], &site, height);
        };
        const auto largest = std::ranges::max_element(sites, {}, &SpillSite::spillBytes);
        if (frame_->spillBytes > 0) {
            addSpills(*largest, kBarHeight);
            const float x = xOf(frame_->spillStart()) + kOffsetRoom;
            picture_.add(Label{{x, y_ - kRulerHeight, std::max(width_ - x, 0.0F), kRulerHeight},
                               text("{} across call {}, {}", counted(largest->spills.size(), "spill"),
                                    uint64_t{place.site}, largest->callee),
                               Font::Tiny,
                               Role::DimText,
                               Align::Left,
                               counted(largest->spills.size(), "spill")});
        }
        y_ += kBarHeight;
        for (const SpillSite& site : sites) {
            if (&site == &*largest || site.spills.empty())
                continue;
            addSpills(site, kSiteHeight);
            picture_.add(Label{{0, y_, xOf(frame_->spillStart()) - 6, kSiteHeight},
                               text("across call {}, {}", uint64_t{place.site}, site.callee),
                               Font::Small,
                               Role::DimText,
                               Align::Right,
                               text("call {}", uint64_t{place.site})});
            y_ += kSiteHeight;
        }
    }

    Picture& picture_;
    const StackAnalysis& analysis_;
    const Scene& scene_;
    float width_;
    float byteWidth_;
    float y_ = 0;
    const ShaderStack* shader_ = nullptr;
    const StackFrame* frame_ = nullptr;
    std::string name_;
};

}  // namespace

FrameItem findItem(const StackAnalysis& analysis, const Subject& subject) {
    const auto place = std::bit_cast<ItemPlace>(subject.index);
    if (!subject.isOther(kItem) || place.shader >= analysis.shaders.size() ||
        place.frame >= analysis.shaders[place.shader].frames.size())
        return {};
    const StackFrame& frame = analysis.shaders[place.shader].frames[place.frame];
    if (place.site > frame.sites.size())
        return {};
    const SpillSite* site = place.site == 0 ? nullptr : &frame.sites[place.site - 1];
    const std::vector<FrameEntry>& entries = site ? site->spills : frame.entries;
    return place.entry < entries.size() ? FrameItem{&entries[place.entry], site} : FrameItem{};
}

Picture layOutFrames(const StackAnalysis& analysis, const Scene& scene, const DeviceSizes& deviceSizes, float width) {
    Picture picture;
    FramePainter painter(picture, analysis, scene, width);
    std::vector<size_t> largestFirst(analysis.shaders.size());
    std::iota(largestFirst.begin(), largestFirst.end(), 0);
    std::ranges::stable_sort(largestFirst, std::greater<>(),
                             [&](size_t shader) { return analysis.shaders[shader].largestFrame().sizeBytes; });
    for (const size_t shader : largestFirst) {
        const auto onDevice = deviceSizes.find(analysis.shaders[shader].name);
        for (size_t frame = 0; frame < analysis.shaders[shader].frames.size(); ++frame)
            painter.paint({shader, frame, 0, 0},
                          onDevice == deviceSizes.end() ? std::nullopt : std::optional(onDevice->second));
    }
    return picture;
}

std::vector<LegendItem> frameLegend() {
    return {{colorOf({.kind = FrameEntryKind::ReturnIp}), "return IP"},
            {colorOf({.name = "Payload"}), "payload pointer"},
            {colorOf({.name = "HitKind"}), "hit kind (K) and attributes"},
            {colorOf({.kind = FrameEntryKind::Alloca}), "allocas"},
            {colorOf({.kind = FrameEntryKind::Spill}), "spills"},
            kPaddingLegend};
}

}  // namespace dxlens::ui::stack_view
