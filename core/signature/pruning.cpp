#include "core/signature/pruning.h"

#include "core/dxil/signature_access.h"
#include "core/ir/edit/simplify.h"
#include "core/patch/edits.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <bit>

namespace dxlens::signature {
namespace {

using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

/// One stage of the link, with the columns that must stay declared.
class Side {
public:
    Side(std::span<dxil::Shader> shaders, size_t position)
        : shader(shaders[position]), entry(shader.entries.front()), uses(analyzeUse(shader, entry)),
          position(position) {
        for (const SignatureKind kind : dxil::kSignatureKinds)
            for (const SignatureElement& element : entry.signature(kind))
                needs_[static_cast<size_t>(kind)].push_back(fullMask(element.cols));
    }

    uint8_t& need(SignatureKind kind, uint32_t element) { return needs_[static_cast<size_t>(kind)][element]; }
    uint8_t& need(const WireEnd& end) { return need(end.kind, end.element); }

    dxil::Shader& shader;
    dxil::EntryPoint& entry;
    EntryUse uses;
    size_t position;

private:
    std::array<std::vector<uint8_t>, 3> needs_;
};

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

/// A system value has a fixed size: it stays whole or goes.
uint8_t wholeIfSystemValue(const SignatureElement& element, uint8_t columns) {
    return columns == 0 || isUserData(element) ? columns : fullMask(element.cols);
}

void lowerInputNeeds(Side& consumer, const Link& link) {
    const bool isPixel = consumer.entry.stage == Stage::Pixel;
    for (const Wire& wire : link.wires) {
        const SignatureElement& input = wire.to.in(consumer.entry);
        const bool actsByItself = isFactor(input) || (isPixel && (!isUserData(input) || forcesSampleRate(input)));
        if (wire.from && !actsByItself)
            consumer.need(wire.to) = wholeIfSystemValue(input, consumer.uses[wire.to.kind][wire.to.element].read);
    }
}

void lowerOutputNeeds(Side& producer, const Link& link, bool feedsRasterizer) {
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        if (!isOutput(pointOf(producer.entry.stage, kind)))
            continue;
        const dxil::Signature& outputs = producer.entry.signature(kind);
        for (uint32_t id = 0; id < outputs.size(); ++id) {
            const bool feedsHardware = isFactor(outputs[id]) || (feedsRasterizer && !isUserData(outputs[id]));
            // A hull shader's patch-constant function reads the control points that it has written.
            if (outputs[id].stream == link.stream && !feedsHardware)
                producer.need(kind, id) = wholeIfSystemValue(outputs[id], producer.uses[kind][id].read);
        }
    }
}

/// An output keeps what its readers need. A domain shader must also declare all that the hull shader keeps.
void spreadNeeds(Side& producer, Side& consumer, const Link& link) {
    for (bool hasChanged = true; hasChanged;) {
        hasChanged = false;
        const auto widen = [&](uint8_t& need, uint8_t more) {
            hasChanged |= (more & ~need) != 0;
            need |= more;
        };
        for (const Wire& wire : link.wires) {
            if (!wire.from)
                continue;
            widen(producer.need(*wire.from), wholeIfSystemValue(wire.from->in(producer.entry), consumer.need(wire.to)));
            if (consumer.entry.stage == Stage::Domain)
                widen(consumer.need(wire.to), producer.need(*wire.from));
        }
    }
}

/// Gives whether any store went.
bool eraseUnneededStores(Side& side, SignatureKind kind, uint32_t id, patch::EditLog& log) {
    bool hasErased = false;
    for (const ir::ValueId call : side.uses[kind][id].accesses) {
        const dxil::SignatureAccess access = *dxil::signatureAccess(side.shader.module, call, side.entry.stage);
        if (!access.isStore() || (side.need(kind, id) >> access.col & 1) != 0)
            continue;
        log.edits.push_back({.shader = side.position,
                             .origin = call,
                             .reason = text("No later stage reads {}.{}", side.entry.signature(kind)[id].displayName(),
                                            columnLetters(1U << access.col))});
        side.shader.module.erase(call);
        hasErased = true;
    }
    return hasErased;
}

void removeDeadCode(Side& side, patch::EditLog& log) {
    const ir::SimplifyHooks hooks = {.report = [&](const ir::Simplification& step) {
        log.edits.push_back({.shader = side.position,
                             .origin = step.instruction,
                             .result = step.replacement,
                             .reason = "It only fed outputs that no later stage reads"});
    }};
    for (const ir::FunctionId function : dxil::functionsOf(side.shader, side.entry))
        ir::cleanUp(side.shader.module, function, hooks);
    for (const dxil::Resource& resource : patch::removeUnusedResources(side.shader))
        log.edits.push_back({.shader = side.position, .reason = text("{} is no longer used", resource.displayName())});
}

void shrinkToNeeds(Side& side, patch::EditLog& log) {
    bool hasErasedStores = false;
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        dxil::Signature& elements = side.entry.signature(kind);
        const std::string_view role = isOutput(pointOf(side.entry.stage, kind)) ? "output" : "input";
        for (uint32_t id = 0; id < elements.size(); ++id) {
            hasErasedStores |= eraseUnneededStores(side, kind, id, log);
            const auto cols = static_cast<uint32_t>(std::bit_width(side.need(kind, id)));
            if (cols == elements[id].cols)
                continue;
            const std::string name = elements[id].displayName();
            log.edits.push_back({.shader = side.position,
                                 .reason = cols == 0 ? text("The {} {} is dropped, as nothing reads it", role, name)
                                                     : text("The {} {} keeps only {}, as nothing reads the rest", role,
                                                            name, columnLetters(fullMask(cols)))});
            elements[id].cols = std::max(cols, 1U);
        }
        patch::removeElements(side.shader, side.entry, kind, [&](uint32_t id) { return side.need(kind, id) == 0; });
    }
    if (hasErasedStores)
        removeDeadCode(side, log);
}

}  // namespace

void pruneLink(std::span<dxil::Shader> shaders, StagePair pair, const Link& link, bool keepsAllOutputs,
               patch::EditLog& log) {
    Side producer(shaders, pair.producer);
    Side consumer(shaders, pair.consumer);
    lowerInputNeeds(consumer, link);
    if (!keepsAllOutputs)
        lowerOutputNeeds(producer, link, consumer.entry.stage == Stage::Pixel);
    spreadNeeds(producer, consumer, link);
    shrinkToNeeds(consumer, log);
    shrinkToNeeds(producer, log);
}

}  // namespace dxlens::signature
