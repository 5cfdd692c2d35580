#pragma once

#include "core/dxil/shader.h"
#include "core/scenario/scenario.h"

#include <span>

// The parts of a scenario that a user edits by name: the variables of constant buffers, and records' arguments.
namespace dxlens::scenario {

/// One variable, row or argument, and where the scenario holds it.
struct Input {
    /// An argument of a record.
    struct Slot {
        RecordId record;
        size_t argument = 0;
    };

    std::string name;
    std::variant<std::string, Slot> holder;  ///< a buffer's name, or an argument
    /// Where it is among the holder's bytes. A table or a root descriptor has no components.
    uint32_t offset = 0;
    uint32_t components = 0;
    ScalarType type = ScalarType::U32;
};

struct InputGroup {
    std::string title;
    std::string exportName;  ///< of a record; empty for a constant buffer
    std::vector<Input> inputs;
};

/// A group for each bound constant buffer, then one for each record that has arguments.
std::vector<InputGroup> inputsOf(const Scenario& scenario, std::span<const dxil::ShaderPtr> shaders);

/// "1, 0.5, 0" for constants, "3" for a table's start, and "Normals" or "Normals + 16" for a view.
std::string textOf(const Scenario& scenario, const Input& input);
/// Takes what `textOf` gives. The scenario's expectations are for its old inputs, so they are dropped.
Error setValue(Scenario& scenario, const Input& input, std::string_view value);

}  // namespace dxlens::scenario
