#include "core/dxil/constant_buffers.h"

#include "core/dxil/legacy_reflection.h"
#include "core/dxil/load.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/type_annotations.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>

namespace dxlens::dxil {
namespace {

// D3D12 binds at most 64 KiB. The other limits only bound the work that a damaged file can cause.
constexpr uint64_t kMostBytes = 1 << 20;
constexpr size_t kMostFields = 1 << 16;
constexpr size_t kMostNameBytes = 256;
constexpr int kMostDepth = 16;

class AnnotationReader {
public:
    AnnotationReader(const ir::Module& module, bool hasNative16Bits)
        : module_(module), hasNative16Bits_(hasNative16Bits), structs_(structAnnotations(module)) {}

    std::vector<BufferMember> variablesOf(const Resource& resource) {
        const ir::ValueId symbol =
            MetadataView::named(module_, "dx.resources")[static_cast<size_t>(resource.resourceClass())][resource.id][1]
                .value();
        if (!symbol)
            return {};
        ir::TypeId type = module_[symbol].type;
        while (module_[type].isPointer() || module_[type].isArray())
            type = module_[type].element;
        return readMembers(type, 0).value_or(std::vector<BufferMember>{});
    }

private:
    std::optional<std::vector<BufferMember>> readMembers(ir::TypeId type, int depth) {
        const MetadataView fields(module_, structs_.lookup(type));
        if (fields.isNull() || depth > kMostDepth)
            return std::nullopt;
        std::vector<BufferMember> members;
        for (const auto [index, memberType] : llvm::enumerate(module_[type].members)) {
            std::optional<BufferMember> member = readMember(memberType, fields[index + 1], depth);
            if (!member || ++memberCount_ > kMostFields)
                return std::nullopt;
            if (member->unitBytes > 0)  // resources and empty structs take no room
                members.push_back(std::move(*member));
        }
        // Only use is recorded, so its absence means something only beside a member that has it.
        if (llvm::any_of(members, [](const BufferMember& member) { return member.isUsed.has_value(); }))
            for (BufferMember& member : members)
                member.isUsed = member.isUsed.value_or(false);
        std::ranges::stable_sort(members, {}, &BufferMember::offset);
        return members;
    }

    std::optional<BufferMember> readMember(ir::TypeId type, MetadataView field, int depth) {
        BufferMember member = {
            .name = std::string(field.tagged(annotation::kNameTag).string().value_or("").substr(0, kMostNameBytes)),
            .offset = field.tagged(annotation::kOffsetTag).u32()};
        if (const std::optional<uint64_t> used = field.tagged(annotation::kUsedTag).integer())
            member.isUsed = *used != 0;
        uint64_t units = 1;
        for (; module_[type].isArray(); type = module_[type].element) {
            const uint64_t count = std::min(module_[type].count, kMostBytes);
            member.dimensions.push_back(static_cast<uint32_t>(count));
            units = std::min(units * count, kMostBytes);
            if (member.dimensions.size() > kMostDepth)
                return std::nullopt;
        }
        const uint32_t component = field.tagged(annotation::kComponentTag).u32();
        if (component != 0 && component <= static_cast<uint32_t>(ComponentType::PackedU8x32)) {
            member.type = static_cast<ComponentType>(component);
            units *= readNumeric(member, module_[type], field);
        } else if (structs_.contains(type) && !readStruct(member, type, depth)) {
            return std::nullopt;
        }
        if (units == 0)
            member.unitBytes = 0;
        else if (member.offset + units * member.unitStride() > kMostBytes)
            return std::nullopt;
        member.unitCount = static_cast<uint32_t>(units);
        return member;
    }

    /// Gives the number of vectors that the type's own array dimensions do not count.
    uint32_t readNumeric(BufferMember& member, const ir::Type& leaf, MetadataView field) const {
        const uint32_t bits = bitWidth(member.type);
        member.scalarBytes = bits == 64 ? 8 : bits == 16 && hasNative16Bits_ ? 2 : 4;
        const MetadataView matrix = field.tagged(annotation::kMatrixTag);
        if (matrix.isNull()) {
            member.columns = leaf.isVector() ? static_cast<uint32_t>(std::min<uint64_t>(leaf.count, 4)) : 1;
            member.unitBytes = member.columns * member.scalarBytes;
            return 1;
        }
        member.rows = std::clamp(matrix[0].u32(), 1U, 4U);
        member.columns = std::clamp(matrix[1].u32(), 1U, 4U);
        member.isRowMajor = matrix[2].u32() == 1;
        member.unitBytes = (member.isRowMajor ? member.columns : member.rows) * member.scalarBytes;
        const uint32_t vectors = member.isRowMajor ? member.rows : member.columns;
        // In a host-layout type a matrix of several vectors has already become an array of them.
        if (leaf.isStruct() || vectors == 1 || member.dimensions.empty())
            return vectors;
        member.dimensions.pop_back();
        return 1;
    }

    bool readStruct(BufferMember& member, ir::TypeId type, int depth) {
        std::optional<std::vector<BufferMember>> members = readMembers(type, depth + 1);
        if (!members)
            return false;
        member.structName = plainStructName(module_[type].name);
        member.members = std::move(*members);
        for (const BufferMember& inner : member.members)
            member.unitBytes = std::max(member.unitBytes, inner.offset + inner.sizeBytes());
        return true;
    }

    const ir::Module& module_;
    bool hasNative16Bits_;
    llvm::DenseMap<ir::TypeId, ir::MetadataId> structs_;
    size_t memberCount_ = 0;
};

std::string subscripts(const BufferMember& member, uint32_t unit) {
    std::vector<uint32_t> extents = member.dimensions;
    if (const uint32_t vectors = member.isRowMajor ? member.rows : member.columns; member.rows > 0 && vectors > 1)
        extents.push_back(vectors);
    std::string suffix;
    for (const uint32_t extent : llvm::reverse(extents)) {
        suffix.insert(0, text("[{}]", unit % extent));
        unit /= extent;
    }
    return suffix;
}

void flatten(const BufferMember& member, const BufferField& parent, std::vector<BufferField>& fields) {
    for (uint32_t unit = 0; unit < member.unitCount && fields.size() < kMostFields; ++unit) {
        BufferField field = {parent.name + member.name + subscripts(member, unit),
                             parent.offset + member.offset + unit * member.unitStride(),
                             member.unitBytes,
                             member.type,
                             member.isStruct() ? 0 : member.unitBytes / member.scalarBytes,
                             parent.variable};
        if (!member.isStruct()) {
            fields.push_back(std::move(field));
            continue;
        }
        field.name += '.';
        for (const BufferMember& inner : member.members)
            flatten(inner, field, fields);
    }
}

/// `ConstantBuffer<T> name` is annotated as a buffer with one variable, which has the buffer's name.
void unwrapTemplate(ConstantBuffer& buffer) {
    if (buffer.variables.size() != 1)
        return;
    BufferMember only = buffer.variables.front();
    if (only.isStruct() && only.name == buffer.name && only.offset == 0 && only.dimensions.empty())
        buffer.variables = std::move(only.members);
}

}  // namespace

std::string BufferMember::typeName() const {
    std::string name = isStruct() ? structName : std::string(nameOf(type));
    if (rows > 0)
        name = text("{}{}{}x{}", isRowMajor ? "row_major " : "", name, rows, columns);
    else if (columns > 1)
        name += std::to_string(columns);
    for (const uint32_t dimension : dimensions)
        name += text("[{}]", dimension);
    return name;
}

const BufferField* ConstantBuffer::fieldAt(uint32_t offset) const {
    const auto after = std::ranges::upper_bound(fields, offset, {}, &BufferField::offset);
    return after != fields.begin() && offset - after[-1].offset < after[-1].sizeBytes ? &after[-1] : nullptr;
}

void flattenVariables(ConstantBuffer& buffer) {
    for (const auto [position, variable] : llvm::enumerate(buffer.variables))
        flatten(variable, {.variable = position}, buffer.fields);
    std::ranges::stable_sort(buffer.fields, {}, &BufferField::offset);
}

std::vector<ConstantBuffer> constantBuffers(const Shader& shader) {
    std::vector<ConstantBuffer> buffers;
    for (const auto [position, resource] : llvm::enumerate(shader.resources))
        if (resource.resourceClass() == ResourceClass::Cbv || resource.shape.kind == ResourceKind::TBuffer)
            buffers.push_back({position, resource.displayName(), resource.shape.sizeBytes});
    if (buffers.empty())
        return buffers;

    const std::optional<ir::Module> reflection = llvm::expectedToOptional(readModulePart(shader.container, "STAT"));
    AnnotationReader reader(reflection ? *reflection : shader.module, shader.has(ShaderFlag::NativeLowPrecision));
    size_t fieldCount = 0;
    for (ConstantBuffer& buffer : buffers) {
        if (fieldCount > 4 * kMostFields)
            break;
        buffer.variables = shader.form == Form::Legacy ? legacyVariablesOf(shader.container, buffer.name)
                                                       : reader.variablesOf(shader.resources[buffer.resource]);
        unwrapTemplate(buffer);
        flattenVariables(buffer);
        fieldCount += buffer.fields.size();
        // A tbuffer's size is not recorded, and model 4 and 5 code declares only the rows up to the last that it reads.
        if ((buffer.sizeBytes == 0 || shader.form == Form::Legacy) && !buffer.fields.empty())
            buffer.sizeBytes = std::max(buffer.sizeBytes, buffer.fields.back().offset + buffer.fields.back().sizeBytes);
    }
    return buffers;
}

}  // namespace dxlens::dxil
