#include "core/dxil/opcodes.h"
#include "core/ir/builder.h"
#include "tests/urb/support.h"

#include <map>
#include <random>

// Makes random pairs of a hull and a domain shader, carries out their messages on an entry, and checks that each read
// finds the value that was written for it.
namespace dxlens::urb {
namespace {

using dxil::DxOp;
using dxil::SignatureKind;
using dxil::Stage;

/// Whether it is a patch constant, then its element, row, column and control point.
using ValueName = std::tuple<bool, uint32_t, uint32_t, uint32_t, uint32_t>;

class RandomPatch {
public:
    explicit RandomPatch(uint32_t seed) : random_(seed) {
        const auto domain = static_cast<dxil::TessDomain>(1 + below(3));
        state_ = {.inputControlPoints = 1 + below(32), .domain = domain};
        state_.outputControlPoints = state_.inputControlPoints;
        for (uint32_t count = 1 + below(4); count-- > 0;)
            place(points_, {.semantic = text("P{}", count), .rows = 1 + below(3), .cols = 1 + below(4)});

        dxil::Signature constants = {
            {.kind = dxil::SemanticKind::TessFactor, .rows = factorRun(domain, FactorKind::Outer).count}};
        if (const uint32_t inner = factorRun(domain, FactorKind::Inner).count; inner > 0)
            constants.push_back({.kind = dxil::SemanticKind::InsideTessFactor, .rows = inner});
        for (uint32_t count = below(4); count-- > 0;)
            constants.insert(constants.begin() + below(constants.size() + 1),
                             {.semantic = text("C{}", count), .rows = 1 + below(3), .cols = 1 + below(4)});
        for (const dxil::SignatureElement& element : constants)
            place(constants_, element);
    }

    /// A shader that accesses every value once, with about half of its indices known only at run time.
    struct Program {
        dxil::Shader shader;
        std::map<ir::ValueId, ValueName> names;   ///< of each call; a store's point is 0
        std::map<ir::ValueId, uint32_t> runTime;  ///< the values of the indices
    };

    Program program(Stage stage) {
        Program result;
        ir::Module& module = result.shader.module;
        dxil::EntryPoint entry{.stage = stage, .tessellation = state_};
        entry.function = module.addFunction("main", module.types.function(module.types.voidType(), {}));
        entry.signature(controlPointSignature(entry)) = points_;
        entry.signature(SignatureKind::PatchConstant) = constants_;
        result.shader.stage = stage;
        result.shader.entries = {entry};
        ir::Builder builder(module, module.addBlock(entry.function));
        for (const bool isConstant : {false, true}) {
            const dxil::Signature& signature = isConstant ? constants_ : points_;
            for (uint32_t id = 0; id < signature.size(); ++id)
                for (uint32_t cell = 0; cell < signature[id].rows * signature[id].cols; ++cell)
                    addAccess(result, builder,
                              {isConstant, id, cell / signature[id].cols, cell % signature[id].cols, 0});
        }
        builder.ret();
        return result;
    }

private:
    uint32_t below(size_t end) { return static_cast<uint32_t>(random_() % end); }

    /// Beside the last element where it fits, so that rows are shared, else below all others.
    void place(dxil::Signature& signature, dxil::SignatureElement element) {
        element.startRow = element.startCol = 0;
        for (const dxil::SignatureElement& other : signature)
            element.startRow = std::max<int32_t>(element.startRow, other.startRow + other.rows);
        if (!signature.empty() && signature.back().startCol + signature.back().cols + element.cols <= kSlotDwords) {
            element.startRow = signature.back().startRow;
            element.startCol = signature.back().startCol + signature.back().cols;
        }
        for (uint32_t row = 0; row < element.rows; ++row)
            element.indices.push_back(row);
        signature.push_back(element);
    }

    ir::ValueId index(Program& program, ir::Builder& builder, uint32_t value) {
        if (below(2) == 0)
            return builder.u32(value);
        const uint32_t addend = below(value + 1);
        const ir::ValueId unknown = callOp(builder, DxOp::PrimitiveID, builder.module().types.integer(32), {});
        const ir::ValueId sum = builder.binary(ir::Op::Add, unknown, builder.u32(addend));
        program.runTime[unknown] = value - addend;
        program.runTime[sum] = value;
        return sum;
    }

    void addAccess(Program& program, ir::Builder& builder, ValueName name) {
        auto& [isConstant, id, row, column, point] = name;
        ir::Module& module = builder.module();
        const ir::TypeId f32 = module.types.floating(32);
        std::vector arguments = {builder.u32(id), index(program, builder, row), module.constantU8(column)};
        DxOp op = isConstant ? DxOp::LoadPatchConstant : DxOp::LoadInput;
        if (program.shader.stage == Stage::Hull) {
            op = isConstant ? DxOp::StorePatchConstant : DxOp::StoreOutput;
            arguments.push_back(module.constantFloat(f32, 1));
        } else if (!isConstant) {
            point = below(state_.outputControlPoints);
            arguments.push_back(index(program, builder, point));
        }
        program.names[callOp(builder, op, f32, arguments)] = name;
    }

    std::mt19937 random_;
    dxil::TessellationState state_;
    dxil::Signature points_;
    dxil::Signature constants_;
};

uint32_t dwordOf(const RandomPatch::Program& program, const Message& message, const Part& part, uint32_t pointId) {
    int64_t slot = message.offset.constant;
    for (const Term& term : message.offset.terms)
        slot += term.scale * (term.value ? program.runTime.at(term.value) : pointId);
    const int64_t factor = message.factorStep == 0 ? 0 : program.runTime.at(message.factorIndex.value);
    return static_cast<uint32_t>(slot * kSlotDwords + part.dword + factor * message.factorStep);
}

std::map<uint32_t, ValueName> runWrites(const RandomPatch::Program& hull, const std::vector<Message>& messages) {
    std::map<uint32_t, ValueName> entry;
    for (const Message& message : messages) {
        for (const Part& part : message.parts) {
            ValueName name = hull.names.at(part.call);
            const uint32_t invocations = std::get<0>(name) ? 1 : hull.shader.entry().tessellation.outputControlPoints;
            for (uint32_t id = 0; id < invocations; ++id) {
                std::get<4>(name) = id;
                const uint32_t dword = dwordOf(hull, message, part, id);
                EXPECT_TRUE(message.touches(dword) && (message.mask >> part.dword & 1) != 0);
                EXPECT_TRUE(entry.emplace(dword, name).second) << "two values share dword " << dword;
            }
        }
    }
    return entry;
}

TEST(UrbExchange, EveryDwordThatADomainShaderReadsIsTheOneWrittenForThatValue) {
    for (uint32_t seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        RandomPatch patch(seed);
        const RandomPatch::Program hull = patch.program(Stage::Hull);
        const RandomPatch::Program domain = patch.program(Stage::Domain);
        const std::vector<StageSource> sources = {{&hull.shader, &hull.shader.entry()},
                                                  {&domain.shader, &domain.shader.entry()}};
        const Chain chain = analyzeChain(sources);
        const std::map<uint32_t, ValueName> entry = runWrites(hull, chain.stages[0].messages);
        EXPECT_EQ(entry, runWrites(hull, chain.stages[0].merged));
        EXPECT_EQ(entry.size() * sizeof(uint32_t), chain.find(EntryKind::Hull)->dataBytes);
        EXPECT_LT(entry.rbegin()->first, chain.layout.hull.usedSlots() * kSlotDwords);

        size_t reads = 0;
        for (const Message& message : chain.stages[1].merged) {
            for (const Part& part : message.parts) {
                ASSERT_EQ(entry.at(dwordOf(domain, message, part, 0)), domain.names.at(part.call));
                ++reads;
            }
        }
        EXPECT_EQ(reads, domain.names.size());
    }
}

}  // namespace
}  // namespace dxlens::urb
