#pragma once

#include "core/support/bytes.h"

#include <random>

// Changed bytes nearly always stop a parser at once. These changes keep the input's outer form, and so reach the code
// behind the parser. Each gives its input back if that lacks the form.
namespace dxlens::fuzz {

/// Changes a number, a name or a line.
ByteBuffer mutateText(Bytes source, std::mt19937& random);

/// Changes, copies, moves or drops one record in the bitcode of a DXIL part.
ByteBuffer mutateProgram(Bytes part, std::mt19937& random);

/// Changes one aligned 32-bit number.
ByteBuffer mutateWords(Bytes bytes, std::mt19937& random);

/// Changes or drops one part, and signs the result.
ByteBuffer mutateContainer(Bytes bytes, std::mt19937& random);

/// Changes one record in a container's DXIL part, or in its ILDB part.
ByteBuffer mutateCode(Bytes bytes, std::mt19937& random);
ByteBuffer mutateDebugCode(Bytes bytes, std::mt19937& random);

/// Changes the container inside.
ByteBuffer mutatePdb(Bytes bytes, std::mt19937& random);

/// Changes a number or a byte, mostly in the header, and mends a PNG's checksums.
ByteBuffer mutateImage(Bytes bytes, std::mt19937& random);

/// As text, also inside a GLB.
ByteBuffer mutateMesh(Bytes bytes, std::mt19937& random);

}  // namespace dxlens::fuzz
