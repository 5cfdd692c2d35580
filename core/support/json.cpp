#include "core/support/json.h"

#include <nlohmann/json.hpp>

namespace dxlens {

Json objectWithRoom(size_t keyCount) {
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(keyCount);
    return object;
}

std::string toIndented(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string toLine(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dxlens
