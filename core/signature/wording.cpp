#include "core/signature/wording.h"

#include "core/signature/masks.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::signature {

std::string_view scalarName(dxil::ComponentType type, bool isNative16Bit) {
    switch (type) {
    case dxil::ComponentType::F16: return isNative16Bit ? "half" : "min16float";
    case dxil::ComponentType::I16: return isNative16Bit ? "int16_t" : "min16int";
    case dxil::ComponentType::U16: return isNative16Bit ? "uint16_t" : "min16uint";
    default: return dxil::nameOf(type);
    }
}

std::string typeName(const dxil::SignatureElement& element, bool isNative16Bit) {
    const std::string row = rowTypeName(element, isNative16Bit);
    return element.rows > 1 ? text("{}[{}]", row, element.rows) : row;
}

std::string rowTypeName(const dxil::SignatureElement& element, bool isNative16Bit) {
    const std::string_view scalar = scalarName(element.type, isNative16Bit);
    return element.cols > 1 ? text("{}{}", scalar, element.cols) : std::string(scalar);
}

std::string rowName(const dxil::SignatureElement& element, uint32_t row) {
    return text("{}{}", element.semantic, element.indices[row]);
}

std::string exactName(const dxil::SignatureElement& element, const dxil::Signature& among) {
    const auto isCalled = [&](std::string_view name) { return equalsIgnoringCase(element.semantic, name); };
    const bool isNumbered = isCalled("TEXCOORD") || isCalled("COLOR") ||
                            std::ranges::any_of(among, [&](const dxil::SignatureElement& other) {
                                return other.indices.back() != 0 && isCalled(other.semantic);
                            });
    return element.displayName() + (isNumbered && element.indices == std::vector{0U} ? "0" : "");
}

std::string registerName(Location start, uint32_t rows, uint32_t cols) {
    if (!start.isAllocated())
        return "no register";
    const std::string columns = columnLetters(fullMask(cols), start.col);
    if (rows == 1)
        return text("register {}.{}", start.row, columns);
    return text("registers {}-{}.{}", start.row, start.row + rows - 1, columns);
}

std::string registerName(const dxil::SignatureElement& element) {
    return registerName(locationOf(element), element.rows, element.cols);
}

std::string theShader(dxil::Stage stage) {
    return text("the {} shader", dxil::nameOf(stage));
}

std::string capitalized(std::string words) {
    if (!words.empty())
        words.front() = llvm::toUpper(words.front());
    return words;
}

std::string describe(const Refusal& refusal, const dxil::Signature& elements) {
    if (refusal.rule == Rule::PastLastRow)
        return "it would pass register 31";
    if (refusal.rule == Rule::PastLastColumn)
        return "it would pass column w";
    if (refusal.blocker >= elements.size())
        return "the row is kept for clip and cull distances";
    const dxil::SignatureElement& blocker = elements[refusal.blocker];
    const std::string name = blocker.displayName();
    switch (refusal.rule) {
    case Rule::SystemValueInRange: return text("{} is an array, whose rows may not hold a system value", name);
    case Rule::RangeOverSystemValue:
        return text("an array may not share a register with a system value such as {}", name);
    case Rule::RangeBeyondFactor: return text("the array {} reaches beyond this factor's rows", name);
    case Rule::Interpolation:
        return text("{} is {}, and a register has one interpolation mode", name, dxil::nameOf(blocker.interpolation));
    case Rule::DataWidth: return text("{} has components of another size, and a register has one size", name);
    case Rule::ComponentOrder: return text("it would be on the wrong side of {}", name);
    default: return text("{} is in the way", name);
    }
}

std::string_view shortNameOf(dxil::Interpolation mode) {
    using dxil::Interpolation;
    switch (mode) {
    case Interpolation::Undefined: return {};
    case Interpolation::Constant: return "nointerp";
    case Interpolation::NoPerspective: return "nopersp";
    case Interpolation::NoPerspectiveCentroid: return "np centr.";
    case Interpolation::NoPerspectiveSample: return "np sample";
    default: return dxil::nameOf(mode);
    }
}

}  // namespace dxlens::signature
