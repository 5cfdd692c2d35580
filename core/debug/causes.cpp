#include "core/debug/causes.h"

#include "core/dxil/calls.h"
#include "core/dxil/constant_buffers.h"
#include "core/dxil/handles.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/signature_access.h"

#include "core/debug/store_order.h"
#include <llvm/ADT/DenseSet.h>

namespace dxlens::debug {
namespace {

using dxil::OpRole;

/// Of the constant, or of the event that made the operand.
std::string operandText(const Session& session, uint32_t user, ir::ValueId operand) {
    const ir::Module& module = session.trace.moduleOf(session.trace.events[user]);
    if (const uint32_t definition = session.definitionOf(user, operand); definition != kNone)
        return session.valueText(session.trace.events[definition]);
    if (const std::optional<double> number = module.floatOf(operand))
        return toText(*number,
                      module.typeOf(operand).bits == 64 ? scenario::ScalarType::F64 : scenario::ScalarType::F32);
    return module.integerOf(operand) ? text("{}", *module.signedIntegerOf(operand)) : "undefined";
}

std::optional<uint64_t> operandNumber(const Session& session, uint32_t user, ir::ValueId operand) {
    const uint32_t definition = session.definitionOf(user, operand);
    if (definition == kNone || session.trace.events[definition].rows == 0)
        return session.trace.moduleOf(session.trace.events[user]).integerOf(operand);
    return session.trace.wordsOf(session.trace.events[definition])[0];
}

std::string resourceName(const dxil::Shader& shader, ir::ValueId handle) {
    const dxil::HandleInfo info = dxil::resolveHandle(shader, handle);
    const bool isDeclared = info.sources.size() == 1 && info.sources[0].kind == dxil::HandleSource::Kind::Declared;
    return isDeclared   ? shader.resources[info.sources[0].resource].displayName()
           : info.shape ? "a " + info.shape->hlslName()
                        : "a resource";
}

std::string elementName(const Session& session, uint32_t index, const dxil::OpCall& call) {
    const dxil::EntryPoint& entry = *session.trace.activations[session.trace.events[index].activation].entry;
    const dxil::Signature& signature = entry.signature(
        dxil::signatureAccess(session.trace.moduleOf(session.trace.events[index]), call.id(), entry.stage)->signature);
    const uint64_t id = call.constant(OpRole::Element).value_or(0);
    const uint64_t row = operandNumber(session, index, call[OpRole::Row]).value_or(0);
    if (id >= signature.size())
        return std::string(call.info().name);
    const dxil::SignatureElement& element = signature[id];
    const uint32_t number = row < element.indices.size() ? element.indices[row] : 0;
    return text("{}{}{}", element.semantic, number == 0 && element.rows == 1 ? "" : text("{}", number),
                element.cols == 1 ? "" : text(".{}", "xyzw"[call.constant(OpRole::Column).value_or(0) % 4]));
}

std::string constantName(const Session& session, uint32_t index, const dxil::ConstantRead& read) {
    const dxil::Shader& shader = *session.trace.shaders[session.trace.events[index].shader];
    const uint64_t offset =
        operandNumber(session, index, read.load.address).value_or(0) * read.load.addressUnit + read.offsetInLoad;
    const std::string name = resourceName(shader, read.load.handle);
    for (const dxil::ConstantBuffer& buffer : dxil::constantBuffers(shader)) {
        const dxil::BufferField* field = buffer.fieldAt(static_cast<uint32_t>(offset));
        if (field && shader.resources[buffer.resource].displayName() == name)
            return text("{}.{}{}", name, field->name,
                        field->components == 1
                            ? ""
                            : text(".{}", "xyzw"[(offset - field->offset) / read.load.scalarBytes % 4]));
    }
    return text("{} at byte {}", name, offset);
}

/// Empty unless the value comes from outside the invocation.
std::string outerName(const Session& session, uint32_t index) {
    const Event& event = session.trace.events[index];
    const dxil::Shader& shader = *session.trace.shaders[event.shader];
    if (const std::optional<dxil::ConstantRead> read = dxil::constantRead(shader, event.instruction))
        return constantName(session, index, *read);
    const dxil::OpCall call(shader.module, event.instruction);
    if (call.is(dxil::OpFamily::Signature))
        return elementName(session, index, call);
    if (call.has(OpRole::Resource) && (call.has(dxil::kReadsResource) || call.has(dxil::kWritesResource))) {
        const std::string name = resourceName(shader, call[OpRole::Resource]);
        return call.has(OpRole::Address) ? text("{}[{}]", name, operandText(session, index, call[OpRole::Address]))
                                         : text("{} of {}", call.info().name, name);
    }
    if (call.is(dxil::OpFamily::SystemValue) || call.is(dxil::OpFamily::RayTracing) ||
        call.is(dxil::OpFamily::RayQuery))
        return text("{}{}", call.info().name,
                    call.constant(OpRole::Component) ? text(".{}", "xyzw"[*call.constant(OpRole::Component) % 4]) : "");
    return "";
}

class CauseFinder {
public:
    explicit CauseFinder(const Session& session) : session_(session), trace_(session.trace) {}

    std::vector<Cause> find(uint32_t event) && {
        constexpr size_t kMostCauses = 64;
        // An assignment stands for the value that it names.
        const Event& own = trace_.events[event];
        const ir::Module& module = trace_.moduleOf(own);
        if (session_.isAnnotation(own) && module[own.instruction].isInstruction()) {
            const ir::MetadataId node{static_cast<uint32_t>(module[module[own.instruction].operands[0]].bits)};
            event = session_.definitionOf(event, dxil::MetadataView(module, node).value());
            if (event == kNone)
                return {};
            if (!outerName(session_, event).empty())
                return {describeOuter(event)};
        }
        expand(event);
        for (size_t next = 0; next < pending_.size() && causes_.size() < kMostCauses; ++next)
            visit(pending_[next]);
        return std::move(causes_);
    }

private:
    void add(uint32_t event) {
        if (event != kNone && seen_.insert(event).second)
            pending_.push_back(event);
    }

    Cause describeOuter(uint32_t event) const {
        Cause cause = describe(session_, event);
        cause.label = outerName(session_, event);
        return cause;
    }

    void visit(uint32_t event) {
        const Event& own = trace_.events[event];
        const bool isShown = !session_.nameOfValue(event).empty() || !outerName(session_, event).empty() ||
                             session_.sourcesOf(own).empty();
        if (isShown && own.bits != 0 && !trace_.moduleOf(own)[own.instruction].is(ir::Op::Phi))
            causes_.push_back(describe(session_, event));
        else
            expand(event);
    }

    /// A phi's value is that of the way that was taken. It came from the block of the last terminator.
    void expandPhi(uint32_t event, const ir::Value& phi) {
        const ir::Module& module = trace_.moduleOf(trace_.events[event]);
        uint32_t last = event;
        while (last > 0 && !isTerminator(trace_.moduleOf(trace_.events[last])[trace_.events[last].instruction].op))
            --last;
        const auto* taken = llvm::find(phi.targets, module[trace_.events[last].instruction].block);
        if (taken != phi.targets.end())
            add(session_.definitionOf(last, phi.operands[taken - phi.targets.begin()]));
    }

    void expandLoad(uint32_t event) {
        bool isNamed = trace_.links.contains(event);
        for (const MemoryFact& fact : std::ranges::equal_range(trace_.memory, event, {}, &MemoryFact::event)) {
            const MemoryFact* store =
                fact.kind == MemoryFact::Kind::Loaded ? session_.memoryAt(fact.address, event, true) : nullptr;
            if (store && store->kind == MemoryFact::Kind::Stored)
                add(store->event);
            else if (!store && fact.kind == MemoryFact::Kind::Loaded && !std::exchange(isNamed, true))
                causes_.push_back({"memory that the shader was given", session_.valueText(trace_.events[event]),
                                   describe(session_, event).place});
        }
    }

    void expand(uint32_t event) {
        const Event& own = trace_.events[event];
        const dxil::Shader& shader = *trace_.shaders[own.shader];
        const ir::Value& value = shader.module[own.instruction];
        for (const auto& [reader, link] : llvm::make_range(trace_.links.equal_range(event)))
            causes_.push_back({link.output ? "what the stage before put out" : "what another thread stored",
                               link.weight == 1 ? "" : text("weight {:.3g}", link.weight), link.target.label(), kNone,
                               link});
        if (value.is(ir::Op::Phi))
            return expandPhi(event, value);
        if (value.is(ir::Op::Load))
            return expandLoad(event);
        if (value.is(ir::Op::Select) && shader.module.typeOf(value.operands[0]).isScalar()) {
            add(session_.definitionOf(event,
                                      value.operands[operandNumber(session_, event, value.operands[0]) == 0U ? 2 : 1]));
            return add(session_.definitionOf(event, value.operands[0]));
        }
        // A function's result is what its last instruction returned.
        if (value.is(ir::Op::Call) && event > 0 && trace_.events[event - 1].callDepth > own.callDepth &&
            trace_.events[event - 1].activation == own.activation)
            return add(event - 1);
        for (const ir::ValueId operand :
             llvm::ArrayRef(value.operands).take_front(value.is(ir::Op::Store) ? 1 : value.operands.size()))
            if (const uint32_t definition = session_.definitionOf(event, operand);
                definition != kNone && trace_.events[definition].bits != 0 && !dxil::constantLoad(shader, operand))
                add(definition);
    }

    const Session& session_;
    const Trace& trace_;
    std::vector<uint32_t> pending_;
    llvm::DenseSet<uint32_t> seen_;
    std::vector<Cause> causes_;
};

struct Observation {
    enum class Kind : uint8_t { Variable, Input, Effect };
    uint32_t event = 0;
    std::string name;
    std::string value;
    Kind kind = Kind::Variable;
    std::string place;  ///< of a store, within what `name` names
};

/// Those that are defined, with commas between them.
std::string operandsText(const Session& session, uint32_t event, llvm::ArrayRef<ir::ValueId> operands) {
    std::string list;
    for (const ir::ValueId operand : operands)
        if (const std::string number = operandText(session, event, operand); !number.empty() && number != "undefined")
            list += (list.empty() ? "" : ",") + number;
    return list;
}

/// The index that picks a handle out of an array or a heap; empty for a declared resource's first or only descriptor.
std::string indexOfHandle(const Session& session, uint32_t event, ir::ValueId handle) {
    constexpr int kMostSteps = 8;
    const dxil::Shader& shader = *session.trace.shaders[session.trace.events[event].shader];
    const auto sources = dxil::resolveHandle(shader, handle).sources;
    const bool isDeclared = sources.size() == 1 && sources[0].kind == dxil::HandleSource::Kind::Declared;
    const auto unlessFirst = [&](const std::string& index, uint32_t first) {
        return isDeclared && index == std::to_string(first) ? "" : index;
    };
    for (int step = 0; step < kMostSteps; ++step) {
        if (const uint32_t definition = session.definitionOf(event, handle); definition != kNone)
            event = definition;
        const ir::Value& value = shader.module[handle];
        const dxil::OpCall call(shader.module, handle);
        if (call.has(OpRole::Index))
            return unlessFirst(operandText(session, event, call[OpRole::Index]),
                               isDeclared ? shader.resources[sources[0].resource].lowerBound : 0);
        if (value.op == ir::Op::GetElementPtr)
            return unlessFirst(operandsText(session, event, llvm::ArrayRef(value.operands).drop_front(2)), 0);
        if (!call.has(OpRole::Source) && !value.is(ir::Op::Load))
            break;
        handle = call ? call[OpRole::Source] : value.operands[0];
    }
    return "";
}

/// What `outerName` leaves out of where a call writes.
std::string placeOfStore(const Session& session, uint32_t event, const dxil::OpCall& call) {
    std::string place;
    const auto add = [&](std::string_view words, const std::string& numbers) {
        place += numbers.empty() ? "" : text(" {} {}", words, numbers);
    };
    const auto operandsFrom = [&](OpRole first, size_t count, size_t skipped = 0) {
        return call.has(first) ? operandsText(session, event, call.range(first, count).drop_front(skipped)) : "";
    };
    add("at",
        call.is(dxil::OpFamily::Atomic) ? operandsFrom(OpRole::Address, 3, 1) : operandsFrom(OpRole::Coordinates, 3));
    if (const std::string byte = operandsFrom(OpRole::ElementOffset, 1);
        byte != "0" && !call.is(dxil::OpFamily::Atomic))
        add("at byte", byte);
    add("in sample", operandsFrom(OpRole::Sample, 1));
    add("for vertex or primitive", operandsFrom(OpRole::Vertex, 1));
    add("for primitive", operandsFrom(OpRole::Primitive, 1));
    if (call.has(OpRole::Resource))
        add("through descriptor", indexOfHandle(session, event, call[OpRole::Resource]));
    return place;
}

/// Empty for a plain store.
std::string mannerOfStore(const Session& session, uint32_t event, const dxil::OpCall& call) {
    constexpr std::string_view kAtomics[] = {"add", "and", "or", "xor", "min", "max", "umin", "umax", "exchange"};
    if (call.has(OpRole::Comparand))
        return " in place of " + operandText(session, event, call[OpRole::Comparand]);
    const std::optional<uint64_t> operation = call.constant(OpRole::Operation);
    return operation ? text(" by an atomic {}", kAtomics[*operation % std::size(kAtomics)]) : "";
}

std::vector<Observation> observationsOf(const Session& session, Change change) {
    std::vector<Observation> observations;
    for (const Session::Assignment& assignment : session.assignments())
        observations.push_back(
            {assignment.event, session.nameOf(assignment), session.valueText(session.trace.events[assignment.event])});
    for (uint32_t index = 0; index < session.end(); ++index) {
        const Event& event = session.trace.events[index];
        const dxil::OpCall call(session.trace.moduleOf(event), event.instruction);
        if (call && call.info().op == dxil::DxOp::Discard) {
            if (operandText(session, index, call[OpRole::A]) != "0")
                observations.push_back({index, "the discard of the pixel", "done", Observation::Kind::Effect});
        } else if (call.has(dxil::kShapesTopology)) {
            const ir::Value& value = session.trace.moduleOf(event)[event.instruction];
            const std::string numbers = operandsText(session, index, llvm::ArrayRef(value.operands).drop_front());
            observations.push_back({index, std::string(call.info().name), numbers.empty() ? "done" : numbers,
                                    Observation::Kind::Effect, placeOfStore(session, index, call)});
        } else if (call.has(OpRole::Step)) {
            observations.push_back({index, outerName(session, index), operandText(session, index, call[OpRole::Step]),
                                    Observation::Kind::Effect, placeOfStore(session, index, call)});
        } else if (call.has(OpRole::Value)) {
            const uint32_t count =
                call.has(OpRole::Mask) ? std::bit_width(call.constant(OpRole::Mask).value_or(1) & 0xF) : 1;
            for (const auto [position, value] : llvm::enumerate(call.range(OpRole::Value, count)))
                observations.push_back({index,
                                        outerName(session, index) + (count > 1 ? text(".{}", "xyzw"[position]) : ""),
                                        operandText(session, index, value) + mannerOfStore(session, index, call),
                                        Observation::Kind::Effect, placeOfStore(session, index, call)});
        } else if (call.is(dxil::OpFamily::Signature)) {
            const std::string vertex =
                call.has(OpRole::Vertex) ? operandText(session, index, call[OpRole::Vertex]) : "undefined";
            observations.push_back(
                {index,
                 text("the input {}{}", outerName(session, index), vertex == "undefined" ? "" : " of vertex " + vertex),
                 session.valueText(event), Observation::Kind::Input});
        }
    }
    // An edit may reorder stores to different places. After a patch, only those that pair up are compared.
    for (Observation& observation : observations)
        (change == Change::Edit ? observation.name : observation.value) += observation.place;
    std::ranges::stable_sort(observations, {}, &Observation::event);
    return observations;
}

using Turns = std::map<std::string, std::vector<const Observation*>>;

Turns turnsOf(const std::vector<Observation>& observations) {
    Turns turns;
    for (const Observation& observation : observations)
        turns[observation.name].push_back(&observation);
    return turns;
}

/// What `observation` must be compared with; null for nothing. Builds annotate a variable more or less often, so its
/// turns pair up only if they are as many. Otherwise only a value that it never had counts.
const Observation* counterpartOf(const Observation& observation, size_t turn, size_t turnCount,
                                 llvm::ArrayRef<const Observation*> earlier) {
    if (observation.kind != Observation::Kind::Variable || turnCount == earlier.size())
        return turn < earlier.size() ? earlier[turn] : nullptr;
    const bool isKnown =
        llvm::any_of(earlier, [&](const Observation* other) { return other->value == observation.value; });
    return isKnown || earlier.empty() ? nullptr : earlier[std::min(turn, earlier.size() - 1)];
}

std::optional<Divergence> firstAmong(const std::vector<Observation>& before, const std::vector<Observation>& after,
                                     bool wantsVariables, Change change) {
    Turns earlier = turnsOf(before);
    Turns later = turnsOf(after);
    std::map<std::string, size_t> taken;
    const auto mustPair = [&](const Observation& item) {
        return change == Change::Edit && item.kind == Observation::Kind::Effect;
    };
    for (const Observation& now : after) {
        if (now.kind == Observation::Kind::Variable && !wantsVariables)
            continue;
        const Observation* old = counterpartOf(now, taken[now.name]++, later[now.name].size(), earlier[now.name]);
        if (old ? old->value != now.value : mustPair(now))
            return Divergence{now.name, now.event, old ? old->value : "absent", now.value};
    }
    for (const Observation& old : before)
        if (mustPair(old) && taken[old.name]-- == 0)
            return Divergence{old.name, kNone, old.value, "absent"};
    return std::nullopt;
}

/// "Out[0].x = 1, Out[0].y = 2". The observations are in the order of their events.
std::string effectsText(const std::vector<Observation>& observations, uint32_t event) {
    std::string list;
    for (const Observation& item : std::ranges::equal_range(observations, event, {}, &Observation::event))
        if (item.kind == Observation::Kind::Effect)
            list += text("{}{} = {}", list.empty() ? "" : ", ", item.name, item.value);
    return list;
}

std::optional<Divergence> firstMisplacedStore(const Session& before, const std::vector<Observation>& old,
                                              const Session& after, const std::vector<Observation>& now) {
    const auto oldWords = [&](uint32_t event) { return effectsText(old, event); };
    const auto newWords = [&](uint32_t event) { return effectsText(now, event); };
    const std::optional<MisplacedWrite> found =
        firstMisplacedWrite({before.trace.writes, oldWords}, {after.trace.writes, newWords});
    if (!found)
        return std::nullopt;
    const ResourceWrite& write = *found->write;
    const size_t byte = std::max(write.first, found->overtaken ? found->overtaken->first : 0);
    return Divergence{text("the {}store to byte {} of {}", found->overtaken ? "later " : "", byte, write.resource),
                      write.event, found->overtaken ? newWords(found->overtaken->event) : "absent",
                      newWords(write.event)};
}

}  // namespace

Cause describe(const Session& session, uint32_t event) {
    const Event& own = session.trace.events[event];
    const dxil::OpCall call(session.trace.moduleOf(own), own.instruction);
    const ir::Value& value = session.trace.moduleOf(own)[own.instruction];
    const dxil::SourceLine line = session.lineOf(own);
    Cause cause{session.nameOfValue(event), session.valueText(own), line ? text("{}:{}", line.file, line.line) : "",
                event};
    if (const std::string outer = outerName(session, event); !outer.empty())
        cause.label = cause.label.empty() ? outer : text("{}, from {}", cause.label, outer);
    if (call.has(OpRole::Value) || value.is(ir::Op::Store))
        cause.value = operandText(session, event, call ? call[OpRole::Value] : value.operands[0]);
    if (cause.label.empty())
        cause.label = value.is(ir::Op::Store) ? "a store" : session.printerOf(own).operand(own.instruction);
    return cause;
}

std::vector<Cause> causesOf(const Session& session, uint32_t event) {
    return CauseFinder(session).find(event);
}

uint32_t follow(const Session& session, const Link& link) {
    if (link.output) {
        const auto found = session.trace.outputs.find(*link.output);
        return found == session.trace.outputs.end() ? kNone : found->second;
    }
    for (const MemoryFact& fact : llvm::reverse(session.trace.memory))
        if (fact.kind == MemoryFact::Kind::Stored && fact.address == link.address && fact.word == link.word)
            return fact.event;
    return kNone;
}

std::optional<Divergence> firstDifference(const Session& before, const Session& after, Change change) {
    const std::vector<Observation> old = observationsOf(before, change);
    const std::vector<Observation> now = observationsOf(after, change);
    // Variables only say where a difference began.
    std::optional<Divergence> first =
        firstAmong(old, now, false, change) ? firstAmong(old, now, true, change) : std::nullopt;
    if (!first && change == Change::Edit)
        first = firstMisplacedStore(before, old, after, now);
    if (first && first->event == kNone)
        first->event = after.stops().back().cursor;
    return first;
}

}  // namespace dxlens::debug
