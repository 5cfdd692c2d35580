#pragma once

#include "core/ir/module.h"

namespace dxlens::dxil {

/// Reads metadata of any shape safely: asking a node for what it is not gives nothing.
class MetadataView {
public:
    MetadataView(const ir::Module& module, ir::MetadataId id) : module_(&module), id_(id) {}
    /// The first operand of a named list.
    static MetadataView named(const ir::Module& module, std::string_view name);

    ir::MetadataId id() const { return id_; }
    bool isNull() const { return !id_; }
    bool isTuple() const { return is(ir::MetadataKind::Tuple); }
    /// 0 for anything but a tuple.
    size_t size() const;
    /// Null past the end.
    MetadataView operator[](size_t index) const;
    /// In a list of tag and value pairs, the value that has this tag; else null.
    MetadataView tagged(uint64_t tag) const;

    ir::ValueId value() const;
    std::optional<uint64_t> integer() const;
    /// The low 32 bits of an integer.
    uint32_t u32(uint32_t fallback = 0) const { return static_cast<uint32_t>(integer().value_or(fallback)); }
    std::optional<std::string_view> string() const;

private:
    bool is(ir::MetadataKind kind) const { return id_ && (*module_)[id_].kind == kind; }

    const ir::Module* module_;
    ir::MetadataId id_;
};

}  // namespace dxlens::dxil
