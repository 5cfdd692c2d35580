#pragma once

#include "core/ir/ids.h"

#include <string>

namespace dxlens {

/// An error is what D3D12 refuses or leaves undefined; a warning is legal but suspect.
enum class Severity : uint8_t { Warning, Error };
constexpr std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

struct Finding {
    Severity severity = Severity::Error;
    std::string rule;  ///< a stable name, such as "link-register"
    std::string file;
    std::string message;  ///< names the semantic, resource or export at fault
    std::string fix;
    std::string subject;      ///< that name alone, for selecting it; a semantic has its index: "TEXCOORD0"
    std::string otherFile;    ///< the other end of a link
    ir::ValueId instruction;  ///< in `file`, where one is to blame
    std::string patch;        ///< a pass that cures it, such as "relink"
};

}  // namespace dxlens
