#pragma once

#include "core/ir/ids.h"
#include "core/support/bytes.h"

#include <string>
#include <vector>

namespace dxlens::patch {

/// One change and why it was made. IDs survive edits, so they name the same instructions before and after.
struct Edit {
    size_t shader = 0;   ///< its position among the shaders that the pass was given
    ir::ValueId origin;  ///< the instruction that was changed, replaced or removed; none for other edits
    ir::ValueId result;  ///< the last instruction of what took its place, if any
    std::string reason;
};

/// A number for people and scripts: {"rows_saved", 2}.
struct Figure {
    std::string key;
    int64_t value = 0;
};

/// Something that the patched shaders need from the application.
struct HostRequirement {
    std::string name;
    std::string binding;  ///< "u0, space9", or a place in a record; empty for a function or a size
    std::string purpose;
};

/// A file that must be saved beside the patched shaders: an extended root signature, or the PDB of edited code.
struct SideFile {
    std::string name;
    std::string source;  ///< the path of the file whose place it takes
    ByteBuffer bytes;
};

/// What one pass did. A shader without edits is unchanged.
struct EditLog {
    std::string pass;
    std::string summary;  ///< one sentence
    std::vector<Edit> edits;
    std::vector<Figure> figures;
    std::vector<HostRequirement> requirements;
    std::vector<std::string> notes;
    std::vector<SideFile> files;  ///< the last log has those of all the passes
};

}  // namespace dxlens::patch
