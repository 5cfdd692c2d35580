#include "core/signature/input_alignment.h"

#include "core/signature/linkage.h"
#include "core/signature/packer.h"
#include "core/signature/validity.h"
#include "core/signature/wording.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::Shader;
using dxil::Signature;
using dxil::SignatureKind;

Error incurable(const Finding& finding) {
    return failure("no move can cure this: {} {}", finding.message, finding.fix);
}

/// Where each wired element must start; none for the others.
Expected<std::vector<Location>> wiredLocations(const Shader& producer, const Signature& inputs, const Link& link,
                                               SignatureKind kind) {
    std::vector<Location> locations(inputs.size());
    for (const Wire& wire : link.wires) {
        if (!wire.from || wire.to.kind != kind)
            continue;
        const dxil::SignatureElement& output = wire.from->in(producer.entry());
        const Location start = {static_cast<int32_t>(output.startRow + wire.from->row - wire.to.row), output.startCol};
        Location& location = locations[wire.to.element];
        if (!start.isAllocated() || (wire.to.row > 0 && location != start))
            return failure("no move can cure this: {} is one array, but {} does not write its rows one below the "
                           "other. Declare it in the same way in both stages.",
                           inputs[wire.to.element].displayName(), theShader(producer.stage));
        location = start;
    }
    return locations;
}

/// Values that the hardware supplies stay where they are if there is still room, and else take the first free spot.
void placeSupplied(const Signature& inputs, Site site, std::vector<Location>& locations) {
    Grid grid;
    for (uint32_t id = 0; id < inputs.size(); ++id)
        if (locations[id].isAllocated())
            grid.place(shapeOf(inputs[id], id, site), locations[id]);
    for (uint32_t id = 0; id < inputs.size(); ++id) {
        if (locations[id].isAllocated() || !inputs[id].isAllocated())
            continue;
        const Shape shape = shapeOf(inputs[id], id, site);
        locations[id] = grid.check(shape, locationOf(inputs[id])) ? grid.find(shape) : locationOf(inputs[id]);
        if (locations[id].isAllocated())
            grid.place(shape, locations[id]);
    }
}

}  // namespace

Error requireOnlyMisplacements(const Shader& producer, const Shader& consumer, const Link& link) {
    if (const std::vector<Finding> findings = checkStageStates(producer, consumer, link); !findings.empty())
        return incurable(findings.front());
    for (const Wire& wire : link.wires)
        if (isBroken(wire.state) && !isMisplaced(wire.state))
            return incurable(*checkWire(producer, consumer, link, wire));
    return Error::success();
}

Expected<std::array<Signature, 3>> alignInputs(const Shader& producer, const Shader& consumer, const Link& link) {
    DXLENS_TRY(requireOnlyMisplacements(producer, consumer, link));
    std::array<Signature, 3> signatures = consumer.entry().signatures;
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        const auto needsMove = [&](const Wire& wire) { return wire.to.kind == kind && isMisplaced(wire.state); };
        if (std::ranges::none_of(link.wires, needsMove))
            continue;
        Signature& inputs = signatures[static_cast<size_t>(kind)];
        const Site site = siteOf(consumer, consumer.entry(), kind);
        DXLENS_ASSIGN(std::vector<Location> locations, wiredLocations(producer, inputs, link, kind));
        placeSupplied(inputs, site, locations);
        inputs = movedTo(inputs, locations);
        if (const std::vector<Finding> findings = checkSignature(inputs, site); !findings.empty())
            return failure("no move can cure this: in the registers of {}, {} Declare the members in the same way in "
                           "both stages.",
                           theShader(producer.stage), findings.front().message);
    }
    return signatures;
}

}  // namespace dxlens::signature
