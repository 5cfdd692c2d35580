#include "core/debug/session.h"

namespace dxlens::debug {

void Session::findPartWrites() {
    for (const auto& [key, events] : runs_) {
        const Event& event = trace.events[events.front()];
        const std::optional<dxil::SourceLocation> place = sourcesOf(event).find(event.instruction);
        const std::optional<Assigned> assigned =
            place && !isAnnotation(event) ? assignedAt(sourcesOf(event).lineAt(*place), place->column) : std::nullopt;
        if (!assigned || assigned->parts.empty())
            continue;
        const ir::Module& module = trace.moduleOf(event);
        partWrites_.emplace(
            std::pair(event.activation, assigned->name.str()),
            PartWrite{*assigned, referenceIn(module, module[event.instruction].location, "inlinedAt"), &events});
    }
}

void Session::dropStale(Variable& variable, const Declared& declared, Cursor cursor) const {
    const auto drop = [&](const Assigned& assigned, llvm::function_ref<bool(uint32_t source)> isOlder) {
        for (const auto [value, source, component] :
             llvm::zip(variable.values, variable.sources, variable.type->components)) {
            if (value && isAnnotation(trace.events[source]) && isOlder(source) && assigned.reaches(component.path)) {
                value.reset();
                source = kNone;
            }
        }
    };
    for (const auto& [key, write] : llvm::make_range(partWrites_.equal_range({declared.activation, variable.name}))) {
        const auto after = std::ranges::lower_bound(*write.events, cursor);
        if (write.inlinedAt == declared.inlinedAt && after != write.events->begin())
            drop(write.assigned, [&](uint32_t source) { return source < stopAt(*std::prev(after)).cursor; });
    }

    // Optimized code may have no instruction left of the assignment. Then one between the declaration and the
    // present line is taken to have run, for a part that still has its first value.
    const dxil::SourceMap& sources = sources_[declared.shader];
    const Event& present = eventAt(stopAt(cursor).cursor);
    const std::optional<dxil::SourceLocation> here = sources.find(present.instruction);
    if (!sources.wasOptimized || present.shader != declared.shader || !here)
        return;
    const auto declaredOn = static_cast<uint32_t>(numberIn(trace.moduleOf(present), declared.node, "line"));
    if (llvm::none_of(assignedIn(sources.lineAt({here->file, declaredOn})),
                      [&](const Assigned& assigned) { return assigned.name == variable.name; }))
        return;
    // Damaged debug information can put the present line billions past the text.
    const size_t end = std::min<size_t>(here->line, sources.files[here->file].lines.size() + 1);
    for (uint32_t line = declaredOn + 1; line < end; ++line)
        for (const Assigned& assigned : assignedIn(sources.lineAt({here->file, line})))
            if (assigned.name == variable.name && !assigned.parts.empty())
                drop(assigned, [&](uint32_t source) { return isFirstValue(declared, source); });
}

}  // namespace dxlens::debug
