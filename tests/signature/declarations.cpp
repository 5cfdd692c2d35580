#include "tests/signature/declarations.h"

#include "core/signature/masks.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <numeric>
#include <ostream>
#include <stdexcept>

namespace dxlens::signature {
namespace {

using dxil::ComponentType;
using dxil::Interpolation;

/// Takes the digits off the end of `word`.
uint32_t takeNumber(llvm::StringRef& word, uint32_t fallback) {
    const llvm::StringRef stem = word.rtrim("0123456789");
    const std::string digits = word.substr(stem.size()).str();
    word = stem;
    return digits.empty() ? fallback : std::stoul(digits);
}

ComponentType typeNamed(std::string_view name) {
    for (const ComponentType type : {ComponentType::F32, ComponentType::U32, ComponentType::I32, ComponentType::F16})
        if (name == scalarName(type, true))
            return type;
    throw std::invalid_argument(text("no type is called {}", name));
}

Interpolation modeNamed(std::string_view name) {
    for (uint8_t mode = 0; mode < static_cast<uint8_t>(Interpolation::Invalid); ++mode)
        if (name == dxil::nameOf(Interpolation{mode}))
            return Interpolation{mode};
    return Interpolation::Undefined;
}

dxil::SignatureElement declareOne(llvm::StringRef member, Point point) {
    llvm::SmallVector<llvm::StringRef, 3> words;
    llvm::SplitString(member, words);
    auto [name, size] = words.back().rtrim(']').split('[');
    llvm::StringRef type = words[words.size() - 2];

    dxil::SignatureElement element = {.rows = takeNumber(size, 1), .cols = takeNumber(type, 1)};
    element.indices.resize(element.rows);
    std::iota(element.indices.begin(), element.indices.end(), takeNumber(name, 0));
    element.semantic = name;
    element.type = typeNamed(type);
    element.kind = semanticKindOf(name).value();
    if (interpretationOf(element.kind, point) == Interpretation::Arbitrary)
        element.kind = dxil::SemanticKind::Arbitrary;
    element.interpolation = storedMode(element, modeNamed(words.front()), point);
    element.usageMask = fullMask(element.cols);
    return element;
}

}  // namespace

void PrintTo(const Location& location, std::ostream* out) {
    *out << text("({}, {})", location.row, location.col);
}

dxil::Signature declare(std::string_view members, Point point) {
    dxil::Signature elements;
    for (const llvm::StringRef member : llvm::split(members, ';'))
        if (!member.trim().empty())
            elements.push_back(declareOne(member, point));
    return elements;
}

dxil::Shader shaderOf(dxil::Stage stage, const Lists& lists) {
    dxil::Shader shader = {.path = std::string(dxil::nameOf(stage)), .form = dxil::Form::Legacy, .stage = stage};
    dxil::EntryPoint& entry = shader.entries.emplace_back(dxil::EntryPoint{.name = "main", .stage = stage});
    const std::array members = {lists.inputs, lists.outputs, lists.patchConstants};
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds) {
        const Site site = siteOf(shader, entry, kind);
        const dxil::Signature elements = declare(members[static_cast<size_t>(kind)], site.point);
        entry.signature(kind) = movedTo(elements, pack(elements, site, lists.strategy).locations);
    }
    return shader;
}

std::vector<std::string> randomMembers(std::mt19937& random) {
    constexpr std::string_view kTypes[] = {"float", "float", "float", "centroid float", "uint"};
    std::vector<std::string> members = {"float4 SV_Position"};
    const uint32_t count = 1 + random() % 9;
    for (uint32_t member = 0; member < count; ++member) {
        const std::string_view type = kTypes[random() % std::size(kTypes)];
        const uint32_t cols = 1 + random() % 4;
        members.push_back(text("{}{} {:c}[{}]", type, cols, 'A' + member, random() % 5 == 0 ? 2 : 1));
    }
    for (const char* systemValue : {"float2 SV_ClipDistance", "float SV_CullDistance", "uint SV_ViewportArrayIndex"})
        if (random() % 3 == 0)
            members.emplace_back(systemValue);
    std::ranges::shuffle(members, random);
    return members;
}

}  // namespace dxlens::signature
