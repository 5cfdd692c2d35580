#include "core/ir/debug_info.h"

#include <algorithm>

namespace dxlens::ir {
namespace {

using enum DebugFieldKind;

constexpr DebugField kLocation[] = {
    {"line", Number, 0, true}, {"column", Number, 1}, {"scope", Reference, 2, true}, {"inlinedAt", Reference, 3}};
constexpr DebugField kSubrange[] = {{"count", SignedNumber, 0, true}, {"lowerBound", RotatedNumber, 1}};
constexpr DebugField kEnumerator[] = {{"value", RotatedNumber, 1, true}, {"name", Text, 0, true}};
constexpr DebugField kBasicType[] = {
    {"tag", Tag, 0}, {"name", Text, 1}, {"size", Number, 2}, {"align", Number, 3}, {"encoding", Encoding, 4}};
constexpr DebugField kFile[] = {{"filename", Text, 0, true}, {"directory", Text, 1, true}};
constexpr DebugField kDerivedType[] = {
    {"tag", Tag, 0, true}, {"name", Text, 1},           {"file", Reference, 3},
    {"line", Number, 4},   {"scope", Reference, 2},     {"baseType", Reference, 5, true},
    {"size", Number, 6},   {"align", Number, 7},        {"offset", Number, 8},
    {"flags", Flags, 9},   {"extraData", Reference, 10}};
constexpr DebugField kCompositeType[] = {{"tag", Tag, 0, true},
                                         {"name", Text, 1},
                                         {"file", Reference, 3},
                                         {"line", Number, 4},
                                         {"scope", Reference, 2},
                                         {"baseType", Reference, 5},
                                         {"size", Number, 6},
                                         {"align", Number, 7},
                                         {"offset", Number, 8},
                                         {"flags", Flags, 9},
                                         {"elements", Reference, 10},
                                         {"runtimeLang", Language, 11},
                                         {"vtableHolder", Reference, 12},
                                         {"templateParams", Reference, 13},
                                         {"identifier", Text, 14}};
constexpr DebugField kSubroutineType[] = {{"flags", Flags, 0}, {"types", Reference, 1, true}};
constexpr DebugField kCompileUnit[] = {{"language", Language, 0, true},
                                       {"file", Reference, 1, true},
                                       {"producer", Text, 2},
                                       {"isOptimized", Boolean, 3, true},
                                       {"flags", Text, 4},
                                       {"runtimeVersion", Number, 5, true},
                                       {"splitDebugFilename", Text, 6},
                                       {"emissionKind", Number, 7, true},
                                       {"enums", Reference, 8},
                                       {"retainedTypes", Reference, 9},
                                       {"subprograms", Reference, 10},
                                       {"globals", Reference, 11},
                                       {"imports", Reference, 12},
                                       {"dwoId", Number, 13}};
constexpr DebugField kSubprogram[] = {{"scope", Reference, 2, true},
                                      {"name", Text, 0},
                                      {"linkageName", Text, 1},
                                      {"file", Reference, 3},
                                      {"line", Number, 4},
                                      {"type", Reference, 5},
                                      {"isLocal", Boolean, 6, true},
                                      {"isDefinition", Boolean, 7, true},
                                      {"scopeLine", Number, 8},
                                      {"containingType", Reference, 9},
                                      {"virtuality", Virtuality, 10},
                                      {"virtualIndex", Number, 11},
                                      {"flags", Flags, 12},
                                      {"isOptimized", Boolean, 13, true},
                                      {"function", Reference, 14},
                                      {"templateParams", Reference, 15},
                                      {"declaration", Reference, 16},
                                      {"variables", Reference, 17}};
constexpr DebugField kLexicalBlock[] = {
    {"scope", Reference, 0, true}, {"file", Reference, 1}, {"line", Number, 2}, {"column", Number, 3}};
constexpr DebugField kLexicalBlockFile[] = {
    {"scope", Reference, 0, true}, {"file", Reference, 1}, {"discriminator", Number, 2, true}};
constexpr DebugField kNamespace[] = {
    {"scope", Reference, 1, true}, {"file", Reference, 2}, {"name", Text, 0}, {"line", Number, 3}};
constexpr DebugField kTemplateTypeParameter[] = {{"name", Text, 0}, {"type", Reference, 1, true}};
constexpr DebugField kTemplateValueParameter[] = {
    {"tag", Tag, 0}, {"name", Text, 1}, {"type", Reference, 2}, {"value", Reference, 3, true}};
constexpr DebugField kGlobalVariable[] = {{"scope", Reference, 2, true}, {"name", Text, 0},
                                          {"linkageName", Text, 1},      {"file", Reference, 3},
                                          {"line", Number, 4},           {"type", Reference, 5},
                                          {"isLocal", Boolean, 6, true}, {"isDefinition", Boolean, 7, true},
                                          {"variable", Reference, 8},    {"declaration", Reference, 9}};
constexpr DebugField kLocalVariable[] = {
    {"tag", Tag, 0, true}, {"scope", Reference, 3, true}, {"name", Text, 1},  {"file", Reference, 4},
    {"line", Number, 5},   {"type", Reference, 6},        {"arg", Number, 2}, {"flags", Flags, 7}};
constexpr DebugField kImportedEntity[] = {{"tag", Tag, 0, true},
                                          {"scope", Reference, 2, true},
                                          {"entity", Reference, 3},
                                          {"line", Number, 4},
                                          {"name", Text, 1}};

constexpr DebugSchema kSchemas[] = {
    {7, "DILocation", kLocation},
    {13, "DISubrange", kSubrange},
    {14, "DIEnumerator", kEnumerator},
    {15, "DIBasicType", kBasicType},
    {16, "DIFile", kFile},
    {17, "DIDerivedType", kDerivedType},
    {18, "DICompositeType", kCompositeType},
    {19, "DISubroutineType", kSubroutineType},
    {20, "DICompileUnit", kCompileUnit},
    {21, "DISubprogram", kSubprogram},
    {22, "DILexicalBlock", kLexicalBlock},
    {23, "DILexicalBlockFile", kLexicalBlockFile},
    {24, "DINamespace", kNamespace},
    {25, "DITemplateTypeParameter", kTemplateTypeParameter},
    {26, "DITemplateValueParameter", kTemplateValueParameter},
    {27, "DIGlobalVariable", kGlobalVariable},
    {28, "DILocalVariable", kLocalVariable},
    {31, "DIImportedEntity", kImportedEntity},
    {29, "DIExpression", {}},
};

/// The field's position among the node's references, or among its numbers.
std::optional<size_t> positionOf(const Metadata& node, std::string_view name, bool isReference) {
    if (node.kind != MetadataKind::Debug)
        return std::nullopt;
    size_t position = 0;
    for (const DebugField& field : debugSchema(node.debugCode)->fields) {
        if (field.isReference() != isReference)
            continue;
        if (field.name == name)
            return position;
        ++position;
    }
    return std::nullopt;
}

}  // namespace

const DebugSchema* debugSchema(uint64_t code) {
    const auto* found = std::ranges::find(kSchemas, code, &DebugSchema::code);
    return found == std::end(kSchemas) ? nullptr : found;
}

MetadataId debugReference(const Metadata& node, std::string_view field) {
    const std::optional<size_t> position = positionOf(node, field, true);
    return position ? node.operands[*position] : MetadataId{};
}

uint64_t debugNumber(const Metadata& node, std::string_view field) {
    const std::optional<size_t> position = positionOf(node, field, false);
    return position ? node.numbers[*position] : 0;
}

bool isDebugCall(const Module& module, const Value& value) {
    return value.callee && module.nameOf(value.callee).starts_with("llvm.dbg.");
}

}  // namespace dxlens::ir
