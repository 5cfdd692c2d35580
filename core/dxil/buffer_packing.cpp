#include "core/dxil/buffer_packing.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::dxil {
namespace {

/// Why the variable does not start where the one before it ends.
std::string reasonAfter(const BufferMember& variable, uint32_t previousEnd) {
    const uint32_t nextRow = llvm::alignTo(previousEnd, kBufferRowBytes);
    if (variable.offset == previousEnd)
        return previousEnd == 0 ? "It comes first." : "It fits right behind the variable before it.";
    if (variable.offset == nextRow && (variable.isStruct() || variable.unitCount > 1 || !variable.dimensions.empty()))
        return text("{} always starts a new row.", !variable.dimensions.empty() ? "An array"
                                                   : variable.isStruct()        ? "A struct"
                                                                                : "A matrix");
    if (variable.offset == nextRow && nextRow - previousEnd < variable.unitBytes)
        return text("Its {} would cross a 16-byte boundary from offset {}, so it starts the next row.",
                    counted(variable.unitBytes, "byte"), previousEnd);
    if (variable.offset - previousEnd < variable.scalarBytes)
        return text("Its components are aligned to {} bytes.", variable.scalarBytes);
    return "A packoffset or register annotation puts it there.";
}

uint64_t filledBytes(const std::vector<BufferMember>& members) {
    uint64_t bytes = 0;
    for (const BufferMember& member : members)
        bytes += member.unitCount * (member.isStruct() ? filledBytes(member.members) : uint64_t{member.unitBytes});
    return bytes;
}

}  // namespace

uint32_t paddingBytes(const ConstantBuffer& buffer) {
    if (buffer.variables.empty())
        return 0;
    return buffer.sizeBytes -
           static_cast<uint32_t>(std::min<uint64_t>(filledBytes(buffer.variables), buffer.sizeBytes));
}

std::string placementReason(const ConstantBuffer& buffer, size_t variable) {
    const BufferMember* previous = variable > 0 ? &buffer.variables[variable - 1] : nullptr;
    return reasonAfter(buffer.variables[variable], previous ? previous->offset + previous->sizeBytes() : 0);
}

std::string objectionToOffset(const ConstantBuffer& buffer, const BufferField& field, uint64_t offset) {
    const BufferMember& variable = buffer.variables[field.variable];
    const BufferField* previous = &field == buffer.fields.data() ? nullptr : &field - 1;
    const uint64_t free = previous ? previous->offset + previous->sizeBytes : 0;
    if (offset == field.offset)
        return {};
    if (previous && offset < free)
        return text("Members keep their order, and {} ends at {}.", previous->name, free);
    const bool startsUnit = (field.offset - variable.offset) % variable.unitStride() == 0;
    if (offset % kBufferRowBytes != 0 && startsUnit &&
        (variable.isStruct() || variable.unitCount > 1 || !variable.dimensions.empty()))
        return "Every struct, every element of an array and every vector of a matrix starts a new row of 16 bytes.";
    if (const uint32_t scalarBytes = field.sizeBytes / field.components; offset % std::max(scalarBytes, 1U) != 0)
        return text("Its components are aligned to {} bytes.", scalarBytes);
    if (offset % kBufferRowBytes != 0 && offset % kBufferRowBytes + field.sizeBytes > kBufferRowBytes)
        return text("From there, its {} would cross a 16-byte boundary, which no vector may.",
                    counted(field.sizeBytes, "byte"));
    if (field.offset == variable.offset)
        return "It could lie there, but does not. " + placementReason(buffer, field.variable);
    return "That leaves a gap. A member takes the first place that the rules allow.";
}

}  // namespace dxlens::dxil
