#include "core/signature/hlsl_struct.h"

#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace dxlens::signature {
namespace {

using dxil::SignatureElement;

/// The reserved words that a semantic could be named after.
constexpr llvm::StringLiteral kKeywords =
    "auto bool break buffer case catch cbuffer centroid char class const continue default delete discard do double "
    "dword else enum explicit export extern false float for friend half if in indices inline inout int interface line "
    "linear long matrix namespace new operator out pass payload point precise primitives private public register "
    "return sample sampler shared short signed sizeof snorm static string struct switch technique template texture "
    "this triangle true try typedef uint uniform union unorm unsigned using vector vertices virtual void volatile "
    "while";

std::string identifierFrom(std::string name) {
    std::ranges::replace_if(name, [](char character) { return !llvm::isAlnum(character); }, '_');
    return name.empty() || llvm::isDigit(name.front()) ? '_' + name : name;
}

/// "texcoord1" for TEXCOORD1, "clipDistance" for SV_ClipDistance.
std::string memberName(llvm::StringRef semantic) {
    semantic.consume_front_insensitive("SV_");
    std::string name = identifierFrom(semantic.upper() == semantic ? semantic.lower() : semantic.str());
    name.front() = llvm::toLower(name.front());
    const bool isKeyword = llvm::is_contained(llvm::split(kKeywords, ' '), llvm::StringRef(name).rtrim("1234"));
    return isKeyword ? name + "Value" : name;
}

std::string modifiersOf(const SignatureElement& element, Point point) {
    const bool isDefault = element.interpolation == storedMode(element, dxil::Interpolation::Undefined, point);
    if (isDefault || element.interpolation == dxil::Interpolation::Undefined)
        return {};
    return text("{} ", dxil::nameOf(element.interpolation));
}

}  // namespace

std::vector<HlslMember> hlslMembers(const dxil::Signature& elements, Site site) {
    std::vector<HlslMember> members;
    llvm::StringMap<uint32_t> nameCounts;
    for (const SignatureElement& element : elements) {
        const uint32_t index = element.indices.front();
        const std::string semantic = identifierFrom(element.semantic) + (index == 0 ? "" : std::to_string(index));
        std::string name = memberName(semantic);
        if (const uint32_t count = ++nameCounts[name]; count > 1)
            name += text("_{}", count);
        members.push_back({.modifiers = modifiersOf(element, site.point),
                           .type = rowTypeName(element, site.isNative16Bit),
                           .name = element.rows > 1 ? text("{}[{}]", name, element.rows) : name,
                           .semantic = semantic});
    }
    return members;
}

std::string hlslStruct(const dxil::Signature& elements, Site site) {
    std::string code = text("struct {}\n{{\n", nameOf(site.point));
    for (const HlslMember& member : hlslMembers(elements, site))
        code += text("    {}{} {} : {};\n", member.modifiers, member.type, member.name, member.semantic);
    return code + "};\n";
}

}  // namespace dxlens::signature
