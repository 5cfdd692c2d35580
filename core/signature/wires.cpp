#include "core/signature/wires.h"

#include "core/dxil/stages.h"
#include "core/signature/wording.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>
#include <map>

namespace dxlens::signature {
namespace {

using dxil::ComponentType;
using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

/// The type as the container's signature parts tell types apart.
ComponentType linkedType(ComponentType type) {
    switch (type) {
    case ComponentType::I1: return ComponentType::U32;
    case ComponentType::SNormF16:
    case ComponentType::UNormF16: return ComponentType::F16;
    case ComponentType::SNormF32:
    case ComponentType::UNormF32: return ComponentType::F32;
    default: return type;
    }
}

bool canBeSupplied(const SignatureElement& input, Point point, Stage producer) {
    // These stages make primitives of their own, which the hardware does not number.
    if (input.kind == dxil::SemanticKind::PrimitiveID && (producer == Stage::Geometry || producer == Stage::Mesh))
        return false;
    // A pixel shader gets the rate that the rasterizer chose, whether or not a stage asked for one.
    if (input.kind == dxil::SemanticKind::ShadingRate)
        return point == Point::PSIn;
    return interpretationOf(input.kind, point) == Interpretation::SystemGenerated;
}

/// One side of a link.
struct Party {
    explicit Party(const dxil::Shader& shader)
        : entry(shader.entry()), uses(analyzeUse(shader, entry)),
          isNative16Bit(shader.has(dxil::ShaderFlag::NativeLowPrecision)) {}

    const ElementUse& useOf(const WireEnd& end) const { return uses[end.kind][end.element]; }

    const dxil::EntryPoint& entry;
    EntryUse uses;
    bool isNative16Bit;
};

class Linker {
public:
    Linker(const dxil::Shader& producer, const dxil::Shader& consumer) : producer_(producer), consumer_(consumer) {}

    Link link(uint32_t stream) const {
        Link link{.stream = stream, .isByName = producer_.entry.stage == Stage::Mesh};
        Outputs outputs;
        addOutputs(outputs, SignatureKind::Output, stream);
        if (link.isByName)
            addOutputs(outputs, SignatureKind::PatchConstant, stream);
        addWires(link, SignatureKind::Input, outputs);
        if (consumer_.entry.stage == Stage::Domain) {
            Outputs constants;
            addOutputs(constants, SignatureKind::PatchConstant, stream);
            addWires(link, SignatureKind::PatchConstant, constants);
        }
        return link;
    }

private:
    using Outputs = std::map<std::pair<std::string, uint32_t>, WireEnd>;

    static Outputs::key_type keyOf(const SignatureElement& element, uint32_t row) {
        return {llvm::StringRef(element.semantic).upper(), element.indices[row]};
    }

    void addOutputs(Outputs& outputs, SignatureKind kind, uint32_t stream) const {
        const dxil::Signature& elements = producer_.entry.signature(kind);
        for (uint32_t id = 0; id < elements.size(); ++id)
            for (uint32_t row = 0; row < elements[id].rows && elements[id].stream == stream; ++row)
                outputs.try_emplace(keyOf(elements[id], row), WireEnd{kind, id, row});
    }

    void addWires(Link& link, SignatureKind kind, const Outputs& outputs) const {
        const dxil::Signature& inputs = consumer_.entry.signature(kind);
        for (uint32_t id = 0; id < inputs.size(); ++id) {
            for (uint32_t row = 0; row < inputs[id].rows; ++row) {
                Wire wire = wireTo({kind, id, row}, outputs, link.isByName);
                if (const std::vector<ir::ValueId>& reads = consumer_.useOf(wire.to).accesses; !reads.empty())
                    wire.firstRead = reads.front();
                if (row > 0 && continues(link.wires.back(), wire))
                    ++link.wires.back().rows;
                else
                    link.wires.push_back(wire);
            }
        }
    }

    static bool continues(const Wire& earlier, const Wire& wire) {
        if (!earlier.from || !wire.from)
            return earlier.state == wire.state;
        return earlier.from->kind == wire.from->kind && earlier.from->element == wire.from->element &&
               earlier.from->row + earlier.rows == wire.from->row;
    }

    Wire wireTo(const WireEnd& to, const Outputs& outputs, bool isByName) const {
        const SignatureElement& input = to.in(consumer_.entry);
        const Point point = pointOf(consumer_.entry.stage, to.kind);
        if (!takesCells(interpretationOf(input.kind, point)))
            return {.to = to, .state = WireState::Supplied};
        const auto found = outputs.find(keyOf(input, to.row));
        if (found == outputs.end())
            return {.to = to,
                    .state =
                        canBeSupplied(input, point, producer_.entry.stage) ? WireState::Supplied : WireState::Missing};
        Wire wire{.from = found->second, .to = to};
        wire.unwrittenColumns = consumer_.useOf(to).read & ~producer_.useOf(*wire.from).written;
        wire.state = stateOf(wire, isByName);
        return wire;
    }

    /// What no move can cure is tested before the locations.
    WireState stateOf(const Wire& wire, bool isByName) const {
        const SignatureElement& output = wire.from->in(producer_.entry);
        const SignatureElement& input = wire.to.in(consumer_.entry);
        if (output.kind != input.kind)
            return WireState::OtherSystemValue;
        if (linkedType(output.type) != linkedType(input.type))
            return WireState::OtherType;
        if (dxil::bitWidth(input.type) == 16 && producer_.isNative16Bit != consumer_.isNative16Bit)
            return WireState::OtherPrecision;
        if (input.cols > output.cols)
            return WireState::TooWide;
        if (isByName && input.cols < output.cols)
            return WireState::TooNarrow;
        if (wire.unwrittenColumns != 0 && wire.unwrittenColumns == consumer_.useOf(wire.to).read)
            return WireState::Unwritten;
        if (!isByName && output.startRow + wire.from->row != input.startRow + wire.to.row)
            return WireState::OtherRegister;
        if (!isByName && output.startCol != input.startCol)
            return WireState::OtherColumns;
        return wire.unwrittenColumns != 0 ? WireState::PartlyWritten : WireState::Linked;
    }

    Party producer_;
    Party consumer_;
};

/// Lower is better: first by the wires that no move can cure, then by those that one can.
std::pair<size_t, size_t> damageOf(const Link& link) {
    std::pair<size_t, size_t> damage;
    for (const Wire& wire : link.wires)
        if (isBroken(wire.state))
            ++(isMisplaced(wire.state) ? damage.second : damage.first);
    return damage;
}

/// The streams that could be rasterized: those with a position, or else stream 0.
std::vector<uint32_t> candidateStreams(const dxil::EntryPoint& producer) {
    std::vector<uint32_t> streams;
    for (const SignatureElement& output : producer.outputs())
        if (output.kind == dxil::SemanticKind::Position && std::ranges::count(streams, output.stream) == 0)
            streams.push_back(output.stream);
    if (streams.empty())
        streams.push_back(0);
    return streams;
}

}  // namespace

std::vector<StagePair> stagePairs(std::span<const Stage> stages) {
    const auto positionOf = [&](Stage stage) -> size_t { return std::ranges::find(stages, stage) - stages.begin(); };
    std::vector<StagePair> pairs;
    for (const Stage consumer : dxil::kGraphicsStages)
        if (const std::optional<Stage> producer = dxil::producerAmong(stages, consumer);
            producer && positionOf(consumer) < stages.size())
            pairs.push_back({positionOf(*producer), positionOf(consumer)});
    return pairs;
}

std::vector<StagePair> stagePairs(std::span<const dxil::ShaderPtr> shaders) {
    std::vector<Stage> stages;
    for (const dxil::ShaderPtr& shader : shaders)
        stages.push_back(shader->stage);
    return stagePairs(stages);
}

Link linkStages(const dxil::Shader& producer, const dxil::Shader& consumer, std::optional<uint32_t> rasterizedStream) {
    const Linker linker(producer, consumer);
    if (producer.stage != Stage::Geometry)
        return linker.link(0);
    if (rasterizedStream)
        return linker.link(*rasterizedStream);
    std::vector<Link> links;
    for (const uint32_t stream : candidateStreams(producer.entry()))
        links.push_back(linker.link(stream));
    return *std::ranges::min_element(links, {}, damageOf);
}

std::string nameOf(const Wire& wire, const dxil::EntryPoint& consumer) {
    SignatureElement part = wire.to.in(consumer);
    const auto first = part.indices.begin() + wire.to.row;
    part.indices = std::vector(first, first + wire.rows);
    part.rows = wire.rows;
    return exactName(part, consumer.signature(wire.to.kind));
}

}  // namespace dxlens::signature
