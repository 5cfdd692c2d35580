#include "core/input/legacy.h"

#include "core/dxil/derived/register_types.h"
#include "core/dxil/legacy_reflection.h"
#include "core/dxil/stages.h"
#include "core/input/legacy_resources.h"

#include <algorithm>
#include <bit>

namespace dxlens::input {
namespace {

using container::SignatureRow;
using dxil::SemanticKind;
using dxil::SignatureKind;
using dxil::Stage;

// clang-format off
enum Opcode : uint8_t {
    kCustomData = 53, kOutputTopology = 92, kInputPrimitive, kMaxVertices,
    kPixelInput = 98, kGeneratedPixelInput, kSystemPixelInput,
    kInputControlPoints = 147, kOutputControlPoints, kDomain, kPartitioning, kTessellatorOutput, kMaxFactor,
    kThreadGroup = 155, kInstanceCount = 206,
};
// clang-format on

std::optional<Bytes> codeOf(const container::Container& container) {
    const std::optional<Bytes> code = container.find("SHEX");
    return code ? code : container.find("SHDR");
}

/// FXC stores no system value for a pixel shader's outputs; their names tell.
SemanticKind kindOf(const SignatureRow& row, bool isPixelOutput) {
    using enum SemanticKind;
    for (const SemanticKind kind : {Target, Depth, DepthLessEqual, DepthGreaterEqual, StencilRef, Coverage})
        if (isPixelOutput && equalsIgnoringCase(row.semantic, dxil::nameOf(kind)))
            return kind;
    return dxil::semanticKindOf(row.systemValue);
}

Expected<dxil::SignatureElement> elementOf(const SignatureRow& row, bool isInput, bool isPixelOutput) {
    const bool isAllocated = row.row != SignatureRow::kNoRegister;
    if (row.mask == 0 || row.mask > 0xF || row.stream >= dxil::kMaxStreams ||
        (isAllocated && row.row >= dxil::kSignatureRows))
        return failure("{}{} lies outside the registers of a signature", row.semantic, row.semanticIndex);
    const int firstCol = std::countr_zero(row.mask);
    const int used = row.mask & (isInput ? row.accessMask : ~row.accessMask);
    return dxil::SignatureElement{.semantic = row.semantic,
                                  .indices = {row.semanticIndex},
                                  .type = dxil::componentTypeOf(row.type, row.minPrecision),
                                  .kind = kindOf(row, isPixelOutput),
                                  .cols = static_cast<uint32_t>(std::bit_width(row.mask) - firstCol),
                                  .startRow = static_cast<int32_t>(row.row),
                                  .startCol = isAllocated ? firstCol : -1,
                                  .stream = row.stream,
                                  .usageMask = static_cast<uint8_t>(used >> firstCol)};
}

/// Tessellation factors are one element with several rows, as in DXIL.
void addElement(dxil::Signature& signature, dxil::SignatureElement element) {
    const bool isFactor = element.kind == SemanticKind::TessFactor || element.kind == SemanticKind::InsideTessFactor;
    const auto above = std::ranges::find_if(signature, [&](const dxil::SignatureElement& other) {
        return isFactor && other.kind == element.kind && other.isAllocated() && other.startCol == element.startCol &&
               other.startRow + static_cast<int32_t>(other.rows) == element.startRow;
    });
    if (above == signature.end()) {
        signature.push_back(std::move(element));
        return;
    }
    above->indices.push_back(element.indices.front());
    ++above->rows;
}

Error addSignature(dxil::EntryPoint& entry, std::string_view partName, Bytes part) {
    constexpr size_t kMaxElements = size_t{2} * dxil::kMaxStreams * dxil::kSignatureRows * dxil::kSignatureColumns;
    const SignatureKind kind = partName.starts_with('I')   ? SignatureKind::Input
                               : partName.starts_with('O') ? SignatureKind::Output
                                                           : SignatureKind::PatchConstant;
    const bool isInput = isInputOf(entry.stage, kind);
    DXLENS_ASSIGN(const std::vector<SignatureRow> rows, container::readSignaturePart(partName, part));
    if (rows.size() > kMaxElements)
        return failure("the {} part has {} elements, more than a signature can hold", partName, rows.size());
    dxil::Signature& signature = entry.signature(kind) = {};
    for (const SignatureRow& row : rows) {
        DXLENS_ASSIGN(dxil::SignatureElement element, elementOf(row, isInput, !isInput && entry.stage == Stage::Pixel));
        addElement(signature, std::move(element));
    }
    return Error::success();
}

/// `operand` is a register token, with its components in bits 4 to 7, and then the register's number.
void setInterpolation(dxil::EntryPoint& entry, ByteReader& operand, dxil::Interpolation mode) {
    const uint32_t token = operand.u32();
    if (token >> 31 != 0)
        operand.u32();  // an extension, which holds the precision
    const uint32_t row = operand.u32();
    for (dxil::SignatureElement& element : entry.signature(SignatureKind::Input))
        if (element.isAllocated() && static_cast<uint32_t>(element.startRow) == row &&
            (token >> 4 >> element.startCol & ((1U << element.cols) - 1)) != 0)
            element.interpolation = mode;
}

/// Small values sit in the opcode's own token, with the numbers that DXIL kept.
void applyDeclaration(dxil::EntryPoint& entry, uint32_t token, ByteReader operands) {
    const uint32_t value = token >> 11 & 0x3F;
    const auto upTo = [&]<class Enum>(Enum last) {
        return static_cast<Enum>(value <= static_cast<uint32_t>(last) ? value : 0);
    };
    switch (token & 0x7FF) {
    case kPixelInput:
    case kGeneratedPixelInput:
    case kSystemPixelInput: setInterpolation(entry, operands, upTo(dxil::Interpolation::NoPerspectiveSample)); break;
    case kOutputTopology: entry.geometry.topology = upTo(dxil::OutputTopology::TriangleStrip); break;
    case kInputPrimitive: entry.geometry.input = upTo(dxil::InputPrimitive::Patch32); break;
    case kMaxVertices: entry.geometry.maxVertices = operands.u32(); break;
    case kInstanceCount: entry.geometry.instances = operands.u32(); break;
    case kInputControlPoints: entry.tessellation.inputControlPoints = upTo(32U); break;
    case kOutputControlPoints: entry.tessellation.outputControlPoints = upTo(32U); break;
    case kDomain: entry.tessellation.domain = upTo(dxil::TessDomain::Quad); break;
    case kPartitioning: entry.tessellation.partitioning = upTo(dxil::TessPartitioning::FractionalEven); break;
    case kTessellatorOutput: entry.tessellation.output = upTo(dxil::TessOutput::TriangleCcw); break;
    case kMaxFactor: entry.tessellation.maxFactor = operands.f32(); break;
    case kThreadGroup: entry.threads = {operands.u32(), operands.u32(), operands.u32()}; break;
    default: break;
    }
}

Error readDeclarations(dxil::EntryPoint& entry, std::vector<dxil::Resource>& resources, ByteReader code,
                       bool hasRanges) {
    while (code.remaining() > 0) {
        const uint64_t start = code.position();
        const uint32_t token = code.u32();
        const uint64_t end = start + uint64_t{4} * ((token & 0x7FF) == kCustomData ? code.u32() : token >> 24 & 0x7F);
        if (end < code.position() || end - code.position() > code.remaining())
            return failure("its instruction at byte {} is damaged", start);
        const ByteReader operands(code.take(end - code.position()));
        applyDeclaration(entry, token, operands);
        if (std::optional<dxil::Resource> resource = declaredResource(token, operands, hasRanges))
            resources.push_back(std::move(*resource));
    }
    std::ranges::stable_sort(resources, {}, &dxil::Resource::resourceClass);
    for (size_t index = 1; index < resources.size(); ++index)
        if (resources[index].resourceClass() == resources[index - 1].resourceClass())
            resources[index].id = resources[index - 1].id + 1;
    return Error::success();
}

}  // namespace

bool isLegacyShader(const container::Container& container) {
    return codeOf(container) && !container.find("DXIL");
}

Expected<dxil::Shader> legacyShader(std::string path, container::Container container) {
    const Bytes code = codeOf(container).value_or(Bytes());
    ByteReader header(code);
    const uint32_t target = header.u32();
    const uint64_t codeBytes = uint64_t{4} * header.u32();
    if (header.overran() || codeBytes > code.size() || target >> 16 > static_cast<uint32_t>(Stage::Compute))
        return failure("its shader model 4 or 5 code is truncated, or is no shader of a pipeline");

    dxil::EntryPoint entry{.name = "main", .symbolName = "main", .stage = static_cast<Stage>(target >> 16)};
    for (const container::Part& part : container.parts)
        if (container::isSignaturePart(part.name))
            DXLENS_TRY(addSignature(entry, part.name, container.data(part)));
    const dxil::Version model = {target >> 4 & 0xF, target & 0xF};
    std::vector<dxil::Resource> resources;
    DXLENS_TRY(readDeclarations(entry, resources, ByteReader(code.first(codeBytes), header.position()),
                                model >= dxil::Version{5, 1}));
    dxil::nameLegacyResources(container, resources);
    if (entry.stage == Stage::Geometry)
        for (const dxil::SignatureElement& element : entry.outputs())
            entry.geometry.activeStreams |= 1U << element.stream;

    return dxil::Shader{.path = std::move(path),
                        .form = dxil::Form::Legacy,
                        .container = std::move(container),
                        .stage = entry.stage,
                        .shaderModel = model,
                        .entries = {entry},
                        .resources = std::move(resources)};
}

}  // namespace dxlens::input
