#include "core/cpu/draw/pixel_inputs.h"

#include "core/cpu/numbers.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::graphics {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using dxil::SemanticKind;
using dxil::SignatureElement;
using Link = PixelInputs::Link;

std::optional<uint32_t> findBySemantic(const Layout& outputs, const SignatureElement& input, uint32_t row,
                                       uint32_t col) {
    for (const auto [id, output] : llvm::enumerate(outputs.elements())) {
        const auto index = llvm::find(output.indices, input.indices[row]);
        if (index != output.indices.end() && col < output.cols && equalsIgnoringCase(output.semantic, input.semantic))
            return outputs.wordOf(id, static_cast<uint32_t>(index - output.indices.begin()), col);
    }
    return std::nullopt;
}

/// For a system value that the rasterizer makes. Some it makes only if the last stage does not write them.
std::optional<Link::Kind> generatedKind(SemanticKind kind, bool isWritten, bool isMesh) {
    if (kind == SemanticKind::Position)
        return Link::Kind::Position;
    if (kind == SemanticKind::Barycentrics)
        return Link::Kind::Barycentric;
    if (kind == SemanticKind::SampleIndex || kind == SemanticKind::ShadingRate)
        return Link::Kind::Zero;
    if (isWritten)
        return std::nullopt;
    if (kind == SemanticKind::IsFrontFace)
        return Link::Kind::IsFrontFace;
    if (kind == SemanticKind::PrimitiveID && !isMesh)
        return Link::Kind::PrimitiveId;
    if (kind == SemanticKind::RenderTargetArrayIndex || kind == SemanticKind::ViewportArrayIndex)
        return Link::Kind::Zero;
    return std::nullopt;
}

Link linkOf(const SignatureElement& input, uint32_t row, uint32_t col, const Layout& vertices, const Layout& primitives,
            bool isMesh) {
    using Mode = dxil::Interpolation;
    const Mode mode = input.interpolation;
    const bool hasPerspective =
        mode != Mode::NoPerspective && mode != Mode::NoPerspectiveCentroid && mode != Mode::NoPerspectiveSample;
    const bool isWritten = vertices.find(input.kind) || (isMesh && primitives.find(input.kind));
    if (const std::optional<Link::Kind> generated = generatedKind(input.kind, isWritten, isMesh))
        return {*generated, col, hasPerspective};

    std::optional<uint32_t> word;
    if (isMesh) {
        if (const std::optional<uint32_t> own = findBySemantic(primitives, input, row, col))
            return {Link::Kind::Primitive, *own};
        word = findBySemantic(vertices, input, row, col);
    } else if (input.isAllocated() && input.scalar(row, col) < vertices.registerWords()) {
        word = input.scalar(row, col);
    }
    if (!word)
        return {};
    const bool isInterpolated = dxil::isFloat(input.type) && mode != Mode::Constant;
    return {isInterpolated ? Link::Kind::Interpolated : Link::Kind::LeadingVertex, *word, hasPerspective};
}

/// One scalar at a primitive's corners. What is the same at all three comes out exactly.
struct Varying {
    float first = 0;
    float toSecond = 0;
    float toThird = 0;
    Mark mark = 0;

    Varying(const Records& vertices, const Fragments::Run& run, uint32_t word)
        : first(asFloat(vertices[run.vertices[0]][word])), toSecond(asFloat(vertices[run.vertices[1]][word]) - first),
          toThird(asFloat(vertices[run.vertices[2]][word]) - first) {
        for (const uint32_t vertex : run.vertices)
            mark = either(mark, vertices.mark(vertex, word));
    }

    float at(float second, float third) const { return first + (second * toSecond + third * toThird); }
};

/// The common case, for all lanes at once.
void interpolateAll(Wave& wave, const Operand& result, const Link& link, const Fragments& fragments) {
    const std::array<PerLane<float>, 2>& weights = link.hasPerspective ? fragments.perspective : fragments.linear;
    uint32_t* words = wave.words(result.row);
    for (const Fragments::Run& run : fragments.runs) {
        const Varying varying(fragments.batch->vertices, run, link.word);
        for (size_t lane = run.first, end = run.end; lane < end; ++lane)
            words[lane] = bitsOf(varying.at(weights[0][lane], weights[1][lane]));
        for (uint32_t lane = run.first; varying.mark != 0 && lane < run.end; ++lane)
            wave.setMark(result, lane, varying.mark);
    }
}

/// The lowest four bits are signed sixteenths of a pixel.
int32_t snappedOffset(uint32_t offset) {
    return (static_cast<int32_t>(offset << 28) >> 28) * (kPixel / 16);
}

std::array<float, 2> weightsFor(Wave& wave, const Call& call, const Link& link, const Fragments& fragments,
                                const Shape& shape, uint32_t lane) {
    ScreenPoint place = fragments.centres[lane];
    if (call.op() == DxOp::EvalSnapped) {
        const size_t offset = call.info->positionOf(OpRole::PixelOffset);
        place.x += snappedOffset(wave.word(call[offset], lane));
        place.y += snappedOffset(wave.word(call[offset + 1], lane));
    }
    const Weights weights = shape.weightsAt(place);
    return link.hasPerspective ? weights.perspective : weights.linear;
}

float positionOf(const Fragments& fragments, const Shape& shape, uint32_t lane, uint32_t component) {
    const ScreenPoint centre = fragments.centres[lane];
    if (component < 2)
        return static_cast<float>(component == 0 ? centre.x : centre.y) / kPixel;
    return component == 2 ? shape.depthAt(centre) : fragments.w[lane];
}

void loadLane(Wave& wave, const Call& call, const Link& link, const Fragments& fragments, const Fragments::Run& run,
              uint32_t lane) {
    const Batch& batch = *fragments.batch;
    const Shape& shape = *run.shape;
    const auto give = [&](uint32_t word, Mark mark = 0) { setResult(wave, call, lane, word, mark); };
    const auto giveFrom = [&](const Records& records, uint32_t record) {
        give(records[record][link.word], records.mark(record, link.word));
        if (records.hasWriters())
            records.noteRead(wave, lane, record, link.word);
    };
    const bool isInVertices = link.kind == Link::Kind::Interpolated || link.kind == Link::Kind::LeadingVertex;
    if (isInVertices && call.op() == DxOp::AttributeAtVertex) {
        if (const std::optional<uint32_t> corner = indexAmong(wave, call[OpRole::Vertex], lane, 3, "vertex"))
            giveFrom(batch.vertices, run.vertices[*corner]);
        return;
    }
    switch (link.kind) {
    case Link::Kind::Missing: return give(0, kNeverWritten);
    case Link::Kind::Zero: return give(0);
    case Link::Kind::LeadingVertex: return giveFrom(batch.vertices, run.vertices[0]);
    case Link::Kind::Primitive: return giveFrom(batch.attributes, batch.origins[shape.primitive].id);
    case Link::Kind::Position: return give(bitsOf(positionOf(fragments, shape, lane, link.word)));
    case Link::Kind::PrimitiveId: return give(batch.origins[shape.primitive].id);
    case Link::Kind::IsFrontFace: return give(shape.isFront ? ~0U : 0);
    case Link::Kind::Interpolated: {
        const Varying varying(batch.vertices, run, link.word);
        const auto [second, third] = weightsFor(wave, call, link, fragments, shape, lane);
        const float weights[] = {1 - second - third, second, third};
        for (uint32_t corner = 0; batch.vertices.hasWriters() && corner < batch.cornersEach; ++corner)
            batch.vertices.noteRead(wave, lane, run.vertices[corner], link.word, weights[corner]);
        return give(bitsOf(varying.at(second, third)), varying.mark);
    }
    case Link::Kind::Barycentric: {
        const auto [second, third] = weightsFor(wave, call, link, fragments, shape, lane);
        return give(bitsOf(link.word == 0 ? 1 - second - third : link.word == 1 ? second : third));
    }
    }
}

}  // namespace

void Fragments::computeWeights() {
    for (const Run& run : runs) {
        const Shape shape = *run.shape;  // a copy, which the stores below cannot change
        for (size_t lane = run.first, end = run.end; lane < end; ++lane) {
            const Weights weights = shape.weightsAt(centres[lane]);
            for (size_t corner = 0; corner < 2; ++corner) {
                perspective[corner][lane] = weights.perspective[corner];
                linear[corner][lane] = weights.linear[corner];
            }
            w[lane] = weights.w;
        }
    }
}

PixelInputs::PixelInputs(const dxil::EntryPoint& producer, const dxil::EntryPoint& pixel) : elements_(pixel.inputs()) {
    const Layout vertices(producer.outputs());
    const Layout primitives(producer.patchConstants());
    for (const SignatureElement& input : elements_) {
        std::vector<Link>& links = links_.emplace_back();
        for (uint32_t row = 0; row < input.rows; ++row)
            for (uint32_t col = 0; col < input.cols; ++col)
                links.push_back(linkOf(input, row, col, vertices, primitives, producer.stage == dxil::Stage::Mesh));
    }
}

void PixelInputs::load(Wave& wave, const Call& call, const Fragments& fragments) const {
    const uint32_t id = *call[OpRole::Element].constant;
    const SignatureElement& element = elements_[id];
    const Link* column = &links_[id][*call[OpRole::Column].constant];
    const Operand& row = call[OpRole::Row];
    if (row.constant && call.op() == DxOp::LoadInput && call.result.bits == 32 &&
        !(fragments.batch->vertices.hasWriters() && wave.code().announcesInstructions)) {
        if (const Link& link = column[*row.constant * element.cols]; link.kind == Link::Kind::Interpolated)
            return interpolateAll(wave, call.result, link, fragments);
    }
    wave.check(row, Sink::Address);
    wave.fill(call.result.row, 0);
    for (const Fragments::Run& run : fragments.runs) {
        for (const uint32_t lane : wave.active() & LaneMask::below(run.end).without(LaneMask::below(run.first))) {
            const std::optional<uint32_t> index =
                row.constant ? row.constant : indexAmong(wave, row, lane, element.rows, "row");
            if (index)
                loadLane(wave, call, column[*index * element.cols], fragments, run, lane);
        }
    }
}

}  // namespace dxlens::cpu::graphics
