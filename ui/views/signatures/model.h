#pragma once

#include "core/signature/draft.h"
#include "core/support/error.h"

namespace dxlens::ui {
struct Scene;

struct WhatIf {
    std::string shader;  ///< its path
    size_t sheet = 0;
    signature::Draft original;  ///< the edit holds only while the shader has this signature
    signature::Draft draft;
};
}  // namespace dxlens::ui

namespace dxlens::ui::signatures {

/// One grid: a signature, or one stream of a geometry shader's outputs.
struct Sheet {
    signature::SignatureAnalysis analysis;
    uint32_t stream = 0;
    std::string key;  ///< starts the names of its regions: "output", "output1"
    std::string title;

    /// Its elements' IDs.
    std::vector<uint32_t> elements() const;
    /// Where a packer puts the elements, or without one, where the shader has them.
    dxil::Signature placedBy(std::optional<signature::Strategy> strategy) const;
    uint32_t rows(std::optional<signature::Strategy> strategy = {}) const;
};

struct Options {
    size_t sheet = 0;                       ///< the one that is stepped through or edited
    std::optional<signature::Draft> draft;  ///< none until the user edits it
    friend bool operator==(const Options&, const Options&) = default;
};

struct Model {
    std::vector<Sheet> sheets;  ///< those that a packer arranges come first
    std::string sentence;
    std::vector<std::string> faults;  ///< of the signatures themselves
    bool hasLinks = false;            ///< whether the pipeline has anything to repack

    size_t chosen = 0;
    signature::Draft original;  ///< of the chosen sheet
    signature::Draft draft;
    Sheet drafted;
    std::vector<std::string> draftFaults;
    bool canSort = false;  ///< whether another order of the draft is better
};

Expected<Model> buildModel(const Scene& scene, const Options& options);

}  // namespace dxlens::ui::signatures
