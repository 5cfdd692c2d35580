#pragma once

#include "core/urb/access.h"

namespace dxlens::urb {

/// An entry is named after the stage that writes it.
enum class EntryKind : uint8_t { Vertex, Hull, Domain, Geometry };

/// `scale` times a run-time value.
struct Term {
    uint32_t scale = 1;
    std::string symbol;
    ir::ValueId value;  ///< as in Index
    friend auto operator<=>(const Term&, const Term&) = default;
};

/// A slot in an entry: the run-time terms are its base.
struct Offset {
    int64_t constant = 0;
    std::vector<Term> terms;

    bool isConstant() const { return terms.empty(); }
    void add(const Index& index, uint32_t scale = 1);
    /// "5*id + %12 + 12".
    std::string toText() const;
};

/// The dwords that a message can touch: `mask` at each of `rows` slots from `first`, in each of `points` points.
struct Footprint {
    int64_t first = 0;
    uint32_t rows = 1;
    uint32_t points = 1;
    uint32_t stride = 0;
    uint8_t mask = 0;

    bool contains(uint32_t dword) const;
    int64_t lastSlot() const;
    friend bool operator==(const Footprint&, const Footprint&) = default;
};

enum class MessageKind : uint8_t {
    Write,
    Padding,  ///< a write of undefined data that completes a pair of slots
    Pushed,   ///< an input that is in registers when the thread starts, so no message is sent
    Pulled,
    ReadBack,  ///< of the hull shader's own output
};
std::string_view nameOf(MessageKind kind);

/// One read or write of an entry.
struct Message {
    MessageKind kind = MessageKind::Write;
    EntryKind entry = EntryKind::Vertex;
    Target target = Target::VertexAttribute;
    std::optional<Index> vertex;  ///< whose entry is read; each input vertex has its own
    Offset offset;
    /// Bit k stands for dword `4 * offset + k`. With a formula, these are the bits that it can give.
    uint8_t mask = 0;
    std::string maskFormula;  ///< "8 >> %3"; empty for a constant mask
    /// A factor with a run-time index lies `factorStep` times that index beyond its part's dword.
    Index factorIndex;
    int32_t factorStep = 0;
    std::optional<uint32_t> firstInput;  ///< the number of a pushed input's x component
    ir::BlockId block;
    uint32_t window = 0;  ///< writes merge only within one
    std::vector<std::string> names;
    std::vector<Part> parts;
    std::vector<Footprint> footprints;
    std::vector<size_t> members;  ///< of a merged message: its positions among the unmerged ones

    bool isWrite() const { return kind == MessageKind::Write || kind == MessageKind::Padding; }
    bool isConstant() const { return offset.isConstant() && maskFormula.empty(); }
    /// Whether it can touch this dword of its entry.
    bool touches(uint32_t dword) const;
    /// "0x7F" or the formula.
    std::string maskText() const;
    /// "(3*id + 2, 0x7F)" for a write; a read has no mask, and a vertex in front if it names one: "(2, 3)", "(9)".
    std::string toText() const;
    /// "NORMAL, UV".
    std::string subject() const;
};

/// Combines writes to one slot, then pairs neighbouring slots, as IGC does; pulled inputs pair in the same way. This
/// can move a write past a dynamic one to the same dword, so use the result for counts, and program order for values.
std::vector<Message> mergeMessages(const std::vector<Message>& messages);

struct MessageCounts {
    size_t writes = 0;
    size_t reads = 0;
    size_t pushed = 0;

    size_t sent() const { return writes + reads; }
};
MessageCounts countMessages(const std::vector<Message>& messages);

}  // namespace dxlens::urb
