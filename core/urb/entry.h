#pragma once

#include "core/urb/layout.h"
#include "core/urb/message.h"

// What each dword of an entry holds.
namespace dxlens::urb {

enum class Region : uint8_t {
    VertexHeader,
    Attribute,
    PatchHeader,
    PatchConstant,
    ControlPoint,
    GeometryHeader,
    Padding
};
std::string_view nameOf(Region region);

enum class CellRole : uint8_t { Unused, Reserved, Value, Factor };

/// One dword.
struct Cell {
    CellRole role = CellRole::Unused;
    std::string name;  ///< "NORMAL", "TEXCOORD2" for a row of an array, "outer[0]"
    std::string note;  ///< a value's component, such as "z"; a factor's edge or axis
    dxil::ComponentType type = dxil::ComponentType::F32;
    dxil::SignatureKind signature = dxil::SignatureKind::Output;
    std::optional<uint32_t> element;  ///< in that signature of the entry's `source`
};

struct Slot {
    Region region = Region::Attribute;
    std::optional<uint32_t> point;  ///< the control point or emitted vertex that it belongs to
    uint32_t attribute = 0;
    std::array<Cell, kSlotDwords> cells;
};

struct Entry {
    EntryKind kind = EntryKind::Vertex;
    size_t source = 0;        ///< the stage of the chain whose signatures name the cells: the writer, if it is known
    std::vector<Slot> slots;  ///< of a geometry entry, only as far as the first few vertices
    uint64_t usedBytes = 0;
    uint64_t inputBytes = 0;  ///< of a VS entry, which holds the inputs until the outputs replace them
    uint64_t allocatedBytes = 0;
    uint64_t dataBytes = 0;  ///< in values and factors

    /// What padding, unused components and reserved dwords take.
    uint64_t lostBytes() const { return allocatedBytes - dataBytes; }
};

/// "VS entry".
std::string_view nameOf(EntryKind kind);

/// `slots` is the output length, where the writer is known; else the layout gives it.
Entry vertexEntry(EntryKind kind, const dxil::EntryPoint& source, dxil::SignatureKind signature,
                  const VertexLayout& layout, uint32_t slots);
Entry hullEntry(const dxil::EntryPoint& source, const HullLayout& layout);
/// With several streams, a cell is named after the lowest one that uses it.
Entry geometryEntry(const dxil::EntryPoint& source, const GeometryLayout& layout);

/// The signature that holds a hull or domain shader's control points.
dxil::SignatureKind controlPointSignature(const dxil::EntryPoint& entry);

}  // namespace dxlens::urb
