#pragma once

#include "core/dxil/shader.h"
#include "core/ir/printer.h"
#include "core/urb/layout.h"

// What a stage reads and writes, before any layout is chosen. Both front ends, DXIL and GenISA, end here.
namespace dxlens::urb {

/// The symbols that no instruction computes: the output control point, and the vertex that a GS emits next.
inline constexpr std::string_view kPointSymbol = "id";
inline constexpr std::string_view kEmittedSymbol = "n";

/// A constant, or a run-time value plus a constant.
struct Index {
    int64_t constant = 0;
    std::string symbol;  ///< "id" or "%12"; empty for a constant
    ir::ValueId value;   ///< what `symbol` names; none for the two symbols above

    bool isConstant() const { return symbol.empty(); }
    /// "2", "id", "%12 + 1".
    std::string toText() const;
    friend auto operator<=>(const Index&, const Index&) = default;
};

/// The part of an entry that is accessed.
enum class Target : uint8_t {
    VertexAttribute,
    VertexHeader,  ///< `attribute` is the header's slot
    ControlPoint,
    PatchConstant,
    OuterFactor,  ///< `attribute` is the factor's index
    InnerFactor,
    PatchHeader,  ///< all eight dwords at once
    Boundary,     ///< a barrier or an emitted vertex, which no write may move across
};

std::optional<FactorKind> factorKindOf(Target target);

/// One call's share of an access or a message.
struct Part {
    ir::ValueId call;
    uint32_t dword = 0;  ///< from the start of the attribute, or from the message's offset
};

/// One attribute of four components, or one factor.
struct Access {
    Target target = Target::VertexAttribute;
    bool isWrite = false;
    ir::BlockId block;
    Index vertex;
    Index attribute;
    uint32_t firstCandidate = 0;  ///< the attributes that a dynamic index can name
    uint32_t candidateCount = 1;
    uint8_t mask = 0;
    std::string dynamicMask;  ///< the value that picks among the components of `mask` at run time, if any
    std::vector<std::string> names;
    std::vector<Part> parts;
};

/// In layout order. The scalar calls of one block that name the same attribute become one access, as far as no
/// read-back or boundary lies between them. A pass-through hull shader copies each input row.
std::vector<Access> dxilAccesses(const dxil::Shader& shader, const dxil::EntryPoint& entry);

/// Turns operands into indices.
class IndexReader {
public:
    using IsPointId = bool (*)(const ir::Module&, ir::ValueId);
    IndexReader(const ir::Module& module, IsPointId isPointId) : module_(&module), isPointId_(isPointId) {}

    /// None and undef count as 0.
    Index whole(ir::ValueId operand);
    /// Splits `%j + 1` into `%j` and 1, so that neighbouring rows share a base.
    Index split(ir::ValueId operand);

private:
    const ir::Module* module_;
    IsPointId isPointId_;
    std::optional<ir::Printer> printer_;  ///< built for the first run-time index
};

}  // namespace dxlens::urb
