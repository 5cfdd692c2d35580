#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/dxil/metadata_view.h"
#include "core/ir/data_layout.h"

#include <deque>
#include <llvm/ADT/StringMap.h>

namespace dxlens::inspect {

/// Takes offsets from the types in a shader's code, and names, signs and matrices from its annotations.
class MemberReader {
public:
    explicit MemberReader(const dxil::Shader& shader);

    /// A variable of this type. Nothing for one that is too large or too deep to be drawn.
    std::optional<dxil::BufferMember> read(ir::TypeId type, std::string name);
    /// Whether all the members that `read` last gave have their own names.
    bool foundNames() const { return foundNames_; }
    uint64_t sizeOf(ir::TypeId type) const { return sizes_.sizeOf(type); }

private:
    void addAnnotations(const ir::Module& module);
    std::optional<dxil::MetadataView> annotationOf(const ir::Type& type);
    bool describe(dxil::BufferMember& member, ir::TypeId type, dxil::MetadataView field, int depth);
    bool addMembers(dxil::BufferMember& owner, ir::TypeId type, int depth);

    const dxil::Shader& shader_;
    const ir::Module& module_;
    ir::DataLayout sizes_;
    std::deque<ir::Module> annotated_;
    llvm::StringMap<dxil::MetadataView> annotations_;  ///< by the struct's name in the source
    llvm::DenseMap<ir::TypeId, ir::MetadataId> qualifiers_;
    int sourcesTried_ = 0;
    size_t budget_ = 0;
    bool foundNames_ = true;
};

}  // namespace dxlens::inspect
