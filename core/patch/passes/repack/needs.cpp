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
};

void requireInputs(LinkedStage& consumer, const signature::Link& link) {
    llvm::DenseSet<std::pair<uint32_t, uint32_t>> wired;
    for (const signature::Wire& wire : link.wires)
        if (wire.from)
            wired.insert({static_cast<uint32_t>(wire.to.kind), wire.to.element});
    const bool isPixel = consumer.entry.stage == Stage::Pixel;
    consumer.requireOwn([&](SignatureKind kind, uint32_t id) {
        const SignatureElement& input = consumer.entry.signature(kind)[id];
        const bool actsByItself = isFactor(input) || (isPixel && (!isUserData(input) || forcesSampleRate(input)));
        return !actsByItself && wired.contains({static_cast<uint32_t>(kind), id});
    });
}

/// What a producer reads of its outputs are the control points that a hull shader's patch-constant function takes.
void requireOutputs(LinkedStage& producer, const signature::Link& link, bool feedsRasterizer, bool keepsAllOutputs) {
    producer.requireOwn([&](SignatureKind kind, uint32_t id) {
        const SignatureElement& output = producer.entry.signature(kind)[id];
        const bool feedsHardware = isFactor(output) || (feedsRasterizer && !isUserData(output));
        return !keepsAllOutputs && isOutput(signature::pointOf(producer.entry.stage, kind)) &&
               output.stream == link.stream && !feedsHardware;
    });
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
void spreadNeeds(LinkedStage& producer, LinkedStage& consumer, const signature::Link& link) {
    for (bool hasChanged = true; hasChanged;) {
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

LinkNeeds findNeeds(const dxil::Shader& producerShader, const dxil::Shader& consumerShader, const signature::Link& link,
                    bool keepsAllOutputs) {
    LinkedStage producer(producerShader);
    LinkedStage consumer(consumerShader);
    requireInputs(consumer, link);
    requireOutputs(producer, link, consumer.entry.stage == Stage::Pixel, keepsAllOutputs);
    do
        spreadNeeds(producer, consumer, link);
    while (keepUnnameableColumns(producer) || keepUnnameableColumns(consumer));
    return {std::move(producer.needs), std::move(consumer.needs)};
}

}  // namespace dxlens::patch
