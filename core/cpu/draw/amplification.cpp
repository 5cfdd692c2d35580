#include "core/cpu/draw/amplification.h"

#include "core/cpu/group.h"
#include "core/scenario/limits.h"

#include <algorithm>

namespace dxlens::cpu::graphics {

MeshLaunch::MeshLaunch(uint32_t payloadBytes, bool hasMarks)
    : payload(payloadBytes), payloadMarks(hasMarks ? (payloadBytes + 1) / kBytesOfMark : 0, kNeverWritten) {}

class AmplificationStage::Runner final : public Host {
public:
    Runner(const AmplificationStage& stage, Worker& worker)
        : pass_(stage.pass_), group_(worker, stage.code_, *this, stage.code_.stage.entry->threads) {}

    void run(uint64_t group, MeshLaunch& launch) {
        groups_.reset();
        group_.run(groupAt(group, *pass_.work.groups), pass_.view);
        // DispatchMesh waits for the whole group, so only now is the payload complete.
        if (groups_) {
            launch.groups = *groups_;
            copyMemory({launch.payload, launch.payloadMarks}, payload_);
            if (Observer* observer = pass_.launch.options().observer)
                observer->onPayload(payload_.bytes, launch.payload);
        }
    }

    void call(Wave& wave, const Call& call) override {
        if (call.op() != dxil::DxOp::DispatchMesh)
            return runCommonCall(pass_, wave, call);
        if (!groups_) {
            groups_ = groupsOf(wave, call, wave.active().first());
            payload_ = wave.memory(call[dxil::OpRole::MeshPayload], wave.active().first());
        }
        wave.retire(wave.active());
    }

private:
    /// The group's first thread speaks for it.
    static scenario::Extent groupsOf(Wave& wave, const Call& call, uint32_t lane) {
        scenario::Extent groups{};
        for (size_t axis = 0; axis < groups.size(); ++axis) {
            const Operand& count = call[call.info->positionOf(dxil::OpRole::Counts) + axis];
            groups[axis] = wave.word(count, lane);
            wave.worker().report(wave.placed(wave.mark(count, lane), lane), Sink::Output, wave.code(),
                                 wave.invocations[lane]);
        }
        if (std::ranges::max(groups) <= scenario::kMaxGroupsOnAxis && groupCount(groups) <= scenario::kMaxMeshGroups)
            return groups;
        wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
            return text("DispatchMesh asks for {} x {} x {} groups, and D3D12 allows {} on an axis and {} in all.",
                        groups[0], groups[1], groups[2], scenario::kMaxGroupsOnAxis, scenario::kMaxMeshGroups);
        });
        wave.launch().addCaveat("A DispatchMesh asked for more groups than D3D12 allows, and started none.");
        return {};
    }

    const Pass& pass_;
    Group group_;
    std::optional<scenario::Extent> groups_;
    Memory payload_;
};

AmplificationStage::AmplificationStage(const Pass& pass, const Code& code)
    : pass_(pass), code_(code), runners_(pass.launch) {}

AmplificationStage::~AmplificationStage() = default;

Error AmplificationStage::run(uint64_t first, std::span<MeshLaunch> launches) {
    return pass_.launch.forEach(launches.size(), [&](Worker& worker, uint64_t index) {
        runners_.get(worker, *this, worker).run(first + index, launches[index]);
    });
}

}  // namespace dxlens::cpu::graphics
