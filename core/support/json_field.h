#pragma once

#include "core/support/json_document.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <vector>

// The reader of every JSON file that users write.
namespace dxlens {

/// A key that nothing asks for, or that comes again, is ignored and listed for a warning; "comment" is no such key. But
/// no verdict may rest on a file with a near miss of a known key, since it does not say what its author meant.
struct JsonFormat {
    /// The version of a format that is not ours, and has no such key.
    static constexpr uint32_t kForeign = 0;

    std::string_view name;  ///< "a manifest"
    uint32_t version = 1;
    JsonLimits limits;
    bool decidesVerdict = true;  ///< false for a file that only says what the window shows
};

struct IgnoredKey {
    std::string place;
    std::string sentence;  ///< "pipelines[0].patch is no key of a workspace, and is ignored; write `patches`"
};

/// A value in a JSON document, which knows its place. A read that fails gives a harmless default, and the first fault
/// becomes the result of `readDocument`.
class JsonField {
public:
    /// Checks the version, then calls `read` with the whole document. Gives the first of the keys that it ignored.
    static Expected<std::vector<IgnoredKey>> readDocument(std::string_view json, const JsonFormat& format,
                                                          llvm::function_ref<void(const JsonField&)> read);
    /// The same for a file, which the errors and the sentences name.
    static Expected<std::vector<IgnoredKey>> readFile(const std::string& path, const JsonFormat& format,
                                                      llvm::function_ref<void(const JsonField&)> read);

    /// False for a key that is absent or null.
    explicit operator bool() const;
    bool isText() const;
    /// Null for a key that is absent.
    const Json* value() const { return value_; }
    /// The value as JSON text, for another reader, which answers for the keys inside.
    std::string handOn() const;

    /// `problem` follows the place: "pipelines[2].views must be...".
    void fail(std::string_view problem) const;
    /// Unless it `holds`, fails because the value is not what is `wanted`: "a number".
    bool require(bool holds, std::string_view wanted) const;
    /// For a list that may be empty, but not absent.
    JsonField requiredList() const;

    JsonField operator[](std::string_view key) const;
    /// These three are empty for an absent key. A list of more than `most` items is an error.
    std::vector<JsonField> items(size_t most = SIZE_MAX) const;
    std::vector<std::pair<std::string, JsonField>> members() const;
    std::vector<std::string> strings() const;
    /// The value must be a list that has it.
    JsonField item(size_t index) const;

    std::string string() const;
    std::string stringOr(const std::string& absent) const { return *this ? string() : absent; }
    /// By the rule of `pathFrom`; empty for an absent key.
    std::string path(const std::string& folder) const;
    bool flag(bool absent) const;
    double realOr(double absent) const;
    uint32_t integer(uint32_t least = 0, uint32_t most = UINT32_MAX) const;
    uint32_t integerOr(uint32_t absent, uint32_t least = 0, uint32_t most = UINT32_MAX) const {
        return *this ? integer(least, most) : absent;
    }
    /// The position of the text among `words`.
    template <class Enum>
    Enum choice(std::span<const std::string_view> words) const {
        return static_cast<Enum>(positionAmong(words));
    }

private:
    struct Log;

    JsonField(const Json* value, std::string place, Log& log) : value_(value), place_(std::move(place)), log_(&log) {}

    void findIgnoredKeys(const JsonFormat& format) const;
    void noteAsUnknown(const std::string& key, const Json* owner, const JsonFormat& format) const;
    size_t positionAmong(std::span<const std::string_view> words) const;
    JsonField member(std::string_view key, const Json* value) const;

    const Json* value_;
    std::string place_;
    Log* log_;
};

}  // namespace dxlens
