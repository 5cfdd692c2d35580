#pragma once

#include "core/ir/module.h"

namespace dxlens::ir::writer {

/// The numbers that bitcode gives to whatever a module reaches. Values count through the globals, the functions and
/// the constants, and go on from there in each function; a function's metadata likewise follows the module's.
class Numbering {
public:
    explicit Numbering(const Module& module);

    uint32_t of(TypeId id) const { return typeNumbers_[id.index]; }
    uint32_t of(ValueId id) const { return valueNumbers_[id.index]; }
    uint32_t of(BlockId id) const { return blockNumbers_[id.index]; }
    uint32_t of(MetadataId id) const { return nodeNumbers_[id.index]; }
    /// These two count from 1, and give 0 for none.
    uint32_t orNull(MetadataId id) const { return id ? of(id) + 1 : 0; }
    uint32_t orNull(AttributesId id) const { return listNumbers_.lookup(id); }

    const std::vector<TypeId>& types() const { return types_; }
    const std::vector<ValueId>& constants() const { return constants_; }
    const std::vector<MetadataId>& nodes() const { return nodes_; }
    const std::vector<AttributesId>& attributeLists() const { return lists_; }
    /// The nodes that wrap the function's own values for `llvm.dbg.*`.
    llvm::ArrayRef<MetadataId> localNodes(FunctionId function) const { return localNodes_[function.index]; }
    uint32_t moduleValueCount() const { return moduleValueCount_; }

private:
    enum class Reach : uint8_t { None, Data, Code };

    void reach(TypeId type) { typeNumbers_[type.index] = 0; }
    void reach(ValueId value, Reach from);
    void reach(MetadataId root);
    void reach(AttributesId list);
    void reachAttachments(ValueId owner);
    void reachBody(FunctionId function);
    void numberTypes();
    void numberModuleValues();
    void numberBody(FunctionId function);

    const Module* module_;
    std::vector<Reach> reached_;
    std::vector<uint32_t> typeNumbers_;
    std::vector<uint32_t> valueNumbers_;
    std::vector<uint32_t> blockNumbers_;
    std::vector<uint32_t> nodeNumbers_;
    llvm::DenseMap<AttributesId, uint32_t> listNumbers_;
    std::vector<TypeId> types_;
    std::vector<ValueId> constants_;
    std::vector<MetadataId> nodes_;
    std::vector<AttributesId> lists_;
    std::vector<std::vector<MetadataId>> localNodes_;
    uint32_t moduleValueCount_ = 0;
};

/// Whether a constant is stored as a run of numbers, without referring to its parts. Halves never are.
bool isPlainData(const Module& module, const Value& constant);

}  // namespace dxlens::ir::writer
