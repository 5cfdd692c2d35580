#include "core/ir/attributes.h"

#include <algorithm>

namespace dxlens::ir {

const AttributeGroup* AttributeList::group(uint32_t slot) const {
    const auto found = std::ranges::find(groups, slot, &AttributeGroup::slot);
    return found == groups.end() ? nullptr : &*found;
}

bool AttributeList::has(AttributeKind kind, uint32_t slot) const {
    const AttributeGroup* found = group(slot);
    return found && std::ranges::find(found->attributes, kind, &Attribute::kind) != found->attributes.end();
}

const Attribute* AttributeList::find(std::string_view key) const {
    if (const AttributeGroup* found = group(AttributeGroup::kFunctionSlot))
        for (const Attribute& attribute : found->attributes)
            if (attribute.kind == AttributeKind::Text && attribute.key == key)
                return &attribute;
    return nullptr;
}

std::string_view nameOf(AttributeKind kind) {
    // clang-format off
    static constexpr std::string_view kNames[] = {
        "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
        "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone",
        "noreturn", "nounwind", "optsize", "readnone", "readonly", "returned", "returns_twice", "signext",
        "alignstack", "ssp", "sspreq", "sspstrong", "sret", "sanitize_address", "sanitize_thread",
        "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull",
        "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly"};
    // clang-format on
    const auto number = static_cast<size_t>(kind);
    return number < std::size(kNames) ? kNames[number] : "";
}

}  // namespace dxlens::ir
