#include "core/dxil/legacy_reflection.h"

#include <algorithm>

namespace dxlens::dxil {
namespace {

/// D3D_SHADER_INPUT_TYPE.
enum class InputType : uint32_t {
    // clang-format off
    CBuffer, TBuffer, Texture, Sampler, TypedUav, Structured, StructuredUav, Raw, RawUav, Append, Consume, CountedUav,
    // clang-format on
};

ResourceClass classOfInput(InputType type) {
    using enum InputType;
    if (type == CBuffer || type == Sampler)
        return type == CBuffer ? ResourceClass::Cbv : ResourceClass::Sampler;
    return type == TBuffer || type == Texture || type == Structured || type == Raw ? ResourceClass::Srv
                                                                                   : ResourceClass::Uav;
}

/// From a D3D_SHADER_VARIABLE_TYPE; Invalid for what takes no room, such as a texture.
ComponentType componentOfVariable(uint32_t type) {
    using enum ComponentType;
    constexpr std::pair<uint32_t, ComponentType> kTypes[] = {{1, I1},   {2, I32},  {3, F32},  {19, U32}, {39, F64},
                                                             {53, F16}, {54, F16}, {55, I16}, {56, I16}, {57, U16}};
    const auto* found = std::ranges::find(kTypes, type, &std::pair<uint32_t, ComponentType>::first);
    return found == std::end(kTypes) ? Invalid : found->second;
}

class DefinitionReader {
public:
    explicit DefinitionReader(const container::Container& container) : part_(container.find("RDEF").value_or(Bytes())) {
        ByteReader header(part_);
        buffers_ = {header.u32(), header.u32()};
        bindings_ = {header.u32(), header.u32()};
        const uint32_t minor = header.u8();
        model_ = {header.u8(), minor};
    }

    void name(std::vector<Resource>& resources) const {
        const uint32_t recordBytes = model_ >= Version{5, 1} ? 40 : 32;
        for (ByteReader& record : recordsOf(bindings_, recordBytes)) {
            const std::string name = textAt(record.u32());
            const auto type = static_cast<InputType>(record.u32());
            record.take(12);  // what the code's declaration says too
            const uint32_t first = record.u32();
            const uint32_t count = std::max(record.u32(), 1U);
            record.u32();                         // flags
            const uint32_t space = record.u32();  // 0 past the end of an older record
            for (Resource& resource : resources) {
                if (resource.resourceClass() != classOfInput(type) || resource.space != space ||
                    resource.lowerBound - first >= count)
                    continue;
                // Before model 5.1 the code declares each item of an array by itself.
                resource.name =
                    count > 1 && resource.count == 1 ? text("{}[{}]", name, resource.lowerBound - first) : name;
                resource.shape.hasCounter |= type >= InputType::Append;
            }
        }
    }

    std::vector<BufferMember> variablesOf(std::string_view buffer) {
        constexpr uint32_t kUsed = 2;
        for (ByteReader& record : recordsOf(buffers_, 24)) {
            if (textAt(record.u32()) != buffer)
                continue;
            std::vector<BufferMember> variables;
            for (ByteReader& item : recordsOf({record.u32(), record.u32()}, model_.major >= 5 ? 40 : 24)) {
                BufferMember variable = {.name = textAt(item.u32()), .offset = item.u32()};
                item.u32();  // its size
                variable.isUsed = (item.u32() & kUsed) != 0;
                if (!addMember(std::move(variable), item.u32(), 0, variables))
                    return {};
            }
            if (variables.size() == 1 && variables.front().name == buffer && variables.front().unitCount == 1)
                variables.front().dimensions.clear();  // an array of buffers has the one struct as an array too
            std::ranges::stable_sort(variables, {}, &BufferMember::offset);
            return variables;
        }
        return {};
    }

private:
    struct List {
        uint32_t count = 0;
        uint32_t offset = 0;
    };

    std::vector<ByteReader> recordsOf(List list, uint32_t recordBytes) const {
        ByteReader reader(part_, list.offset);
        std::vector<ByteReader> records;
        if (reader.holds(list.count, recordBytes))
            while (records.size() < list.count)
                records.emplace_back(reader.take(recordBytes));
        return records;
    }

    std::string textAt(uint32_t offset) const {
        constexpr size_t kLongestName = 256;
        return std::string(ByteReader(part_, offset).terminatedText().substr(0, kLongestName));
    }

    /// False if the type is damaged, or too large for a constant buffer.
    bool addMember(BufferMember member, uint32_t typeOffset, int depth, std::vector<BufferMember>& members) {
        enum Class : uint8_t { kRowMajor = 2, kColumnMajor = 3, kStruct = 5 };
        constexpr uint64_t kLargestBuffer = 1 << 20;
        constexpr int kDeepest = 16;
        ByteReader type(part_, typeOffset);
        const uint32_t kind = type.u16();
        member.type = componentOfVariable(type.u16());  // a struct's is void
        const uint32_t rows = std::clamp<uint32_t>(type.u16(), 1, 4);
        const uint32_t columns = std::clamp<uint32_t>(type.u16(), 1, 4);
        const uint32_t elements = type.u16();
        const List inner = {type.u16(), type.u32()};
        if (type.overran() || depth > kDeepest || budget_-- == 0)
            return false;
        if (elements > 0)
            member.dimensions = {elements};
        member.unitCount = std::max(elements, 1U);
        if (kind == kStruct) {
            type.take(16);
            member.structName = model_.major >= 5 ? textAt(type.u32()) : "struct";
            for (ByteReader& item : recordsOf(inner, 12)) {
                const std::string name = textAt(item.u32());
                const uint32_t itemType = item.u32();
                if (!addMember({.name = name, .offset = item.u32()}, itemType, depth + 1, member.members))
                    return false;
            }
            for (const BufferMember& part : member.members)
                member.unitBytes = std::max(member.unitBytes, part.offset + part.sizeBytes());
        } else if (!member.isStruct()) {
            member.scalarBytes = member.type == ComponentType::F64 ? 8 : 4;
            member.rows = kind == kRowMajor || kind == kColumnMajor ? rows : 0;
            member.columns = columns;
            member.isRowMajor = kind == kRowMajor;
            member.unitBytes = (kind == kColumnMajor ? rows : columns) * member.scalarBytes;
            member.unitCount *= kind == kColumnMajor ? columns : kind == kRowMajor ? rows : 1;
        }
        if (member.offset + uint64_t{member.unitCount} * member.unitStride() > kLargestBuffer)
            return false;
        if (member.unitBytes > 0)
            members.push_back(std::move(member));
        return true;
    }

    Bytes part_;
    List buffers_;
    List bindings_;
    Version model_;
    size_t budget_ = 1 << 16;  ///< of members, since types may name each other
};

}  // namespace

void nameLegacyResources(const container::Container& container, std::vector<Resource>& resources) {
    DefinitionReader(container).name(resources);
}

std::vector<BufferMember> legacyVariablesOf(const container::Container& container, std::string_view buffer) {
    return DefinitionReader(container).variablesOf(buffer);
}

}  // namespace dxlens::dxil
