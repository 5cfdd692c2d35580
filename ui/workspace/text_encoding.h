#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

// Between a text file's bytes and what an editor holds: UTF-8 with "\n". Bytes of other 8-bit encodings pass through.
namespace dxlens::ui {

Expected<std::string> decodeForEditing(Bytes file);

/// With the encoding, the byte-order mark and the line ends of `original`. Where those are mixed, an unchanged line
/// keeps its own and a new one gets the commoner.
Expected<ByteBuffer> encodeLike(Bytes original, std::string_view edited);

}  // namespace dxlens::ui
