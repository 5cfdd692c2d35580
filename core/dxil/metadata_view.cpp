#include "core/dxil/metadata_view.h"

namespace dxlens::dxil {

MetadataView MetadataView::named(const ir::Module& module, std::string_view name) {
    const llvm::ArrayRef<ir::MetadataId> operands = module.metadata.find(name);
    return {module, operands.empty() ? ir::MetadataId{} : operands.front()};
}

size_t MetadataView::size() const {
    return isTuple() ? (*module_)[id_].operands.size() : 0;
}

MetadataView MetadataView::operator[](size_t index) const {
    return {*module_, index < size() ? (*module_)[id_].operands[index] : ir::MetadataId{}};
}

MetadataView MetadataView::tagged(uint64_t tag) const {
    for (size_t index = 0; index < size(); index += 2)
        if ((*this)[index].integer() == tag)
            return (*this)[index + 1];
    return {*module_, {}};
}

ir::ValueId MetadataView::value() const {
    return is(ir::MetadataKind::Value) ? (*module_)[id_].value : ir::ValueId{};
}

std::optional<uint64_t> MetadataView::integer() const {
    return module_->integerOf(value());
}

std::optional<std::string_view> MetadataView::string() const {
    if (!is(ir::MetadataKind::String))
        return std::nullopt;
    return (*module_)[id_].string;
}

}  // namespace dxlens::dxil
