#pragma once

#include "core/run/data_files.h"

namespace dxlens::media {

/// A file's kind is told by its contents, whatever its name. Every error names the file.
Expected<run::FileContents> serve(const run::FileRequest& request);

}  // namespace dxlens::media
