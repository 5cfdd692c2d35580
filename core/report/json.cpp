#include "core/report/json.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {

std::string toLine(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dxlens::report
