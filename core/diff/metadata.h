#pragma once

#include "core/diff/contents.h"
#include "core/diff/outline.h"
#include "core/dxil/metadata_view.h"

// A module's metadata as it is stored. Whatever is not known to be irrelevant is kept, so that a field which the
// outline has no words for is compared all the same.
namespace dxlens::diff {

class StoredMetadata {
public:
    explicit StoredMetadata(const dxil::Shader& shader) : shader_(shader), contents_(shader.module) {}

    /// The named lists that nothing else covers, except debug information and reflection.
    std::vector<Item> otherLists();
    /// The properties that EntryPoint has no member for, of an entry point or of a library as a whole.
    std::vector<Item> otherProperties(ir::MetadataId entryRecord);
    /// In a library, an entry point has flags of its own.
    uint64_t flagsOf(const dxil::EntryPoint& entry) const;
    /// For each payload struct, which stages may read and write its members.
    std::vector<Item> payloadAccess();
    /// What the compiler derives from the code and stores: masks of use, and the ViewID state.
    std::vector<Item> derivedFacts();

    /// These leave out IDs, and the names that nothing links by.
    Stored ofModule();
    Stored of(const dxil::EntryPoint& entry);
    Stored of(const dxil::EntryPoint& entry, dxil::SignatureKind kind, size_t element);
    Stored of(const dxil::Resource& resource);

    /// A structured buffer's element, without the names of structs: "{<3 x float>, i32}".
    std::string elementLayout(const dxil::Resource& resource);

private:
    dxil::MetadataView view(ir::MetadataId id) const { return {shader_.module, id}; }
    Item itemOf(std::string name, dxil::MetadataView node);
    void add(Stored& stored, dxil::MetadataView node);
    void addEntryFields(Stored& stored, dxil::MetadataView record);

    const dxil::Shader& shader_;
    Contents contents_;
};

}  // namespace dxlens::diff
