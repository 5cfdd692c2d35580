#include "core/cost/lines.h"

#include "core/dxil/calls.h"
#include "core/support/files.h"

#include <map>

namespace dxlens::cost {
namespace {

std::string operationOf(const ir::Module& module, ir::ValueId id) {
    if (module[id].is(ir::Op::ExtractValue) || module[id].is(ir::Op::ExtractElement))
        id = module[id].operands[0];
    if (const dxil::OpCall call(module, id); call)
        return std::string(call.info().name);
    return module[id].isInstruction() ? std::string(nameOf(module[id].op)) : "an argument";
}

/// A phi has no line, so it takes that of a value which it merges.
ir::ValueId locatedOrigin(const ir::Module& module, ir::ValueId id, const dxil::SourceMap& sources) {
    for (int step = 0; step < 4 && !sources.find(id) && module[id].is(ir::Op::Phi); ++step) {
        const auto operands = llvm::reverse(module[id].operands);
        const auto found = llvm::find_if(operands, [&](ir::ValueId value) { return module[value].isInstruction(); });
        if (found == operands.end())
            break;
        id = *found;
    }
    return id;
}

}  // namespace

LineCosts costByLine(const ShaderCost& cost, const dxil::SourceMap& sources) {
    LineCosts result;
    std::map<std::pair<uint32_t, uint32_t>, LineCost> lines;
    for (const FunctionCost& function : cost.functions) {
        for (const InstructionCost& instruction : function.instructions) {
            if (instruction.weight.count == 0)
                continue;
            const auto chain = sources.locations.find(instruction.id);
            if (chain == sources.locations.end()) {
                result.unplaced.add(instruction.weight);
                continue;
            }
            llvm::SmallVector<const LineCost*, 4> counted;
            for (const dxil::SourceLocation& place : chain->second) {
                const LineCost fresh = {.file = place.file, .line = place.line, .first = instruction.id};
                LineCost& line = lines.try_emplace({place.file, place.line}, fresh).first->second;
                if (counted.empty())
                    line.own.add(instruction.weight);
                else if (!llvm::is_contained(counted, &line))
                    line.inCalls += instruction.weight.count;
                line.peakLive = std::max(line.peakLive, instruction.live.all);
                counted.push_back(&line);
            }
        }
    }
    llvm::append_range(result.lines, llvm::make_second_range(lines));
    return result;
}

std::vector<LiveGroup> liveGroupsAt(const ir::Module& module, const FunctionCost& function, uint32_t position,
                                    const dxil::SourceMap& sources) {
    std::map<std::string, LiveGroup> byOrigin;
    LiveCount inCallee = function.instructions[position].live;
    for (const LiveRange& range : function.liveRanges) {
        if (position < range.begin || position >= range.end || inCallee.all == 0)
            continue;
        const ir::ValueId origin = locatedOrigin(module, range.value, sources);
        const std::optional<dxil::SourceLocation> place = sources.find(origin);
        const std::string name =
            place ? shortPlaceOf(dxil::sourceLineOf(sources, origin)) : operationOf(module, range.value);
        LiveGroup& group = byOrigin[name];
        group.origin = name;
        group.code = place ? llvm::StringRef(sources.lineAt(*place)).trim().str() : "";
        group.count = {group.count.all + range.count.all, group.count.perLane + range.count.perLane};
        inCallee = {inCallee.all - range.count.all, inCallee.perLane - range.count.perLane};
        if (group.values.empty() || group.values.back() != range.value)
            group.values.push_back(range.value);
    }
    std::vector<LiveGroup> groups;
    llvm::append_range(groups, llvm::make_second_range(byOrigin));
    if (inCallee.all > 0)
        groups.push_back({.origin = "the function that is called", .count = inCallee});
    std::ranges::stable_sort(groups, std::greater<>(), [](const LiveGroup& group) { return group.count.all; });
    return groups;
}

std::string shortPlaceOf(const dxil::SourceLine& source) {
    return source ? text("{}:{}", fileName(source.file), source.line) : "";
}

std::string placeOf(const LineCost& line, const dxil::SourceMap& sources) {
    return shortPlaceOf({sources.files[line.file].name, line.line});
}

std::string placeOf(const LoopCost& loop) {
    return loop.source ? shortPlaceOf(loop.source) : loop.function;
}

std::string codeOf(const LineCost& line, const dxil::SourceMap& sources) {
    return llvm::StringRef(sources.lineAt({line.file, line.line})).trim().str();
}

std::string tripsText(const LoopCost& loop) {
    return (loop.trips ? text("at most {}", *loop.trips) : "unknown") + (loop.isDivergent ? ", varies by lane" : "");
}

dxil::SourceLine lineNear(const FunctionCost& function, uint32_t position, const dxil::SourceMap& sources) {
    while (position > 0 && !sources.find(function.instructions[position].id))
        --position;
    return dxil::sourceLineOf(sources, function.instructions[position].id);
}

}  // namespace dxlens::cost
