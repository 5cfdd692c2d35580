#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/raytracing/shader_tables.h"

#include <map>

// A record as the CPU sees it: named members, and a C struct to fill it through.
namespace dxlens::raytracing {

struct RecordMember {
    enum class Kind : uint8_t { Identifier, Constants, Address, DescriptorHandle, Padding };

    Kind kind = Kind::Padding;
    std::string name;  ///< after the resource or constant-buffer member that reads it, if any does
    uint64_t offset = 0;
    uint64_t size = 0;
    dxil::ComponentType type = dxil::ComponentType::U32;  ///< of constants, which fill `size` with these
    std::optional<size_t> parameter;
};

/// Names the parts of records, reading each library's reflection once.
class RecordReflection {
public:
    explicit RecordReflection(const StateObject& state) : state_(state) {}

    /// In order, and together as long as the record's own stride.
    std::vector<RecordMember> membersOf(const Record& record);

private:
    std::span<const dxil::BufferField> fieldsOf(ResourceRef buffer);

    const StateObject& state_;
    std::map<size_t, std::vector<dxil::ConstantBuffer>> buffers_;  ///< by library
};

/// A header for C11 and C++ with one struct for each record, and assertions of every offset and size.
std::string recordStructs(const StateObject& state, std::span<const Record> records);
/// The same for all records, followed by the start and stride of each table.
std::string tableStructs(const StateObject& state, const ShaderTables& tables);

}  // namespace dxlens::raytracing
