#include "core/signature/llvm_rules.h"

#include "core/dxil/metadata_view.h"
#include "core/signature/masks.h"
#include "core/signature/packer.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens::signature {
namespace {

using dxil::ComponentType;
using dxil::MetadataView;
using dxil::SemanticKind;
using dxil::Signature;
using dxil::SignatureElement;

constexpr size_t kMaxElements = 128;
constexpr uint32_t kNoRow = ~0U;
constexpr uint32_t kNoColumn = 255;

// clang-format off
enum Operand : uint8_t {
    kId, kName, kType, kKind, kIndices, kMode, kRows, kCols, kStartRow, kStartCol, kUsage, kDynamic, kStream,
    kOperandCount,
};
// clang-format on

Verdict broken(int number, std::string fault, std::string fix) {
    return BrokenRule{.number = number, .fault = std::move(fault), .fix = std::move(fix)};
}

bool isIntegerOf(const ir::Module& module, MetadataView node, uint32_t bits) {
    return node.integer() && module.typeOf(node.value()).isInteger(bits);
}

bool isOneOf(ComponentType type, std::initializer_list<ComponentType> types) {
    return llvm::is_contained(types, type);
}

Verdict checkShape(const ir::Module& module, MetadataView node) {
    if (node.size() != kOperandCount)
        return broken(8, "it is not a node of 13 operands",
                      "Give ID, name, type, kind, indices, mode, rows, columns, start row, start column, two masks "
                      "and stream.");
    for (size_t operand = 0; operand < kOperandCount; ++operand) {
        const uint32_t bits = operand == kCols || (operand >= kStartCol && operand <= kDynamic) ? 8 : 32;
        if (operand != kName && operand != kIndices && !isIntegerOf(module, node[operand], bits))
            return broken(9, text("operand {} is not an i{} constant", operand, bits), text("Write it as i{}.", bits));
    }
    if (!node[kName].string())
        return broken(10, "its semantic name is not a string", "Write operand 1 as !\"NAME\".");
    bool areIntegers = node[kIndices].isTuple();
    for (size_t index = 0; index < node[kIndices].size(); ++index)
        areIntegers &= isIntegerOf(module, node[kIndices][index], 32);
    if (!areIntegers)
        return broken(11, "its semantic indices are not a node of i32 constants", "Write operand 4 as !{i32 0}.");
    return {};
}

Verdict checkRanges(MetadataView node) {
    struct Range {
        Operand operand;
        std::string_view name;
        uint32_t least;
        uint32_t most;
    };
    static constexpr Range kRanges[] = {
        {kType, "component type", 0, static_cast<uint32_t>(ComponentType::PackedU8x32)},
        {kKind, "semantic kind", 0, static_cast<uint32_t>(SemanticKind::StartInstanceLocation)},
        {kMode, "interpolation mode", 0, static_cast<uint32_t>(dxil::Interpolation::Invalid)},
        {kCols, "column count", 1, 4},
        {kStartCol, "start column", 0, 3},
        {kUsage, "usage mask", 0, 15},
        {kDynamic, "dynamic index mask", 0, 15},
        {kStream, "stream", 0, 3},
    };
    for (const Range& range : kRanges) {
        const uint32_t value = node[range.operand].u32();
        if ((value < range.least || value > range.most) && !(range.operand == kStartCol && value == kNoColumn))
            return broken(12, text("its {} {} is out of range", range.name, value),
                          text("Use {} to {}.", range.least, range.most));
    }
    if ((node[kStartRow].u32() == kNoRow) != (node[kStartCol].u32() == kNoColumn))
        return broken(12, "only one of its start row and start column is allocated", "Set both, or both to -1.");
    if (node[kIndices].size() != node[kRows].u32())
        return broken(12,
                      text("it has {} for {}", counted(node[kIndices].size(), "semantic index", "semantic indices"),
                           counted(node[kRows].u32(), "row")),
                      "Give one index for each row.");
    return {};
}

/// The masks are left at 0, as they are computed from the code.
SignatureElement decode(MetadataView node) {
    SignatureElement element = {.semantic = std::string(*node[kName].string()),
                                .type = static_cast<ComponentType>(node[kType].u32()),
                                .kind = static_cast<SemanticKind>(node[kKind].u32()),
                                .interpolation = static_cast<dxil::Interpolation>(node[kMode].u32()),
                                .rows = node[kRows].u32(),
                                .cols = node[kCols].u32(),
                                .startRow = static_cast<int32_t>(node[kStartRow].u32()),
                                .startCol = static_cast<int32_t>(node[kStartCol].u32()),
                                .stream = node[kStream].u32()};
    for (size_t row = 0; row < node[kIndices].size(); ++row)
        element.indices.push_back(node[kIndices][row].u32());
    return element;
}

Verdict checkBasics(const SignatureElement& element, Point point) {
    using enum ComponentType;
    if (point == Point::None)
        return broken(14, "only a vertex or pixel entry may have elements", "Make both lists null for this stage.");
    if (element.rows == 0 || element.rows > dxil::kSignatureRows)
        return broken(15, text("its row count is {}", element.rows), "Use 1 to 32 rows.");
    if (element.semantic.empty() || element.semantic.find('\0') != std::string::npos)
        return broken(16, "its semantic name is invalid: it is empty or holds a NUL", "Give it a name.");
    if (!isOneOf(element.type, {I1, I16, U16, I32, U32, F16, F32}))
        return broken(17, text("its component type {} is unsupported", static_cast<int>(element.type)),
                      "Use a boolean, or an integer or float of 16 or 32 bits.");
    if (element.stream != 0)
        return broken(18, text("its stream is {}, but it is no geometry output", element.stream), "Use stream 0.");
    return {};
}

bool canLlvmEmit(SemanticKind kind) {
    using enum SemanticKind;
    return llvm::is_contained(
        {Arbitrary, VertexID, InstanceID, Position, ClipDistance, CullDistance, IsFrontFace, Target}, kind);
}

Verdict checkSemantic(const SignatureElement& element, Point point) {
    const std::optional<SemanticKind> named = semanticKindOf(element.semantic);
    const Interpretation interpretation = named ? interpretationOf(*named, point) : Interpretation::Illegal;
    if (interpretation != Interpretation::Illegal && !takesCells(interpretation))
        return broken(20, "this semantic has a dedicated intrinsic, and may not be in a signature",
                      "Remove the element, and use the intrinsic.");
    if (interpretation == Interpretation::Illegal || !canLlvmEmit(*named))
        return broken(19, text("this semantic is invalid or unsupported at {}", nameOf(point)),
                      "Remove the element, or give it another semantic.");
    const SemanticKind expected = interpretation == Interpretation::Arbitrary ? SemanticKind::Arbitrary : *named;
    if (element.kind != expected)
        return broken(21, text("its semantic name and its kind {} disagree", static_cast<int>(element.kind)),
                      text("Use kind {}.", static_cast<int>(expected)));
    return {};
}

Verdict checkBounds(const SignatureElement& element) {
    const uint64_t startRow = static_cast<uint32_t>(element.startRow);
    if (startRow == kNoRow)
        return broken(22, "it has no allocated location", "Pack the signature first: this analysis never does.");
    if (startRow + element.rows > dxil::kSignatureRows || element.startCol + element.cols > dxil::kSignatureColumns)
        return broken(23, text("at row {}, column {} it exceeds the register bounds", startRow, element.startCol),
                      "Keep it within 32 rows of 4 columns.");
    if (element.interpolation == dxil::Interpolation::Invalid)
        return broken(24, "its interpolation mode is invalid", "Use a mode from 0 to 7.");
    return {};
}

Verdict checkUnique(const SignatureElement& element, const Signature& earlier) {
    for (const uint32_t index : element.indices) {
        const auto hasIndex = [&](const SignatureElement& other) {
            return equalsIgnoringCase(other.semantic, element.semantic) && llvm::is_contained(other.indices, index);
        };
        if (std::ranges::count(element.indices, index) > 1 || std::ranges::any_of(earlier, hasIndex))
            return broken(25, text("it is a duplicate: this semantic name already has index {}", index),
                          "Give it another name or index; case is ignored.");
    }
    return {};
}

Verdict checkSystemValue(const SignatureElement& element) {
    using enum ComponentType;
    const auto is = [&](uint32_t cols, std::initializer_list<ComponentType> types) {
        return element.rows == 1 && element.cols == cols && isOneOf(element.type, types);
    };
    if (element.kind == SemanticKind::Position && !is(4, {F16, F32}))
        return broken(26, "SV_Position is not one row of four floating-point components", "Make it a float4.");
    if (element.kind == SemanticKind::VertexID && !is(1, {I16, U16, I32, U32}))
        return broken(27, "SV_VertexID is not a scalar integer of 16 or 32 bits", "Make it a uint.");
    if (element.kind == SemanticKind::InstanceID && !is(1, {U16, U32}))
        return broken(28, "SV_InstanceID is not a scalar unsigned integer of 16 or 32 bits", "Make it a uint.");
    if (element.kind == SemanticKind::Target && (element.rows != 1 || element.indices.front() > 7))
        return broken(29, "a pixel target needs one row and an index up to 7", "Declare one element for each target.");
    if (element.kind == SemanticKind::VertexID && element.indices.front() != 0)
        return broken(30, text("SV_VertexID has semantic index {}", element.indices.front()), "Use index 0.");
    return {};
}

Verdict checkAtPoint(const SignatureElement& element, const Signature& earlier, Point point) {
    const auto startsRow = [&](uint32_t row) { return locationOf(element) == Location{static_cast<int32_t>(row), 0}; };
    if (point == Point::VSIn && !startsRow(usedRows(earlier)))
        return broken(31, "vertex inputs must be stacked in their order, each in rows of its own",
                      text("Put it at row {}, column 0.", usedRows(earlier)));
    if (element.kind == SemanticKind::Target && !startsRow(element.indices.front()))
        return broken(32, "a pixel target's location must match its semantic index",
                      text("Put it at row {}, column 0.", element.indices.front()));
    if (point == Point::PSIn && !dxil::isFloat(element.type) && element.interpolation != dxil::Interpolation::Constant)
        return broken(33, "an integer pixel input needs constant interpolation", "Use mode 1.");
    return {};
}

Verdict checkSharedRow(const SignatureElement& element, const Signature& earlier, int32_t row, Site site) {
    std::vector<const SignatureElement*> neighbours;
    for (const SignatureElement& other : earlier)
        if (row >= other.startRow && row < other.startRow + static_cast<int32_t>(other.rows))
            neighbours.push_back(&other);
    if (neighbours.empty())
        return {};
    const auto columnsOf = [](const SignatureElement& of) { return fullMask(of.cols) << of.startCol; };
    for (const SignatureElement* other : neighbours)
        if ((columnsOf(*other) & columnsOf(element)) != 0)
            return broken(34, text("it overlaps {} at row {}", other->displayName(), row), "Move it to free columns.");
    const SignatureElement& other = *neighbours.front();
    if (other.interpolation != element.interpolation)
        return broken(35, text("it and {} have different interpolation modes at row {}", other.displayName(), row),
                      "Move it to another row, or give both one mode.");
    if (shapeOf(other, 0, site).widthBits != shapeOf(element, 0, site).widthBits)
        return broken(36, text("it and {} have different component widths at row {}", other.displayName(), row),
                      "Keep 16-bit and 32-bit elements in separate rows.");
    return {};
}

Verdict checkElement(const SignatureElement& element, const Signature& earlier, Site site) {
    Verdict verdict = checkBasics(element, site.point);
    verdict = verdict ? verdict : checkSemantic(element, site.point);
    verdict = verdict ? verdict : checkBounds(element);
    verdict = verdict ? verdict : checkUnique(element, earlier);
    verdict = verdict ? verdict : checkSystemValue(element);
    verdict = verdict ? verdict : checkAtPoint(element, earlier, site.point);
    for (int32_t row = 0; !verdict && row < static_cast<int32_t>(element.rows); ++row)
        verdict = checkSharedRow(element, earlier, element.startRow + row, site);
    return verdict;
}

Verdict appendElement(const ir::Module& module, MetadataView node, Site site, Signature& elements) {
    if (Verdict verdict = checkShape(module, node))
        return verdict;
    if (Verdict verdict = checkRanges(node))
        return verdict;
    if (node[kId].u32() != elements.size())
        return broken(13, text("its ID is {}, but IDs must be dense and in list order", node[kId].u32()),
                      text("Use ID {}.", elements.size()));
    SignatureElement element = decode(node);
    if (Verdict verdict = checkElement(element, elements, site))
        return verdict;
    elements.push_back(std::move(element));
    return {};
}

}  // namespace

Verdict readElementList(const ir::Module& module, ir::MetadataId list, Site site, Signature& elements) {
    const MetadataView nodes(module, list);
    if (!nodes.isNull() && !nodes.isTuple())
        return broken(6, "signature: it is neither a list of elements nor null", "Write a node of elements, or null.");
    if (nodes.size() > kMaxElements)
        return broken(7, text("signature: it has too many elements, {}", nodes.size()),
                      text("Keep it within {}.", kMaxElements));
    for (size_t id = 0; id < nodes.size(); ++id) {
        if (Verdict verdict = appendElement(module, nodes[id], site, elements)) {
            const std::string_view name = nodes[id][kName].string().value_or("");
            verdict->subject = name.substr(0, name.find('\0'));
            const std::string label = verdict->subject.empty() ? "" : text(" ({})", verdict->subject);
            verdict->fault = text("element {}{}: {}", id, label, verdict->fault);
            return verdict;
        }
    }
    return {};
}

}  // namespace dxlens::signature
