#include "core/urb/entry.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <span>

namespace dxlens::urb {
namespace {

using dxil::SignatureKind;

constexpr uint32_t kEmittedVerticesShown = 3;

/// Names the cells of one element, whose first component goes to `place`.
void fill(std::span<Slot> slots, HeaderPlace place, const dxil::EntryPoint& source, SignatureKind kind, uint32_t id) {
    const dxil::SignatureElement& element = source.signature(kind)[id];
    for (uint32_t row = 0; row < element.rows && place.slot + row < slots.size(); ++row) {
        const std::string name =
            element.rows == 1 ? element.displayName() : text("{}{}", element.semantic, element.indices[row]);
        for (uint32_t column = 0; column < element.cols && place.component + column < kSlotDwords; ++column) {
            Cell& cell = slots[place.slot + row].cells[place.component + column];
            if (cell.role != CellRole::Value)
                cell = {CellRole::Value, name, std::string(1, "xyzw"[column]), element.type, kind, id};
        }
    }
}

std::vector<Slot> emptySlots(Region region, uint32_t count) {
    std::vector<Slot> slots;
    for (uint32_t attribute = 0; attribute < count; ++attribute)
        slots.push_back({.region = region, .attribute = attribute});
    return slots;
}

std::vector<Slot> attributeSlots(Region region, uint32_t count, const dxil::EntryPoint& source, SignatureKind kind) {
    std::vector<Slot> slots = emptySlots(region, count);
    for (const auto& [id, element] : llvm::enumerate(source.signature(kind)))
        if (element.isAllocated() && !factorKindOf(element))
            fill(slots, {static_cast<uint32_t>(element.startRow), static_cast<uint32_t>(element.startCol)}, source,
                 kind, id);
    return slots;
}

std::vector<Slot> vertexSlots(const dxil::EntryPoint& source, SignatureKind kind, const VertexLayout& layout) {
    std::vector<Slot> slots = emptySlots(Region::VertexHeader, layout.headerSlots);
    if (!slots.empty())
        slots.front().cells[0].role = CellRole::Reserved;
    for (const auto& [id, element] : llvm::enumerate(source.signature(kind)))
        if (const auto place = headerPlaceOf(source.signature(kind), element))
            fill(slots, *place, source, kind, id);
    llvm::append_range(slots, attributeSlots(Region::Attribute, layout.attributes, source, kind));
    slots.resize(layout.slots(), {.region = Region::Padding});
    return slots;
}

std::vector<Slot> patchHeaderSlots(const dxil::EntryPoint& source, const HullLayout& layout) {
    std::vector<Slot> slots = emptySlots(Region::PatchHeader, kPatchHeaderSlots);
    if (layout.factors == FactorOrder::Legacy)
        slots[0].cells[0].role = slots[0].cells[1].role = CellRole::Reserved;
    for (const FactorKind kind : {FactorKind::Outer, FactorKind::Inner}) {
        Cell cell{.role = CellRole::Factor, .signature = SignatureKind::PatchConstant};
        for (const auto& [id, element] : llvm::enumerate(source.patchConstants()))
            if (factorKindOf(element) == kind)
                cell.element = id;
        const FactorRun run = factorRun(layout.domain, kind, layout.factors);
        for (uint32_t index = 0; index < run.count; ++index) {
            cell.name = factorName(kind, std::to_string(index));
            cell.note = factorMeaning(layout.domain, kind, index);
            slots[run.dword(index) / kSlotDwords].cells[run.dword(index) % kSlotDwords] = cell;
        }
    }
    return slots;
}

void appendPoints(std::vector<Slot>& slots, std::vector<Slot> point, uint32_t count) {
    for (uint32_t index = 0; index < count; ++index) {
        for (Slot& slot : point)
            slot.point = index;
        llvm::append_range(slots, point);
    }
}

uint64_t dataBytesIn(const std::vector<Slot>& slots) {
    uint64_t dwords = 0;
    for (const Slot& slot : slots)
        dwords += std::ranges::count_if(
            slot.cells, [](const Cell& cell) { return cell.role == CellRole::Value || cell.role == CellRole::Factor; });
    return dwords * sizeof(uint32_t);
}

}  // namespace

std::string_view nameOf(Region region) {
    constexpr std::array<std::string_view, 7> kNames = {
        "vertex header", "attributes", "patch header", "patch constants", "control point", "GS header", "padding"};
    return kNames[static_cast<size_t>(region)];
}

std::string_view nameOf(EntryKind kind) {
    constexpr std::array<std::string_view, 4> kNames = {"VS entry", "HS entry", "DS entry", "GS entry"};
    return kNames[static_cast<size_t>(kind)];
}

SignatureKind controlPointSignature(const dxil::EntryPoint& entry) {
    return entry.stage == dxil::Stage::Hull ? SignatureKind::Output : SignatureKind::Input;
}

Entry vertexEntry(EntryKind kind, const dxil::EntryPoint& source, SignatureKind signature, const VertexLayout& layout,
                  uint32_t slots) {
    Entry entry{.kind = kind, .slots = vertexSlots(source, signature, layout)};
    entry.slots.resize(slots, {.region = Region::Padding});
    entry.usedBytes = uint64_t{slots} * kSlotBytes;
    if (source.stage == dxil::Stage::Vertex)
        entry.inputBytes = uint64_t{fetchedSlots(source.inputs())} * kSlotBytes;
    entry.allocatedBytes = allocatedFor(std::max(entry.usedBytes, entry.inputBytes));
    entry.dataBytes = dataBytesIn(entry.slots);
    return entry;
}

Entry hullEntry(const dxil::EntryPoint& source, const HullLayout& layout) {
    Entry entry{.kind = EntryKind::Hull,
                .slots = patchHeaderSlots(source, layout),
                .usedBytes = layout.usedBytes(),
                .allocatedBytes = layout.allocatedBytes()};
    llvm::append_range(entry.slots, attributeSlots(Region::PatchConstant, layout.patchAttributes, source,
                                                   SignatureKind::PatchConstant));
    entry.slots.resize(layout.controlPointBase(), {.region = Region::Padding});
    appendPoints(entry.slots,
                 attributeSlots(Region::ControlPoint, layout.pointAttributes, source, controlPointSignature(source)),
                 layout.outputPoints);
    entry.dataBytes = dataBytesIn(entry.slots);
    return entry;
}

Entry geometryEntry(const dxil::EntryPoint& source, const GeometryLayout& layout) {
    Entry entry{.kind = EntryKind::Geometry, .slots = emptySlots(Region::GeometryHeader, layout.firstVertexSlot())};
    const char* const controlData = layout.hasStreams ? "stream IDs" : "cut bits";
    for (Slot& slot : entry.slots)
        slot.cells.fill(
            {.role = CellRole::Reserved, .name = slot.attribute < kVertexCountSlots ? "vertex count" : controlData});
    const std::vector<Slot> vertex = vertexSlots(source, SignatureKind::Output, layout.output);
    appendPoints(entry.slots, vertex, std::min(layout.maxVertices, kEmittedVerticesShown));
    entry.usedBytes = (layout.firstVertexSlot() + uint64_t{layout.maxVertices} * vertex.size()) * kSlotBytes;
    entry.allocatedBytes = allocatedFor(entry.usedBytes);
    entry.dataBytes = dataBytesIn(vertex) * layout.maxVertices;
    return entry;
}

}  // namespace dxlens::urb
