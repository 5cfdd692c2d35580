#include "ui/picture/color.h"

#include "ui/picture/subject.h"

namespace dxlens::ui {

Color hueOf(std::string_view name) {
    // A semantic is its letters and a number. Adding the number keeps TEXCOORD0 to TEXCOORD8 apart.
    const Subject parts = Subject::semantic(name);
    uint32_t hash = 2166136261U;  // FNV-1a, which is the same on every platform
    for (const char character : parts.name)
        hash = (hash ^ static_cast<uint8_t>(character)) * 16777619U;
    Color color = hueAt(hash % kHueCount + parts.index % kHueCount);
    color.nameHash = hash + static_cast<uint32_t>(parts.index);
    return color;
}

Color hueAt(size_t index) {
    Color color = Role::Hue;
    color.hue = static_cast<uint8_t>(index % kHueCount);
    return color;
}

}  // namespace dxlens::ui
