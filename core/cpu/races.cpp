#include "core/cpu/races.h"

#include "core/cpu/group.h"
#include "core/cpu/launch.h"
#include "core/dxil/stages.h"

namespace dxlens::cpu {
namespace {

/// Stands for the thread or group of reads that came from several.
constexpr uint32_t kSeveral = ~0U;

/// Two threads with the same number would only hide a race.
uint32_t threadNumber(const Invocation& invocation) {
    const auto [x, y, z] = invocation.at;
    return (x + y * 0x9E3779B1 + z * 0x85EBCA77 + invocation.serial * 0xC2B2AE3D) & ~(1U << 31);
}

/// What lies in different phases is ordered. A draw runs each stage in many batches, and those are not.
uint16_t phaseOf(const Wave& wave) {
    constexpr uint32_t kStageCount = 32;
    const dxil::Stage stage = wave.code().stage.entry->stage;
    return dxil::isGraphics(stage) ? static_cast<uint32_t>(stage) : kStageCount + wave.launch().phase();
}

}  // namespace

void noteUse(Wave& wave, uint32_t lane, Access& access, const Word& word, Use use, bool changes) {
    const Code& code = wave.code();
    const Group::Order order = wave.group() ? wave.group()->order() : Group::Order();
    const bool runsInStep = wave.group() && (word.isGroupMemory ? code.fencesGroupMemory : code.fencesDeviceMemory);
    const uint16_t fences = word.isGroupMemory ? order.groupBarriers : order.deviceBarriers;
    // What follows a read need only wait for it, while a write must also be made visible.
    Access::Touch now{.thread = threadNumber(wave.invocations[lane]),
                      .group = order.group,
                      .site = wave.siteNumber(),
                      .isAtomic = use == Use::Atomic,
                      .phase = phaseOf(wave),
                      .barriers = use == Use::Read ? order.barriers : fences,
                      .wave = static_cast<uint16_t>(runsInStep ? wave.firstThread / code.lanes + 1 : 0),
                      .fences = word.isGroupMemory ? wave.groupFences : wave.deviceFences};
    const bool hasAcquired = word.isCoherent && (wave.hasAcquired || order.hasAcquired);
    const auto isBefore = [&](const Access::Touch& earlier, uint16_t barriers) {
        if (earlier.site == 0 || earlier.phase != now.phase)
            return true;
        if (earlier.group != now.group)
            return hasAcquired;
        if (now.wave != 0 && earlier.wave == now.wave && (&earlier == &access.read || earlier.fences != now.fences))
            return true;
        return earlier.thread == now.thread || (now.group != 0 ? earlier.barriers != barriers : hasAcquired);
    };
    const auto raise = [&](const Access::Touch& earlier, std::string_view verb) {
        wave.raise(run::FaultKind::Race, lane, [&] {
            const auto [other, step] = wave.launch().stepAt(earlier.site);
            const bool isOwnGroup = earlier.group == now.group && now.group != 0;
            return text("This {} {}, where another {} {} at {}, and nothing orders the two; {}.",
                        use == Use::Read ? "reads" : "writes", word.name,
                        isOwnGroup || now.group == 0 ? "thread" : "group", verb,
                        wave.launch().placeOf(other->infos[step].site),
                        !isOwnGroup          ? "use an atomic, or give each its own place"
                        : word.isGroupMemory ? "put GroupMemoryBarrierWithGroupSync() between them"
                                             : "put DeviceMemoryBarrierWithGroupSync() between them");
        });
    };

    // Looking at a word before trying an atomic on it is a usual short cut, and sound.
    const bool isHarmless = (access.write.isAtomic && use != Use::Write) || (access.write.isIdle && use == Use::Read);
    if (changes && !isHarmless && !isBefore(access.write, fences))
        raise(access.write, "writes");
    else if (changes && use == Use::Write && !isBefore(access.read, order.barriers))
        raise(access.read, "reads");

    // A counter's clearing must still be known when the atomics of threads that it is not ordered with come.
    const Access::Touch& last = access.write;
    if (use == Use::Atomic && last.site != 0 && !last.isAtomic && last.phase == now.phase && last.group == now.group &&
        now.group != 0 && (!word.isGroupMemory || last.barriers == fences))
        return;
    if (use != Use::Read) {
        now.isIdle = !changes && (last.isIdle || isBefore(last, fences));
        access.write = now;
    } else if (isBefore(access.read, order.barriers)) {
        access.read = now;
    } else {
        access.read.thread = kSeveral;
        access.read.wave = 0;
        access.read.group = access.read.group == now.group ? now.group : kSeveral;
    }
}

}  // namespace dxlens::cpu
