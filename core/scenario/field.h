#pragma once

#include "core/scenario/values.h"
#include "core/support/json.h"

#include <map>
#include <set>
#include <span>

namespace dxlens::scenario {

/// What went wrong while reading one document.
struct FieldLog {
    std::string firstError;
    std::set<const Json*> visited;
    std::set<const Json*> handedOn;                         ///< to another reader, which answers for the keys inside
    std::map<const Json*, std::vector<std::string>> asked;  ///< the keys that each object may have
};

/// The keys that nothing has asked for.
struct UnknownKeys {
    std::vector<std::string> places;  ///< of the first ones
    std::string misspelling;          ///< an error about the first that is a near miss of a known key
};

/// A value in a JSON document, which knows its place. A read that fails gives a harmless default and notes the first
/// error, so a reader checks once at its end.
class Field {
public:
    Field(const Json* value, std::string place, FieldLog& log) : value_(value), place_(std::move(place)), log_(&log) {}

    /// False for a key that is absent or null.
    explicit operator bool() const;
    bool isText() const;
    /// The value as JSON text, for another reader.
    std::string handOn() const;
    void fail(std::string_view problem) const;

    Field operator[](std::string_view key) const;
    /// These two are empty for an absent key. A list of more than `most` items is an error.
    std::vector<Field> items(size_t most) const;
    std::vector<std::pair<std::string, Field>> members() const;

    std::string string() const;
    bool flag(bool absent) const;
    Number number() const;
    /// A list of numbers and nulls.
    std::vector<std::optional<Number>> numbers() const;
    Values values(ScalarType type) const;
    uint32_t integer(uint32_t least, uint32_t most) const;
    uint32_t integerOr(uint32_t absent, uint32_t least, uint32_t most) const {
        return *this ? integer(least, most) : absent;
    }
    /// The position of the text among `words`.
    template <class Enum>
    Enum choice(std::span<const std::string_view> words) const {
        return static_cast<Enum>(positionAmong(words));
    }

    /// At every level below this one.
    UnknownKeys unknownKeys() const;

private:
    void collectUnknownKeys(UnknownKeys& unknown) const;
    bool require(bool holds, std::string_view wanted) const;
    size_t positionAmong(std::span<const std::string_view> words) const;
    Field member(std::string_view key, const Json* value) const;
    Field item(size_t index) const;

    const Json* value_;
    std::string place_;
    FieldLog* log_;
};

/// A number that is not finite becomes the text "nan", "inf" or "-inf", which JSON otherwise cannot hold.
Json toJson(Number number);

}  // namespace dxlens::scenario
