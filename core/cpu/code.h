#pragma once

#include "core/cpu/lanes.h"
#include "core/cpu/marks.h"
#include "core/dxil/opcodes.h"
#include "core/rootsig/root_signature.h"
#include "core/scenario/stages.h"

#include <functional>

// An entry point, decoded into flat steps on rows. `Launch::compile` makes it, and a `Wave` runs it.
namespace dxlens::cpu {

class Wave;

/// An instruction of a shader. With linked libraries, that need not be the shader of the entry point.
struct Site {
    const dxil::Shader* shader = nullptr;
    ir::ValueId instruction;
};

/// A value's place in the registers.
struct Operand {
    Row row = 0;
    uint32_t rows = 0;
    uint8_t bits = 0;  ///< of a scalar, of a vector's elements or of a struct's first member; 0 for a pointer
    bool isFloat = false;
    bool isUndefined = false;
    std::optional<uint32_t> constant;  ///< the first row, where it is known before the run
    uint32_t pointeeBytes = 0;         ///< of a pointer
    uint32_t shape = 0;                ///< of a resource handle: a position in `Code::shapes`

    /// Of one scalar, where all have `bits`.
    uint32_t rowsEach() const { return bits == 64 ? 2 : 1; }
    uint32_t elementCount() const { return rows / rowsEach(); }
    Operand element(uint32_t index) const {
        Operand part = *this;
        part.row += index * rowsEach();
        part.rows = rowsEach();
        part.constant = index == 0 ? constant : std::nullopt;
        return part;
    }
};

/// A `dx.op` call, with its operands numbered as in the IR: 0 is the opcode.
struct Call {
    const dxil::OpInfo* info = nullptr;
    Site site;
    Operand result;
    llvm::SmallVector<Operand, 0> operands;
    uint32_t usedMembers = ~0U;  ///< a bit for each member of the result that the code looks at

    dxil::DxOp op() const { return info->op; }
    const Operand& operator[](size_t position) const { return operands[position]; }
    /// The op must have such an operand.
    const Operand& operator[](dxil::OpRole role) const { return operands[info->positionOf(role)]; }
    llvm::ArrayRef<Operand> range(dxil::OpRole first, size_t count) const {
        return llvm::ArrayRef(operands).slice(info->positionOf(first), count);
    }
};

/// Consecutive descriptors of `Resources`.
struct DescriptorRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

struct CompileOptions {
    /// In place of the entry point's own, for a hull shader's patch-constant function.
    ir::FunctionId function;
    /// Where static samplers are looked for, besides the shader's own root signature. A local one wins over `bind`.
    std::vector<const rootsig::RootSignature*> signatures;
    /// Whether a resource comes from a local root argument, and so from `Host::localDescriptor`.
    std::function<bool(const dxil::Shader&, const dxil::Resource&)> isLocal;
};

/// How the sanitizer's marks pass through a step.
enum class Flow : uint8_t {
    None,     ///< there is no result, or the step sees to its marks itself
    Call,     ///< likewise, once those of the call's result have been cleared
    Copy,     ///< row for row
    Assign,   ///< likewise, in the active lanes
    Integer,  ///< from all inputs; the bits of a NaN are just bits
    And,      ///< likewise, but an unmarked 0 decides alone
    Or,       ///< likewise for all ones
    Pick,     ///< a minimum or maximum, which drops what came of a NaN or an infinity if it takes the other input
    Float,    ///< a result that is not finite is marked, and a finite one ends that mark
    Compare,  ///< of floats
    Convert,  ///< from a float to an integer
    Select,
};

struct Step;
using Kernel = void (*)(Wave&, const Step&);

/// One operation on all lanes. Those without side effects also run for inactive lanes, whose results nothing reads.
struct Step {
    Kernel kernel = nullptr;
    Row result = 0;
    std::array<Row, 4> inputs{};
    uint32_t detail = 0;  ///< the kernel's own: a mask, a count, or a position in one of the code's tables
    Flow flow = Flow::None;
    uint8_t inputCount = 0;
    uint8_t inputBits = 32;  ///< of the last input
    uint8_t resultBits = 32;
};

/// What observers are told about a step.
struct StepInfo {
    Site site;
    bool endsInstruction = false;
    Operand result;  ///< of the whole instruction, where it ends
    llvm::SmallVector<Operand, 0> operands;
    uint8_t callDepth = 0;
};

/// A way out of a block. Its steps give the phis their values.
struct Edge {
    uint32_t target = 0;
    uint32_t firstStep = 0;
    uint32_t endStep = 0;
    uint32_t caseLow = 0;  ///< the value that takes a switch there
    uint32_t caseHigh = 0;
};

/// Blocks are in an order in which every edge leads forward, but for that of a `Repeat` block, which ends each loop.
/// A wave always runs the first block at which lanes wait, so lanes meet again as early as they can. Called
/// functions are inlined.
struct Block {
    enum class Exit : uint8_t {
        Jump,
        Branch,   ///< edge 0 if `condition`, else edge 1
        Switch,   ///< edge 0 is the default
        Repeat,   ///< back to the head of the loop
        Barrier,  ///< waits for the group, and then takes edge 0
        Return,
    };
    Exit exit = Exit::Return;
    uint32_t firstStep = 0;
    uint32_t endStep = 0;
    Operand condition;
    llvm::SmallVector<Edge, 2> edges;
    uint32_t exitStep = 0;  ///< stands for the exit in messages; it is never run
    bool ordersGroupMemory = false;
    bool ordersDeviceMemory = false;
    const dxil::Shader* shader = nullptr;
    ir::BlockId source;  ///< none for a block that the decoder added or split off
};

/// A global, an `alloca`, or what a parameter of the entry point points to.
struct Variable {
    enum class Kind : uint8_t { Local, Static, Constant, Shared, Parameter };
    Kind kind = Kind::Local;
    std::string name;
    Site declaration;
    uint32_t bytes = 0;
    uint32_t offset = 0;           ///< in a lane's memory, or in the group's
    std::vector<uint8_t> initial;  ///< of a constant
};

/// One scalar of a value in memory.
struct MemoryPart {
    uint32_t offset = 0;
    uint32_t bytes = 0;
};

/// One index of a GetElementPtr.
struct IndexTerm {
    uint32_t stride = 0;
    uint32_t count = 0;  ///< 0 where the type sets no bound

    /// An index past the bound gives an offset that lies in no region, and stays so whatever is added.
    uint32_t offsetFrom(uint32_t base, uint32_t index) const {
        constexpr uint32_t kWild = ~0U;
        const int64_t offset = base + int64_t{static_cast<int32_t>(index)} * stride;
        const bool isWild = base == kWild || offset < 0 || offset > kWild || (count != 0 && index >= count);
        return isWild ? kWild : static_cast<uint32_t>(offset);
    }
};

/// Where the handles for a declared resource come from.
struct ResourceBinding {
    const dxil::Shader* shader = nullptr;
    const dxil::Resource* resource = nullptr;  ///< null for a heap
    bool isLocal = false;
    bool isNonUniform = false;
    DescriptorRange range;
};

/// How a handle's descriptor, which is its first row, is read.
struct HandleShape {
    dxil::ResourceShape shape;
    bool isWide = false;     ///< a texture or typed buffer whose components have 64 bits
    bool mayBeWide = false;  ///< from a heap, where only the data tells
    std::string name;        ///< for messages
    friend bool operator==(const HandleShape&, const HandleShape&) = default;
};

struct Code {
    scenario::StageCode stage;
    uint32_t lanes = kDefaultLanes;
    uint32_t firstSite = 0;     ///< that of step 0 in a `Mark`
    bool isPatchPhase = false;  ///< it is a hull shader's patch-constant function
    bool announcesInstructions = false;
    bool usesQuads = false;
    bool hasMinimumPrecision = false;  ///< 16-bit values take 32 bits in buffers
    bool waveOpsIncludeHelpers = false;
    /// Whether it has barriers that do not wait for the group, and so may rely on a wave's running in step.
    bool fencesGroupMemory = false;
    bool fencesDeviceMemory = false;

    std::vector<Step> steps;
    std::vector<StepInfo> infos;  ///< parallel to `steps`
    std::vector<Block> blocks;    ///< the entry first
    uint32_t rowCount = 0;
    std::vector<std::pair<Row, uint32_t>> constants;
    std::vector<Operand> undefined;
    /// The first rows and the counts of results that inactive lanes do not get. `start` clears them, so that such lanes
    /// hold nothing of an earlier wave.
    std::vector<std::pair<Row, uint32_t>> masked;
    std::vector<Step> preamble;  ///< computes from constants alone, so a wave runs it once in its life

    std::vector<Variable> variables;  ///< variable i is a wave's region i + 1
    std::vector<uint8_t> laneImage;   ///< a lane's memory at the start
    std::vector<Mark> laneMarks;
    uint32_t sharedBytes = 0;
    std::vector<uint32_t> parameters;  ///< the region of each parameter of the entry point

    std::vector<Call> calls;
    std::vector<llvm::SmallVector<MemoryPart, 1>> layouts;
    std::vector<IndexTerm> terms;
    std::vector<ResourceBinding> bindings;
    std::vector<HandleShape> shapes;  ///< 0 is that of a handle without one
};

/// "fdiv" or "Rsqrt".
std::string operationAt(Site site);
/// As `dxlens debug --at` takes them.
std::vector<double> numbersOf(dxil::Stage stage, const Invocation& invocation);

}  // namespace dxlens::cpu
