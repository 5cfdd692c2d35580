#pragma once

#include "core/dxil/finding.h"
#include "core/urb/entry.h"

#include <span>

namespace dxlens::urb {

struct Options {
    std::optional<DispatchMode> dispatch;  ///< else what a GenISA module says, or what IGC picks for `platform`
    std::optional<uint32_t> headerSlots;   ///< of the VS entry: 0, 2 or 4; else what its signature needs
    bool padsFactors = true;
    Platform platform;
    FactorOrder factors = FactorOrder::Legacy;
    friend bool operator==(const Options&, const Options&) = default;
};

/// A stage to analyse. It must outlive the chain.
struct StageSource {
    const dxil::Shader* shader = nullptr;
    const dxil::EntryPoint* entry = nullptr;
};

struct ChainStage {
    StageSource source;
    std::vector<Access> accesses;
    std::vector<Message> messages;
    std::vector<Message> merged;

    dxil::Stage stage() const { return source.entry->stage; }
    bool hasBarrier() const;
};

/// A way to make the shaders cheaper on Intel's hardware.
struct Advice {
    std::string rule;  ///< a stable name, such as "nearly-pushed"
    std::string text;
};

/// The geometry stages of one pipeline, with the entries and messages between them.
struct Chain {
    Options options;
    ChainLayout layout;
    std::vector<ChainStage> stages;  ///< in pipeline order
    std::vector<Entry> entries;      ///< likewise: each one that a stage reads or writes
    std::vector<Finding> findings;
    std::vector<Advice> advice;

    const ChainStage* find(dxil::Stage stage) const;
    const Entry* find(EntryKind kind) const;
    /// Whether the layout is derived from DXIL, and not from the IR of Intel's compiler.
    bool isModel() const;
};

/// Whether a stage reads or writes the URB.
bool usesUrb(dxil::Stage stage);

/// Lays out and lowers the first VS, HS, DS and GS among `sources`; any of them may be missing. A writer's layout also
/// holds for its reader, and where the two disagree there is a finding.
Chain analyzeChain(std::span<const StageSource> sources, const Options& options = {});
Chain analyzeChain(std::span<const dxil::ShaderPtr> shaders, const Options& options = {});

/// The parts of `analyzeChain` that judge the result.
std::vector<Finding> findMismatches(const Chain& chain);
std::vector<Advice> adviseOn(const Chain& chain);

}  // namespace dxlens::urb
