#pragma once

#include "core/cpu/device.h"
#include "core/cpu/lanes.h"

#include <map>

namespace dxlens::debug {

/// One invocation, as `dxlens debug` names it.
struct Target {
    dxil::Stage stage = dxil::Stage::Compute;  ///< RayGeneration stands for a ray, through all its shaders
    std::vector<double> at;
    std::optional<uint32_t> serial;  ///< see cpu::Invocation; none takes the first or, of a pixel, the one that stays
    uint32_t fragment = 0;           ///< of a pixel, from 1 in the order of shading; 0 leaves the choice to the above

    /// "pixel 5,2".
    std::string label() const;
    friend bool operator==(const Target&, const Target&) = default;
};
/// From the words of --stage and --at.
Expected<Target> parseTarget(std::string_view stage, std::string_view at);
/// The stage whose invocation it is: for all the shaders of a ray, the one that started it.
constexpr dxil::Stage targetStageOf(dxil::Stage stage) {
    return dxil::isRayTracing(stage) ? dxil::Stage::RayGeneration : stage;
}
/// The word of --stage.
std::string_view stageWordOf(dxil::Stage stage);

inline constexpr uint32_t kNone = ~0U;
inline constexpr uint32_t kMaxEvents = 2'000'000;

/// One run of one shader for the target. A ray has several, one inside another.
struct Activation {
    const dxil::EntryPoint* entry = nullptr;
    uint32_t caller = kNone;  ///< the event that started it
    std::string record;       ///< "hit record 2"
    uint32_t lane = 0;
    uint32_t laneCount = 0;
};

/// An instruction that the target ran. That of an `llvm.dbg` call has the value, or the address, that it names.
struct Event {
    ir::ValueId instruction;
    uint32_t activation = 0;
    uint32_t firstWord = 0;          ///< in Trace::words
    uint32_t firstLaneWord = kNone;  ///< in Trace::laneWords, row after row
    uint32_t mask = 0;               ///< in Trace::masks
    uint16_t rows = 0;
    uint16_t shader = 0;
    uint8_t bits = 0;
    bool isFloat = false;
    uint8_t callDepth = 0;
    bool isPending = false;  ///< a call whose shaders run next; it comes again when they have ended
};

/// The memory, in the high word, and an offset in it. A payload has one address in all shaders of a ray.
using Address = uint64_t;

/// Where a value was made by another invocation.
struct Link {
    Target target;
    float weight = 1;
    std::optional<std::pair<uint32_t, uint32_t>> output;  ///< the record and the word that it stored
    std::optional<Address> address;                       ///< or the group memory
    uint32_t word = 0;                                    ///< and what it stored there
};

/// What a word of memory held from some event on.
struct MemoryFact {
    enum class Kind : uint8_t { Stored, Loaded, Given, StoredByOther };
    Address address = 0;
    uint32_t event = 0;
    uint32_t word = 0;
    Kind kind = Kind::Stored;
};

/// Bytes of a buffer or a texture that the target wrote.
struct ResourceWrite {
    uint32_t event = 0;
    std::string resource;  ///< the scenario's
    size_t first = 0;
    size_t count = 0;
};

struct SharedVariable {
    std::string name;
    Address address = 0;
    uint32_t bytes = 0;
    bool isFloat = false;
};

/// All that the debugger knows. Moving through it runs nothing.
struct Trace {
    Target target;  ///< as it was found
    std::vector<dxil::ShaderPtr> shaders;
    std::vector<Activation> activations;
    std::vector<Event> events;
    std::vector<uint32_t> words;
    std::vector<uint32_t> laneWords;
    std::vector<cpu::LaneMask> masks;
    std::vector<MemoryFact> memory;
    std::vector<ResourceWrite> writes;
    std::vector<SharedVariable> shared;
    std::multimap<uint32_t, Link> links;                        ///< by the event that read
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> outputs;  ///< the last event that stored a record's word
    std::vector<std::string> notes;
    bool isComplete = true;  ///< else it ends before the invocation does, and a note says why

    const ir::Module& moduleOf(const Event& event) const { return shaders[event.shader]->module; }
    llvm::ArrayRef<uint32_t> wordsOf(const Event& event) const {
        return llvm::ArrayRef(words).slice(event.firstWord, event.rows);
    }
};

/// The same code with its debug information, where the shader or its PDB has any.
dxil::ShaderPtr withDebugInformation(const dxil::ShaderPtr& shader);

/// It fails if the program never runs the target.
Expected<Trace> record(const run::Program& program, const Target& target, cpu::Options options = {});

}  // namespace dxlens::debug
