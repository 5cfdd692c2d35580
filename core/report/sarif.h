#pragma once

#include "core/pipeline/batch.h"

namespace dxlens::report {

/// A SARIF 2.1.0 log. The files that could not be used, and what was not checked, are its notifications.
std::string findingsSarif(const pipeline::BatchResult& result);

}  // namespace dxlens::report
