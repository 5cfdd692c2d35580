#include "core/cpu/fault_log.h"

#include "core/cpu/launch.h"
#include "core/cpu/numbers.h"
#include "core/support/files.h"

#include <algorithm>
#include <cmath>

namespace dxlens::cpu {
namespace {

using run::FaultKind;

bool hasPixels(dxil::Stage stage) {
    return stage == dxil::Stage::Pixel || stage == dxil::Stage::Compute || dxil::isRayTracing(stage);
}

std::string originOfNonFinite(Site site, llvm::ArrayRef<double> values) {
    if (values.empty())
        return text("{} gives NaN or infinity", operationAt(site));
    std::vector<std::string> operands;
    for (const double value : values.drop_front())
        operands.push_back(std::isnan(value) ? "NaN" : text("{:g}", value));
    return text("{} of {} gives {}", operationAt(site), listed(operands), std::isnan(values[0]) ? "NaN" : "infinity");
}

std::string sentenceOfMark(FaultKind kind, Site site, llvm::ArrayRef<double> values, Sink sink, dxil::Stage stage) {
    const std::string origin = kind == FaultKind::NonFinite ? originOfNonFinite(site, values)
                               : kind == FaultKind::InactiveLane
                                   ? text("{} takes a value from a lane that is not active", operationAt(site))
                                   : text("{} takes a value that nothing has written", operationAt(site));
    const std::string_view harm = sink == Sink::Output    ? "an output"
                                  : sink == Sink::Address ? "an address"
                                                          : "a branch";
    return text("{}, and that reaches {} of the {} shader.", origin, harm, dxil::nameOf(stage));
}

void addPixels(std::vector<std::array<uint32_t, 2>>& pixels, llvm::ArrayRef<std::array<uint32_t, 2>> more) {
    llvm::append_range(pixels, more);
    std::ranges::sort(pixels);
    pixels.erase(std::ranges::unique(pixels).begin(), pixels.end());
}

}  // namespace

std::string operationAt(Site site) {
    const ir::Module& module = site.shader->module;
    const dxil::DxOp op = dxil::opcodeOf(module, site.instruction);
    return std::string(op == dxil::DxOp::None ? ir::nameOf(module[site.instruction].op) : dxil::infoOf(op).name);
}

void FaultLog::noteOrigin(uint32_t site, const Invocation& invocation, bool isLive) {
    origins_.resize(std::max<size_t>(origins_.size(), site + 1));
    if (Origin& origin = origins_[site]; !origin.isSet || (isLive && !origin.isLive))
        origin = {invocation, true, isLive, worker_.position};
}

Origin* FaultLog::originToDescribe(uint32_t site, const Invocation& invocation) {
    Origin& origin = origins_[site];
    return origin.invocation == invocation && origin.values.empty() ? &origin : nullptr;
}

FaultLog::Entry& FaultLog::entryFor(Key key, const Code& stage, const Invocation& invocation) {
    Entry& entry = entries_[key];
    if (entry.count++ == 0) {
        entry.position = {worker_.position.first, worker_.position.second, entries_.size()};
        entry.invocation = invocation;
    }
    // A loop can meet one fault without end, so the list is pruned whenever it would grow.
    if (hasPixels(stage.stage.entry->stage)) {
        if (entry.pixels.size() == entry.pixels.capacity()) {
            addPixels(entry.pixels, {});
            entry.pixels.reserve(2 * entry.pixels.size() + 64);
        }
        entry.pixels.push_back({invocation.at[0], invocation.at[1]});
    }
    return entry;
}

void FaultLog::addMarked(Mark mark, Sink sink, const Code& stage, const Invocation& invocation) {
    const FaultKind kind = kindOf(mark) == MarkKind::Uninitialized  ? FaultKind::Uninitialized
                           : kindOf(mark) == MarkKind::InactiveLane ? FaultKind::InactiveLane
                                                                    : FaultKind::NonFinite;
    if (Entry& entry = entryFor({kind, siteOf(mark)}, stage, invocation); entry.count == 1) {
        entry.stage = &stage;
        entry.sink = sink;
    }
}

void FaultLog::add(FaultKind kind, uint32_t site, const Invocation& invocation,
                   llvm::function_ref<std::string()> message) {
    if (Entry& entry = entryFor({kind, site}, *worker_.launch().stepAt(site).first, invocation); entry.count == 1)
        entry.message = message();
}

run::Fault FaultLog::describe(Launch& launch, Key key, const Entry& entry, llvm::ArrayRef<const FaultLog*> logs) {
    const auto [code, step] = launch.stepAt(key.second);
    const Site site = code->infos[step].site;
    const dxil::Stage stage = code->stage.entry->stage;
    run::Fault fault{.kind = key.first,
                     .message = entry.message,
                     .stage = stage,
                     .shader = fileName(site.shader->path),
                     .entry = code->stage.entry->name,
                     .instruction = site.instruction,
                     .source = launch.sourceOf(site),
                     .count = entry.count};
    Invocation first = entry.invocation;
    if (entry.stage) {
        const Origin* earliest = nullptr;
        for (const FaultLog* log : logs) {
            const Origin* origin = key.second < log->origins_.size() ? &log->origins_[key.second] : nullptr;
            if (origin && origin->isSet &&
                (!earliest ||
                 std::pair(!origin->isLive, origin->position) < std::pair(!earliest->isLive, earliest->position)))
                earliest = origin;
        }
        // The shaders of one ray have the same invocation, but the stages of a draw each have their own.
        if (earliest && entry.stage != code && !dxil::isRayTracing(stage))
            first = earliest->invocation;
        const bool hasValues = earliest && earliest->invocation == first;
        fault.message = sentenceOfMark(key.first, site, hasValues ? earliest->values : llvm::ArrayRef<double>(),
                                       entry.sink, entry.stage->stage.entry->stage);
    }
    fault.invocation = numbersOf(stage, first);
    addPixels(fault.pixels, entry.pixels);
    return fault;
}

std::vector<run::Fault> FaultLog::merge(Launch& launch, llvm::ArrayRef<const FaultLog*> logs) {
    std::map<Key, Entry> all;
    for (const FaultLog* log : logs) {
        for (const auto& [key, own] : log->entries_) {
            const auto [known, isNew] = all.try_emplace(key, own);
            if (isNew)
                continue;
            Entry other = own;
            if (other.position < known->second.position)
                std::swap(other, known->second);
            known->second.count += other.count;
            llvm::append_range(known->second.pixels, other.pixels);
        }
    }
    std::vector<std::pair<Key, Entry>> ordered(all.begin(), all.end());
    std::ranges::sort(ordered, {}, [](const auto& item) { return item.second.position; });

    // The components of a vector are instructions of their own, and one fault to the reader.
    std::vector<run::Fault> faults;
    for (const auto& [key, entry] : ordered) {
        run::Fault fault = describe(launch, key, entry, logs);
        const auto twin = std::ranges::find_if(faults, [&](const run::Fault& other) {
            const bool isSamePlace =
                fault.source ? other.source.line == fault.source.line && other.source.file == fault.source.file
                             : other.instruction == fault.instruction;
            return isSamePlace && other.kind == fault.kind && other.shader == fault.shader &&
                   other.stage == fault.stage;
        });
        if (twin == faults.end()) {
            faults.push_back(std::move(fault));
        } else {
            twin->count = std::max(twin->count, fault.count);
            addPixels(twin->pixels, fault.pixels);
        }
    }
    return faults;
}

std::vector<double> numbersOf(dxil::Stage stage, const Invocation& invocation) {
    const auto [x, y, z] = invocation.at;
    std::vector<double> numbers(invocation.at.begin(), invocation.at.end());
    if (stage == dxil::Stage::Domain)
        return {numbers[0], asFloat(y), asFloat(z)};
    if (stage == dxil::Stage::Geometry)
        numbers.resize(1);
    else if (stage == dxil::Stage::Vertex || stage == dxil::Stage::Hull || (stage == dxil::Stage::Pixel && z == 0))
        numbers.resize(2);
    return numbers;
}

}  // namespace dxlens::cpu
