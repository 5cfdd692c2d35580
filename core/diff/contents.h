#pragma once

#include "core/ir/module.h"

#include <array>
#include <llvm/Support/xxhash.h>

namespace dxlens::diff {

/// Unlike llvm::hash_combine, the same in every process, so that ties always fall the same way.
template <class... Parts>
uint64_t mix(Parts... parts) {
    const std::array<uint64_t, sizeof...(Parts)> words{static_cast<uint64_t>(parts)...};
    return llvm::xxh3_64bits(llvm::ArrayRef(reinterpret_cast<const uint8_t*>(words.data()), sizeof(words)));
}

uint64_t ofText(llvm::StringRef characters);
/// Eight digits and a sign, for what is too long to show: "#1f09c2e7".
std::string checksum(uint64_t hash);

/// The types, constants and metadata of one module by what they hold, so that they compare with another module's.
/// Names of structs and debug nodes are left out. A spelling that is cut short ends in a checksum of the whole.
class Contents {
public:
    enum class Strings : uint8_t { Compared, Ignored };

    explicit Contents(const ir::Module& module) : module_(module), types_(module.types.size()) {}

    /// A global goes by its name, unless it is given a hash here before anything that refers to it is hashed.
    void identify(ir::ValueId global, uint64_t hash) { values_[global] = hash; }

    uint64_t ofType(ir::TypeId id);
    /// Of any value that no instruction computes.
    uint64_t ofConstant(ir::ValueId id);
    uint64_t ofNode(ir::MetadataId root, Strings strings = Strings::Compared);
    /// Of what is attached to an instruction or a function, except debug information.
    uint64_t ofAttachments(ir::ValueId id);

    /// "{<3 x float>, i32[2]}".
    std::string spell(ir::TypeId id);
    /// "[1, 2.5]".
    std::string spell(ir::ValueId constant);
    /// `{2, "name", -}`.
    std::string spell(ir::MetadataId id);

private:
    void append(ir::TypeId id, std::string& spelling);
    void append(ir::ValueId id, std::string& spelling);
    void append(ir::MetadataId id, std::string& spelling);
    template <class Items>
    void appendList(const Items& items, std::string_view brackets, std::string& spelling);

    const ir::Module& module_;
    std::vector<uint64_t> types_;
    llvm::DenseMap<ir::ValueId, uint64_t> values_;
    llvm::DenseMap<std::pair<ir::MetadataId, unsigned>, uint64_t> nodes_;
};

/// Each attribute, sorted: "nounwind", `"key"="value"`, "noalias on parameter 1".
std::vector<std::string> spelled(const ir::AttributeList& attributes);
/// "internal" or "external"; the rarer ones by number.
std::string spelled(ir::Linkage linkage);
/// Whether another library can refer to it by name.
bool isVisible(ir::Linkage linkage);

}  // namespace dxlens::diff
