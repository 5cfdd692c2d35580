#pragma once

#include "core/scenario/scenario.h"
#include "core/scenario/stand_ins/writer.h"

#include <functional>

// Random programs whose every result D3D fixes to the bit, so that any two devices must agree on them.
namespace dxlens::test::generated {

/// A program works on this many 32-bit variables, which are its inputs and its results.
inline constexpr uint32_t kVariables = 4;
inline constexpr uint32_t kInvocations = 32;
inline constexpr uint32_t kGroupThreads = 16;

struct Statement {
    enum class Kind : uint8_t {
        Integer,
        Bits,
        Float,
        Special,
        Undefined,
        Array,
        Load,
        Atomic,
        If,
        Loop,
        Switch,
        Break,
        Continue,
        Wave,
        Exchange,  // in compute shaders
    };
    Kind kind = Kind::Integer;
    uint32_t seed = 0;  ///< decides its operations and operands
    std::vector<std::vector<Statement>> bodies;
};
using Body = std::vector<Statement>;

/// The shaders around the statements. Each has a patch that changes them.
enum class Setting : uint8_t { Compute, Pixel, Domain, Ray };

struct Program {
    Setting setting = Setting::Compute;
    uint32_t seed = 0;
    Body body;
};

Program generate(uint32_t seed);
/// Removes and unwraps statements for as long as the program still `fails`.
Program shrink(Program program, const std::function<bool(const Program&)>& fails);
size_t sizeOf(const Body& body);

/// The same numbers on every platform, which the standard distributions do not promise.
class Dice {
public:
    explicit Dice(uint32_t seed) : state_(seed) {}
    uint32_t word();
    uint32_t below(uint32_t count) { return word() % count; }
    template <class Item>
    Item among(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }

private:
    uint64_t state_;
};

using Variables = std::array<ir::ValueId, kVariables>;

/// Appends the statements to the writer's function, and gives the variables at their end.
Variables writeBody(scenario::StandInWriter& writer, const Body& body, const Variables& inputs, ir::ValueId invocation);
/// Of the kinds that only compute.
ir::ValueId writeExpression(scenario::StandInWriter& writer, Statement::Kind kind, Dice& dice,
                            const Variables& variables);
/// A raw buffer at the register of this class and number, which is declared once.
ir::ValueId rawBuffer(scenario::StandInWriter& writer, dxil::ResourceClass resourceClass, uint32_t number);

struct Case {
    scenario::Scenario scenario;
    std::vector<dxil::ShaderPtr> shaders;
    std::vector<std::string> patches;
};
Case caseOf(const Program& program);

}  // namespace dxlens::test::generated
