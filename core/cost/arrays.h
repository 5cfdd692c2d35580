#pragma once

#include "core/dxil/source_line.h"
#include "core/ir/module.h"

namespace dxlens::cost {

enum class Storage : uint8_t {
    Local,        ///< a local or static array, of which each thread has its own
    GroupShared,  ///< any variable in group memory
    Table,        ///< a constant array in the shader's code
};
/// "local", "groupshared" or "table".
std::string_view nameOf(Storage storage);

struct Array {
    Storage storage = Storage::Local;
    std::string name;  ///< empty if the module has none for it
    std::string type;
    uint64_t bytes = 0;
    bool isIndexedDynamically = false;
    std::vector<ir::FunctionId> users;
    ir::ValueId firstAccess;
    dxil::SourceLine source;  ///< of the first access that has one
};

/// The largest first.
std::vector<Array> findArrays(const ir::Module& module, const dxil::SourceMap& sources);

}  // namespace dxlens::cost
