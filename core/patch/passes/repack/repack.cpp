#include "core/patch/passes/repack/repack.h"

#include "core/patch/passes/relink.h"
#include "core/patch/passes/repack/joint_layout.h"
#include "core/patch/passes/repack/pruning.h"
#include "core/signature/input_alignment.h"
#include "core/signature/packer.h"
#include "core/signature/validity.h"
#include "core/signature/wording.h"

#include "core/rootsig/embedded.h"
#include <algorithm>
#include <bit>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <set>
#include <utility>

namespace dxlens::patch {
namespace {

using dxil::Shader;
using dxil::Signature;
using dxil::SignatureKind;

/// One signature, or one stream of it, that is laid out anew.
struct Part {
    size_t shader = 0;
    SignatureKind kind = SignatureKind::Input;
    uint32_t stream = 0;

    friend auto operator<=>(const Part&, const Part&) = default;
};

/// Parts whose registers must agree: producers' and then their consumers', or one alone.
struct Task {
    std::vector<Part> parts;
    RowCounts rowsBefore;
};

/// Gathers the elements that wires tie together.
class UnitBuilder {
public:
    /// Those of the next side.
    void addElements(const Signature& elements, signature::Site site, uint32_t stream) {
        std::vector<Node>& nodes = nodes_.emplace_back(elements.size());
        for (uint32_t id = 0; id < elements.size(); ++id)
            if (elements[id].isAllocated() && elements[id].stream == stream)
                nodes[id].shape = shapeOf(elements[id], id, site);
    }

    void addWire(size_t fromSide, size_t toSide, const signature::Wire& wire) {
        const int32_t shift = static_cast<int32_t>(wire.from->row) - static_cast<int32_t>(wire.to.row);
        nodes_[fromSide][wire.from->element].ties.push_back({toSide, wire.to.element, shift});
        nodes_[toSide][wire.to.element].ties.push_back({fromSide, wire.from->element, -shift});
    }

    std::vector<Unit> build() {
        std::vector<Unit> units;
        for (size_t side = 0; side < nodes_.size(); ++side)
            for (uint32_t id = 0; id < nodes_[side].size(); ++id)
                if (nodes_[side][id].shape)
                    units.push_back(takeUnit(side, id));
        return units;
    }

private:
    struct Tie {
        size_t side;
        uint32_t element;
        int32_t rowShift;
    };
    struct Node {
        std::optional<signature::Shape> shape;  ///< until a unit has taken it
        std::vector<Tie> ties;
    };

    Unit takeUnit(size_t side, uint32_t id) {
        Unit unit;
        std::vector<int32_t> rows;
        const auto take = [&](size_t nodeSide, uint32_t element, int32_t row) {
            if (const std::optional<signature::Shape> shape =
                    std::exchange(nodes_[nodeSide][element].shape, std::nullopt)) {
                unit.members.push_back({nodeSide, *shape});
                rows.push_back(row);
            }
        };
        take(side, id, 0);
        for (size_t next = 0; next < unit.members.size(); ++next) {
            const Unit::Member member = unit.members[next];
            for (const Tie& tie : nodes_[member.side][member.shape.element].ties)
                take(tie.side, tie.element, rows[next] + tie.rowShift);
        }
        const int32_t top = std::ranges::min(rows);
        for (size_t index = 0; index < rows.size(); ++index)
            unit.members[index].rowOffset = rows[index] - top;
        return unit;
    }

    std::vector<std::vector<Node>> nodes_;
};

class Repacker {
public:
    Repacker(std::span<Shader> shaders, EditLog& log) : shaders_(shaders), log_(log) {}

    Error repackNet(Net net) {
        for (auto& [pair, link] : net.links) {
            const Shader& consumer = shaders_[pair.consumer];
            link = signature::linkStages(shaders_[pair.producer], consumer);
            DXLENS_TRY(within(consumer.path, requireOnlyMisplacements(shaders_[pair.producer], consumer, link)));
        }
        std::vector<Task> tasks = tasksOf(net);
        for (Task& task : tasks) {
            DXLENS_TRY(requireValid(task));
            task.rowsBefore = rowsOf(task);
        }
        pruneNet(shaders_, net, log_);
        rewire(net);
        for (const Task& task : tasks)
            DXLENS_TRY(within(shaders_[task.parts.back().shader].path, layOut(task, net)));
        rewire(net);
        for (const auto& [pair, link] : net.links)
            if (isMisplacedAnywhere(link))
                return failure(
                    "{}: the two stages group their arrays in ways that no layout satisfies; declare them alike",
                    shaders_[pair.consumer].path);
        return Error::success();
    }

private:
    void rewire(Net& net) const {
        for (auto& [pair, link] : net.links)
            link = signature::linkStages(shaders_[pair.producer], shaders_[pair.consumer], link.stream);
    }

    static bool isMisplacedAnywhere(const signature::Link& link) {
        return std::ranges::any_of(link.wires, signature::isMisplaced, &signature::Wire::state);
    }

    std::vector<Task> tasksOf(const Net& net) const {
        std::map<Part, unsigned> numbers;
        llvm::IntEqClasses classes;
        const auto numberOf = [&](const Part& part) {
            const unsigned number = numbers.try_emplace(part, numbers.size()).first->second;
            classes.grow(static_cast<unsigned>(numbers.size()));
            return number;
        };
        for (const auto& [pair, link] : net.links) {
            const unsigned outputs = numberOf({pair.producer, SignatureKind::Output, link.stream});
            const unsigned inputs = numberOf({pair.consumer, SignatureKind::Input});
            if (link.isByName)
                numberOf({pair.producer, SignatureKind::PatchConstant});
            else
                classes.join(outputs, inputs);
            if (shaders_[pair.consumer].stage == dxil::Stage::Domain) {
                const unsigned constants = numberOf({pair.producer, SignatureKind::PatchConstant});
                classes.join(constants, numberOf({pair.consumer, SignatureKind::PatchConstant}));
            }
        }
        classes.compress();
        std::vector<Task> tasks(classes.getNumClasses());
        for (const bool takesOutputs : {true, false})
            for (const auto& [part, number] : numbers)
                if (isOutput(siteOfPart(part).point) == takesOutputs)
                    tasks[classes[number]].parts.push_back(part);
        return tasks;
    }

    Signature& elementsOf(const Part& part) const { return shaders_[part.shader].entries.front().signature(part.kind); }
    signature::Site siteOfPart(const Part& part) const {
        return signature::siteOf(shaders_[part.shader], shaders_[part.shader].entry(), part.kind);
    }

    RowCounts rowsOf(const Task& task) const {
        RowCounts rows;
        for (const Part& part : task.parts)
            rows.push_back(usedRows(elementsOf(part), part.stream));
        return rows;
    }

    Error requireValid(const Task& task) const {
        for (const Part& part : task.parts)
            if (const auto findings = checkSignature(elementsOf(part), siteOfPart(part)); !findings.empty())
                return failure("{}: {} {}", shaders_[part.shader].path, findings.front().message, findings.front().fix);
        return Error::success();
    }

    /// Also gives whether any of their wires is misplaced.
    std::pair<std::vector<Unit>, bool> unitsOf(const Task& task, const Net& net) const {
        UnitBuilder builder;
        std::map<Part, size_t> sides;
        for (const Part& part : task.parts) {
            sides.emplace(part, sides.size());
            builder.addElements(elementsOf(part), siteOfPart(part), part.stream);
        }
        bool isMisplaced = false;
        for (const auto& [pair, link] : net.links) {
            for (const signature::Wire& wire : link.wires) {
                const auto to = sides.find({pair.consumer, wire.to.kind});
                if (link.isByName || !wire.from || to == sides.end())
                    continue;
                builder.addWire(sides.at({pair.producer, wire.from->kind, link.stream}), to->second, wire);
                isMisplaced |= signature::isMisplaced(wire.state);
            }
        }
        return {builder.build(), isMisplaced};
    }

    /// The producers' rows as they were, and any number for the consumers.
    RowCounts producersLimits(const Task& task) const {
        RowCounts limits = task.rowsBefore;
        for (size_t side = 0; side < limits.size(); ++side)
            if (!isOutput(siteOfPart(task.parts[side]).point))
                limits[side] = dxil::kSignatureRows;
        return limits;
    }

    Error layOut(const Task& task, const Net& net) {
        const auto [units, mustMove] = unitsOf(task, net);
        std::optional<JointLayout> layout = layOutJointly(units, task.rowsBefore);
        // A consumer that had left out too much to link may need more rows than it had. So may one of several, where
        // that saves their producer a row.
        if (!layout && (mustMove || task.parts.size() > 2))
            layout = layOutJointly(units, producersLimits(task));
        if (!layout && mustMove)
            return failure("no layout in {} suits both stages; declare the members alike, interpolation included",
                           counted(task.rowsBefore[0], "row"));
        if (layout && (mustMove || layout->rows < rowsOf(task)))
            for (size_t index = 0; index < units.size(); ++index)
                moveUnit(task, units[index], layout->origins[index]);
        return requireValid(task);
    }

    void moveUnit(const Task& task, const Unit& unit, signature::Location origin) {
        for (const Unit::Member& member : unit.members) {
            const Part& part = task.parts[member.side];
            dxil::SignatureElement& element = elementsOf(part)[member.shape.element];
            const std::string from = signature::registerName(element);
            element.startRow = origin.row + static_cast<int32_t>(member.rowOffset);
            element.startCol = origin.col;
            if (const std::string to = signature::registerName(element); to != from)
                log_.edits.push_back({.shader = part.shader,
                                      .reason = text("The {} {} moves from {} to {}",
                                                     isOutput(siteOfPart(part).point) ? "output" : "input",
                                                     element.displayName(), from, to)});
        }
    }

    std::span<Shader> shaders_;
    EditLog& log_;
};

struct Totals {
    int64_t outputRows = 0;
    int64_t instructions = 0;
};

Totals totalsOf(std::span<const Shader> shaders, std::span<const signature::StagePair> pairs) {
    Totals totals;
    std::set<size_t> seen;
    for (const signature::StagePair pair : pairs) {
        if (!seen.insert(pair.producer).second)
            continue;
        const Shader& producer = shaders[pair.producer];
        for (const SignatureKind kind : dxil::kSignatureKinds)
            if (isOutput(signature::pointOf(producer.stage, kind)))
                totals.outputRows += usedRows(producer.entry().signature(kind));
        for (const ir::FunctionId function : dxil::functionsOf(producer, producer.entry()))
            totals.instructions += std::ssize(producer.module.instructions(function));
    }
    return totals;
}

/// Whether any root signature allows stream output; nothing if there is none.
Expected<std::optional<bool>> allowsStreamOutput(std::span<const Shader> shaders,
                                                 std::span<const RootSignatureFile> files) {
    std::optional<bool> allows;
    const auto consult = [&](const rootsig::RootSignature& signature) {
        allows = allows.value_or(false) || (signature.flags & rootsig::kAllowStreamOutput) != 0;
    };
    for (const RootSignatureFile& file : files)
        consult(file.signature);
    for (const Shader& shader : shaders) {
        DXLENS_ASSIGN(const auto embedded, rootsig::embeddedIn(shader));
        if (embedded)
            consult(*embedded);
    }
    return allows;
}

/// Whether the pixel shader links with several streams. Only the application knows which of them is rasterized.
bool fitsSeveralStreams(const Shader& producer, const Shader& consumer) {
    if (producer.stage != dxil::Stage::Geometry)
        return false;
    const auto fits = [&](const dxil::SignatureElement& output) {
        return output.kind == dxil::SemanticKind::Position &&
               std::ranges::none_of(signature::linkStages(producer, consumer, output.stream).wires, signature::isBroken,
                                    &signature::Wire::state);
    };
    return std::ranges::count_if(producer.entry().outputs(), fits) > 1;
}

/// Whether stream output may read what the producer writes, with a note on what was decided.
bool keepsStreamedOutputs(const Shader& producer, std::optional<bool> isAllowed, EditLog& log) {
    if (producer.stage == dxil::Stage::Mesh)
        return false;
    const std::string name = signature::theShader(producer.stage);
    if (isAllowed.value_or(std::popcount(producer.entry().geometry.activeStreams) > 1)) {
        log.notes.push_back(text("Every output of {} stays, as {} stream output.", name,
                                 isAllowed ? "the root signature allows" : "its several streams mean"));
        return true;
    }
    if (!isAllowed)
        log.notes.push_back(text("No root signature says whether {} streams out. If it does, give its root signature, "
                                 "or --keep-outputs.",
                                 name));
    return false;
}

}  // namespace

Expected<EditLog> repack(std::span<Shader> shaders, bool keepsAllOutputs,
                         std::span<const RootSignatureFile> rootSignatures, Pipelines pipelines) {
    DXLENS_ASSIGN(const std::vector<signature::StagePair> allPairs, pipelineLinks(shaders, pipelines));
    std::vector<Net> nets = netsOf(shaders, allPairs, pipelines);
    EditLog log{.pass = "repack"};
    const auto leaveNetsWith = [&](llvm::function_ref<bool(const Shader&, const Shader&)> isFixed) {
        return std::erase_if(nets, [&](const Net& net) {
            return llvm::any_of(net.links, [&](const Net::Link& link) {
                return isFixed(shaders[link.pair.producer], shaders[link.pair.consumer]);
            });
        });
    };
    const size_t fixedLinks = leaveNetsWith([](const Shader& producer, const Shader& consumer) {
        return signature::passesThrough(producer.entry()) || signature::passesThrough(consumer.entry());
    });
    if (fixedLinks > 0)
        log.notes.emplace_back("The hull shader passes its control points through, so its links stay as they are.");
    const size_t openLinks = leaveNetsWith(fitsSeveralStreams);
    if (openLinks > 0)
        log.notes.emplace_back(
            "The pixel shader fits several streams of the geometry shader, so that link stays as it is.");
    if (std::erase_if(nets, [](const Net& net) { return net.hasUnknownProducer; }) > 0)
        log.notes.emplace_back(
            "A pipeline lists a shared stage without the one before it, so the links to that stage stay as they are.");
    DXLENS_ASSIGN(const std::optional<bool> mayStream, allowsStreamOutput(shaders, rootSignatures));

    std::vector<signature::StagePair> pairs;
    for (const Net& net : nets)
        for (const Net::Link& link : net.links)
            pairs.push_back(link.pair);
    const Totals before = totalsOf(shaders, pairs);
    Repacker repacker(shaders, log);
    // Backwards, since the code that goes from one stage may have been the only reader of an input.
    for (Net& net : nets) {
        for (auto& [producer, readers] : net.producers)
            readers.unknown |=
                keepsAllOutputs || (readers.rasterizer && keepsStreamedOutputs(shaders[producer], mayStream, log));
        DXLENS_TRY(repacker.repackNet(std::move(net)));
    }
    DXLENS_TRY(requireLinked(shaders, pipelines));

    std::set<std::string> noted;
    std::erase_if(log.notes, [&](const std::string& note) { return !noted.insert(note).second; });

    const Totals after = totalsOf(shaders, pairs);

    const int64_t rowsSaved = before.outputRows - after.outputRows;
    const int64_t instructionsSaved = before.instructions - after.instructions;
    log.figures = {{"rows_before", before.outputRows},
                   {"rows_after", after.outputRows},
                   {"rows_saved", rowsSaved},
                   {"instructions_saved", instructionsSaved}};
    if (pairs.empty() && openLinks > 0)
        log.summary = "Nothing to repack: it is not known which stream is rasterized.";
    else if (pairs.empty() && fixedLinks > 0)
        log.summary = "Nothing to repack: every link is one of a pass-through hull shader.";
    else if (pairs.empty() && !allPairs.empty())
        log.summary = "Nothing to repack: not every stage that feeds these is given.";
    else if (pairs.empty())
        log.summary = "Nothing to repack: no two of these shaders follow each other in a pipeline.";
    else if (log.edits.empty())
        log.summary =
            text("Nothing to drop, and no layout was found in fewer than {}.", counted(before.outputRows, "row"));
    else
        log.summary = text("Saved {} of {} between the stages, and {}.", rowsSaved, counted(before.outputRows, "row"),
                           counted(instructionsSaved, "instruction"));
    return log;
}

}  // namespace dxlens::patch
