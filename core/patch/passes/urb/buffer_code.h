#pragma once

#include "core/ir/builder.h"
#include "core/patch/passes/urb/buffer_plan.h"
#include "core/urb/message.h"

namespace dxlens::patch {

/// What `patch urb` has declared in one shader: resources by position, elements by ID. A handle is the byte address
/// of an entry.
struct BufferBindings {
    size_t buffer = 0;
    size_t constants = 0;   ///< of a VS or HS
    uint32_t vertexId = 0;  ///< among a VS's inputs, like `instanceId`
    uint32_t instanceId = 0;
    std::array<uint32_t, 3> handles{};  ///< in each signature that has one

    uint32_t handle(dxil::SignatureKind kind) const { return handles[static_cast<size_t>(kind)]; }
};

/// Writes the code with which one function of a VS, HS or DS reaches its entries. It only adds instructions: the
/// caller removes the signature accesses once all are done, since one may be the index of another.
class BufferCode {
public:
    BufferCode(dxil::Shader& shader, ir::FunctionId function, const BufferBindings& bindings, const BufferPlan& plan);

    /// Does one part of a message, in front of its call. Gives the loaded value or the store; none for a store of
    /// undef.
    ir::ValueId lower(const urb::Message& message, const urb::Part& part);
    /// In front of each return, makes the writes visible and hands the entry to the next stage.
    void publishEntry(dxil::SignatureKind signature);
    /// In front of each return, copies the factors from the patch header to where the tessellator takes them.
    void copyFactors();

private:
    ir::ValueId buffer();
    ir::ValueId ownEntry();
    ir::ValueId vertexEntry();
    ir::ValueId hullEntry();
    ir::ValueId entryOf(ir::Builder& builder, const urb::Message& message, ir::ValueId call);
    ir::ValueId valueOf(ir::Builder& builder, const urb::Index& index);
    ir::ValueId loadInput(ir::Builder& builder, uint32_t element, ir::ValueId vertex);
    ir::ValueId loadDword(ir::Builder& builder, ir::ValueId address, ir::TypeId type);
    ir::ValueId storeDword(ir::Builder& builder, ir::ValueId address, ir::ValueId value, bool isSigned);
    std::vector<ir::ValueId> returns() const;

    dxil::Shader& shader_;
    ir::Module& module_;
    ir::FunctionId function_;
    BufferBindings bindings_;
    BufferPlan plan_;
    ir::TypeId i32_;
    ir::Builder prologue_;
    ir::ValueId buffer_;  ///< made in the prologue when it is first needed, like `ownEntry_`
    ir::ValueId ownEntry_;
};

}  // namespace dxlens::patch
