#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/viewid/misses.h"
#include "core/viewid/names.h"
#include "core/viewid/serialized.h"
#include "core/viewid/state_text.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using viewid::OutputSet;
using viewid::ScalarSet;
using viewid::Sources;
using viewid::State;

Json missesJson(const dxil::EntryPoint& entry, const inspect::Dependencies& dependencies) {
    Json misses = Json::array();
    for (const viewid::Miss& miss : dependencies.misses) {
        const OutputSet& set = dependencies.dxc.outputs[miss.set];
        misses.push_back({{"outputs", viewid::scalarNames(entry.signature(set.signature), set.stream, miss.outputs)},
                          {"sources", viewid::sourceNames(entry, miss.sources)},
                          {"gap", viewid::nameOf(miss.gap)}});
    }
    return misses;
}

Json storageJson(const dxil::EntryPoint& entry, const inspect::Dependencies& dependencies) {
    Json items = Json::array();
    for (const viewid::Storage& storage : dependencies.storage)
        items.push_back({{"name", viewid::titleOf(storage, entry.stage)},
                         {"unit", storage.unit()},
                         {"limit", storage.capacity},
                         {"needed", storage.needed}});
    return items;
}

Sources sourcesOf(const OutputSet& set, const ScalarSet& outputs) {
    Sources sources;
    for (size_t scalar = 0; scalar < set.scalars.size(); ++scalar)
        if (outputs[scalar])
            sources |= set.scalars[scalar];
    return sources;
}

std::vector<Row> dependencyRows(const dxil::EntryPoint& entry, const State& state) {
    std::vector<Row> rows;
    for (const OutputSet& set : state.outputs) {
        const std::string suffix = state.outputs.size() > 1 ? text(" ({})", viewid::titleOf(state, set)) : "";
        for (const dxil::SignatureElement& element : entry.signature(set.signature))
            if (element.isAllocated() && element.stream == set.stream)
                rows.push_back(
                    {element.displayName() + suffix, "<-",
                     viewid::joinedOrNothing(viewid::sourceNames(entry, sourcesOf(set, viewid::scalarsOf(element))))});
    }
    return rows;
}

}  // namespace

void addViewId(Json& json, const dxil::Shader& shader, const inspect::EntryInspection& inspected) {
    if (!inspected.conservativeState)
        return;
    Json& section = json["view_id"] = objectWithRoom(8);
    section["conservative"] = *inspected.conservativeState;
    if (!inspected.dependencies)
        return;
    const inspect::Dependencies& dependencies = *inspected.dependencies;
    section["computed"] = viewid::toMetadataWords(dependencies.dxc);
    section["stored"] = shader.storedViewIdState ? Json(*shader.storedViewIdState) : Json();
    section["sound"] = viewid::toMetadataWords(dependencies.sound);
    section["missed"] = missesJson(*inspected.entry, dependencies);
    section["storage"] = storageJson(*inspected.entry, dependencies);
}

std::string viewIdText(const inspect::EntryInspection& inspected) {
    if (!inspected.dependencies)
        return {};
    const dxil::EntryPoint& entry = *inspected.entry;
    const inspect::Dependencies& dependencies = *inspected.dependencies;
    const State& state = dependencies.dxc;
    std::string lines = "Dependencies\n" + table(dependencyRows(entry, state));
    for (const viewid::Miss& miss : dependencies.misses)
        lines += text("  {}\n", viewid::describe(entry, state, miss));
    if (!state.usesViewId)
        return lines;
    for (const viewid::Storage& storage : dependencies.storage)
        lines += text("  {}: 1 to 4 views need {}, {}, {} and {} of {} {}\n", viewid::titleOf(storage, entry.stage),
                      storage.needed[0], storage.needed[1], storage.needed[2], storage.needed[3], storage.capacity,
                      storage.unit());
    return lines + '\n' + llvm::StringRef(viewid::dumpText(state)).drop_back().str();
}

}  // namespace dxlens::report
