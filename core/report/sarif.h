#pragma once

#include "core/project/batch.h"

namespace dxlens::report {

/// A SARIF 2.1.0 log. The files that could not be used, and what was not checked, are its notifications.
std::string findingsSarif(const project::BatchResult& result);

}  // namespace dxlens::report
