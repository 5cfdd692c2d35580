#pragma once

#include "core/debug/assigned.h"
#include "core/debug/trace.h"
#include "core/debug/types.h"
#include "core/dxil/source_map.h"
#include "core/ir/printer.h"

namespace dxlens::debug {

/// A position in a trace: that event is about to run, and all before it have. One past the last is the end.
using Cursor = uint32_t;

/// Where the invocation enters a line, or without debug information an instruction.
struct Stop {
    Cursor cursor = 0;
    uint32_t depth = 0;     ///< of calls, inlined ones and a ray's shaders included
    bool isReturn = false;  ///< to a line that it had entered before a call
};

enum class Move : uint8_t { Into, Over, Out };

struct Variable {
    std::string name;
    const VariableType* type = nullptr;
    std::vector<std::optional<scenario::Number>> values;  ///< by component; nothing where it is not known
    std::vector<uint32_t> sources;                        ///< the event that gave each its value, or kNone
    bool isAssigned = false;                              ///< or else nothing has been said of it yet

    /// "(1, 0.5, ?)", "optimized away".
    std::string valueText() const;
};

struct CallLevel {
    std::string function;
    dxil::SourceLine line;
    std::string record;
};

/// Reads a trace in the terms of its HLSL. stops.cpp has its lines, and variables.cpp its values.
class Session {
public:
    explicit Session(Trace recorded);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    const Trace trace;

    Cursor end() const { return static_cast<Cursor>(trace.events.size()); }
    /// Past the end, the last.
    const Event& eventAt(Cursor cursor) const { return trace.events[std::min(cursor, end() - 1)]; }
    bool hasSources() const { return hasSources_; }
    const dxil::SourceMap& sourcesOf(const Event& event) const { return sources_[event.shader]; }
    dxil::SourceLine lineOf(const Event& event) const {
        return dxil::sourceLineOf(sourcesOf(event), event.instruction);
    }
    const ir::Printer& printerOf(const Event& event) const { return *printers_[event.shader]; }
    /// An `llvm.dbg` call or a function's argument, which is no instruction of the shader.
    bool isAnnotation(const Event& event) const;

    const std::vector<Stop>& stops() const { return stops_; }
    /// The stop that a cursor lies in.
    const Stop& stopAt(Cursor cursor) const;
    /// Forwards it ends at `end`, and backwards at the first stop.
    Cursor step(Cursor from, Move move, bool isBackwards) const;
    Cursor stepInstruction(Cursor from, bool isBackwards) const;
    /// To the next stop that `isBreak`.
    Cursor resume(Cursor from, bool isBackwards, llvm::function_ref<bool(const dxil::SourceLine&)> isBreak) const;
    /// The innermost first.
    std::vector<CallLevel> stackAt(Cursor cursor) const;

    /// Those in scope, in the order of their declarations.
    std::vector<Variable> variablesAt(Cursor cursor) const;
    /// For each line of the cursor's file that has run, what it last assigned: "total = 24".
    std::map<uint32_t, std::string> lineValuesAt(Cursor cursor) const;
    /// The variable, or its component, that an event's value was given to; empty if none.
    std::string nameOfValue(uint32_t event) const;
    /// The event that made the value which `user` takes as `value`; kNone for a constant.
    uint32_t definitionOf(uint32_t user, ir::ValueId value) const;
    /// The last that is known of a word before `cursor`; null if nothing is.
    const MemoryFact* memoryAt(Address address, Cursor cursor, bool wantsStore = false) const;
    /// "3.5", "(1, 2)"; empty for a pointer or no value. `lane` is another one of the wave.
    std::string valueText(const Event& event, std::optional<uint32_t> lane = {}) const;

    /// Every assignment to a scalar of a variable, in order, as its name and its event.
    struct Assignment {
        uint32_t event = 0;
        uint32_t variable = 0;
    };
    const std::vector<Assignment>& assignments() const { return assignments_; }
    std::string nameOf(const Assignment& assignment) const;

private:
    /// A variable of one inlined call in one activation.
    struct Declared {
        uint32_t activation = 0;
        uint16_t shader = 0;
        ir::MetadataId node;
        ir::MetadataId inlinedAt;
        const VariableType* type = nullptr;
        std::vector<uint32_t> events;
    };
    /// An instruction that stands at the `=` of an assignment to a part of a variable, and each time that it ran.
    struct PartWrite {
        Assigned assigned;
        ir::MetadataId inlinedAt;
        const std::vector<uint32_t>* events = nullptr;
    };

    void findStops();
    void findVariables();
    /// The last call before `cursor` whose shaders may have changed the variable as their payload; else 0.
    uint32_t lastPassing(const Declared& declared, Cursor cursor) const;
    void findPartWrites();
    /// Drops the values that an assignment has replaced, of which the debug information says nothing.
    void dropStale(Variable& variable, const Declared& declared, Cursor cursor) const;
    /// Whether no annotation before this one gave a part of what it covers another value.
    bool isFirstValue(const Declared& declared, uint32_t annotation) const;
    Variable read(const Declared& declared, Cursor cursor) const;
    void readValue(Variable& variable, uint32_t event) const;
    void readMemory(Variable& variable, uint32_t event, Cursor cursor) const;

    std::vector<dxil::SourceMap> sources_;
    std::vector<std::optional<ir::Printer>> printers_;
    bool hasSources_ = false;
    std::vector<Stop> stops_;
    std::map<std::pair<uint16_t, ir::MetadataId>, VariableType> types_;  ///< of every variable of the shaders that ran
    std::vector<Declared> declared_;
    std::vector<Assignment> assignments_;
    std::multimap<std::pair<uint32_t, std::string>, PartWrite> partWrites_;  ///< by activation and name
    std::vector<uint32_t> shaderCalls_;                                      ///< the pending events
    llvm::DenseMap<uint32_t, uint32_t> namings_;  ///< the first assignment of each event's value
    llvm::DenseMap<std::pair<uint64_t, ir::ValueId>, std::vector<uint32_t>>
        runs_;  ///< of each instruction, by activation and shader
    llvm::DenseMap<Address, std::vector<uint32_t>> facts_;
};

}  // namespace dxlens::debug
