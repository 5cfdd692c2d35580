#include "core/raytracing/record_members.h"

#include <algorithm>

namespace dxlens::raytracing {
namespace {

using dxil::ComponentType;
using MemberKind = RecordMember::Kind;

/// How a field's scalars are stored: a bool and the min-precision types take 32 bits.
ComponentType storedType(const dxil::BufferField& field) {
    const uint32_t bytes = field.sizeBytes / std::max(field.components, 1U);
    if (dxil::isFloat(field.type))
        return bytes == 2 ? ComponentType::F16 : bytes == 8 ? ComponentType::F64 : ComponentType::F32;
    if (field.type == ComponentType::I16 || field.type == ComponentType::I32 || field.type == ComponentType::I64)
        return bytes == 2 ? ComponentType::I16 : bytes == 8 ? ComponentType::I64 : ComponentType::I32;
    return bytes == 2 ? ComponentType::U16 : bytes == 8 ? ComponentType::U64 : ComponentType::U32;
}

/// The members of one record, without gaps.
class MemberList {
public:
    void add(RecordMember member) {
        padTo(member.offset);
        end_ = member.offset + member.size;
        if (member.size != 0)
            members_.push_back(std::move(member));
    }

    /// Words that no field names are kept too: another shader of the group may read them.
    void addConstants(const RecordField& place, size_t parameter, const std::string& name,
                      std::span<const dxil::BufferField> fields) {
        padTo(place.offset);
        for (const dxil::BufferField& field : fields) {
            const ComponentType type = storedType(field);
            const uint64_t scalarBytes = dxil::bitWidth(type) / 8;
            const uint64_t offset = place.offset + field.offset;
            if (offset < end_ || offset + scalarBytes > place.end())
                continue;
            const uint64_t size = std::min<uint64_t>(field.sizeBytes, place.end() - offset) / scalarBytes * scalarBytes;
            add({MemberKind::Constants, field.name, offset, size, type, parameter});
        }
        const uint64_t rest = (place.end() - end_) / 4 * 4;
        add({MemberKind::Constants, fields.empty() ? name : "spare", place.end() - rest, rest, ComponentType::U32,
             parameter});
    }

    std::vector<RecordMember> finish(uint64_t stride) {
        padTo(stride);
        return std::move(members_);
    }

private:
    void padTo(uint64_t offset) {
        if (offset > end_)
            members_.push_back({MemberKind::Padding, "padding", end_, offset - end_});
        end_ = offset;
    }

    std::vector<RecordMember> members_;
    uint64_t end_ = 0;
};

}  // namespace

std::span<const dxil::BufferField> RecordReflection::fieldsOf(ResourceRef buffer) {
    const auto [place, isNew] = buffers_.try_emplace(buffer.library);
    if (isNew)
        place->second = dxil::constantBuffers(*state_.libraries[buffer.library]);
    const auto found = std::ranges::lower_bound(place->second, buffer.index, {}, &dxil::ConstantBuffer::resource);
    if (found == place->second.end() || found->resource != buffer.index)
        return {};
    return found->fields;
}

std::vector<RecordMember> RecordReflection::membersOf(const Record& record) {
    const Export& item = state_.exports[record.owner];
    const std::vector<Feed> feeds = feedsOf(state_, item);
    const std::span<const rootsig::RootParameter> parameters = parametersOf(state_, item);
    MemberList members;
    members.add({MemberKind::Identifier, "identifier", 0, record.layout.identifierBytes});
    for (size_t index = 0; index < parameters.size(); ++index) {
        const RecordField& place = record.layout.fields[index];
        const auto feed = std::ranges::find_if(feeds, [&](const Feed& candidate) { return candidate.isFedBy(index); });
        const bool isRead = feed != feeds.end();
        std::string name = isRead ? state_.resource(feed->resource).name : "";
        if (name.empty())
            name = text("parameter{}", index);
        if (parameters[index].isConstants())
            members.addConstants(place, index, name,
                                 isRead ? fieldsOf(feed->resource) : std::span<const dxil::BufferField>());
        else if (parameters[index].isTable())
            members.add(
                {MemberKind::DescriptorHandle, name + "Table", place.offset, place.size, ComponentType::U64, index});
        else
            members.add({MemberKind::Address, name, place.offset, place.size, ComponentType::U64, index});
    }
    return members.finish(record.layout.stride);
}

}  // namespace dxlens::raytracing
