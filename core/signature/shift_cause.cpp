#include "core/signature/shift_cause.h"

#include "core/signature/packer.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::Signature;
using dxil::SignatureElement;

/// Each suspect costs a run of the packer. The nearest ones are the likeliest.
constexpr size_t kMaxSuspects = 8;

/// One stage's declaration, seen from the misplaced element.
struct Declaration {
    Declaration(const dxil::Shader& shader, const WireEnd& end)
        : name(theShader(shader.stage)), elements(shader.entry().signature(end.kind)),
          site(siteOf(shader, shader.entry(), end.kind)), moved(end.element), partners(elements.size(), kNoElement) {
        const std::vector<Location> stored = locationsOf(elements);
        if (pack(elements, site, Strategy::PrefixStable).locations == stored)
            strategy = Strategy::PrefixStable;
        else if (pack(elements, site, Strategy::Optimized).locations == stored)
            strategy = Strategy::Optimized;
    }

    Location movedLocation(Strategy packer) const { return pack(elements, site, packer).locations[moved]; }

    bool wouldMove(const Signature& changed, uint32_t id) const {
        return pack(changed, site, *strategy).locations[id] != locationOf(elements[moved]);
    }

    bool wouldMoveWithout(uint32_t suspect) const {
        Signature changed = elements;
        changed.erase(changed.begin() + suspect);
        return wouldMove(changed, suspect < moved ? moved - 1 : moved);
    }

    /// The elements that the packer placed before the misplaced one, the nearest first.
    std::vector<uint32_t> placedEarlier() const {
        std::vector<uint32_t> earlier;
        for (const Step& step : pack(elements, site, *strategy).steps) {
            if (step.element == moved)
                break;
            if (elements[step.element].stream == elements[moved].stream)
                earlier.push_back(step.element);
        }
        std::ranges::reverse(earlier);
        return earlier;
    }

    /// Of several suspects, those that matter alone; all of them if they only matter together.
    std::vector<std::string> culprits(std::vector<uint32_t> suspects) const {
        suspects.resize(std::min(suspects.size(), kMaxSuspects));
        std::vector<uint32_t> decisive = suspects;
        std::erase_if(decisive, [&](uint32_t id) { return !wouldMoveWithout(id); });
        if (decisive.empty() && suspects.size() > 1)
            decisive = suspects;
        std::ranges::sort(decisive);
        std::vector<std::string> names;
        for (const uint32_t id : decisive)
            names.push_back(exactName(elements[id], elements));
        return names;
    }

    std::string name;
    const Signature& elements;
    Site site;
    uint32_t moved;
    std::vector<uint32_t> partners;    ///< each element's counterpart in the other stage
    std::optional<Strategy> strategy;  ///< none if neither of DXC's packers gives the stored locations
};

/// Elements that lie before the misplaced one in `here`, but after it or nowhere in `there`.
void blameEarlier(const Declaration& here, const Declaration& there, std::vector<std::string>& reasons) {
    const std::vector<uint32_t> earlierThere = there.placedEarlier();
    std::vector<uint32_t> omitted;
    std::vector<uint32_t> reordered;
    for (const uint32_t id : here.placedEarlier()) {
        const uint32_t partner = here.partners[id];
        if (partner == kNoElement)
            omitted.push_back(id);
        else if (partner != there.moved && std::ranges::count(earlierThere, partner) == 0)
            reordered.push_back(id);
    }
    if (const std::vector<std::string> names = here.culprits(omitted); !names.empty())
        reasons.push_back(text("{} omits {}, which {} before it in {}", there.name, listed(names),
                               names.size() == 1 ? "comes" : "come", here.name));
    if (const std::vector<std::string> names = here.culprits(reordered); !names.empty())
        reasons.push_back(text("{} has {} before it and {} after it", here.name, listed(names), there.name));
}

std::string declaredAs(const SignatureElement& element, const SignatureElement& other, Site site) {
    std::string type = typeName(element, site.isNative16Bit);
    if (element.interpolation == other.interpolation)
        return type;
    return text("{} {}", dxil::nameOf(element.interpolation), type);
}

/// The inputs, the misplaced one among them, whose size or mode differs between the stages.
std::vector<uint32_t> reshapedInputs(const Declaration& producer, const Declaration& consumer) {
    std::vector<uint32_t> inputs = consumer.placedEarlier();
    inputs.insert(inputs.begin(), consumer.moved);
    std::erase_if(inputs, [&](uint32_t id) {
        if (consumer.partners[id] == kNoElement)
            return true;
        const SignatureElement& input = consumer.elements[id];
        const SignatureElement& output = producer.elements[consumer.partners[id]];
        return declaredAs(output, input, producer.site) == declaredAs(input, output, consumer.site);
    });
    inputs.resize(std::min(inputs.size(), kMaxSuspects));
    return inputs;
}

bool wouldMoveIfAlike(const Declaration& producer, const Declaration& consumer, const std::vector<uint32_t>& inputs) {
    Signature changed = consumer.elements;
    for (const uint32_t id : inputs) {
        changed[id] = producer.elements[consumer.partners[id]];
        changed[id].stream = 0;
    }
    return consumer.wouldMove(changed, consumer.moved);
}

/// Of the reshaped inputs, those that matter alone; or else a group that matters together, with none to spare.
std::vector<uint32_t> decisiveShapes(const Declaration& producer, const Declaration& consumer) {
    const std::vector<uint32_t> suspects = reshapedInputs(producer, consumer);
    std::vector<uint32_t> decisive = suspects;
    std::erase_if(decisive, [&](uint32_t id) { return !wouldMoveIfAlike(producer, consumer, {id}); });
    if (!decisive.empty() || !wouldMoveIfAlike(producer, consumer, suspects))
        return decisive;
    decisive = suspects;
    for (const uint32_t id : suspects) {
        std::vector<uint32_t> others = decisive;
        std::erase(others, id);
        if (wouldMoveIfAlike(producer, consumer, others))
            decisive = std::move(others);
    }
    std::ranges::sort(decisive);
    return decisive;
}

/// Gives the names of the elements that it blames.
std::vector<std::string> blameShapes(const Declaration& producer, const Declaration& consumer,
                                     std::vector<std::string>& reasons) {
    std::vector<std::string> names;
    for (const uint32_t id : decisiveShapes(producer, consumer)) {
        const SignatureElement& input = consumer.elements[id];
        const SignatureElement& output = producer.elements[consumer.partners[id]];
        names.push_back(exactName(input, consumer.elements));
        reasons.push_back(text("{} is {} in {} but {} in {}", names.back(), declaredAs(output, input, producer.site),
                               producer.name, declaredAs(input, output, consumer.site), consumer.name));
    }
    return names;
}

}  // namespace

ShiftCause findShiftCause(const dxil::Shader& producerShader, const dxil::Shader& consumerShader, const Link& link,
                          const Wire& misplaced) {
    constexpr size_t kMostElements = size_t{dxil::kSignatureRows} * dxil::kSignatureColumns * dxil::kMaxStreams;
    const std::string sameStruct = "Declare the same members in the same order in both stages";
    if (link.wires.size() + producerShader.entry().signature(misplaced.from->kind).size() > 2 * kMostElements)
        return {.fix = sameStruct};

    Declaration producer(producerShader, *misplaced.from);
    Declaration consumer(consumerShader, misplaced.to);
    if (!producer.strategy || !consumer.strategy)
        return {text("the registers of {} were not assigned by DXC's packers",
                     producer.strategy ? consumer.name : producer.name),
                "Build and patch both stages in the same way"};
    if (producer.strategy != consumer.strategy) {
        const Declaration& optimized = producer.strategy == Strategy::Optimized ? producer : consumer;
        const Declaration& other = producer.strategy == Strategy::Optimized ? consumer : producer;
        if (other.movedLocation(Strategy::Optimized) != locationOf(other.elements[other.moved]))
            return {text("only {} was compiled with -pack-optimized", optimized.name),
                    "Compile both stages with the same packing and the same members"};
        producer.strategy = consumer.strategy = Strategy::Optimized;
    }

    for (const Wire& wire : link.wires) {
        if (wire.from && wire.to.kind == misplaced.to.kind) {
            producer.partners[wire.from->element] = wire.to.element;
            consumer.partners[wire.to.element] = wire.from->element;
        }
    }
    std::vector<std::string> reasons;
    blameEarlier(producer, consumer, reasons);
    blameEarlier(consumer, producer, reasons);
    const bool isOrderAtFault = !reasons.empty();
    const std::vector<std::string> reshaped = blameShapes(producer, consumer, reasons);
    if (isOrderAtFault || reshaped.empty())
        return {listed(reasons), sameStruct};
    return {listed(reasons), text("Give {} the same type and interpolation mode in both stages", listed(reshaped))};
}

}  // namespace dxlens::signature
