#include "core/debug/session.h"
#include "core/dxil/debug_module.h"

#include "core/dxil/calls.h"
#include "core/ir/debug_info.h"
#include <llvm/ADT/DenseSet.h>

namespace dxlens::debug {

Session::Session(Trace recorded)
    : trace(std::move(recorded)), sources_(trace.shaders.size()), printers_(trace.shaders.size()) {
    for (const auto [index, event] : llvm::enumerate(trace.events)) {
        if (!printers_[event.shader]) {
            printers_[event.shader].emplace(trace.moduleOf(event));
            sources_[event.shader] = dxil::findSources(*trace.shaders[event.shader]);
            hasSources_ = hasSources_ || !sources_[event.shader].empty();
        }
        if (!event.isPending)
            runs_[{llvm::Make_64(event.activation, event.shader), event.instruction}].push_back(index);
    }
    for (const auto [index, fact] : llvm::enumerate(trace.memory))
        facts_[fact.address].push_back(index);
    findStops();
    findVariables();
    findPartWrites();
}

bool Session::isAnnotation(const Event& event) const {
    const ir::Module& module = trace.moduleOf(event);
    const ir::Value& value = module[event.instruction];
    return !value.isInstruction() || isDebugCall(module, value);
}

void Session::findStops() {
    struct Visit {
        uint32_t activation = 0;
        ir::MetadataId inlinedAt;
        uint32_t file = 0;
        uint32_t line = 0;
        bool operator==(const Visit&) const = default;
    };
    std::vector<Visit> visits;  // by depth
    std::vector<uint32_t> baseDepths;
    llvm::DenseSet<ir::ValueId> seen;
    for (Cursor cursor = 0; cursor < end(); ++cursor) {
        const Event& event = trace.events[cursor];
        const ir::Value& value = trace.moduleOf(event)[event.instruction];
        if (event.activation == baseDepths.size())
            baseDepths.push_back(
                trace.activations[event.activation].caller == kNone || stops_.empty() ? 0 : stops_.back().depth + 1);
        const auto& locations = sourcesOf(event).locations;
        const auto chain = locations.find(event.instruction);
        // DXC moves a handle, or the load of its resource, to the front of its function, with the line of one of its
        // uses.
        const bool hasNoPlace =
            chain == locations.end() || value.op == ir::Op::Phi ||
            (value.op == ir::Op::Load && trace.moduleOf(event).typeOf(event.instruction).isStruct()) ||
            dxil::OpCall(trace.moduleOf(event), event.instruction).is(dxil::OpFamily::Handle);
        if (isAnnotation(event) || (!locations.empty() && hasNoPlace))
            continue;
        const uint32_t depth = baseDepths[event.activation] + event.callDepth;
        if (locations.empty()) {
            stops_.push_back({cursor, depth});
            continue;
        }
        const size_t level = depth + chain->second.size() - 1;
        const Visit visit{event.activation, referenceIn(trace.moduleOf(event), value.location, "inlinedAt"),
                          chain->second[0].file, chain->second[0].line};
        const bool isSameLine = level < visits.size() && visits[level] == visit;
        const bool isReturn = isSameLine && level + 1 < visits.size();
        // A loop on one line enters it again when an instruction comes a second time.
        if (!isSameLine || isReturn || (!event.isPending && seen.contains(event.instruction))) {
            stops_.push_back({cursor, static_cast<uint32_t>(level), isReturn});
            seen.clear();
        }
        if (!event.isPending)
            seen.insert(event.instruction);
        visits.resize(level + 1);
        visits[level] = visit;
    }
    if (stops_.empty())
        stops_.push_back({});
}

const Stop& Session::stopAt(Cursor cursor) const {
    const auto after = std::ranges::upper_bound(stops_, cursor, {}, &Stop::cursor);
    return after == stops_.begin() ? *after : *std::prev(after);
}

namespace {

Cursor nextWhere(const Session& session, Cursor from, bool isBackwards, llvm::function_ref<bool(const Stop&)> fits) {
    const std::vector<Stop>& stops = session.stops();
    if (!isBackwards) {
        const auto found = std::find_if(std::ranges::upper_bound(stops, from, {}, &Stop::cursor), stops.end(), fits);
        return found == stops.end() ? session.end() : found->cursor;
    }
    const auto found = std::find_if(std::reverse_iterator(std::ranges::lower_bound(stops, from, {}, &Stop::cursor)),
                                    stops.rend(), fits);
    return found == stops.rend() ? stops.front().cursor : found->cursor;
}

}  // namespace

Cursor Session::step(Cursor from, Move move, bool isBackwards) const {
    const uint32_t depth = stopAt(from).depth;
    return nextWhere(*this, from, isBackwards, [&](const Stop& stop) {
        return move == Move::Into || stop.depth < depth ||
               (move == Move::Over && stop.depth == depth && !stop.isReturn);
    });
}

Cursor Session::resume(Cursor from, bool isBackwards, llvm::function_ref<bool(const dxil::SourceLine&)> isBreak) const {
    return nextWhere(*this, from, isBackwards,
                     [&](const Stop& stop) { return !stop.isReturn && isBreak(lineOf(eventAt(stop.cursor))); });
}

Cursor Session::stepInstruction(Cursor from, bool isBackwards) const {
    for (Cursor cursor = from; isBackwards ? cursor-- > 0 : ++cursor < end();)
        if (!isAnnotation(trace.events[cursor]))
            return cursor;
    return isBackwards ? from : end();
}

std::vector<CallLevel> Session::stackAt(Cursor cursor) const {
    constexpr size_t kMaxLevels = 256;
    std::vector<CallLevel> levels;
    for (uint32_t at = std::min(cursor, end() - 1); at != kNone && levels.size() < kMaxLevels;) {
        const Event& event = trace.events[at];
        const ir::Module& module = trace.moduleOf(event);
        const Activation& activation = trace.activations[event.activation];
        const auto chain = sourcesOf(event).locations.lookup(event.instruction);
        ir::MetadataId location = module[event.instruction].location;
        for (const dxil::SourceLocation& place : chain) {
            ir::MetadataId scope = referenceIn(module, location, "scope");
            for (size_t depth = 0; scope && nameIn(module, scope).empty() && depth < kMaxLevels; ++depth)
                scope = referenceIn(module, scope, "scope");
            levels.push_back(
                {nameIn(module, scope), {sourcesOf(event).files[place.file].name, place.line, place.column}});
            location = referenceIn(module, location, "inlinedAt");
        }
        if (chain.empty()) {
            const ir::FunctionId function =
                module[event.instruction].isInstruction() ? module.functionOf(event.instruction) : ir::FunctionId();
            levels.push_back(
                {function ? std::string(dxil::unmangled(module.nameOf(function))) : activation.entry->name});
        }
        if (event.callDepth == 0) {
            levels.back().record = activation.record;
            at = activation.caller;
            continue;
        }
        // A call that was not inlined has its event when it returns.
        while (at < end() &&
               (trace.events[at].activation != event.activation || trace.events[at].callDepth >= event.callDepth))
            ++at;
        at = at < end() ? at : kNone;
    }
    return levels;
}

uint32_t Session::definitionOf(uint32_t user, ir::ValueId value) const {
    const Event& event = trace.events[user];
    const auto runs = runs_.find({llvm::Make_64(event.activation, event.shader), value});
    if (runs == runs_.end())
        return kNone;
    const auto after = std::ranges::lower_bound(runs->second, user);
    return after == runs->second.begin() ? kNone : *std::prev(after);
}

const MemoryFact* Session::memoryAt(Address address, Cursor cursor, bool wantsStore) const {
    const auto known = facts_.find(address);
    if (known == facts_.end())
        return nullptr;
    // What another thread stores comes before the target's next event.
    const auto after = std::ranges::partition_point(known->second, [&](uint32_t index) {
        const MemoryFact& fact = trace.memory[index];
        return fact.event < cursor || (fact.event == cursor && fact.kind == MemoryFact::Kind::StoredByOther);
    });
    for (const uint32_t index : llvm::reverse(llvm::make_range(known->second.begin(), after))) {
        const MemoryFact& fact = trace.memory[index];
        if (!wantsStore || fact.kind == MemoryFact::Kind::Stored || fact.kind == MemoryFact::Kind::StoredByOther)
            return &fact;
    }
    return nullptr;
}

}  // namespace dxlens::debug
