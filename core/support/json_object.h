#pragma once

#include "core/support/error.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace dxlens {

/// One object of a JSON file that users write. A read that fails gives a harmless default, and the first fault, with
/// its place, becomes the result of `readDocument`. An absent key and a null are the same.
class JsonObject {
public:
    using Reader = llvm::function_ref<void(JsonObject&)>;
    enum Need : uint8_t { kOptional, kRequired };

    /// Comments are allowed. A key that nothing asks for is a fault, but for "comment": it is most likely misspelt.
    static Error readDocument(std::string_view json, Reader read);

    bool has(std::string_view key) { return find(key) != nullptr; }
    bool hasString(std::string_view key);
    std::string string(std::string_view key, Need need = kOptional);
    std::vector<std::string> strings(std::string_view key, Need need = kOptional);
    /// `least` if the key is absent.
    uint32_t number(std::string_view key, Need need = kOptional, uint32_t least = 0, uint32_t most = UINT32_MAX);
    bool flag(std::string_view key);
    void object(std::string_view key, Reader read);
    /// For each item of a list.
    void objects(std::string_view key, Reader read, Need need = kOptional);
    /// For an object whose keys are the user's own names.
    std::vector<std::string> keys() const;

    /// `problem` follows the key's place: "pipelines[2].views must be...". An empty key stands for this object.
    void fail(std::string_view key, std::string_view problem);

private:
    using Json = nlohmann::ordered_json;

    JsonObject(const Json& object, std::string place, std::string& fault)
        : object_(object), place_(std::move(place)), fault_(fault) {}

    const Json* find(std::string_view key, Need need = kOptional);
    void readWith(Reader read);
    std::string placeOf(std::string_view key) const;

    const Json& object_;
    std::string place_;
    std::string& fault_;
    std::vector<std::string> knownKeys_;
};

}  // namespace dxlens
