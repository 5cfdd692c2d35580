#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace dxlens {

/// Keeps its keys in the order they were added. Include <nlohmann/json.hpp> to use one.
using Json = nlohmann::ordered_json;

/// An empty object with room for that many keys. One that outgrows its room copies all its values, however deep.
Json objectWithRoom(size_t keyCount);

/// One line of JSON. Bytes that are not UTF-8, which a damaged file can put into a name, are replaced.
std::string toLine(const Json& json);
/// The same over many lines, for a file that people read.
std::string toIndented(const Json& json);

}  // namespace dxlens
