#include "core/support/error.h"

namespace dxlens {

Error failureFromText(const std::string& message) {
    return llvm::createStringError(llvm::inconvertibleErrorCode(), message);
}

Error within(std::string_view place, Error error) {
    if (!error)
        return Error::success();
    return failure("{}: {}", place, messageOf(std::move(error)));
}

std::string messageOf(Error error) {
    return llvm::toString(std::move(error));
}

}  // namespace dxlens
