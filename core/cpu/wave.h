#pragma once

#include "core/cpu/code.h"
#include "core/cpu/marks.h"
#include "core/run/faults.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <memory>
#include <span>

namespace dxlens::cpu {

class Group;
class Launch;
class Observer;
class Worker;
struct Access;
struct Descriptor;

/// The stage around a wave. It runs the opcodes that depend on it: signatures, system values, emitting, mesh
/// output, ray tracing, hit objects and nodes. The interpreter has the thread IDs of a `Group`, Discard and
/// IsHelperLane.
class Host {
public:
    virtual ~Host() = default;
    /// For the lanes in `wave.active()`. The marks of the result are clear beforehand. It may run other waves.
    virtual void call(Wave& wave, const Call& call) = 0;
    /// The descriptor of an element of a resource that `CompileOptions::isLocal`; 0 is the null descriptor.
    virtual uint32_t localDescriptor(Wave& /*wave*/, const ResourceBinding& /*binding*/, uint32_t /*element*/,
                                     uint32_t /*lane*/) {
        return 0;
    }
    /// Where the lane's shader record lies in its table.
    virtual uint32_t recordOffset(Wave& /*wave*/, uint32_t /*lane*/) { return 0; }
    /// The wave starts again, so whatever was kept for its lanes can go.
    virtual void reset() {}
};

/// Memory that pointers lead into. A pointer's two rows are the number of a region and an offset in it.
struct Region {
    uint8_t* bytes = nullptr;
    uint32_t size = 0;
    uint32_t laneStride = 0;  ///< in bytes; 0 if all lanes see the same memory
    /// One for every two bytes, or null. The sanitizer keeps them; fill them with kNeverWritten at first.
    Mark* marks = nullptr;
    Access* accesses = nullptr;  ///< of group memory, for finding races
    bool isReadOnly = false;
    std::string_view name;
};

/// Some bytes of one lane's memory, with their marks if the run is sanitized.
struct Memory {
    std::span<uint8_t> bytes;
    std::span<Mark> marks;
};
/// As much as both have.
void copyMemory(Memory target, Memory source);

/// The registers and private memory of one wave of one `Code`. Making one allocates, so keep it and `start` it again.
///
///     wave.invocations[lane] = ...;  wave.start(lanes);  wave.run();
class Wave {
public:
    Wave(Worker& worker, const Code& code, Host& host, Group* group = nullptr);
    Wave(const Wave&) = delete;
    Wave& operator=(const Wave&) = delete;
    ~Wave();

    /// Set them before `start`. The shaders that a ray runs have the invocation of its ray generation shader.
    PerLane<Invocation> invocations{};

    /// `helpers`, which are among `lanes`, write nothing and raise no faults. Lanes 4n to 4n + 3 are a quad: top left,
    /// top right, bottom left, bottom right.
    void start(LaneMask lanes, LaneMask helpers = {});
    /// To the end, or until the run is stopped. False if it waits at a barrier, which only a wave of a `Group` does.
    bool run();

    // For hosts and kernels

    const Code& code() const { return code_; }
    Worker& worker() const { return worker_; }
    Launch& launch() const { return launch_; }
    Host& host() const { return host_; }
    Group* group() const { return group_; }
    uint32_t laneCount() const { return laneCount_; }
    LaneMask started() const { return started_; }
    /// The lanes that run the current step, with helpers.
    LaneMask active() const { return active_; }
    /// After the run, these are the helpers that it started with and the lanes that were discarded.
    LaneMask helpers() const { return helpers_; }
    /// The active lanes whose writes count.
    LaneMask live() const { return active_.without(helpers_); }
    void demote(LaneMask lanes);
    /// Ends these invocations at once, even inside a function: for IgnoreHit, or a ReportHit that ends the search.
    void retire(LaneMask lanes);

    uint32_t* words(Row row) { return words_.data() + size_t{row} * laneCount_; }
    const uint32_t* words(Row row) const { return words_.data() + size_t{row} * laneCount_; }
    uint32_t word(const Operand& operand, uint32_t lane) const { return words(operand.row)[lane]; }
    /// Of a scalar of any width.
    uint64_t bits(const Operand& operand, uint32_t lane) const {
        return word(operand, lane) | (operand.bits == 64 ? uint64_t{words(operand.row + 1)[lane]} << 32 : 0);
    }
    void setBits(const Operand& operand, uint32_t lane, uint64_t value);
    /// Of a half or a float.
    float number(const Operand& operand, uint32_t lane) const;
    void setWord(const Operand& operand, uint32_t lane, uint32_t value) { words(operand.row)[lane] = value; }
    /// Rounds for a half.
    void setNumber(const Operand& operand, uint32_t lane, float value);
    /// The same word for every lane.
    void fill(Row row, uint32_t value) { std::fill_n(words(row), laneCount_, value); }
    const Descriptor& descriptor(const Operand& handle, uint32_t lane) const;

    /// What a pointer points to; `pointer.pointeeBytes` of it, or less where its region ends.
    Memory memory(const Operand& pointer, uint32_t lane);
    /// What a parameter of the entry point points to, such as the payload. Fill it after `start`, when it is zero and
    /// unmarked, and read it back after `run`.
    Memory parameter(size_t position, uint32_t lane);
    /// Makes the host's own memory, such as a node's record or a mesh payload, reachable until the next `start`.
    uint32_t addRegion(const Region& region);
    void setPointer(const Operand& pointer, uint32_t lane, uint32_t region, uint32_t offset = 0);
    /// An empty one for a number that names none.
    const Region& region(uint32_t number) const { return regions_[number < regions_.size() ? number : 0]; }

    /// Stops the whole run with this error, which gets the current place in front.
    void fail(std::string_view message);
    /// The instruction that is running.
    Site site() const { return info().site; }
    const StepInfo& info() const { return code_.infos[step_]; }

    // For the sanitizer. All but `marks` may be called in any run.

    bool isSanitized() const { return !marks_.empty(); }
    /// Only in a sanitized run.
    Mark* marks(Row row) { return marks_.data() + size_t{row} * laneCount_; }
    Mark mark(const Operand& operand, uint32_t lane) const {
        return isSanitized() ? marks_[size_t{operand.row} * laneCount_ + lane] : 0;
    }
    /// kNeverWritten gets the current instruction as its place.
    void setMark(const Operand& operand, uint32_t lane, Mark mark) {
        if (isSanitized())
            marks(operand.row)[lane] = placed(mark, lane);
    }
    Mark placed(Mark mark, uint32_t lane) {
        return mark == kNeverWritten ? newMark(MarkKind::Uninitialized, lane) : mark;
    }
    /// A mark whose place is the current instruction.
    Mark newMark(MarkKind kind, uint32_t lane);
    /// Raises the fault of a mark that is not 0, unless the lane is a helper.
    void report(Mark mark, Sink sink, uint32_t lane);
    /// Raises the fault of each live lane in which the operand is marked.
    void check(const Operand& operand, Sink sink);
    /// A fault of the current instruction. `message` is a sentence, and is asked for only the first time.
    void raise(run::FaultKind kind, uint32_t lane, llvm::function_ref<std::string()> message);
    /// Of the current instruction, for `Worker::raise` when a fault shows only later.
    uint32_t siteNumber() const { return code_.firstSite + step_; }

    // For the interpreter's own use

    Host& queryHost();
    /// All ones for each active lane, and 0 for the others.
    const uint32_t* activeWords();
    /// The barrier at which `run` stopped; `active` are the lanes that reached it.
    const Block& barrier() const { return code_.blocks[position_]; }
    /// Whether it has seen the result of an atomic on a UAV, through which other groups may have handed it data.
    bool hasAcquired = false;
    /// The barriers that it has passed which wait for no other wave.
    uint16_t groupFences = 0;
    uint16_t deviceFences = 0;
    uint32_t firstThread = 0;  ///< in its group

private:
    void makeRegions();
    void resetVariables();
    void runSteps(uint32_t first, uint32_t end);
    void runWatchedSteps(uint32_t first, uint32_t end);
    void take(const Edge& edge, LaneMask lanes);
    void branch(const Block& block);
    void select(const Block& block);
    bool repeat(const Block& block);
    Memory memoryAt(uint32_t number, uint32_t offset, uint32_t bytes, uint32_t lane);

    Worker& worker_;
    Launch& launch_;
    const Code& code_;
    Host& host_;
    Group* group_;
    Observer* observer_;
    uint32_t laneCount_;
    bool isWatched_;
    std::unique_ptr<Host> queryHost_;

    std::vector<uint32_t> words_;
    std::vector<Mark> marks_;
    std::vector<uint8_t> memory_;
    std::vector<Mark> memoryMarks_;
    std::vector<Region> regions_;

    LaneMask started_;
    LaneMask active_;
    LaneMask helpers_;
    LaneMask retired_;
    LaneMask expanded_;  ///< the mask that `activeWords_` holds
    PerLane<uint32_t> activeWords_{};
    std::vector<LaneMask> waiting_;  ///< by block
    std::vector<uint64_t> rounds_;   ///< by `Repeat` block, since the wave started
    uint32_t position_ = 0;          ///< the block that runs
    uint32_t step_ = 0;
    uint32_t repeats_ = 0;
    bool isAtBarrier_ = false;
};

/// Gives the result of a step that has just run its marks.
void passMarks(Wave& wave, const Step& step);

}  // namespace dxlens::cpu
