#include "core/urb/lowering.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/Sequence.h>
#include <map>
#include <set>

namespace dxlens::urb {
namespace {

using dxil::Stage;

/// The mask for a factor's run-time index. For the legacy order, it is spelt as IGC computes it.
std::string factorMaskFormula(const FactorRun& run, const std::string& index) {
    const uint32_t firstBit = 1U << (run.first % kSlotDwords);
    if (run.step < 0)
        return text("{} >> {}", firstBit, index);
    return firstBit == 1 ? text("1 << {}", index) : text("8 >> ({} xor 1)", index);
}

/// An undefined write of a whole slot, `distance` slots from a write whose row is constant.
Message paddingNear(const Message& write, int64_t distance) {
    Message padding{.kind = MessageKind::Padding,
                    .entry = write.entry,
                    .target = write.target,
                    .offset = write.offset,
                    .mask = kWholeSlot,
                    .block = write.block,
                    .window = write.window,
                    .footprints = write.footprints};
    padding.offset.constant += distance;
    padding.footprints.front().first += distance;
    padding.footprints.front().mask = kWholeSlot;
    return padding;
}

class StageLowering {
public:
    StageLowering(Stage stage, const ChainLayout& layout) : stage_(stage), layout_(layout), hull_(layout.hull) {}

    Lowering run(const std::vector<Access>& accesses, bool padsFactors) && {
        if (padsFactors)
            for (const ir::BlockId block : blocksWithAllFactors(accesses, hull_.domain))
                blocksToPad_.insert(block);
        ir::BlockId block;
        for (const Access& access : accesses) {
            if (access.block != block || access.target == Target::Boundary || isReadBack(access))
                ++window_;
            block = access.block;
            lower(access);
        }
        if (stage_ != Stage::Hull)
            padVertexPairs();
        return std::move(result_);
    }

private:
    bool isReadBack(const Access& access) const {
        return stage_ == Stage::Hull && !access.isWrite && access.target != Target::VertexAttribute;
    }

    void lower(const Access& access) {
        switch (access.target) {
        case Target::VertexAttribute:
        case Target::VertexHeader: return access.isWrite ? writeVertex(access) : readVertex(access);
        case Target::ControlPoint:
        case Target::PatchConstant:
        case Target::PatchHeader: return accessPatch(access);
        case Target::OuterFactor: return accessFactor(access, FactorKind::Outer);
        case Target::InnerFactor: return accessFactor(access, FactorKind::Inner);
        case Target::Boundary: return;
        }
    }

    /// The message for an access whose attribute 0 lies at slot `base`. Reads start out as pulled.
    Message place(const Access& access, EntryKind entry, uint32_t base) const {
        const MessageKind read = isReadBack(access) ? MessageKind::ReadBack : MessageKind::Pulled;
        Message message{.kind = access.isWrite ? MessageKind::Write : read,
                        .entry = entry,
                        .target = access.target,
                        .offset = {base},
                        .mask = access.mask,
                        .maskFormula = access.isWrite ? access.dynamicMask : "",
                        .block = access.block,
                        .window = window_,
                        .names = access.names,
                        .parts = access.parts};
        message.offset.add(access.attribute);
        if (access.attribute.isConstant())
            message.footprints = {{.first = message.offset.constant, .mask = access.mask}};
        else
            message.footprints = {
                {.first = base + access.firstCandidate, .rows = access.candidateCount, .mask = access.mask}};
        return message;
    }

    static void selectPoint(Message& message, const Index& point, uint32_t points, uint32_t stride) {
        message.offset.add(point, stride);
        Footprint& footprint = message.footprints.front();
        if (point.isConstant()) {
            footprint.first += point.constant * stride;
        } else {
            footprint.points = points;
            footprint.stride = stride;
        }
    }

    static void push(Message& message, std::optional<int64_t> inputSlot) {
        message.kind = MessageKind::Pushed;
        if (inputSlot)
            message.firstInput = static_cast<uint32_t>(*inputSlot) * kSlotDwords;
    }

    static bool isDirect(const Access& access) {
        return access.vertex.isConstant() && access.attribute.isConstant() && access.dynamicMask.empty();
    }

    void readVertex(const Access& access) {
        if (stage_ == Stage::Geometry)
            return readGeometryInput(access);
        if (hull_.inputPoints == 0)
            return report(Severity::Error, "urb-no-input-points", access,
                          "an input is read, but the patch has no input control points",
                          "declare the number of input control points");
        Message message = place(access, EntryKind::Vertex, layout_.vertex.headerSlots);
        message.vertex = access.vertex;
        if (access.vertex.isConstant())
            message.vertex->constant = std::clamp<int64_t>(access.vertex.constant, 0, hull_.inputPoints - 1);
        if (message.vertex != access.vertex)
            report(Severity::Warning, "urb-vertex-clamped", access,
                   text("{} of input point {} is read from point {}, the last one", message.subject(),
                        access.vertex.constant, message.vertex->constant),
                   text("use an index below {}", hull_.inputPoints));
        if (isDirect(access) && access.attribute.constant < hull_.pushedAttributes())
            push(message, message.vertex->constant * hull_.pushedAttributes() + access.attribute.constant);
        result_.messages.push_back(std::move(message));
    }

    void readGeometryInput(const Access& access) {
        const uint32_t base = access.target == Target::VertexHeader ? 0 : layout_.geometry.input.headerSlots;
        Message message = place(access, layout_.isTessellated ? EntryKind::Domain : EntryKind::Vertex, base);
        message.vertex = access.vertex;
        if (isDirect(access) && layout_.geometry.pushesInputs())
            push(message, std::nullopt);
        result_.messages.push_back(std::move(message));
    }

    std::pair<EntryKind, VertexLayout> writtenVertex() const {
        switch (stage_) {
        case Stage::Vertex: return {EntryKind::Vertex, layout_.vertex};
        case Stage::Domain: return {EntryKind::Domain, layout_.domain};
        default: return {EntryKind::Geometry, layout_.geometry.output};
        }
    }

    void writeVertex(Access access) {
        const auto [entry, vertex] = writtenVertex();
        const bool isHeader = access.target == Target::VertexHeader;
        const int64_t row = access.attribute.isConstant() ? access.attribute.constant : access.firstCandidate;
        if (isHeader && row >= vertex.headerSlots)
            return;
        const bool keepsMask = stage_ == Stage::Domain && isHeader && row == 0;
        if (!keepsMask)
            access.mask = kWholeSlot;
        const uint32_t start = stage_ == Stage::Geometry ? layout_.geometry.firstVertexSlot() : 0;
        Message message = place(access, entry, start + (isHeader ? 0 : vertex.headerSlots));
        if (stage_ == Stage::Geometry)
            selectPoint(message, {.symbol = std::string(kEmittedSymbol)}, layout_.geometry.maxVertices, vertex.slots());
        hasDynamicOutput_ |= !access.attribute.isConstant();
        result_.messages.push_back(std::move(message));
    }

    void accessPatch(const Access& access) {
        const bool isPoint = access.target == Target::ControlPoint;
        const uint32_t patchBase = access.target == Target::PatchHeader ? 0 : kPatchHeaderSlots;
        // A patch constant is read back from where it was written. IGC once added the vertex header's size instead.
        Message message = place(access, EntryKind::Hull, isPoint ? hull_.controlPointBase() : patchBase);
        if (isPoint)
            selectPoint(message, access.vertex, hull_.outputPoints, hull_.pointAttributes);
        if (access.target == Target::PatchHeader)
            message.names = {"patch header"};
        if (message.offset.isConstant() && message.offset.constant >= hull_.usedSlots())
            report(Severity::Error, "urb-outside-entry", access,
                   text("{} is accessed at slot {}, but the hull entry has {}", message.subject(),
                        message.offset.constant, counted(hull_.usedSlots(), "slot")),
                   "keep the point and attribute indices below their declared counts");
        if (stage_ == Stage::Domain && isDirect(access) && message.offset.constant < kPushBudget)
            push(message, message.offset.constant);
        result_.messages.push_back(std::move(message));
    }

    void accessFactor(const Access& access, FactorKind kind) {
        const FactorRun run = factorRun(hull_.domain, kind, hull_.factors);
        const Index& index = access.attribute;
        const std::string name = factorName(kind, index.toText());
        if (run.count == 0 || (index.isConstant() && index.constant >= run.count))
            return report(Severity::Error, "urb-factor-index", access,
                          text("factor {} does not exist in this domain, which has {} of that kind", name, run.count),
                          "remove the access or change the domain; IGC would overwrite another dword of the header");

        const uint32_t dword = run.dword(static_cast<uint32_t>(index.constant));
        const uint32_t slot = isReadBack(access) ? 0 : dword / kSlotDwords;
        Access placed{.target = access.target, .isWrite = access.isWrite, .block = access.block, .names = {name}};
        for (uint32_t candidate = 0; candidate < run.count; ++candidate)
            if (!index.isConstant() || index.constant == candidate)
                placed.mask |= 1U << (run.dword(candidate) - slot * kSlotDwords);
        if (!index.isConstant())
            placed.dynamicMask = factorMaskFormula(run, index.symbol);
        for (const Part& part : access.parts)
            placed.parts.push_back({part.call, dword - slot * kSlotDwords});

        Message message = place(placed, EntryKind::Hull, slot);
        message.factorIndex = index;
        message.factorStep = index.isConstant() ? 0 : run.step;
        if (stage_ == Stage::Domain)
            pushFactor(message, access);
        if (access.isWrite && blocksToPad_.erase(access.block) != 0)
            for (uint32_t padded = 0; padded < kPatchHeaderSlots; ++padded)
                result_.messages.push_back(paddingNear(message, int64_t{padded} - slot));
        result_.messages.push_back(std::move(message));
    }

    void pushFactor(Message& message, const Access& access) {
        push(message, message.offset.constant);
        if (!access.attribute.isConstant())
            report(Severity::Warning, "urb-dynamic-factor-read", access,
                   text("{} is read with a run-time index, which IGC's domain lowering does not handle",
                        message.subject()),
                   "read the factors with constant indices and select among them");
    }

    /// Completes each half-written pair of slots, once in every window that writes the other half.
    void padVertexPairs() {
        if (stage_ == Stage::Geometry && hasDynamicOutput_)
            return;
        const auto slotsOf = [](const Message& message) {
            const Footprint& footprint = message.footprints.front();
            return llvm::seq<int64_t>(footprint.first, footprint.first + (message.isWrite() ? footprint.rows : 0));
        };
        std::set<int64_t> written;
        for (const Message& message : result_.messages)
            for (const int64_t slot : slotsOf(message))
                written.insert(slot);

        std::set<std::pair<uint32_t, int64_t>> padded;
        std::vector<Message> messages;
        for (const Message& message : result_.messages) {
            messages.push_back(message);
            for (const int64_t slot : slotsOf(message)) {
                if (written.contains(slot ^ 1) || !padded.emplace(message.window, slot).second)
                    continue;
                Message& padding = messages.emplace_back(paddingNear(message, 0));
                std::erase_if(padding.offset.terms, [](const Term& term) { return term.symbol != kEmittedSymbol; });
                padding.offset.constant = padding.footprints.front().first = slot ^ 1;
                padding.footprints.front().rows = 1;
            }
        }
        result_.messages = std::move(messages);
    }

    void report(Severity severity, std::string rule, const Access& access, std::string message, std::string fix) {
        result_.findings.push_back({.severity = severity,
                                    .rule = std::move(rule),
                                    .message = std::move(message),
                                    .fix = std::move(fix),
                                    .instruction = access.parts.empty() ? ir::ValueId{} : access.parts.front().call});
    }

    Stage stage_;
    const ChainLayout& layout_;
    const HullLayout& hull_;
    std::set<ir::BlockId> blocksToPad_;
    uint32_t window_ = 0;
    bool hasDynamicOutput_ = false;
    Lowering result_;
};

}  // namespace

Lowering lowerAccesses(Stage stage, const std::vector<Access>& accesses, const ChainLayout& layout, bool padsFactors) {
    return StageLowering(stage, layout).run(accesses, padsFactors);
}

std::vector<ir::BlockId> blocksWithAllFactors(const std::vector<Access>& accesses, dxil::TessDomain domain) {
    using Factors = std::set<std::pair<FactorKind, int64_t>>;
    Factors all;
    for (const FactorKind kind : {FactorKind::Outer, FactorKind::Inner})
        for (uint32_t index = 0; index < factorRun(domain, kind).count; ++index)
            all.emplace(kind, index);

    std::map<ir::BlockId, Factors> written;
    for (const Access& access : accesses)
        if (const auto kind = factorKindOf(access.target); kind && access.isWrite && access.attribute.isConstant())
            written[access.block].emplace(*kind, access.attribute.constant);

    std::vector<ir::BlockId> blocks;
    for (const auto& [block, factors] : written)
        if (factors == all)
            blocks.push_back(block);
    return blocks;
}

}  // namespace dxlens::urb
