#include "core/debug/recording.h"

#include "core/dxil/calls.h"

#include "core/ir/debug_info.h"
#include <cstring>

namespace dxlens::debug {
namespace {

/// Past this, an event keeps only the target's own value.
constexpr size_t kMaxLaneWords = 20 << 20;
constexpr size_t kMaxMemoryFacts = 2'000'000;
constexpr uint32_t kRegionBits = 12;

const cpu::Variable* sharedVariableAt(const cpu::Wave& wave, uint32_t region) {
    const std::vector<cpu::Variable>& variables = wave.code().variables;
    const bool isShared = region - 1 < variables.size() && variables[region - 1].kind == cpu::Variable::Kind::Shared;
    return isShared ? &variables[region - 1] : nullptr;
}

/// Null for an instruction that writes no memory.
const cpu::Operand* writtenPointerOf(const cpu::StepInfo& info) {
    const ir::Op op = info.site.shader->module[info.site.instruction].op;
    return op == ir::Op::Store                                ? &info.operands[1]
           : op == ir::Op::AtomicRmw || op == ir::Op::CmpXchg ? &info.operands[0]
                                                              : nullptr;
}

bool holdsFloats(const cpu::Variable& variable) {
    const ir::Module& module = variable.declaration.shader->module;
    ir::TypeId type = module.typeOf(variable.declaration.instruction).element;
    while (module[type].partCount() > 0)
        type = module[type].part(0);
    return module[type].isFloat() && module[type].bits == 32;
}

Address ownAddressOf(const cpu::Wave& wave, uint32_t activation, const cpu::Operand& pointer, uint32_t lane) {
    const uint32_t region = wave.word(pointer, lane);
    const uint32_t memory = sharedVariableAt(wave, region) ? region : (activation + 1) << kRegionBits | region;
    return Address{memory} << 32 | wave.words(pointer.row + 1)[lane];
}

uint32_t wordAt(std::span<const uint8_t> bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], std::min<size_t>(bytes.size() - offset, 4));
    return word;
}

Link linkTo(const cpu::Wave& wave, uint32_t lane, Address address, uint32_t word) {
    const dxil::Stage stage = wave.code().stage.entry->stage;
    const cpu::Invocation& writer = wave.invocations[lane];
    return {.target = {stage, numbersOf(stage, writer), writer.serial}, .address = address, .word = word};
}

}  // namespace

void PayloadWriters::addStores(cpu::Wave& wave) {
    const cpu::Operand* pointer = writtenPointerOf(wave.info());
    for (const uint32_t lane : pointer ? wave.active() : cpu::LaneMask()) {
        const std::span<uint8_t> bytes = wave.memory(*pointer, lane).bytes;
        for (size_t offset = 0; offset < bytes.size(); offset += 4)
            ofGroup_[&bytes[offset]] =
                linkTo(wave, lane, ownAddressOf(wave, 0, *pointer, lane) + offset, wordAt(bytes, offset));
    }
}

void PayloadWriters::handOver(std::span<const uint8_t> from, std::span<const uint8_t> to) {
    handedOver_.erase(handedOver_.lower_bound(to.data()), handedOver_.lower_bound(to.data() + to.size()));
    for (auto word = ofGroup_.lower_bound(from.data()),
              end = ofGroup_.lower_bound(from.data() + std::min(from.size(), to.size()));
         word != end; ++word)
        handedOver_[to.data() + (word->first - from.data())] = word->second;
    ofGroup_.clear();
}

const Link* PayloadWriters::find(cpu::Wave& wave, uint32_t lane) const {
    const cpu::StepInfo& info = wave.info();
    if (handedOver_.empty() || !info.site.shader->module[info.site.instruction].is(ir::Op::Load) ||
        info.result.bits == 0)
        return nullptr;
    const auto found = handedOver_.find(wave.memory(info.operands[0], lane).bytes.data());
    return found == handedOver_.end() ? nullptr : &found->second;
}

void Recording::begin(cpu::Wave& wave, uint32_t lane) {
    Running next{&wave, static_cast<uint32_t>(trace.activations.size())};
    Activation activation{.entry = wave.code().stage.entry, .lane = lane, .laneCount = wave.laneCount()};
    if (isRunning() && !isFull()) {
        const cpu::Wave& caller = *running_.back().wave;
        const cpu::StepInfo& info = caller.info();
        const dxil::OpCall call(info.site.shader->module, info.site.instruction);
        // An intersection shader has no payload, and hands on that of its ray.
        next.payload = call.has(dxil::OpRole::Payload)
                           ? addressOf(caller, info.operands[call.info().positionOf(dxil::OpRole::Payload)], lane)
                           : running_.back().payload;
        activation.caller = nextEvent();
        addEvent(caller).isPending = true;
    }
    running_.push_back(next);
    trace.activations.push_back(std::move(activation));
    for (uint32_t region = 1; next.activation == 0 && region <= wave.code().variables.size(); ++region)
        if (const cpu::Variable* variable = sharedVariableAt(wave, region))
            trace.shared.push_back({variable->name, Address{region} << 32, variable->bytes, holdsFloats(*variable)});
}

Address Recording::addressOf(const cpu::Wave& wave, const cpu::Operand& pointer, uint32_t lane) const {
    // Other threads of the group store before and after the target runs.
    if (!isRunning())
        return ownAddressOf(wave, 0, pointer, lane);
    const Running& running = running_.back();
    if (running.payload && !wave.code().parameters.empty() &&
        wave.word(pointer, lane) == wave.code().parameters.front())
        return *running.payload + wave.words(pointer.row + 1)[lane];
    return ownAddressOf(wave, running.activation, pointer, lane);
}

Event& Recording::addEvent(const cpu::Wave& wave) {
    const cpu::StepInfo& info = wave.info();
    if (trace.masks.empty() || trace.masks.back() != wave.active())
        trace.masks.push_back(wave.active());
    const auto owner = std::ranges::find(trace.shaders, info.site.shader, &dxil::ShaderPtr::get);
    return trace.events.emplace_back(Event{.instruction = info.site.instruction,
                                           .activation = running_.back().activation,
                                           .firstWord = static_cast<uint32_t>(trace.words.size()),
                                           .mask = static_cast<uint32_t>(trace.masks.size() - 1),
                                           .shader = static_cast<uint16_t>(owner - trace.shaders.begin()),
                                           .callDepth = info.callDepth});
}

void Recording::keepValue(Event& event, const cpu::Wave& wave, const cpu::Operand& value) {
    constexpr uint32_t kMaxRows = 2048;
    if (value.isUndefined)
        return;
    event.rows = static_cast<uint16_t>(std::min(value.rows, kMaxRows));
    event.bits = value.bits;
    event.isFloat = value.isFloat;
    for (uint32_t row = 0; row < event.rows; ++row)
        trace.words.push_back(wave.words(value.row + row)[lane()]);
    if (value.bits != 0 && trace.laneWords.size() < kMaxLaneWords) {
        event.firstLaneWord = static_cast<uint32_t>(trace.laneWords.size());
        trace.laneWords.insert(trace.laneWords.end(), wave.words(value.row), wave.words(value.row + event.rows));
    }
}

void Recording::addMemory(cpu::Wave& wave, const cpu::Operand& pointer, uint32_t lane, MemoryFact::Kind kind) {
    const std::span<uint8_t> bytes = wave.memory(pointer, lane).bytes;
    const Address address = addressOf(wave, pointer, lane);
    for (size_t offset = 0; offset < bytes.size() && trace.memory.size() < kMaxMemoryFacts; offset += 4) {
        const uint32_t word = wordAt(bytes, offset);
        trace.memory.push_back({address + offset, nextEvent(), word, kind});
        if (kind == MemoryFact::Kind::StoredByOther) {
            lastWriters_[address + offset] = linkTo(wave, lane, address + offset, word);
        } else if (kind == MemoryFact::Kind::Stored) {
            lastWriters_.erase(address + offset);
        } else if (const auto writer = lastWriters_.find(address + offset); writer != lastWriters_.end()) {
            trace.links.emplace(nextEvent(), writer->second);
        }
    }
}

void Recording::addGroupStores(cpu::Wave& wave) {
    const cpu::Operand* pointer = writtenPointerOf(wave.info());
    for (const uint32_t other : pointer && !isFull() ? wave.active() : cpu::LaneMask())
        if (sharedVariableAt(wave, wave.word(*pointer, other)) && !(isIn(wave) && other == lane()))
            addMemory(wave, *pointer, other, MemoryFact::Kind::StoredByOther);
}

void Recording::addInput(const cpu::Handover& from) {
    const dxil::Stage stage = from.code->stage.entry->stage;
    if (!isFull())
        trace.links.emplace(nextEvent(),
                            Link{{stage, numbersOf(stage, from.invocation), from.invocation.serial},
                                 from.weight,
                                 std::pair(from.record | (from.code->isPatchPhase ? kPatchRecord : 0), from.word)});
}

void Recording::addWrite(std::string_view resource, size_t first, size_t count) {
    if (isFull())
        return;
    // The components of one store come one by one.
    if (ResourceWrite* last = trace.writes.empty() ? nullptr : &trace.writes.back();
        last && last->event == nextEvent() && last->first + last->count == first)
        last->count += count;
    else
        trace.writes.push_back({nextEvent(), std::string(resource), first, count});
}

void Recording::addInstruction(cpu::Wave& wave) {
    if (isFull())
        return;
    const cpu::StepInfo& info = wave.info();
    const ir::Module& module = info.site.shader->module;
    const ir::Value& value = module[info.site.instruction];
    if (const cpu::Operand* pointer = writtenPointerOf(info))
        addMemory(wave, *pointer, lane(), MemoryFact::Kind::Stored);
    else if (value.is(ir::Op::Load) && info.result.bits != 0)
        addMemory(wave, info.operands[0], lane(), MemoryFact::Kind::Loaded);
    else if (value.kind == ir::ValueKind::Argument && info.callDepth == 0)
        addMemory(wave, info.result, lane(), MemoryFact::Kind::Given);

    Event& event = addEvent(wave);
    const bool isAnnotation = isDebugCall(module, value);
    if (isAnnotation && info.operands[0].pointeeBytes != 0 && !info.operands[0].isUndefined) {
        const Address address = addressOf(wave, info.operands[0], lane());
        trace.words.insert(trace.words.end(), {llvm::Lo_32(address), llvm::Hi_32(address)});
        event.rows = 2;
    } else {
        keepValue(event, wave, isAnnotation ? info.operands[0] : info.result);
    }
}

}  // namespace dxlens::debug
