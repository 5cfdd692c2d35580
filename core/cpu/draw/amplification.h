#pragma once

#include "core/cpu/draw/stage.h"

namespace dxlens::cpu::graphics {

/// One DispatchMesh, by the application or by a group of the amplification shader.
struct MeshLaunch {
    scenario::Extent groups{};
    std::vector<uint8_t> payload;
    std::vector<Mark> payloadMarks;

    /// Nothing has written its payload.
    MeshLaunch(uint32_t payloadBytes, bool hasMarks);
};

class AmplificationStage {
public:
    AmplificationStage(const Pass& pass, const Code& code);
    ~AmplificationStage();

    /// Runs a group of the draw for each of `launches`, from the one numbered `first`.
    Error run(uint64_t first, std::span<MeshLaunch> launches);

private:
    class Runner;

    const Pass& pass_;
    const Code& code_;
    PerWorker<Runner> runners_;
};

}  // namespace dxlens::cpu::graphics
