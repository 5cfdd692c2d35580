#pragma once

#include "core/ir/module.h"

#include <functional>
#include <memory>
#include <string>

namespace dxlens::ir {

/// Prints a module, or pieces of it, in the syntax of LLVM 3.7. Building one numbers the whole module, so keep it for
/// as long as the module is unchanged.
class Printer {
public:
    /// Gives the comment for the end of an instruction's line, without its semicolon; or nothing.
    using Annotator = std::function<std::string(ValueId)>;

    explicit Printer(const Module& module);
    Printer(Printer&&) noexcept;
    Printer& operator=(Printer&&) noexcept;
    ~Printer();

    std::string type(TypeId id) const;
    /// Without its type: "%12", "@table", "1.000000e+00".
    std::string operand(ValueId id) const;
    /// "%12" or "%loop".
    std::string label(BlockId id) const;
    /// Without indentation. A switch takes several lines.
    std::string instruction(ValueId id) const;
    std::string global(ValueId id) const;
    /// The `define` or `declare` line, without a brace.
    std::string functionHeader(FunctionId id) const;
    std::string function(FunctionId id, const Annotator& annotate = {}) const;
    std::string module(const Annotator& annotate = {}) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// For messages, where numbering the whole module would be a waste.
std::string typeName(const Module& module, TypeId id);

}  // namespace dxlens::ir
