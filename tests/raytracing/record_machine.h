#pragma once

#include "core/dxil/opcodes.h"
#include "core/dxil/shader.h"

#include <map>
#include <ostream>

namespace dxlens::raytracing {

/// Works out the integers of patched, branch-free code, so that tests can assert what it reads and not how.
class RecordMachine {
public:
    static constexpr uint32_t kRecordOffset = 1024;

    /// The descriptor that a handle stands for.
    struct Descriptor {
        std::string view;
        uint64_t index = 0;
        friend bool operator==(const Descriptor&, const Descriptor&) = default;
        friend void PrintTo(const Descriptor& item, std::ostream* stream) {
            *stream << item.view << '[' << item.index << ']';
        }
    };

    RecordMachine(const dxil::Shader& library, std::string_view function);

    /// By byte offset in the table. Each half of any other word holds its own offset.
    std::map<uint64_t, uint32_t> table;
    uint32_t samplerHeapStart = 0;
    uint32_t resourceHeapStart = 0;
    /// What every load from the payload, and DispatchRaysIndex, gives.
    uint32_t input = 0;

    uint64_t evaluate(ir::ValueId id) const;
    /// One operand of each such instruction.
    std::vector<uint64_t> operands(ir::Op op, size_t position) const;
    std::vector<uint64_t> operands(dxil::DxOp op, size_t position) const;
    std::vector<Descriptor> descriptors(dxil::DxOp op, size_t position = 1) const;
    /// The names of the tables that the function loads from.
    std::vector<std::string> tablesRead() const;

private:
    uint64_t evaluateCall(ir::ValueId id) const;
    uint64_t evaluatePart(const ir::Value& extraction) const;
    const dxil::Resource& resourceOf(ir::ValueId handle) const;
    /// Without those that the patch added to reach the record.
    std::vector<ir::ValueId> ownCalls(dxil::DxOp op) const;

    const dxil::Shader& library_;
    const ir::Module& module_;
    ir::FunctionId function_;
};

/// By unmangled name; none if the library defines no such function.
ir::FunctionId findDefinition(const dxil::Shader& library, std::string_view name);

}  // namespace dxlens::raytracing
