#include "core/dxil/signature_access.h"
#include "core/urb/access.h"
#include "core/urb/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <map>

namespace dxlens::urb {
namespace {

using dxil::DxOp;
using dxil::SignatureKind;
using dxil::Stage;

bool isPointId(const ir::Module& module, ir::ValueId value) {
    return dxil::opcodeOf(module, value) == DxOp::OutputControlPointID;
}

bool isBoundary(const dxil::OpCall& call) {
    return call.is(dxil::OpFamily::Barrier) || call.has(dxil::kEmitsVertex);
}

class AccessCollector {
public:
    AccessCollector(const dxil::Shader& shader, const dxil::EntryPoint& entry)
        : shader_(shader), entry_(entry), indices_(shader.module, isPointId) {}

    std::vector<Access> collect() && {
        const bool hasCode = shader_.form == dxil::Form::Bitcode || shader_.form == dxil::Form::Listing;
        if (hasCode && entry_.stage == Stage::Hull && !entry_.function)
            copyInputPoint();
        for (const ir::FunctionId function : dxil::functionsOf(shader_, entry_))
            for (const ir::BlockId block : shader_.module[function].blocks)
                visit(block);
        return std::move(accesses_);
    }

private:
    /// The accesses that later scalars of the same attribute can still join.
    using OpenAccesses = std::map<std::tuple<Target, Index, Index, uint32_t, uint32_t>, size_t>;

    void visit(ir::BlockId block) {
        block_ = block;
        inputs_.clear();
        writes_.clear();
        readBacks_.clear();
        for (const ir::ValueId instruction : shader_.module.instructions(block)) {
            if (isBoundary({shader_.module, instruction})) {
                accesses_.push_back({.target = Target::Boundary, .block = block});
                writes_.clear();
                readBacks_.clear();
            } else if (const auto call = dxil::signatureAccess(shader_.module, instruction, entry_.stage)) {
                visit(*call);
            }
        }
    }

    void visit(const dxil::SignatureAccess& call) {
        const dxil::Signature& signature = entry_.signature(call.signature);
        const dxil::SignatureElement& element = signature[call.element];
        if (!element.isAllocated() || (entry_.stage == Stage::Vertex && !call.isStore()))
            return;
        if (const auto factor = factorKindOf(element); factor && call.signature == SignatureKind::PatchConstant)
            return addFactor(call, *factor);

        const Target target = targetOf(call);
        if (target == Target::VertexAttribute && entry_.stage != Stage::Hull) {
            const auto place = headerPlaceOf(signature, element);
            const bool readsPosition = !call.isStore() && element.kind == dxil::SemanticKind::Position;
            if (place && (call.isStore() || readsPosition))
                addScalar(call, Target::VertexHeader, place->slot, place->component);
            if (readsPosition)
                return;
        }
        addScalar(call, target, element.startRow, element.startCol);
    }

    Target targetOf(const dxil::SignatureAccess& call) const {
        if (call.signature == SignatureKind::PatchConstant)
            return Target::PatchConstant;
        const Stage owner = call.signature == SignatureKind::Output ? Stage::Hull : Stage::Domain;
        return entry_.stage == owner ? Target::ControlPoint : Target::VertexAttribute;
    }

    void addFactor(const dxil::SignatureAccess& call, FactorKind kind) {
        Access access{.target = kind == FactorKind::Outer ? Target::OuterFactor : Target::InnerFactor,
                      .isWrite = call.isStore(),
                      .block = block_,
                      .attribute = indices_.whole(call.rowOperand),
                      .parts = {{call.call}}};
        enter(call.signature, call.isStore());
        accesses_.push_back(std::move(access));
    }

    void addScalar(const dxil::SignatureAccess& call, Target target, uint32_t firstRow, uint32_t firstColumn) {
        const dxil::SignatureElement& element = entry_.signature(call.signature)[call.element];
        Access access{.target = target,
                      .isWrite = call.isStore(),
                      .block = block_,
                      .vertex = indices_.split(call.vertex),
                      .attribute = indices_.split(call.rowOperand)};
        if (call.isStore() && target == Target::ControlPoint)
            access.vertex = {.symbol = std::string(kPointSymbol)};
        access.attribute.constant += firstRow;
        if (!access.attribute.isConstant()) {
            access.firstCandidate = firstRow;
            access.candidateCount = element.rows;
        }
        const Part part{call.call, (firstColumn + call.col) % kSlotDwords};
        join(enter(call.signature, call.isStore()), std::move(access), element, part);
    }

    /// The group that a new access belongs to. Writes and read-backs must keep their order, so each closes the other.
    OpenAccesses& enter(SignatureKind signature, bool isWrite) {
        if (isWrite) {
            readBacks_.clear();
            return writes_;
        }
        if (entry_.stage != Stage::Hull || signature == SignatureKind::Input)
            return inputs_;
        writes_.clear();
        return readBacks_;
    }

    void join(OpenAccesses& open, Access access, const dxil::SignatureElement& element, Part part) {
        const auto [place, isNew] = open.try_emplace(
            {access.target, access.vertex, access.attribute, access.firstCandidate, access.candidateCount},
            accesses_.size());
        if (isNew)
            accesses_.push_back(std::move(access));
        Access& joined = accesses_[place->second];
        joined.mask |= 1U << part.dword;
        if (part.call)
            joined.parts.push_back(part);
        if (std::string name = element.displayName(); !llvm::is_contained(joined.names, name))
            joined.names.push_back(std::move(name));
    }

    void copyInputPoint() {
        for (const bool isWrite : {false, true}) {
            for (const dxil::SignatureElement& element : entry_.inputs()) {
                for (uint32_t cell = 0; element.isAllocated() && cell < element.rows * element.cols; ++cell) {
                    Access access{.target = isWrite ? Target::ControlPoint : Target::VertexAttribute,
                                  .isWrite = isWrite,
                                  .vertex = {.symbol = std::string(kPointSymbol)},
                                  .attribute = {.constant = element.startRow + cell / element.cols}};
                    join(isWrite ? writes_ : inputs_, std::move(access), element,
                         {.dword = element.startCol + cell % element.cols});
                }
            }
        }
    }

    const dxil::Shader& shader_;
    const dxil::EntryPoint& entry_;
    IndexReader indices_;
    ir::BlockId block_;
    OpenAccesses inputs_;
    OpenAccesses writes_;
    OpenAccesses readBacks_;
    std::vector<Access> accesses_;
};

}  // namespace

std::vector<Access> dxilAccesses(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    return AccessCollector(shader, entry).collect();
}

}  // namespace dxlens::urb
