#include "core/ir/data_layout.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::ir {
namespace {

constexpr uint32_t kPointerBytes = 4;
constexpr uint64_t kLargestSize = uint64_t{1} << 48;

/// From an item such as "i16:32" of the layout string, else the type's own size.
uint32_t scalarAlignment(llvm::StringRef layout, const Type& type) {
    for (llvm::StringRef item : llvm::split(layout, '-')) {
        uint32_t bits = 0;
        uint32_t alignmentBits = 0;
        if (item.consume_front(type.isFloat() ? "f" : "i") && !item.consumeInteger(10, bits) && bits == type.bits &&
            item.consume_front(":") && !item.consumeInteger(10, alignmentBits))
            return std::max(alignmentBits / 8, 1U);
    }
    return llvm::PowerOf2Ceil((type.bits + 7) / 8);
}

}  // namespace

DataLayout::DataLayout(const Module& module) : module_(&module), extents_(module.types.size()) {
    for (uint32_t index = 0; index < extents_.size(); ++index) {
        const Type& type = module[TypeId{index}];
        Extent& extent = extents_[index];
        if (type.isScalar()) {
            extent = {(type.bits + 7) / 8, scalarAlignment(module.dataLayout, type)};
        } else if (type.isPointer()) {
            extent = {kPointerBytes, kPointerBytes};
        } else if (type.isArray() || type.isVector()) {
            extent = {llvm::SaturatingMultiply(sizeOf(type.element), type.count), alignmentOf(type.element)};
        } else if (type.isStruct()) {
            for (const TypeId member : type.members) {
                const uint32_t alignment = type.isPacked ? 1 : alignmentOf(member);
                extent.size = std::min(llvm::alignTo(extent.size, alignment) + sizeOf(member), kLargestSize);
                extent.alignment = std::max(extent.alignment, alignment);
            }
        }
        extent.size = llvm::alignTo(std::min(extent.size, kLargestSize), extent.alignment);
    }
}

uint64_t DataLayout::offsetOf(TypeId aggregate, uint64_t part) const {
    const Type& type = (*module_)[aggregate];
    if (!type.isStruct())
        return llvm::SaturatingMultiply(sizeOf(type.element), part);
    uint64_t offset = 0;
    for (uint64_t index = 0; index < type.members.size(); ++index) {
        offset = llvm::alignTo(offset, type.isPacked ? 1 : alignmentOf(type.members[index]));
        if (index == part)
            break;
        offset += sizeOf(type.members[index]);
    }
    return offset;
}

}  // namespace dxlens::ir
