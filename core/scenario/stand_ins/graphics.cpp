#include "core/dxil/stages.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/mentions.h"
#include "core/scenario/stages.h"
#include "core/scenario/stand_ins/stand_ins.h"
#include "core/scenario/stand_ins/writer.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::scenario {
namespace {

using dxil::DxOp;
using dxil::EntryPoint;
using dxil::SemanticKind;
using dxil::Signature;
using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;
using ir::ValueId;

/// Vulkan promises only this many.
constexpr uint32_t kMaxAttributes = 16;

std::vector<Scalar> scalarsOf(const Signature& signature) {
    std::vector<Scalar> scalars;
    for (uint32_t element = 0; element < signature.size(); ++element) {
        for (uint32_t row = 0; row < signature[element].rows; ++row) {
            for (uint32_t col = 0; col < signature[element].cols; ++col)
                scalars.push_back({element, row, col});
        }
    }
    return scalars;
}

SignatureElement fourFloats(SemanticKind kind, uint32_t index, int32_t row, dxil::Interpolation interpolation) {
    return {.semantic = std::string(dxil::nameOf(kind)),
            .indices = {index},
            .kind = kind,
            .interpolation = interpolation,
            .cols = 4,
            .startRow = row,
            .startCol = 0};
}

/// The elements that one stage hands to the next, without what the pipeline itself supplies or consumes.
Signature passedOn(Signature signature) {
    std::erase_if(signature, [](const SignatureElement& element) {
        const bool isData = element.kind == SemanticKind::Arbitrary || element.kind == SemanticKind::Position ||
                            element.kind == SemanticKind::ClipDistance || element.kind == SemanticKind::CullDistance;
        return !isData || !element.isAllocated() || element.stream != 0;
    });
    return signature;
}

/// Adds SV_Position in the first free row, if there is none.
Signature withPosition(Signature signature) {
    if (llvm::is_contained(llvm::map_range(signature, [](const auto& element) { return element.kind; }),
                           SemanticKind::Position))
        return signature;
    int32_t row = 0;
    const auto coversRow = [&](const SignatureElement& element) {
        return row >= element.startRow && row < element.startRow + static_cast<int32_t>(element.rows);
    };
    while (row < static_cast<int32_t>(dxil::kSignatureRows) - 1 && std::ranges::any_of(signature, coversRow))
        ++row;
    signature.push_back(fourFloats(SemanticKind::Position, 0, row, dxil::Interpolation::NoPerspective));
    return signature;
}

constexpr std::string_view kAnySemantic;

/// The first float element with at least `cols` columns whose semantic has one of the words.
std::optional<uint32_t> findFloats(const Signature& signature, std::string_view words, uint32_t cols) {
    for (uint32_t id = 0; id < signature.size(); ++id) {
        const SignatureElement& element = signature[id];
        if (dxil::isFloat(element.type) && element.cols >= cols &&
            (words.empty() || mentions(element.semantic, words)) && element.kind == SemanticKind::Arbitrary)
            return id;
    }
    return std::nullopt;
}

dxil::Shader vertexStandIn(const dxil::Shader& model, const EntryPoint& next) {
    StandInWriter writer(Stage::Vertex, model);
    const Signature outputs =
        next.stage == Stage::Pixel ? withPosition(passedOn(next.inputs())) : passedOn(next.inputs());
    writer.declare(SignatureKind::Output, outputs);

    // The position always gets an attribute. Outputs for which none is left are constant.
    Signature attributes;
    std::map<uint32_t, uint32_t> attributeOf;
    uint32_t rows = 0;
    for (uint32_t id = 0; id < outputs.size(); ++id) {
        SignatureElement attribute = outputs[id];
        if (attribute.kind != SemanticKind::Position && rows + attribute.rows >= kMaxAttributes)
            continue;
        attribute.kind = SemanticKind::Arbitrary;
        attribute.interpolation = dxil::Interpolation::Undefined;
        attribute.startRow = static_cast<int32_t>(std::exchange(rows, rows + attribute.rows));
        attribute.startCol = 0;
        attributeOf[id] = attributes.size();
        attributes.push_back(std::move(attribute));
    }
    writer.declare(SignatureKind::Input, attributes);
    for (const Scalar scalar : scalarsOf(outputs)) {
        const auto attribute = attributeOf.find(scalar.element);
        writer.store(scalar, attribute == attributeOf.end() ? writer.constant(outputs[scalar.element], 0.5)
                                                            : writer.load({attribute->second, scalar.row, scalar.col}));
    }
    return writer.finish();
}

/// The interface of a domain shader that takes a vertex shader's outputs as they are.
EntryPoint triangleDomainAfter(const EntryPoint& vertex, uint32_t controlPoints) {
    const auto factors = [](SemanticKind kind, const std::vector<uint32_t>& indices, int32_t row) {
        return SignatureElement{.semantic = std::string(dxil::nameOf(kind)),
                                .indices = indices,
                                .kind = kind,
                                .rows = static_cast<uint32_t>(indices.size()),
                                .startRow = row,
                                .startCol = 3};
    };
    EntryPoint domain{.tessellation = {.inputControlPoints = controlPoints, .domain = dxil::TessDomain::Triangle}};
    domain.signature(SignatureKind::Input) = passedOn(vertex.outputs());
    domain.signature(SignatureKind::PatchConstant) = {factors(SemanticKind::TessFactor, {0, 1, 2}, 0),
                                                      factors(SemanticKind::InsideTessFactor, {0}, 3)};
    return domain;
}

dxil::Shader hullStandIn(const dxil::Shader& model, const EntryPoint& domain) {
    StandInWriter writer(Stage::Hull, model);
    writer.declare(SignatureKind::Input, domain.inputs());
    writer.declare(SignatureKind::Output, domain.inputs());
    writer.declare(SignatureKind::PatchConstant, domain.patchConstants());
    const ValueId point = writer.call(DxOp::OutputControlPointID, writer.wordType(), {});
    for (const Scalar scalar : scalarsOf(domain.inputs()))
        writer.store(scalar, writer.load(scalar, point));

    const uint32_t points = std::max(domain.tessellation.inputControlPoints, 1U);
    const bool isIsoline = domain.tessellation.domain == dxil::TessDomain::Isoline;
    writer.entry().tessellation = {.patchConstantFunction = writer.beginFunction("patchConstants"),
                                   .inputControlPoints = points,
                                   .outputControlPoints = points,
                                   .domain = domain.tessellation.domain,
                                   .partitioning = dxil::TessPartitioning::Integer,
                                   .output = isIsoline ? dxil::TessOutput::Line : dxil::TessOutput::TriangleCw};
    for (const Scalar scalar : scalarsOf(domain.patchConstants())) {
        const SignatureElement& element = domain.patchConstants()[scalar.element];
        writer.store(scalar, writer.constant(element, element.kind == SemanticKind::Arbitrary ? 0.1 : 4),
                     DxOp::StorePatchConstant);
    }
    return writer.finish();
}

struct Corner {
    uint32_t point = 0;
    ValueId weight;
};

std::vector<Corner> cornersOf(StandInWriter& writer, const dxil::TessellationState& hull) {
    const auto location = [&](uint8_t axis) {
        return writer.call(DxOp::DomainLocation, writer.floatType(), {writer.module().constantU8(axis)});
    };
    const uint32_t last = std::max(hull.outputControlPoints, 1U) - 1;
    const ValueId u = location(0);
    const ValueId v = location(1);
    if (hull.domain == dxil::TessDomain::Triangle)
        return {{0, u}, {std::min(1U, last), v}, {std::min(2U, last), location(2)}};
    const ValueId otherU = writer.scale(u, -1, 1);
    if (hull.domain != dxil::TessDomain::Quad)
        return {{0, otherU}, {last, u}};
    const ValueId otherV = writer.scale(v, -1, 1);
    const uint32_t rowEnd = static_cast<uint32_t>(std::sqrt(last + 1)) - 1;
    return {{0, writer.multiply(otherU, otherV)},
            {rowEnd, writer.multiply(u, otherV)},
            {last - rowEnd, writer.multiply(otherU, v)},
            {last, writer.multiply(u, v)}};
}

/// `next` is null if a stand-in will follow, which takes whatever it is given.
dxil::Shader domainStandIn(const dxil::Shader& model, const EntryPoint& hull, const EntryPoint* next) {
    StandInWriter writer(Stage::Domain, model);
    const Signature& points = hull.outputs();
    const Signature outputs = withPosition(passedOn(next ? next->inputs() : points));
    writer.entry().tessellation = {.inputControlPoints = hull.tessellation.outputControlPoints,
                                   .domain = hull.tessellation.domain};
    writer.declare(SignatureKind::Input, points);
    writer.declare(SignatureKind::PatchConstant, hull.patchConstants());
    writer.declare(SignatureKind::Output, outputs);
    const std::vector<Corner> corners = cornersOf(writer, hull.tessellation);
    const auto blend = [&](Scalar scalar) {
        ValueId sum = writer.real(0);
        for (const Corner& corner : corners)
            sum = writer.add(sum, writer.multiply(writer.load(scalar, writer.u32(corner.point)), corner.weight));
        return sum;
    };
    const auto projected = [&](const Float4& row) {
        std::optional<uint32_t> place = findFloats(points, "pos world", 2);
        place = place ? place : findFloats(points, kAnySemantic, 2);
        ValueId sum = writer.real(row[3]);
        for (uint32_t axis = 0; axis < (place ? std::min(points[*place].cols, 3U) : 2); ++axis) {
            const ValueId along = place ? blend({*place, 0, axis}) : corners[axis].weight;
            sum = writer.add(sum, writer.multiply(along, writer.real(row[axis])));
        }
        return sum;
    };

    for (const Scalar scalar : scalarsOf(outputs)) {
        const SignatureElement& output = outputs[scalar.element];
        const auto source = std::ranges::find_if(points, [&](const SignatureElement& point) {
            return equalsIgnoringCase(point.semantic, output.semantic) && point.indices == output.indices &&
                   dxil::isFloat(point.type) && dxil::isFloat(output.type) && scalar.col < point.cols;
        });
        if (source != points.end())
            writer.store(scalar, blend({static_cast<uint32_t>(source - points.begin()), scalar.row, scalar.col}));
        else if (output.kind == SemanticKind::Position)
            writer.store(scalar, projected(Camera().viewProjection()[scalar.col]));
        else
            writer.store(scalar, writer.constant(output, 0.5));
    }
    return writer.finish();
}

dxil::Shader amplificationStandIn(const dxil::Shader& model, const EntryPoint& mesh) {
    constexpr uint32_t kGroups = 4;
    constexpr uint32_t kMaxPayloadWords = 4096;
    StandInWriter writer(Stage::Amplification, model);
    const uint32_t words = std::min((mesh.payloadBytes + 3) / 4, kMaxPayloadWords);
    writer.entry().payloadBytes = 4 * words;
    const ValueId payload = writer.allocatePayload("struct.Payload", writer.wordType(), words);
    for (uint32_t word = 0; word < words; ++word)
        writer.builder().store(writer.u32(word), writer.payloadWord(payload, word), 4);
    writer.call(DxOp::DispatchMesh, writer.module()[payload].type,
                {writer.u32(kGroups), writer.u32(1), writer.u32(1), payload});
    return writer.finish();
}

dxil::Shader meshStandIn(const dxil::Shader& model, const EntryPoint* pixel) {
    constexpr double kCell = 0.25;
    StandInWriter writer(Stage::Mesh, model);
    const Signature outputs = withPosition(pixel ? passedOn(pixel->inputs()) : Signature());
    writer.entry().mesh = {.maxVertices = 3, .maxPrimitives = 1, .topology = dxil::MeshTopology::Triangle};
    writer.declare(SignatureKind::Output, outputs);
    writer.call(DxOp::SetMeshOutputCounts, {}, {writer.u32(3), writer.u32(1)});
    writer.call(DxOp::EmitIndices, {}, {writer.u32(0), writer.u32(0), writer.u32(1), writer.u32(2)});

    // The groups fill rows of eight from the top left.
    const ValueId group = writer.call(DxOp::GroupId, writer.wordType(), {writer.u32(0)});
    const ValueId column = writer.toReal(writer.builder().binary(ir::Op::And, group, writer.u32(7)));
    const ValueId row = writer.toReal(writer.builder().binary(ir::Op::LShr, group, writer.u32(3)));
    for (uint32_t vertex = 0; vertex < 3; ++vertex) {
        const ValueId position[] = {writer.scale(column, kCell, vertex == 1 ? kCell - 1 : -1),
                                    writer.scale(row, -kCell, vertex == 2 ? 1 - kCell : 1), writer.real(0.5),
                                    writer.real(1)};
        for (const Scalar scalar : scalarsOf(outputs)) {
            const SignatureElement& output = outputs[scalar.element];
            const ValueId value = output.kind == SemanticKind::Position
                                      ? position[scalar.col]
                                      : writer.constant(output, scalar.col == vertex ? 0.9 : 0.2);
            writer.store(scalar, value, DxOp::StoreVertexOutput, writer.u32(vertex));
        }
    }
    return writer.finish();
}

dxil::Shader pixelStandIn(const dxil::Shader& model, const EntryPoint& previous) {
    StandInWriter writer(Stage::Pixel, model);
    Signature inputs = passedOn(previous.outputs());
    std::erase_if(inputs, [](const SignatureElement& input) { return input.kind != SemanticKind::Arbitrary; });
    writer.declare(SignatureKind::Input, inputs);
    writer.declare(SignatureKind::Output, {fourFloats(SemanticKind::Target, 0, 0, dxil::Interpolation::Undefined),
                                           fourFloats(SemanticKind::Target, 1, 1, dxil::Interpolation::Undefined)});

    const std::optional<uint32_t> colour = findFloats(inputs, "col", 3);
    const std::optional<uint32_t> normal = findFloats(inputs, "normal", 3);
    const std::optional<uint32_t> shown = colour ? colour : normal ? normal : findFloats(inputs, kAnySemantic, 1);
    std::array<ValueId, 4> sums;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const bool hasChannel = shown && channel < std::min(inputs[*shown].cols, 3U);
        const ValueId value = hasChannel ? writer.load({*shown, 0, channel}) : writer.real(channel == 3 ? 1 : 0.6);
        writer.store({0, 0, channel}, hasChannel && !colour && normal ? writer.scale(value, 0.5, 0.5) : value);
        sums[channel] = writer.real(0);
    }
    // Unequal weights make an input that arrives in the wrong place show.
    for (const auto [position, scalar] : llvm::enumerate(scalarsOf(inputs))) {
        const ValueId weight = writer.real(1 / static_cast<double>(position + 2));
        sums[scalar.col] = writer.add(sums[scalar.col], writer.multiply(writer.toReal(writer.load(scalar)), weight));
    }
    for (uint32_t channel = 0; channel < 4; ++channel)
        writer.store({1, 0, channel}, sums[channel]);
    return writer.finish();
}

}  // namespace

Expected<std::vector<dxil::Shader>> makeStandIns(std::span<const dxil::ShaderPtr> shaders, uint32_t controlPoints) {
    using enum Stage;
    DXLENS_ASSIGN(const std::vector<StageCode> given, graphicsStages(shaders));
    const dxil::Shader& model = *given.front().shader;
    std::vector<dxil::Shader> standIns;
    const auto at = [&](Stage stage) {
        const auto made = std::ranges::find(standIns, stage, &dxil::Shader::stage);
        return made == standIns.end() ? findStage(shaders, stage) : &made->entry();
    };
    const auto consumerOf = [&](Stage stage) {
        const auto next = std::ranges::find_if(dxil::kGraphicsStages,
                                               [&](Stage other) { return canFeed(stage, other) && at(other); });
        return next == dxil::kGraphicsStages.end() ? nullptr : at(*next);
    };
    if (at(Amplification) && !at(Mesh))
        standIns.push_back(meshStandIn(model, consumerOf(Mesh)));
    if (at(Mesh) && at(Mesh)->payloadBytes > 0 && !at(Amplification))
        standIns.push_back(amplificationStandIn(model, *at(Mesh)));
    if (controlPoints != 0 && at(Vertex) && !at(Domain) && consumerOf(Vertex) == at(Pixel))
        standIns.push_back(hullStandIn(model, triangleDomainAfter(*at(Vertex), controlPoints)));
    if (at(Hull) && !at(Domain))
        standIns.push_back(domainStandIn(model, *at(Hull), consumerOf(Domain)));
    if (at(Domain) && !at(Hull))
        standIns.push_back(hullStandIn(model, *at(Domain)));
    if (!at(Vertex) && !at(Mesh))
        standIns.push_back(vertexStandIn(model, *consumerOf(Vertex)));
    if (!at(Pixel)) {
        const auto backwards = llvm::reverse(dxil::kGraphicsStages);
        const Stage last = *llvm::find_if(backwards, [&](Stage stage) { return canFeed(stage, Pixel) && at(stage); });
        standIns.push_back(pixelStandIn(model, *at(last)));
    }
    return standIns;
}

}  // namespace dxlens::scenario
