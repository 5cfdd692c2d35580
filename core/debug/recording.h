#pragma once

#include "core/cpu/observer.h"
#include "core/debug/trace.h"

namespace dxlens::debug {

/// Tells a patch's constants from its control points, which are both numbered from 0.
inline constexpr uint32_t kPatchRecord = 1U << 31;

/// Who stored each word of the mesh payloads. It knows memory by where it lies in this process.
class PayloadWriters {
public:
    /// For each instruction of the amplification shader.
    void addStores(cpu::Wave& wave);
    void handOver(std::span<const uint8_t> from, std::span<const uint8_t> to);
    /// For a load of the mesh shader; null if it is from other memory.
    const Link* find(cpu::Wave& wave, uint32_t lane) const;

private:
    std::map<const uint8_t*, Link> ofGroup_;
    std::map<const uint8_t*, Link> handedOver_;
};

/// Writes the trace of one invocation from what its waves do.
class Recording {
public:
    Recording(Target target, const std::vector<dxil::ShaderPtr>& shaders) : trace{std::move(target), shaders} {}

    /// A wave that begins while another runs is a shader that the other has called.
    void begin(cpu::Wave& wave, uint32_t lane);
    void end() { running_.pop_back(); }
    bool isRunning() const { return !running_.empty(); }
    bool isIn(const cpu::Wave& wave) const { return isRunning() && running_.back().wave == &wave; }
    uint32_t lane() const { return trace.activations[running_.back().activation].lane; }
    bool isFull() const { return trace.events.size() >= kMaxEvents; }

    void addInstruction(cpu::Wave& wave);
    void addInput(const cpu::Handover& from);
    void addLink(const Link& link) { trace.links.emplace(nextEvent(), link); }
    void addOutput(uint32_t record, uint32_t word) { trace.outputs[{record, word}] = nextEvent(); }
    void addWrite(std::string_view resource, size_t first, size_t count);
    /// For every wave of the target's group, also before and after its own.
    void addGroupStores(cpu::Wave& wave);

    Trace trace;

private:
    struct Running {
        cpu::Wave* wave = nullptr;
        uint32_t activation = 0;
        std::optional<Address> payload;
    };

    uint32_t nextEvent() const { return static_cast<uint32_t>(trace.events.size()); }
    Event& addEvent(const cpu::Wave& wave);
    void keepValue(Event& event, const cpu::Wave& wave, const cpu::Operand& value);
    Address addressOf(const cpu::Wave& wave, const cpu::Operand& pointer, uint32_t lane) const;
    void addMemory(cpu::Wave& wave, const cpu::Operand& pointer, uint32_t lane, MemoryFact::Kind kind);

    std::vector<Running> running_;
    std::map<Address, Link> lastWriters_;  ///< of group memory, where they are other threads
};

}  // namespace dxlens::debug
