#include "core/patch/passes/repack/repack.h"

#include "core/patch/passes/relink.h"
#include "core/patch/passes/repack/joint_layout.h"
#include "core/patch/passes/repack/pruning.h"
#include "core/signature/input_alignment.h"
#include "core/signature/packer.h"
#include "core/signature/validity.h"
#include "core/signature/wording.h"

#include <algorithm>
#include <bit>
#include <llvm/ADT/STLExtras.h>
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
};

/// Parts whose registers must agree: a producer's and a consumer's, or one alone.
struct Task {
    std::vector<Part> parts;
    RowCounts rowsBefore = {0, 0};
};

/// Gathers the elements that wires tie together.
class UnitBuilder {
public:
    void addElements(size_t side, const Signature& elements, signature::Site site, uint32_t stream) {
        nodes_[side].resize(elements.size());
        for (uint32_t id = 0; id < elements.size(); ++id)
            if (elements[id].isAllocated() && elements[id].stream == stream)
                nodes_[side][id].shape = shapeOf(elements[id], id, site);
    }

    void addWire(const signature::Wire& wire) {
        const int32_t shift = static_cast<int32_t>(wire.from->row) - static_cast<int32_t>(wire.to.row);
        nodes_[0][wire.from->element].ties.push_back({wire.to.element, shift});
        nodes_[1][wire.to.element].ties.push_back({wire.from->element, -shift});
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
        uint32_t element;  ///< on the other side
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
                take(1 - member.side, tie.element, rows[next] + tie.rowShift);
        }
        const int32_t top = std::ranges::min(rows);
        for (size_t index = 0; index < rows.size(); ++index)
            unit.members[index].rowOffset = rows[index] - top;
        return unit;
    }

    std::array<std::vector<Node>, 2> nodes_;
};

class Repacker {
public:
    Repacker(std::span<Shader> shaders, EditLog& log) : shaders_(shaders), log_(log) {}

    Error repackLink(signature::StagePair pair, bool keepsAllOutputs) {
        const Shader& producer = shaders_[pair.producer];
        const Shader& consumer = shaders_[pair.consumer];
        const signature::Link before = signature::linkStages(producer, consumer);
        DXLENS_TRY(within(consumer.path, requireOnlyMisplacements(producer, consumer, before)));
        std::vector<Task> tasks = tasksOf(pair, before);
        for (Task& task : tasks) {
            DXLENS_TRY(requireValid(task));
            task.rowsBefore = rowsOf(task);
        }
        pruneLink(shaders_, pair, before, keepsAllOutputs, log_);
        const signature::Link link = signature::linkStages(producer, consumer, before.stream);
        for (const Task& task : tasks)
            DXLENS_TRY(within(consumer.path, layOut(task, link)));
        if (isMisplacedAnywhere(signature::linkStages(producer, consumer, before.stream)))
            return failure("{}: the two stages group their arrays in ways that no layout satisfies; declare them alike",
                           consumer.path);
        return Error::success();
    }

private:
    static bool isMisplacedAnywhere(const signature::Link& link) {
        return std::ranges::any_of(link.wires, signature::isMisplaced, &signature::Wire::state);
    }

    std::vector<Task> tasksOf(signature::StagePair pair, const signature::Link& link) const {
        const Part outputs = {pair.producer, SignatureKind::Output, link.stream};
        const Part inputs = {pair.consumer, SignatureKind::Input};
        const Part thirdOutputs = {pair.producer, SignatureKind::PatchConstant};
        if (link.isByName)
            return {Task{{outputs}}, Task{{thirdOutputs}}, Task{{inputs}}};
        std::vector<Task> tasks = {Task{{outputs, inputs}}};
        if (shaders_[pair.consumer].stage == dxil::Stage::Domain)
            tasks.push_back(Task{{thirdOutputs, Part{pair.consumer, SignatureKind::PatchConstant}}});
        return tasks;
    }

    Signature& elementsOf(const Part& part) const { return shaders_[part.shader].entries.front().signature(part.kind); }
    signature::Site siteOfPart(const Part& part) const {
        return signature::siteOf(shaders_[part.shader], shaders_[part.shader].entry(), part.kind);
    }

    RowCounts rowsOf(const Task& task) const {
        RowCounts rows = {0, 0};
        for (size_t side = 0; side < task.parts.size(); ++side)
            rows[side] = usedRows(elementsOf(task.parts[side]), task.parts[side].stream);
        return rows;
    }

    Error requireValid(const Task& task) const {
        for (const Part& part : task.parts)
            if (const auto findings = checkSignature(elementsOf(part), siteOfPart(part)); !findings.empty())
                return failure("{}: {} {}", shaders_[part.shader].path, findings.front().message, findings.front().fix);
        return Error::success();
    }

    std::vector<Unit> unitsOf(const Task& task, const signature::Link& wires) const {
        UnitBuilder builder;
        for (size_t side = 0; side < task.parts.size(); ++side) {
            const Part& part = task.parts[side];
            builder.addElements(side, elementsOf(part), siteOfPart(part), part.stream);
        }
        for (const signature::Wire& wire : wires.wires)
            builder.addWire(wire);
        return builder.build();
    }

    Error layOut(const Task& task, signature::Link link) {
        std::erase_if(link.wires, [&](const signature::Wire& wire) {
            return link.isByName || !wire.from || wire.to.kind != task.parts[1].kind;
        });
        const std::vector<Unit> units = unitsOf(task, link);
        std::optional<JointLayout> layout = layOutJointly(units, task.rowsBefore);
        const bool mustMove = isMisplacedAnywhere(link);
        // A consumer that had left out too much to link may need more rows than it had.
        if (!layout && mustMove)
            layout = layOutJointly(units, {task.rowsBefore[0], dxil::kSignatureRows});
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
    for (const signature::StagePair pair : pairs) {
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
        if (const std::optional<Bytes> part = shader.container.find("RTS0")) {
            DXLENS_ASSIGN(const auto embedded, within(shader.path, rootsig::readRootSignature(*part)));
            consult(embedded);
        }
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
bool keepsStreamedOutputs(const Shader& producer, const Shader& consumer, std::optional<bool> isAllowed, EditLog& log) {
    if (consumer.stage != dxil::Stage::Pixel || producer.stage == dxil::Stage::Mesh)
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
                         std::span<const RootSignatureFile> rootSignatures) {
    DXLENS_ASSIGN(std::vector<signature::StagePair> pairs, pipelineLinks(shaders));
    EditLog log{.pass = "repack"};
    const size_t fixedLinks = std::erase_if(pairs, [&](signature::StagePair pair) {
        return signature::passesThrough(shaders[pair.producer].entry()) ||
               signature::passesThrough(shaders[pair.consumer].entry());
    });
    if (fixedLinks > 0)
        log.notes.emplace_back("The hull shader passes its control points through, so its links stay as they are.");
    const size_t openLinks = std::erase_if(pairs, [&](signature::StagePair pair) {
        return fitsSeveralStreams(shaders[pair.producer], shaders[pair.consumer]);
    });
    if (openLinks > 0)
        log.notes.emplace_back(
            "The pixel shader fits several streams of the geometry shader, so that link stays as it is.");
    DXLENS_ASSIGN(const std::optional<bool> mayStream, allowsStreamOutput(shaders, rootSignatures));

    const Totals before = totalsOf(shaders, pairs);
    Repacker repacker(shaders, log);
    // Backwards, since the code that goes from one stage may have been the only reader of an input.
    for (const signature::StagePair pair : llvm::reverse(pairs))
        DXLENS_TRY(
            repacker.repackLink(pair, keepsAllOutputs || keepsStreamedOutputs(shaders[pair.producer],
                                                                              shaders[pair.consumer], mayStream, log)));
    DXLENS_TRY(requireLinked(shaders));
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
