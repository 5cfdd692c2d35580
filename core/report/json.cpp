#include "core/report/json.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {

Json objectWithRoom(size_t keyCount) {
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(keyCount);
    return object;
}

std::string toLine(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dxlens::report
