#pragma once

#include "core/container/runtime_data.h"

#include <array>
#include <map>

// The storage under RDAT: tables of fixed-size records that refer to shared strings, index arrays and bytes.
namespace dxlens::container {

inline constexpr uint32_t kRuntimeDataVersion = 0x10;
inline constexpr uint32_t kNoRecord = ~0U;

enum class RuntimeTable : uint8_t {
    // clang-format off
    Strings = 1, Indices, Resources, Functions, RawBytes, Subobjects,
    NodeIds, NodePortAttributes, NodeAttributes, NodePorts, Nodes,
    SignatureElements = 13, VertexShaders, PixelShaders, HullShaders, DomainShaders, GeometryShaders, ComputeShaders,
    MeshShaders, AmplificationShaders,
    // clang-format on
};

/// Everything lands in the order it was first added, so the same calls give the same bytes as DXC's builder.
class RuntimeDataWriter {
public:
    /// Validator 1.7 began to store equal records once.
    explicit RuntimeDataWriter(bool sharesRecords);

    uint32_t string(std::string_view characters);
    uint32_t array(std::span<const uint32_t> items);
    uint32_t record(RuntimeTable table, std::span<const uint32_t> words);
    uint32_t record(RuntimeTable table, std::initializer_list<uint32_t> words) {
        return record(table, std::span(words.begin(), words.size()));
    }

    void add(const RuntimeResource& resource);
    void add(const Subobject& subobject);

    ByteBuffer finish() const;

private:
    struct Pool {
        ByteWriter contents;
        std::map<ByteBuffer, uint32_t> offsets;
        uint32_t recordBytes = 0;  ///< 0 unless it is a table of records
    };
    /// The byte offset of `item` in the pool.
    uint32_t store(RuntimeTable table, ByteBuffer item, bool isShared = true);
    std::array<uint32_t, 4> fieldsOf(const Subobject& subobject);

    std::map<RuntimeTable, Pool> pools_;
    bool sharesRecords_;
};

}  // namespace dxlens::container
