#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dxlens::ir {

/// Numbered as in bitcode, which has kinds 1 to 45; only those that we test for are named.
enum class AttributeKind : uint8_t {
    Text = 0,  ///< "key" or "key"="value"
    Alignment = 1,
    AlwaysInline = 2,
    NoAlias = 9,
    NoCapture = 11,
    NoDuplicate = 12,
    NoInline = 14,
    NoReturn = 17,
    NoUnwind = 18,
    ReadNone = 20,
    ReadOnly = 21,
    StackAlignment = 25,
    StructReturn = 29,
    Dereferenceable = 41,
    DereferenceableOrNull = 42,
    ArgumentMemoryOnly = 45,
};

struct Attribute {
    AttributeKind kind = AttributeKind::Text;
    uint64_t number = 0;  ///< of an alignment or a dereferenceable size; else 0
    std::string key;
    std::string value;
    friend bool operator==(const Attribute&, const Attribute&) = default;
};

/// The attributes of a function, of its result (slot 0) or of one parameter (slot 1 and up).
struct AttributeGroup {
    static constexpr uint32_t kFunctionSlot = ~0U;
    uint32_t slot = kFunctionSlot;
    std::vector<Attribute> attributes;
    friend bool operator==(const AttributeGroup&, const AttributeGroup&) = default;
};

struct AttributeList {
    std::vector<AttributeGroup> groups;

    const AttributeGroup* group(uint32_t slot) const;
    bool has(AttributeKind kind, uint32_t slot = AttributeGroup::kFunctionSlot) const;
    /// The function's text attribute with this key, or null.
    const Attribute* find(std::string_view key) const;
    friend bool operator==(const AttributeList&, const AttributeList&) = default;
};

/// The assembly keyword; empty for Text and for a number that LLVM 3.7 does not have.
std::string_view nameOf(AttributeKind kind);

}  // namespace dxlens::ir
