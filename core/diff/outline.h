#pragma once

#include "core/dxil/shader.h"
#include "core/rootsig/root_signature.h"

// All that matters about a shader besides its code, as named items that can be compared and drawn in one way.
namespace dxlens::diff {

enum class Topic : uint8_t {
    Properties,
    Signatures,
    Resources,
    ConstantBuffers,
    ViewId,
    Records,
    Urb,
    Globals,
    Parts,
    UndecodedCode
};
/// The JSON key: "constant_buffers".
std::string_view nameOf(Topic topic);

/// Cells of a section's grid: `length` of them from `start`, wrapping at the row's end, and the same again in each
/// of the next `rows` - 1 rows.
struct Area {
    uint64_t start = 0;
    uint64_t length = 0;  ///< 0 for an item that has no place in the grid
    uint32_t rows = 1;
};

/// The fields that a description was made from, with those that it has no words for. They are shown only where they
/// differ and the descriptions do not.
struct Stored {
    std::string spelling;
    uint64_t hash = 0;

    void add(const std::string& field, uint64_t fieldHash = 0);
    friend bool operator==(const Stored&, const Stored&) = default;
};

struct Item {
    std::string name;  ///< unique in its section
    std::string description;
    Area area;
    Stored stored;
};

struct Section {
    Topic topic = Topic::Properties;
    std::string title;     ///< unique in its outline
    uint32_t columns = 0;  ///< 0 for a plain list
    uint32_t rowStep = 1;  ///< what the grid's rows are numbered in: 1, or their size in bytes
    std::vector<Item> items;
    Stored stored;
};

/// What both sides of a comparison have.
struct OutlineScope {
    /// Else the members of constant buffers are left out, and resources go by their bindings.
    bool hasReflection = true;
    bool hasRootSignatures = true;  ///< and subobjects
};
Expected<std::vector<Section>> outlineOf(const dxil::Shader& shader, OutlineScope scope);

/// What the compiler derived from the code and stored. It changes with nearly every other change.
Section derivedOutlineOf(const dxil::Shader& shader);

Section outlineOf(const rootsig::RootSignature& signature);

/// Whether the shader still has the names of its resources and the members of its constant buffers.
bool hasReflection(const dxil::Shader& shader);

}  // namespace dxlens::diff
