#include "core/debug/types.h"

#include "core/ir/debug_info.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxlens::debug {
namespace {

namespace dwarf = llvm::dwarf;
using scenario::ScalarType;

constexpr uint32_t kMaxDepth = 32;

/// "float3" for "vector<float, 3>", and "float3x4" for "matrix<float, 3, 4>".
std::string shortName(llvm::StringRef name) {
    const auto shortScalar = [](llvm::StringRef scalar) { return scalar == "unsigned int" ? "uint" : scalar.str(); };
    if (!name.consume_front("vector<") && !name.consume_front("matrix<"))
        return shortScalar(name);
    const auto [scalar, sizes] = name.rtrim('>').split(", ");
    return shortScalar(scalar) + llvm::join(llvm::split(sizes, ", "), "x");
}

class TypeReader {
public:
    TypeReader(const ir::Module& module, const dxil::SourceMap& sources) : module_(module), sources_(sources) {}

    /// A variable, a member or a typedef, which may say how its matrices are stored.
    void addDeclared(ir::MetadataId declaration, ir::MetadataId type, const std::string& path, uint64_t offset,
                     uint32_t depth) {
        const llvm::SaveAndRestore outer(declaration_, declaration);
        add(type, path, offset, depth);
    }

    std::string nameOf(ir::MetadataId type, uint32_t depth = 0) const {
        if (const std::string name = nameIn(module_, type); !name.empty() || !type || depth > kMaxDepth)
            return shortName(name);
        std::string name = nameOf(referenceIn(module_, type, "baseType"), depth + 1);
        if (numberIn(module_, type, "tag") == dwarf::DW_TAG_array_type)
            for (const ir::MetadataId range : partsOf(type))
                name += text("[{}]", numberIn(module_, range, "count"));
        return name;
    }

    void add(ir::MetadataId type, const std::string& path, uint64_t offset, uint32_t depth) {
        // Types without components can nest without end too.
        result.isCut = result.isCut || result.components.size() == kMaxComponents || ++visits_ > 16 * kMaxComponents;
        if (!type || depth > kMaxDepth || result.isCut)
            return;
        const ir::MetadataId base = referenceIn(module_, type, "baseType");
        const size_t first = result.components.size();
        switch (numberIn(module_, type, "tag")) {
        case dwarf::DW_TAG_base_type:
            result.components.push_back({path, static_cast<uint32_t>(offset), scalarOf(type)});
            break;
        case dwarf::DW_TAG_array_type:
            addElements(base, partsOf(type), numberIn(module_, type, "size"), path, offset, depth + 1);
            break;
        case dwarf::DW_TAG_class_type:
        case dwarf::DW_TAG_structure_type:
            for (const ir::MetadataId member : partsOf(type)) {
                const uint64_t tag = numberIn(module_, member, "tag");
                if (tag == dwarf::DW_TAG_member || tag == dwarf::DW_TAG_inheritance)
                    addDeclared(member, referenceIn(module_, member, "baseType"),
                                tag == dwarf::DW_TAG_member ? path + "." + nameIn(module_, member) : path,
                                offset + numberIn(module_, member, "offset"), depth + 1);
            }
            if (nameIn(module_, type).starts_with("matrix<") && !result.isCut && !isRowMajor(declaration_))
                storeByColumns(nameOf(type), llvm::MutableArrayRef(result.components).drop_front(first));
            break;
        case dwarf::DW_TAG_typedef:
            addDeclared(statedOrder(type) ? type : declaration_, base, path, offset, depth + 1);
            break;
        default: add(base, path, offset, depth + 1);
        }
    }

    VariableType result;

private:
    /// The lines of its file, up to and with that of the declaration.
    llvm::ArrayRef<std::string> linesUpTo(ir::MetadataId declaration) const {
        const ir::MetadataId name = referenceIn(module_, referenceIn(module_, declaration, "file"), "filename");
        const dxil::SourceFile* file = name ? sources_.findFile(module_[name].string) : nullptr;
        return file ? llvm::ArrayRef(file->lines).take_front(numberIn(module_, declaration, "line"))
                    : llvm::ArrayRef<std::string>();
    }

    static std::optional<bool> lastOrderIn(llvm::StringRef code) {
        const size_t rows = code.rfind("row_major") + 1;
        const size_t columns = code.rfind("column_major") + 1;
        return rows == columns ? std::nullopt : std::optional(rows > columns);
    }

    /// Whether the declaration says `row_major` or `column_major`.
    std::optional<bool> statedOrder(ir::MetadataId declaration) const {
        const llvm::ArrayRef<std::string> lines = linesUpTo(declaration);
        const llvm::Regex declarator("(row_major|column_major)[^;(){}]*[ ,]" +
                                     llvm::Regex::escape(nameIn(module_, declaration)) + "([^A-Za-z0-9_]|$)");
        llvm::SmallVector<llvm::StringRef, 3> match;
        return !lines.empty() && declarator.match(lines.back(), &match) ? lastOrderIn(match[0]) : std::nullopt;
    }

    bool isRowMajor(ir::MetadataId declaration) const {
        if (const std::optional<bool> stated = statedOrder(declaration))
            return *stated;
        const auto lastPragmaOf = [](llvm::ArrayRef<std::string> lines) -> std::optional<bool> {
            for (const llvm::StringRef line : llvm::reverse(lines))
                if (line.ltrim().starts_with("#") && line.contains("pack_matrix"))
                    return lastOrderIn(line);
            return std::nullopt;
        };
        // Engines put the pragma into a header that every shader includes first.
        std::optional<bool> order = lastPragmaOf(linesUpTo(declaration));
        for (size_t file = 0; !order && file < sources_.files.size(); ++file)
            if (sources_.files[file].lines.data() != linesUpTo(declaration).data())
                order = lastPragmaOf(sources_.files[file].lines);
        return order.value_or(sources_.wasRowMajor);
    }

    /// `name` is such as "float3x4".
    static void storeByColumns(llvm::StringRef name, llvm::MutableArrayRef<Component> components) {
        const size_t columns = !name.empty() && llvm::isDigit(name.back()) ? name.back() - '0' : 0;
        if (columns == 0 || components.size() % columns != 0)
            return;
        const std::vector<Component> byRows = components.vec();
        for (const auto [index, component] : llvm::enumerate(components))
            component.offsetBits = byRows[index % columns * (components.size() / columns) + index / columns].offsetBits;
    }

    llvm::ArrayRef<ir::MetadataId> partsOf(ir::MetadataId type) const {
        const ir::MetadataId list = referenceIn(module_, type, "elements");
        return list ? llvm::ArrayRef(module_[list].operands) : llvm::ArrayRef<ir::MetadataId>();
    }

    ScalarType scalarOf(ir::MetadataId type) const {
        const uint64_t encoding = numberIn(module_, type, "encoding");
        const uint64_t bits = numberIn(module_, type, "size");
        const auto ofSize = [&](ScalarType half, ScalarType word, ScalarType wide) {
            return bits == 16 ? half : bits == 64 ? wide : word;
        };
        return encoding == dwarf::DW_ATE_float    ? ofSize(ScalarType::F16, ScalarType::F32, ScalarType::F64)
               : encoding == dwarf::DW_ATE_signed ? ofSize(ScalarType::I16, ScalarType::I32, ScalarType::I64)
                                                  : ofSize(ScalarType::U16, ScalarType::U32, ScalarType::U64);
    }

    void addElements(ir::MetadataId element, llvm::ArrayRef<ir::MetadataId> ranges, uint64_t bits,
                     const std::string& path, uint64_t offset, uint32_t depth) {
        if (ranges.empty() || depth > kMaxDepth)
            return add(element, path, offset, depth);
        const uint64_t count = numberIn(module_, ranges.front(), "count");
        for (uint64_t index = 0; index < std::min<uint64_t>(count, kMaxComponents + 1) && !result.isCut; ++index)
            addElements(element, ranges.drop_front(), bits / count, text("{}[{}]", path, index),
                        offset + index * (bits / count), depth + 1);
    }

    const ir::Module& module_;
    const dxil::SourceMap& sources_;
    ir::MetadataId declaration_;
    size_t visits_ = 0;
};

}  // namespace

ir::MetadataId referenceIn(const ir::Module& module, ir::MetadataId node, std::string_view field) {
    return node ? ir::debugReference(module[node], field) : ir::MetadataId();
}

uint64_t numberIn(const ir::Module& module, ir::MetadataId node, std::string_view field) {
    return node ? ir::debugNumber(module[node], field) : 0;
}

std::string nameIn(const ir::Module& module, ir::MetadataId node) {
    const ir::MetadataId name = referenceIn(module, node, "name");
    return name ? module[name].string : "";
}

VariableType describeVariable(const ir::Module& module, ir::MetadataId variable, const dxil::SourceMap& sources) {
    const ir::MetadataId type = referenceIn(module, variable, "type");
    TypeReader reader(module, sources);
    reader.addDeclared(variable, type, "", 0, 0);
    reader.result.name = reader.nameOf(type);
    return std::move(reader.result);
}

}  // namespace dxlens::debug
