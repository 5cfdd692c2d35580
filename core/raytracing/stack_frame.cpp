#include "core/raytracing/stack_frame.h"

#include "core/dxil/stages.h"
#include <algorithm>
#include <array>
#include <llvm/Support/MathExtras.h>

namespace dxlens::raytracing {
namespace {

using dxil::Stage;

constexpr uint32_t kPointerFieldBytes = 8;

void addArguments(StackFrame& frame, const FrameContents& contents) {
    const auto add = [&](FrameEntryKind kind, std::string name, std::string type, uint64_t size, std::string label) {
        frame.entries.push_back({kind, std::move(name), std::move(type), size, frame.argumentBytes, std::move(label)});
        frame.argumentBytes += size;
    };
    if (contents.stage == Stage::RayGeneration)
        return;
    add(FrameEntryKind::ReturnIp, "Return IP", "i8 addrspace(1)* | i64", kPointerFieldBytes, "return IP");
    add(FrameEntryKind::Argument, "Payload", "i8*", kPointerFieldBytes, "payload pointer");
    if (!frame.isProcedural)
        return;
    add(FrameEntryKind::Argument, "HitKind", "i32", sizeof(uint32_t), "hit kind");
    if (contents.attributeBytes > 0)
        add(FrameEntryKind::Argument, "CustomHitAttr", "N/A", contents.attributeBytes, "attributes");
}

/// The allocas become the members of one struct, which starts right behind the arguments, aligned or not.
void addAllocas(StackFrame& frame, std::vector<FrameAlloca> allocas) {
    std::ranges::stable_sort(allocas, std::greater<>(), &FrameAlloca::declaredAlignment);
    uint32_t structAlignment = 1;
    for (FrameAlloca& member : allocas) {
        const uint64_t offset = llvm::alignTo(frame.allocaBytes, member.typeAlignment);
        member.entry.offset = frame.argumentBytes + offset;
        frame.allocaBytes = offset + member.entry.size;
        structAlignment = std::max(structAlignment, member.typeAlignment);
        frame.entries.push_back(std::move(member.entry));
    }
    frame.allocaBytes = llvm::alignTo(frame.allocaBytes, structAlignment);
}

}  // namespace

ArgumentPositions argumentPositions(Stage stage, size_t parameterCount, OptionalArguments present) {
    ArgumentPositions positions;
    uint32_t next = 0;
    const auto take = [&] { return next < parameterCount ? std::optional(next++) : std::nullopt; };
    if (present.hasPayload && takesPayload(stage))
        positions.payload = take();
    if (present.hasAttributes && takesAttributes(stage))
        positions.attributes = take();
    return positions;
}

std::string_view nameOf(FrameEntryKind kind) {
    constexpr std::array<std::string_view, 4> kNames = {"ENTRY_RETURN_IP", "ENTRY_ARGUMENT", "ENTRY_ALLOCA",
                                                        "ENTRY_SPILL"};
    return kNames[static_cast<size_t>(kind)];
}

uint64_t SpillSite::spillBytes() const {
    uint64_t bytes = 0;
    for (const FrameEntry& spill : spills)
        bytes += spill.size;
    return bytes;
}

StackFrame layOutFrame(FrameContents contents) {
    const bool isProceduralHit = contents.isProcedural && takesAttributes(contents.stage);
    StackFrame frame{.isProcedural = isProceduralHit || contents.stage == Stage::Intersection};
    if (contents.stage == Stage::AnyHit && frame.isProcedural)
        return frame;
    addArguments(frame, contents);
    addAllocas(frame, std::move(contents.allocas));
    frame.sites = std::move(contents.sites);
    for (SpillSite& site : frame.sites) {
        uint64_t offset = frame.spillStart();
        for (FrameEntry& spill : site.spills) {
            spill.offset = offset;
            offset = spill.end();
        }
        frame.spillBytes = std::max(frame.spillBytes, site.spillBytes());
    }
    frame.sizeBytes = llvm::alignTo(frame.spillStart() + frame.spillBytes, kFrameAlignment);
    return frame;
}

std::span<const HardwareRecord> hardwareRecords() {
    static constexpr std::array<HardwareRecord, 5> kRecords = {{
        {"RTStack", 256, "committed hit 0, potential hit 32, rays 64 and 128, traversal stacks 192 and 224"},
        {"MemHit", 32, "t 0, u 4, v 8, status 12, primitive leaf 16, instance leaf 24"},
        {"MemRay", 64,
         "origin 0, direction 12, tnear 24, tfar 28, root and flags 32, hit groups 40, miss record 48, instance leaf "
         "and mask 56"},
        {"MemTravStack", 32, "traversal state"},
        {"SWHotZone", 16, "stack offset 0, dispatch index 4, 8 and 12"},
    }};
    return kRecords;
}

}  // namespace dxlens::raytracing
