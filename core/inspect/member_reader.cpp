#include "core/inspect/member_reader.h"

#include "core/dxil/debug_module.h"
#include "core/dxil/load.h"
#include "core/dxil/type_annotations.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::inspect {
namespace {

constexpr uint64_t kLargestLayout = 1 << 20;

/// Four bits for each stage, of which the first is for reading and the second for writing.
std::string qualifiersText(uint32_t bits) {
    constexpr std::array<std::string_view, 4> kStages = {"caller", "closesthit", "miss", "anyhit"};
    std::vector<std::string> clauses;
    for (const uint32_t access : {1U, 2U}) {
        std::vector<std::string> stages;
        for (const auto [position, stage] : llvm::enumerate(kStages))
            if ((bits >> 4 * position & access) != 0)
                stages.emplace_back(stage);
        clauses.push_back(text("{}({})", access == 1 ? "read" : "write", llvm::join(stages, ", ")));
    }
    return llvm::join(clauses, " : ");
}

dxil::ComponentType componentOfScalar(const ir::Type& scalar) {
    using enum dxil::ComponentType;
    if (scalar.isFloat())
        return scalar.bits == 16 ? F16 : scalar.bits == 32 ? F32 : F64;
    return scalar.bits == 16 ? U16 : scalar.bits == 64 ? U64 : U32;
}

/// Where DXC has turned a struct's vectors into arrays, it has numbered the new type: "Tile.1".
std::string nameInSource(const ir::Type& type) {
    const std::string name = dxil::plainStructName(type.name);
    const auto [stem, number] = llvm::StringRef(name).rsplit('.');
    return !number.empty() && llvm::all_of(number, llvm::isDigit) ? stem.str() : name;
}

bool isMatrixClass(const ir::Type& type) {
    return type.isStruct() && type.members.size() == 1 && type.name.starts_with("class.matrix.");
}

}  // namespace

MemberReader::MemberReader(const dxil::Shader& shader) : shader_(shader), module_(shader.module), sizes_(module_) {
    addAnnotations(module_);
    for (const ir::MetadataId id : module_.metadata.find("dx.dxrPayloadAnnotations")) {
        const dxil::MetadataView list(module_, id);
        for (size_t index = 1; list[0].integer() == 0U && index + 1 < list.size(); index += 2)
            if (const ir::ValueId marker = list[index].value())
                qualifiers_[module_[marker].type] = list[index + 1].id();
    }
}

void MemberReader::addAnnotations(const ir::Module& module) {
    for (const auto& [type, annotation] : dxil::structAnnotations(module))
        annotations_.try_emplace(dxil::plainStructName(module[type].name), module, annotation);
}

std::optional<dxil::MetadataView> MemberReader::annotationOf(const ir::Type& type) {
    const std::string name = dxil::plainStructName(type.name);
    // The reflection part has only what resources use, and the debug module is slow to read.
    const std::string original = nameInSource(type);
    while (!annotations_.contains(name) && !annotations_.contains(original) && sourcesTried_ < 2) {
        std::optional<ir::Module> more =
            sourcesTried_++ == 0 ? llvm::expectedToOptional(dxil::readModulePart(shader_.container, "STAT"))
                                 : llvm::expectedToOptional(dxil::findDebugModule(shader_)).value_or(std::nullopt);
        if (more)
            addAnnotations(annotated_.emplace_back(std::move(*more)));
    }
    const auto found = annotations_.find(annotations_.contains(name) ? name : original);
    if (found == annotations_.end() || found->second.size() <= type.members.size())
        return std::nullopt;
    return found->second;
}

std::optional<dxil::BufferMember> MemberReader::read(ir::TypeId type, std::string name) {
    budget_ = 1 << 14;
    foundNames_ = true;
    dxil::BufferMember variable = {.name = std::move(name)};
    if (sizes_.sizeOf(type) > kLargestLayout || !describe(variable, type, {module_, {}}, 0) || variable.unitBytes == 0)
        return std::nullopt;
    return variable;
}

bool MemberReader::describe(dxil::BufferMember& member, ir::TypeId type, dxil::MetadataView field, int depth) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest || budget_-- == 0)
        return false;
    member.isTight = true;
    const uint64_t bytes = sizes_.sizeOf(type);
    if (bytes == 0)
        return true;
    bool isMatrix = false;
    while (module_[type].isArray() || isMatrixClass(module_[type])) {
        if (module_[type].isArray())
            member.dimensions.push_back(static_cast<uint32_t>(module_[type].count));
        isMatrix |= module_[type].isStruct();
        type = module_[type].part(0);
    }
    member.unitBytes = static_cast<uint32_t>(sizes_.sizeOf(type));
    member.unitCount = static_cast<uint32_t>(bytes / member.unitBytes);
    if (module_[type].isStruct())
        return addMembers(member, type, depth);

    const ir::Type& leaf = module_[type];
    const uint32_t component = field.tagged(dxil::annotation::kComponentTag).u32();
    const bool isKnown = component != 0 && component <= static_cast<uint32_t>(dxil::ComponentType::PackedU8x32);
    member.type =
        isKnown ? static_cast<dxil::ComponentType>(component) : componentOfScalar(module_.types.scalarOf(type));
    member.columns = leaf.isVector() ? static_cast<uint32_t>(leaf.count) : 1;
    member.scalarBytes = std::max(member.unitBytes / member.columns, 1U);

    const dxil::MetadataView matrix = field.tagged(dxil::annotation::kMatrixTag);
    if (matrix.isNull() && (!isMatrix || member.dimensions.empty()))
        return true;
    // The type of a matrix is an array of vectors, which are its rows even where its columns are what is stored.
    const uint32_t rows = matrix.isNull() ? member.dimensions.back() : matrix[0].u32();
    const uint32_t columns = matrix.isNull() ? member.columns : matrix[1].u32();
    if (rows < 1 || rows > 4 || columns < 1 || columns > 4 ||
        bytes % (uint64_t{rows} * columns * member.scalarBytes) != 0)
        return true;
    if (member.columns != rows * columns || isMatrix)
        if (!member.dimensions.empty())
            member.dimensions.pop_back();
    member.rows = rows;
    member.columns = columns;
    member.isRowMajor = matrix.isNull() || matrix[2].u32() == 1;
    member.unitBytes = (member.isRowMajor ? columns : rows) * member.scalarBytes;
    member.unitCount = static_cast<uint32_t>(bytes / member.unitBytes);
    return true;
}

bool MemberReader::addMembers(dxil::BufferMember& owner, ir::TypeId type, int depth) {
    const ir::Type& layout = module_[type];
    const std::optional<dxil::MetadataView> annotation = annotationOf(layout);
    const dxil::MetadataView qualifiers(module_, qualifiers_.lookup(type));
    foundNames_ &= annotation.has_value();
    owner.structName = nameInSource(layout);
    for (size_t index = 0; index < layout.members.size(); ++index) {
        const dxil::MetadataView field = annotation ? (*annotation)[index + 1] : dxil::MetadataView(module_, {});
        const std::optional<std::string_view> name = field.tagged(dxil::annotation::kNameTag).string();
        dxil::BufferMember member = {.name = name && !name->empty() ? std::string(*name) : text("member{}", index),
                                     .offset = static_cast<uint32_t>(sizes_.offsetOf(type, index))};
        if (!describe(member, layout.members[index], field, depth + 1))
            return false;
        // A struct with qualifiers of its own has none as a member.
        if (!qualifiers.isNull() && !qualifiers_.contains(layout.members[index]))
            member.access = qualifiersText(qualifiers[index].tagged(0).u32());
        if (member.unitBytes > 0)
            owner.members.push_back(std::move(member));
    }
    return true;
}

}  // namespace dxlens::inspect
