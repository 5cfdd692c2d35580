#pragma once

#include "core/raytracing/subobjects.h"

namespace dxlens::raytracing {

/// Libraries that the application compiles into a state object of their own before the pipeline includes it.
struct Collection {
    std::string name;
    std::vector<std::string> libraries;  ///< file names, without folders
    std::vector<Subobject> subobjects;
    friend bool operator==(const Collection&, const Collection&) = default;
};

/// A D3D12_DXIL_LIBRARY_DESC: what the application takes from a library, and under which names.
struct LibraryExports {
    struct Item {
        std::string name;
        std::string from;  ///< the library's own name for it; empty if that is `name`

        const std::string& ownName() const { return from.empty() ? name : from; }
        friend bool operator==(const Item&, const Item&) = default;
    };
    std::string file;         ///< as the state object's file has it
    std::vector<Item> items;  ///< shaders, functions and subobjects; none takes all
    std::string path;         ///< that `file` leads to; no part of the state

    friend bool operator==(const LibraryExports& left, const LibraryExports& right) {
        return left.file == right.file && left.items == right.items;
    }
};

/// The subobjects that the application declares itself, outside any library.
struct ApplicationState {
    std::vector<Subobject> subobjects;
    std::vector<Collection> collections;
    std::vector<LibraryExports> libraries;
    std::vector<std::string> ignoredKeys;  ///< a sentence on each that its file has; no part of the state

    bool empty() const { return subobjects.empty() && collections.empty() && libraries.empty(); }
    friend bool operator==(const ApplicationState& left, const ApplicationState& right) {
        return left.subobjects == right.subobjects && left.collections == right.collections &&
               left.libraries == right.libraries;
    }
};

/// A subobject for a root signature from outside a library. A local one gets the local flag.
Subobject rootSignatureSubobject(std::string name, rootsig::RootSignature signature, bool isLocal);
Subobject associationSubobject(const std::string& associated, std::vector<std::string> exports);

/// The names in a list that the user typed, with commas, semicolons or spaces between them.
std::vector<std::string> splitNames(std::string_view list);

/// Reads a state-object file, and adds a local root signature (serialized or text) for every export that the file
/// associates with none. Either path may be empty.
Expected<ApplicationState> loadApplicationState(const std::string& stateObjectFile,
                                                const std::string& localRootSignatureFile);

/// The contents of a state-object file. Files that it names are relative to `folder`.
Expected<ApplicationState> parseApplicationState(std::string_view json, const std::string& folder);
std::string writeApplicationState(const ApplicationState& state);

}  // namespace dxlens::raytracing
