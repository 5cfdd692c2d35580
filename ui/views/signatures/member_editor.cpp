#include "ui/views/signatures/member_editor.h"

#include "core/signature/wording.h"
#include "ui/widgets/controls.h"

#include <algorithm>

namespace dxlens::ui::signatures {
namespace {

using dxil::ComponentType;
using dxil::Interpolation;
using dxil::SignatureElement;

void chooseMember(const signature::Draft& draft, size_t& position) {
    std::vector<std::string> names;
    for (const signature::DraftMember& member : draft)
        names.push_back(member.element.displayName());
    dropdown("Member", position, names);
}

void moveMember(signature::Draft& draft, size_t& position) {
    sameLineOrWrap();
    if (button("Earlier", position == 0 ? "It is the first member." : "")) {
        std::swap(draft[position], draft[position - 1]);
        --position;
    }
    sameLineOrWrap();
    if (button("Later", position + 1 == draft.size() ? "It is the last member." : "")) {
        std::swap(draft[position], draft[position + 1]);
        ++position;
    }
    sameLineOrWrap();
    if (button("Remove", draft.size() == 1 ? "It is the only member." : "")) {
        draft.erase(draft.begin() + static_cast<std::ptrdiff_t>(position));
        position = std::min(position, draft.size() - 1);
    }
}

void editType(SignatureElement& element, signature::Site site) {
    std::vector types = {ComponentType::F32, ComponentType::F16, ComponentType::I32,
                         ComponentType::U32, ComponentType::I16, ComponentType::U16};
    if (std::ranges::count(types, element.type) == 0)
        types.push_back(element.type);
    std::vector<std::string> names;
    for (const ComponentType type : types)
        names.emplace_back(signature::scalarName(type, site.isNative16Bit));
    size_t chosen = std::ranges::find(types, element.type) - types.begin();
    sameLineOrWrap();
    if (dropdown("Type", chosen, names))
        setType(element, types[chosen], site.point);
}

void editSize(SignatureElement& element) {
    size_t lastColumn = element.cols - 1;
    sameLineOrWrap();
    if (segmented("Columns\t", lastColumn, {"x", "xy", "xyz", "xyzw"}))
        element.cols = lastColumn + 1;
    uint32_t rows = element.rows;
    sameLineOrWrap();
    if (stepper("Rows", rows, 1, dxil::kSignatureRows))
        signature::setRows(element, rows);
}

/// Only floats between the stages have a choice.
void editMode(SignatureElement& element, signature::Point point) {
    if (storedMode(element, Interpolation::Linear, point) <= Interpolation::Constant)
        return;
    constexpr auto kFirst = static_cast<size_t>(Interpolation::Constant);
    std::vector<std::string> names;
    for (size_t mode = kFirst; mode < static_cast<size_t>(Interpolation::Invalid); ++mode)
        names.emplace_back(dxil::nameOf(static_cast<Interpolation>(mode)));
    size_t chosen = std::clamp(static_cast<size_t>(element.interpolation), kFirst, names.size()) - kFirst;
    sameLineOrWrap();
    if (dropdown("Interpolation\t", chosen, names))
        element.interpolation = storedMode(element, static_cast<Interpolation>(chosen + kFirst), point);
}

}  // namespace

void editMember(signature::Draft& draft, size_t& position, signature::Site site) {
    position = std::min(position, draft.size() - 1);
    chooseMember(draft, position);
    moveMember(draft, position);
    SignatureElement& element = draft[position].element;
    editType(element, site);
    editSize(element);
    editMode(element, site.point);
}

}  // namespace dxlens::ui::signatures
