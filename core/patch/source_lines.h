#pragma once

#include "core/dxil/debug_module.h"
#include "core/patch/edit_log.h"
#include "core/patch/pdb_names.h"

namespace dxlens::patch {

/// Carries one shader's source lines through the passes, and gives the edited code debug information of its own.
///
/// The code itself has no locations. While a pass runs, each instruction has a stand-in that names it, which new
/// instructions and copies take over as they would a real location.
class SourceLines {
public:
    explicit SourceLines(dxil::ShaderPtr original);

    /// Whether the original has debug information, or names or has a PDB.
    bool exist() const;

    void beforePass(ir::Module& module);
    void afterPass(ir::Module& module);

    /// Embeds the lines if the original's were embedded, and else adds a PDB to the log. Lines that are lost get a
    /// note.
    void attach(dxil::Shader& edited, EditLog& log, PdbNames& names) const;

private:
    const container::Container* debugContainer() const;
    Expected<ir::Module> debugModuleOf(const dxil::Shader& edited) const;

    dxil::ShaderPtr original_;
    std::optional<dxil::DebugContainer> pdb_;
    bool hasOwnLocations_ = false;
    llvm::DenseMap<ir::ValueId, ir::MetadataId> standIns_;
};

}  // namespace dxlens::patch
