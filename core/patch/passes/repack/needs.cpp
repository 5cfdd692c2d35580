#include "core/patch/passes/repack/needs.h"

#include "core/signature/point.h"
#include "core/support/text.h"

#include <bit>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::patch {
namespace {

using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

bool isFactor(const SignatureElement& element) {
    return element.kind == dxil::SemanticKind::TessFactor || element.kind == dxil::SemanticKind::InsideTessFactor;
}

bool isUserData(const SignatureElement& element) {
    return element.kind == dxil::SemanticKind::Arbitrary;
}

/// Declaring such an input makes the pixel shader run for each sample, even if it is never read.
bool forcesSampleRate(const SignatureElement& input) {
    return input.interpolation == dxil::Interpolation::Sample ||
           input.interpolation == dxil::Interpolation::NoPerspectiveSample;
}

uint32_t firstRows(uint32_t count) {
    return llvm::maskTrailingOnes<uint32_t>(count);
}

uint32_t rowsAccessed(const signature::ElementUse& use) {
    uint32_t rows = 0;
    for (uint32_t row = 0; row < use.usageByRow.size(); ++row)
        rows |= use.usageByRow[row] != 0 ? 1U << row : 0;
    return rows;
}

/// One stage of the link, whose needs only grow.
struct LinkedStage {
    explicit LinkedStage(const dxil::Shader& shader)
        : entry(shader.entry()), uses(signature::analyzeUse(shader, entry)) {
        for (const SignatureKind kind : dxil::kSignatureKinds)
            needs.signatures[static_cast<size_t>(kind)].resize(entry.signature(kind).size());
    }

    Need& need(const signature::WireEnd& end) { return needs.of(end.kind, end.element); }

    void require(SignatureKind kind, uint32_t id, uint32_t rows, uint8_t columns) {
        if (rows == 0 || columns == 0)
            return;
        const SignatureElement& element = entry.signature(kind)[id];
        Need& grown = needs.of(kind, id);
        // A system value has a fixed size: it stays whole or goes.
        grown.columns |= (isUserData(element) ? columns : 0xF) & signature::fullMask(element.cols);
        grown.sharedColumns |= grown.columns;
        const bool keepsAllRows = !isUserData(element) || (uses[kind][id].actual.dynamic & grown.columns) != 0;
        rows |= keepsAllRows ? firstRows(element.rows) : grown.rows;
        grown.rows = firstRows(std::bit_width(rows)) & ~firstRows(std::countr_zero(rows));
    }

    /// Each element is needed whole, or if `mayShrink` picks it, as far as this stage reads it.
    void requireOwn(llvm::function_ref<bool(SignatureKind, uint32_t)> mayShrink) {
        for (const SignatureKind kind : dxil::kSignatureKinds) {
            const dxil::Signature& elements = entry.signature(kind);
            for (uint32_t id = 0; id < elements.size(); ++id) {
                if (mayShrink(kind, id))
                    require(kind, id, rowsAccessed(uses[kind][id]), uses[kind][id].read);
                else
                    require(kind, id, firstRows(elements[id].rows), signature::fullMask(elements[id].cols));
            }
        }
    }

    const dxil::EntryPoint& entry;
    signature::EntryUse uses;
    Needs needs;
    llvm::DenseSet<std::pair<uint32_t, uint32_t>> wiredInputs;  ///< by kind and ID
    uint32_t linkedStreams = 0;                                 ///< a mask; 0 for a stage that produces nothing here
};

bool mayShrinkInput(const LinkedStage& stage, SignatureKind kind, uint32_t id) {
    const SignatureElement& input = stage.entry.signature(kind)[id];
    const bool isPixel = stage.entry.stage == Stage::Pixel;
    const bool actsByItself = isFactor(input) || (isPixel && (!isUserData(input) || forcesSampleRate(input)));
    return !actsByItself && stage.wiredInputs.contains({static_cast<uint32_t>(kind), id});
}

/// What a producer reads of its outputs are the control points that a hull shader's patch-constant function takes.
bool mayShrinkOutput(const LinkedStage& stage, SignatureKind kind, uint32_t id, Net::OtherReaders readers) {
    const SignatureElement& output = stage.entry.signature(kind)[id];
    const bool feedsHardware = isFactor(output) || (readers.rasterizer && !isUserData(output));
    return !readers.unknown && (stage.linkedStreams >> output.stream & 1) != 0 && !feedsHardware;
}

/// Whatever one end needs of a wire's rows, the other end needs too.
void carryNeed(const signature::Wire& wire, LinkedStage& source, const signature::WireEnd& from, LinkedStage& target,
               const signature::WireEnd& to) {
    Need& need = source.need(from);
    const uint32_t rows = need.rows >> from.row & firstRows(wire.rows);
    if (rows == 0)
        return;
    target.require(to.kind, to.element, rows << to.row, need.columns);
    need.sharedColumns |= target.need(to).sharedColumns;
    target.need(to).sharedColumns |= need.sharedColumns;
}

/// An output keeps what its readers need. A domain shader must also declare all that the hull shader keeps, and a pixel
/// shader every column of what it takes from a mesh shader.
/// Gives whether any need grew.
bool spreadNeeds(LinkedStage& producer, LinkedStage& consumer, const signature::Link& link) {
    bool hasGrown = false;
    for (bool hasChanged = true; hasChanged; hasGrown |= hasChanged) {
        hasChanged = false;
        for (const signature::Wire& wire : link.wires) {
            if (!wire.from)
                continue;
            const std::pair before(producer.need(*wire.from), consumer.need(wire.to));
            carryNeed(wire, consumer, wire.to, producer, *wire.from);
            if (consumer.entry.stage == Stage::Domain)
                carryNeed(wire, producer, *wire.from, consumer, wire.to);
            // A column that stays declared stays written, for any other reader.
            const Need& output = producer.need(*wire.from);
            producer.require(wire.from->kind, wire.from->element, output.rows, output.declaredColumns());
            if (link.isByName)
                consumer.require(wire.to.kind, wire.to.element, consumer.need(wire.to).rows, output.columns);
            hasChanged |= before != std::pair(producer.need(*wire.from), consumer.need(wire.to));
        }
    }
    return hasGrown;
}

/// Where the new name of an element would be too long or taken, its columns stay in place. Gives whether any now do.
bool keepUnnameableColumns(LinkedStage& stage) {
    constexpr size_t kLongestSemantic = 64;
    bool hasKept = false;
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        for (const auto [id, element] : llvm::enumerate(stage.entry.signature(kind))) {
            const Need need = stage.needs.of(kind, id);
            const std::string name = element.semantic + need.suffix();
            const auto hasName = [&](const SignatureElement& other) {
                return equalsIgnoringCase(other.semantic, name);
            };
            const auto isTaken = [&](const dxil::Signature& list) { return llvm::any_of(list, hasName); };
            if (need.suffix().empty() ||
                (name.size() <= kLongestSemantic && llvm::none_of(stage.entry.signatures, isTaken)))
                continue;
            stage.needs.of(kind, id).sharedColumns = signature::fullMask(std::bit_width(need.sharedColumns));
            hasKept = true;
        }
    }
    return hasKept;
}

}  // namespace

uint8_t Need::declaredColumns() const {
    return sharedColumns & signature::fullMask(std::bit_width(columns));
}

std::string Need::suffix() const {
    const bool closesUp = !isEmpty() && sharedColumns != signature::fullMask(std::bit_width(sharedColumns));
    return closesUp ? '_' + llvm::StringRef(signature::columnLetters(sharedColumns)).upper() : "";
}

std::map<size_t, Needs> findNeeds(std::span<const dxil::Shader> shaders, const Net& net) {
    std::map<size_t, LinkedStage> stages;
    const auto stageOf = [&](size_t shader) -> LinkedStage& {
        return stages.try_emplace(shader, shaders[shader]).first->second;
    };
    for (const auto& [pair, link] : net.links) {
        stageOf(pair.producer).linkedStreams |= 1U << link.stream;
        LinkedStage& consumer = stageOf(pair.consumer);
        for (const signature::Wire& wire : link.wires)
            if (wire.from)
                consumer.wiredInputs.insert({static_cast<uint32_t>(wire.to.kind), wire.to.element});
    }
    for (auto& [shader, stage] : stages) {
        const auto readers = net.producers.find(shader);
        stage.requireOwn([&](SignatureKind kind, uint32_t id) {
            if (!isOutput(signature::pointOf(stage.entry.stage, kind)))
                return mayShrinkInput(stage, kind, id);
            return readers != net.producers.end() && mayShrinkOutput(stage, kind, id, readers->second);
        });
    }
    for (bool hasGrown = true; hasGrown;) {
        hasGrown = false;
        for (const auto& [pair, link] : net.links)
            hasGrown |= spreadNeeds(stageOf(pair.producer), stageOf(pair.consumer), link);
        for (auto& [shader, stage] : stages)
            hasGrown = hasGrown || keepUnnameableColumns(stage);
    }
    std::map<size_t, Needs> needs;
    for (auto& [shader, stage] : stages)
        needs[shader] = std::move(stage.needs);
    return needs;
}

}  // namespace dxlens::patch
