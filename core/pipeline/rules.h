#pragma once

#include "core/dxil/enums.h"
#include "core/support/error.h"

#include <span>

namespace dxlens::pipeline {

struct Rule {
    enum class Level : uint8_t { Error, Warning, Either };
    /// Stands for a message ID that differs with the stage at fault.
    static constexpr uint32_t kRootMismatch = ~0U - 1;
    static constexpr uint32_t kInvalidBytecode = ~0U;

    std::string_view name;  ///< stable: users silence rules by it
    Level level;
    uint32_t messageId;  ///< a D3D12_MESSAGE_ID; 0 if the debug layer has none
    std::string_view summary;
    std::string_view cure;  ///< in general; a finding has its own fix
};

std::span<const Rule> allRules();
/// Null for an unknown name.
const Rule* findRule(std::string_view name);
/// Fails on a name that is no rule, and suggests the nearest.
Error requireRule(std::string_view name);

/// "error", "warning" or "error or warning".
std::string_view nameOf(Rule::Level level);
/// "660"; "root mismatch" or "bytecode" where the stage decides; or empty.
std::string messageIdText(const Rule& rule);
/// The summary, and what D3D12 does about it.
std::string descriptionOf(const Rule& rule);
/// For a finding in a shader of that stage; 0 if there is none.
uint32_t messageIdOf(std::string_view rule, dxil::Stage stage);

}  // namespace dxlens::pipeline
