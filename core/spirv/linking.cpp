#include "core/spirv/linking.h"

#include "core/dxil/stages.h"
#include <bit>
#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::spirv {
namespace {

using dxil::EntryPoint;
using dxil::Interpolation;
using dxil::SemanticKind;
using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

uint32_t rowCount(const dxil::Signature& signature, uint32_t stream = 0) {
    uint32_t rows = 0;
    for (const SignatureElement& element : signature)
        if (element.isAllocated() && element.stream == stream)
            rows = std::max(rows, element.startRow + element.rows);
    return rows;
}

/// Behind the rows of a control point. D3D allows 32 rows of each kind, and where both do not fit into 32 locations the
/// patch constants start from 0 again, as SPIR-V permits.
uint32_t firstPatchLocation(const dxil::Signature& controlPoint, const dxil::Signature& constants) {
    const uint32_t rows = rowCount(controlPoint);
    return rows + rowCount(constants) <= dxil::kSignatureRows ? rows : 0;
}

/// Vulkan counts the built-in position on top of the locations in use, so a full signature would be too large. Its last
/// row moves into the first free one, such as that of SV_Position.
uint32_t pixelLocation(const EntryPoint& pixel, uint32_t row) {
    if (row != dxil::kSignatureRows - 1)
        return row;
    uint64_t taken = 0;
    for (const SignatureElement& element : pixel.inputs())
        if (element.isAllocated() && element.kind != SemanticKind::Position)
            taken |= ((uint64_t{1} << element.rows) - 1) << element.startRow;
    return std::min<uint32_t>(std::countr_one(taken), row);
}

bool isSuppliedByVulkan(Stage stage, SemanticKind kind) {
    if (stage == Stage::Vertex)
        return kind == SemanticKind::VertexID || kind == SemanticKind::InstanceID;
    return stage == Stage::Pixel && (kind == SemanticKind::Position || kind == SemanticKind::PrimitiveID ||
                                     kind == SemanticKind::IsFrontFace || kind == SemanticKind::SampleIndex ||
                                     kind == SemanticKind::Barycentrics || kind == SemanticKind::ShadingRate);
}

Link::Type numberTypeOf(const SignatureElement& element) {
    if (isFloat(element.type))
        return Link::Type::Float;
    const bool isSigned = element.type == dxil::ComponentType::I16 || element.type == dxil::ComponentType::I32;
    return isSigned ? Link::Type::Signed : Link::Type::Unsigned;
}

Link::Type pixelTypeOf(const SignatureElement& element) {
    const bool isInterpolated = isFloat(element.type) && element.interpolation != Interpolation::Constant;
    return isInterpolated ? Link::Type::Float : Link::Type::Unsigned;
}

Link atRegister(const SignatureElement& element, SignatureScalar scalar) {
    return {.location = element.startRow + scalar.row, .component = element.startCol + scalar.col};
}

/// The scalar of a neighbour's signature that is in the same register as `scalar` of `element`.
std::optional<SignatureScalar> findByRegister(const EntryPoint& neighbour, SignatureKind kind,
                                              const SignatureElement& element, SignatureScalar scalar) {
    if (!element.isAllocated() || element.stream != 0)
        return std::nullopt;
    const Link place = atRegister(element, scalar);
    for (const auto [id, other] : llvm::enumerate(neighbour.signature(kind))) {
        const uint32_t row = place.location - other.startRow;
        const uint32_t col = place.component - other.startCol;
        if (other.isAllocated() && other.stream == 0 && row < other.rows && col < other.cols)
            return SignatureScalar{kind, static_cast<uint32_t>(id), row, col};
    }
    return std::nullopt;
}

std::optional<SignatureScalar> findBySemantic(const EntryPoint& neighbour, SignatureKind kind,
                                              const SignatureElement& element, SignatureScalar scalar) {
    for (const auto [id, other] : llvm::enumerate(neighbour.signature(kind))) {
        const auto row = llvm::find(other.indices, element.indices[scalar.row]);
        if (row != other.indices.end() && scalar.col < other.cols &&
            equalsIgnoringCase(other.semantic, element.semantic))
            return SignatureScalar{kind, static_cast<uint32_t>(id), static_cast<uint32_t>(row - other.indices.begin()),
                                   scalar.col};
    }
    return std::nullopt;
}

/// A location is per vertex or per primitive as a whole, and a pixel shader may pack both kinds into one row. So the
/// rows with per-primitive inputs come again after the last one.
uint32_t primitiveLocation(const EntryPoint& mesh, const EntryPoint& pixel, uint32_t row) {
    std::set<uint32_t> earlierRows;
    for (const SignatureElement& element : pixel.inputs())
        for (uint32_t index = 0; element.isAllocated() && index < element.rows; ++index)
            if (element.startRow + index < row &&
                findBySemantic(mesh, SignatureKind::PatchConstant, element, {.row = index}))
                earlierRows.insert(element.startRow + index);
    return rowCount(pixel.inputs()) + earlierRows.size();
}

/// The consumer decides; `producer` is null if it is unknown.
std::optional<Link> linkBetween(const EntryPoint* producer, const EntryPoint& consumer, const Options& options,
                                SignatureScalar scalar) {
    const SignatureElement& element = scalar.in(consumer);
    if (!element.isAllocated() || isSuppliedByVulkan(consumer.stage, element.kind))
        return std::nullopt;
    Link link = atRegister(element, scalar);
    if (consumer.stage == Stage::Vertex)
        link.type = numberTypeOf(element);
    else if (consumer.stage == Stage::Pixel)
        link.type = pixelTypeOf(element);
    link.isPerPatch = scalar.kind == SignatureKind::PatchConstant;
    if (link.isPerPatch)
        link.location += producer ? firstPatchLocation(producer->outputs(), producer->patchConstants())
                                  : firstPatchLocation(consumer.inputs(), consumer.patchConstants());
    if (!producer)
        return link;

    if (producer->stage != Stage::Mesh) {
        if (!findByRegister(*producer, link.isPerPatch ? scalar.kind : SignatureKind::Output, element, scalar))
            return std::nullopt;
        if (consumer.stage == Stage::Pixel)
            link.location = pixelLocation(consumer, link.location);
    } else if (findBySemantic(*producer, SignatureKind::PatchConstant, element, scalar)) {
        link = {.location = primitiveLocation(*producer, consumer, link.location),
                .component = link.component,
                .isPerPrimitive = true};
    } else if (!findBySemantic(*producer, SignatureKind::Output, element, scalar)) {
        return std::nullopt;
    }
    link.isScaledByW = options.avoidsNoPerspective && consumer.stage == Stage::Pixel &&
                       link.type == Link::Type::Float && isNoPerspective(element.interpolation) &&
                       options.targetSamples == 1;
    return link;
}

/// Without regard to a consumer.
std::optional<Link> ownLink(const EntryPoint& entry, SignatureScalar scalar) {
    const SignatureElement& element = scalar.in(entry);
    const bool isHull = entry.stage == Stage::Hull;
    if (!element.isAllocated() || (!isHull && isSuppliedByVulkan(Stage::Pixel, element.kind)))
        return std::nullopt;
    Link link = atRegister(element, scalar);
    for (uint32_t stream = 0; stream < element.stream; ++stream)
        link.location += rowCount(entry.outputs(), stream);
    if (scalar.kind == SignatureKind::PatchConstant) {
        link.location +=
            isHull ? firstPatchLocation(entry.outputs(), entry.patchConstants()) : rowCount(entry.outputs());
        (isHull ? link.isPerPatch : link.isPerPrimitive) = true;
    } else if (!isHull) {
        link.type = pixelTypeOf(element);
    }
    return link;
}

}  // namespace

std::optional<Link> linkOfInput(const EntryPoint& entry, const Options& options, SignatureScalar scalar) {
    return linkBetween(options.previous, entry, options, scalar);
}

std::optional<Link> linkOfOutput(const EntryPoint& entry, const Options& options, SignatureScalar scalar) {
    const SignatureElement& element = scalar.in(entry);
    if (entry.stage == Stage::Pixel) {
        if (element.kind != SemanticKind::Target)
            return std::nullopt;
        return Link{element.indices[scalar.row], scalar.col, numberTypeOf(element)};
    }
    // A hull shader can read back any of its outputs.
    if (!options.next || entry.stage == Stage::Hull)
        return ownLink(entry, scalar);
    const auto find = entry.stage == Stage::Mesh ? findBySemantic : findByRegister;
    const std::optional<SignatureScalar> input = find(*options.next, SignatureKind::Input, element, scalar);
    return input ? linkBetween(&entry, *options.next, options, *input) : std::nullopt;
}

uint32_t outputComponents(const EntryPoint& entry, const Options& options) {
    const bool hasBuiltIns = isRasterized(entry, options);
    uint32_t locations = 0;
    uint32_t builtIns = hasBuiltIns && entry.stage == Stage::Vertex && options.mayDrawPoints ? 1 : 0;
    for (const SignatureScalar scalar : scalarsOf(entry, SignatureKind::Output)) {
        if (const std::optional<Link> link = linkOfOutput(entry, options, scalar))
            locations = std::max(locations, link->location + 1);
        if (hasBuiltIns && scalar.in(entry).kind != SemanticKind::Arbitrary)
            ++builtIns;
    }
    return 4 * locations + builtIns;
}

uint32_t inputLocations(const EntryPoint& entry, const Options& options) {
    uint32_t locations = 0;
    for (const SignatureScalar scalar : scalarsOf(entry, SignatureKind::Input))
        if (const std::optional<Link> link = linkOfInput(entry, options, scalar))
            locations = std::max(locations, link->location + 1);
    return locations;
}

std::vector<SignatureScalar> scalarsOf(const EntryPoint& entry, SignatureKind kind) {
    std::vector<SignatureScalar> scalars;
    for (const auto [id, element] : llvm::enumerate(entry.signature(kind)))
        for (uint32_t row = 0; row < element.rows; ++row)
            for (uint32_t col = 0; col < element.cols; ++col)
                scalars.push_back({kind, static_cast<uint32_t>(id), row, col});
    return scalars;
}

bool isNoPerspective(Interpolation mode) {
    return mode == Interpolation::NoPerspective || mode == Interpolation::NoPerspectiveCentroid ||
           mode == Interpolation::NoPerspectiveSample;
}

bool isCentroid(Interpolation mode) {
    return mode == Interpolation::Centroid || mode == Interpolation::NoPerspectiveCentroid;
}

bool isRasterized(const EntryPoint& entry, const Options& options) {
    return canFeed(entry.stage, Stage::Pixel) && (!options.next || options.next->stage == Stage::Pixel);
}

}  // namespace dxlens::spirv
