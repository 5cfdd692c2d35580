#pragma once

#include "core/ir/ids.h"
#include "core/support/explanation.h"

#include <functional>

namespace dxlens::dxil {
struct SignatureElement;
}

namespace dxlens::ui {

/// What can be selected or hovered, by identity: two views that draw the same semantic light up together.
struct Subject {
    enum class Kind : uint8_t { None, Semantic, Resource, Export, Instruction, Other };

    Kind kind = Kind::None;
    std::string name;
    uint64_t index = 0;

    /// "TEXCOORD", "texcoord0" and "TEXCOORD0-3" are the same subject.
    static Subject semantic(std::string_view nameWithIndex);
    static Subject semantic(const dxil::SignatureElement& element);
    /// By Resource::displayName.
    static Subject resource(std::string_view name) { return {Kind::Resource, std::string(name)}; }
    /// An entry point or a hit group, by its unmangled name.
    static Subject exported(std::string_view name) { return {Kind::Export, std::string(name)}; }
    /// Of the active shader.
    static Subject instruction(ir::ValueId id) { return {Kind::Instruction, {}, id.index}; }
    /// Something that only one view knows: other("urb-dword", 12).
    static Subject other(std::string_view name, uint64_t index = 0) { return {Kind::Other, std::string(name), index}; }

    explicit operator bool() const { return kind != Kind::None; }
    bool isOther(std::string_view wanted) const { return kind == Kind::Other && name == wanted; }
    /// None for any other kind.
    ir::ValueId asInstruction() const {
        return kind == Kind::Instruction ? ir::ValueId{static_cast<uint32_t>(index)} : ir::ValueId{};
    }
    friend bool operator==(const Subject&, const Subject&) = default;
};

/// "Position" for "SV_Position", for where room is short. Other names stay as they are.
std::string withoutSvPrefix(std::string_view semantic);

/// Builds the answer to "why?" when it is first wanted. It may capture the view's model and scene by reference.
using Explainer = std::function<Explanation()>;

}  // namespace dxlens::ui
