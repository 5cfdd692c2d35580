#pragma once

#include "core/diff/code.h"
#include "core/diff/outline.h"

namespace dxlens::diff {

struct Change {
    Status status = Status::Changed;
    std::string name;
    std::string before;  ///< the descriptions; one is empty if the item is new or gone
    std::string after;
};

/// A section that differs. One side has no items if the section is new or gone.
struct SectionDiff {
    Section before;
    Section after;
    std::vector<Change> changes;

    Topic topic() const { return after.topic; }
};

struct ShaderDiff {
    std::vector<FunctionDiff> functions;  ///< the unchanged ones too
    Counts instructions;
    std::vector<SectionDiff> sections;  ///< in the order of their topics
    bool lacksContainer = false;        ///< a side does, and with it the root signature and the subobjects

    bool isEmpty() const { return instructions.total() == 0 && sections.empty(); }
    /// "1 instruction added and 2 changed; the signatures and resources differ."
    std::string summary() const;
};

/// Compares all that is not known to be irrelevant, as docs/diff.md lists it. Fails only on a damaged root signature or
/// subobject.
Expected<ShaderDiff> compare(const dxil::Shader& before, const dxil::Shader& after,
                             Kinship kinship = Kinship::Unrelated);

/// Of two serialized root signatures. An empty one stands for none.
Expected<ShaderDiff> compareRootSignatures(Bytes before, Bytes after);

}  // namespace dxlens::diff
