#pragma once

#include "core/inspect/layouts.h"
#include "ui/picture/picture.h"

namespace dxlens::ui::overview {

struct Card {
    std::string name;
    std::string value;
    Explanation explanation;
    Color color = Role::Text;
};

struct Model {
    const dxil::Shader* shader = nullptr;
    std::string sentence;
    std::vector<Card> cards;
    std::vector<std::string> features;
    std::vector<dxil::ConstantBuffer> buffers;
    std::vector<inspect::MemoryLayout> layouts;  ///< one that is no resource has a number past the resources'
};

Model buildModel(const dxil::Shader& shader, const dxil::EntryPoint* entry);

/// The part's place, and its fields decoded.
Explanation explainPart(const container::Container& container, const container::Part& part);
Explanation explainResource(const dxil::Shader& shader, size_t resource);

/// Regions: "card/Hash", "part/PSV0", "resource/albedo", and those of layOutBuffer behind "buffer/".
Picture layOut(const Model& model, Size room);
/// A long buffer goes on in up to `lanes` columns, each `width` wide.
/// Regions: "Scene", "Scene/eye", "Scene/padding at 24".
Picture layOutBuffer(const dxil::ConstantBuffer& buffer, const dxil::Shader& shader, float width, size_t lanes);

/// The same, with the banks of group memory and the qualifiers of a payload.
Picture layOutBuffer(const inspect::MemoryLayout& layout, const dxil::Shader& shader, float width, size_t lanes);

/// The subject of a buffer's variable or padding; its index is the buffer's resource.
inline constexpr std::string_view kInBuffer = "buffer:";

}  // namespace dxlens::ui::overview
