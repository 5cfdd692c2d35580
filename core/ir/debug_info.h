#pragma once

#include "core/ir/metadata.h"

#include "core/ir/module.h"
#include <span>

namespace dxlens::ir {

/// The bitcode record codes of the debug nodes that other code looks at.
enum DebugCode : uint8_t {
    kDebugLocation = 7,  ///< its record stores the scope's ID itself; every other reference is ID + 1, or 0 for null
    kDebugSubprogram = 21,
    kDebugNamespace = 24,
    kDebugLocalVariable = 28,
    kDebugExpression = 29,  ///< has no fixed fields, only `numbers`
};

enum class DebugFieldKind : uint8_t {
    Reference,
    Text,  ///< a reference to a string
    Number,
    SignedNumber,   ///< two's complement
    RotatedNumber,  ///< the sign is in bit 0, and a negative magnitude is inverted
    Boolean,
    Tag,
    Encoding,
    Language,
    Virtuality,
    Flags,
};

struct DebugField {
    std::string_view name;
    DebugFieldKind kind;
    uint8_t printPosition;
    bool printsDefault = false;  ///< printed even when it is zero, null or empty

    bool isReference() const { return kind == DebugFieldKind::Reference || kind == DebugFieldKind::Text; }
};

/// A record is the `distinct` bit and then these fields. The references go to Metadata::operands in this order, and
/// the rest to Metadata::numbers, as they are stored.
struct DebugSchema {
    uint8_t code;
    std::string_view name;
    std::span<const DebugField> fields;
};

/// Null for a code that is no debug node of HLSL.
const DebugSchema* debugSchema(uint64_t code);

/// A field by its name in the assembly, such as "scope" or "line". None or 0 if the node has no such field.
MetadataId debugReference(const Metadata& node, std::string_view field);
uint64_t debugNumber(const Metadata& node, std::string_view field);

/// A call to `llvm.dbg.value` or its like, which is no code of the shader.
bool isDebugCall(const Module& module, const Value& value);

}  // namespace dxlens::ir
