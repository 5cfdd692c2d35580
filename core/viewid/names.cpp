#include "core/viewid/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::SignatureElement;
using dxil::SignatureKind;

constexpr std::string_view kComponents = "xyzw";

std::string rowName(const SignatureElement& element, uint32_t row) {
    return element.rows == 1 ? element.displayName() : text("{}{}", element.semantic, element.indices[row]);
}

std::string scalarName(const dxil::Signature& signature, uint32_t stream, uint32_t scalar) {
    const std::optional<uint32_t> id = elementAt(signature, stream, scalar);
    if (!id)
        return text("scalar {}", scalar);
    const SignatureElement& element = signature[*id];
    const uint32_t offset = scalar - element.scalar(0, 0);
    return componentName(element, offset / dxil::kSignatureColumns, offset % dxil::kSignatureColumns);
}

}  // namespace

std::optional<uint32_t> elementAt(const dxil::Signature& signature, uint32_t stream, uint32_t scalar) {
    for (uint32_t id = 0; id < signature.size(); ++id)
        if (signature[id].stream == stream && scalarsOf(signature[id])[scalar])
            return id;
    return std::nullopt;
}

ScalarSet scalarsOf(const SignatureElement& element) {
    ScalarSet scalars;
    for (uint32_t row = 0; row < element.rows && element.isAllocated(); ++row)
        for (uint32_t col = 0; col < element.cols; ++col)
            scalars.set(element.scalar(row, col));
    return scalars;
}

std::string componentName(const SignatureElement& element, std::optional<uint32_t> row, uint32_t col) {
    const std::string name = row ? rowName(element, *row) : element.displayName();
    return element.cols == 1 ? name : text("{}.{}", name, kComponents[col]);
}

SignatureKind signatureOf(Source::Kind kind) {
    return kind == Source::Kind::PatchConstant ? SignatureKind::PatchConstant : SignatureKind::Input;
}

std::vector<std::string> scalarNames(const dxil::Signature& signature, uint32_t stream, const ScalarSet& scalars) {
    std::vector<std::string> names;
    for (const SignatureElement& element : signature) {
        if (!element.isAllocated() || element.stream != stream)
            continue;
        if ((scalarsOf(element) & ~scalars).none()) {
            names.push_back(element.displayName());
            continue;
        }
        for (uint32_t row = 0; row < element.rows; ++row) {
            std::string swizzle;
            for (uint32_t col = 0; col < element.cols; ++col)
                if (scalars[element.scalar(row, col)])
                    swizzle += kComponents[col];
            if (!swizzle.empty())
                names.push_back(rowName(element, row) + (swizzle.size() < element.cols ? "." + swizzle : ""));
        }
    }
    return names;
}

std::vector<std::string> sourceNames(const dxil::EntryPoint& entry, const Sources& sources) {
    std::vector<std::string> names;
    if (sources.viewId)
        names.push_back(sourceName(entry, {}));
    llvm::append_range(names, scalarNames(entry.inputs(), 0, sources.inputs));
    llvm::append_range(names, scalarNames(entry.patchConstants(), 0, sources.patchConstants));
    return names;
}

std::vector<std::string> dependentNames(const dxil::EntryPoint& entry, const State& state, Source source) {
    std::vector<std::string> names;
    for (const OutputSet& set : state.outputs)
        llvm::append_range(names, scalarNames(entry.signature(set.signature), set.stream, set.dependentsOf(source)));
    return names;
}

std::string joinedOrNothing(const std::vector<std::string>& names) {
    return names.empty() ? "nothing" : llvm::join(names, ", ");
}

std::string sourceName(const dxil::EntryPoint& entry, Source source) {
    if (source.kind == Source::Kind::ViewId)
        return "SV_ViewID";
    return scalarName(entry.signature(signatureOf(source.kind)), 0, source.scalar);
}

std::string outputName(const dxil::EntryPoint& entry, const OutputSet& set, uint32_t scalar) {
    return scalarName(entry.signature(set.signature), set.stream, scalar);
}

std::string titleOf(const State& state, const OutputSet& set) {
    const bool isSecond = set.signature == SignatureKind::PatchConstant;
    switch (state.stage) {
    case dxil::Stage::Geometry: return text("Stream {}", set.stream);
    case dxil::Stage::Hull: return isSecond ? "Patch constants" : "Control points";
    case dxil::Stage::Mesh: return isSecond ? "Primitive outputs" : "Vertex outputs";
    default: return "Outputs";
    }
}

std::string_view nameOf(Link link) {
    constexpr std::array<std::string_view, 4> kNames = {"read", "data", "control", "memory"};
    return kNames[static_cast<size_t>(link)];
}

std::string_view nameOf(Gap gap) {
    constexpr std::array<std::string_view, 10> kNames = {
        "",     "phi-choice",     "store-index", "evaluated-read", "ray-query",
        "call", "uav-round-trip", "discard",     "several-exits",  "topology"};
    return kNames[static_cast<size_t>(gap)];
}

std::string_view describe(Gap gap) {
    switch (gap) {
    case Gap::None: break;
    case Gap::PhiChoice: return "DXC loses the condition of a branch that chooses between values computed before it";
    case Gap::StoreIndex: return "DXC does not follow the row, vertex or primitive index of an output store";
    case Gap::EvaluatedRead: return "DXC does not count EvaluateAttribute* and GetAttributeAtVertex as input reads";
    case Gap::RayQuery: return "DXC does not see the state behind a ray query's handle";
    case Gap::Call: return "DXC does not follow arguments, out parameters and conditions into a function it calls";
    case Gap::UavRoundTrip: return "DXC, like D3D12's specification, ignores values that pass through a UAV";
    case Gap::Discard: return "DXC does not see that discard takes lanes out of the wave";
    case Gap::SeveralExits: return "DXC forgets the conditions of a block that can reach several exits";
    case Gap::Topology: return "DXC's state has no bit for which primitives are emitted";
    }
    return {};
}

std::string_view remedyFor(Gap gap) {
    switch (gap) {
    case Gap::None: break;
    case Gap::PhiChoice: return "Choose the value with ?: or [flatten], so that the condition becomes an operand.";
    case Gap::StoreIndex: return "Store to fixed rows and vertices, and let the index choose the value instead.";
    case Gap::EvaluatedRead: return "If the input differs between views, let a plain read of it reach the output too.";
    case Gap::Call: return "Remove [noinline], or return the value instead of storing it.";
    case Gap::UavRoundTrip: return "Use the value itself instead of reading it back from the UAV.";
    case Gap::Discard: return "Run the wave operation before the discard.";
    case Gap::Topology: return "Emit the same primitives in every view, or let an output depend on SV_ViewID too.";
    case Gap::RayQuery:
    case Gap::SeveralExits:
        return "Let the source also reach the output directly, in a way that cannot be folded away.";
    }
    return {};
}

}  // namespace dxlens::viewid
