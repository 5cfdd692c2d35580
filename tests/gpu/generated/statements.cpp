#include "core/patch/edits.h"
#include "tests/gpu/generated/program.h"

namespace dxlens::test::generated {
namespace {

using dxil::DxOp;
using ir::BlockId;
using ir::Op;
using ir::ValueId;

constexpr uint32_t kArrayLength = 4;

class BodyWriter {
public:
    BodyWriter(scenario::StandInWriter& writer, const Variables& inputs, ValueId invocation)
        : variables(inputs), writer_(writer), builder_(writer.builder()), module_(writer.module()),
          invocation_(invocation) {}

    void write(const Body& body) {
        for (const Statement& statement : body)
            write(statement);
    }

    Variables variables;

private:
    /// A block that several ways lead to.
    using Meeting = std::vector<std::pair<BlockId, Variables>>;
    struct Loop {
        BlockId latch;
        BlockId exit;
        Meeting atLatch;
        Meeting atExit;
    };

    BlockId newBlock() { return module_.addBlock(module_[builder_.block()].function); }
    ValueId pick(Dice& dice) const { return variables[dice.below(kVariables)]; }
    ValueId masked(ValueId value, uint32_t mask) { return builder_.binary(Op::And, value, writer_.u32(mask)); }
    ValueId condition(Dice& dice) {
        const ValueId value = pick(dice);
        return builder_.compare(ir::Predicate::Ne, masked(value, 1U << dice.below(5)), writer_.u32(0));
    }
    /// Every earlier value still counts, so that no wrong one is lost.
    void mixIn(Dice& dice, ValueId value) {
        ValueId& target = variables[dice.below(kVariables)];
        target = builder_.binary(Op::Add, builder_.binary(Op::Mul, target, writer_.u32(5)), value);
    }

    ValueId phi(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<BlockId> sources) {
        return builder_.add({.op = Op::Phi,
                             .type = writer_.wordType(),
                             .operands = {values.begin(), values.end()},
                             .targets = {sources.begin(), sources.end()}});
    }
    void arrive(Meeting& meeting) { meeting.emplace_back(builder_.block(), variables); }
    void meet(BlockId block, const Meeting& meeting) {
        builder_.moveToEnd(block);
        for (size_t index = 0; index < kVariables; ++index) {
            llvm::SmallVector<ValueId> values;
            for (const auto& [source, own] : meeting)
                values.push_back(own[index]);
            variables[index] =
                llvm::all_equal(values) ? values[0] : phi(values, llvm::to_vector(llvm::make_first_range(meeting)));
        }
    }

    void writeArms(const Statement& statement, Dice& dice) {
        std::vector<BlockId> arms(statement.bodies.size());
        std::ranges::generate(arms, [&] { return newBlock(); });
        const bool isSwitch = statement.kind == Statement::Kind::Switch;
        if (isSwitch) {
            builder_.add({.op = Op::Switch,
                          .type = module_.types.voidType(),
                          .operands = {masked(pick(dice), 7), writer_.u32(1), writer_.u32(6)},
                          .targets = {arms[2], arms[0], arms[1]}});
        } else {
            builder_.branch(condition(dice), arms[0], arms[1]);
        }
        std::vector<Meeting> meetings(arms.size() + 1);
        for (size_t arm = 0; arm < arms.size(); ++arm)
            arrive(meetings[arm]);
        arms.push_back(newBlock());
        for (const auto [arm, body] : llvm::enumerate(statement.bodies)) {
            meet(arms[arm], meetings[arm]);
            write(body);
            const size_t next = isSwitch && dice.below(3) == 0 ? arm + 1 : statement.bodies.size();
            arrive(meetings[next]);
            builder_.branch(arms[next]);
        }
        meet(arms.back(), meetings.back());
    }

    void writeLoop(const Statement& statement, Dice& dice) {
        const ValueId rounds = masked(pick(dice), 3);
        const BlockId before = builder_.block();
        const BlockId head = newBlock();
        builder_.branch(head);
        builder_.moveToEnd(head);
        const ValueId round = phi({writer_.u32(0)}, {before});
        for (ValueId& variable : variables)
            variable = phi({variable}, {before});
        const Variables atHead = variables;
        loops_.push_back({newBlock(), newBlock()});
        write(statement.bodies[0]);
        Loop loop = loops_.pop_back_val();
        arrive(loop.atLatch);
        builder_.branch(loop.latch);
        meet(loop.latch, loop.atLatch);
        const auto carry = [&](ValueId id, ValueId next) {
            ir::Value carried = module_[id];
            carried.operands.push_back(next);
            carried.targets.push_back(loop.latch);
            module_.rewrite(id, std::move(carried));
        };
        carry(round, builder_.binary(Op::Add, round, writer_.u32(1)));
        for (const auto [id, next] : llvm::zip(atHead, variables))
            carry(id, next);
        arrive(loop.atExit);
        builder_.branch(builder_.compare(ir::Predicate::ULt, round, rounds), head, loop.exit);
        meet(loop.exit, loop.atExit);
    }

    void writeJump(bool leavesLoop, Dice& dice) {
        if (loops_.empty())  // shrinking has unwrapped its loop
            return;
        Loop& loop = loops_.back();
        const BlockId rest = newBlock();
        arrive(leavesLoop ? loop.atExit : loop.atLatch);
        builder_.branch(condition(dice), leavesLoop ? loop.exit : loop.latch, rest);
        builder_.moveToEnd(rest);
    }

    /// A phi that is undefined on one way, and is used only on the other.
    ValueId undefined(Dice& dice) {
        const ValueId isDefined = condition(dice);
        const BlockId blocks[] = {builder_.block(), newBlock(), newBlock()};
        builder_.branch(isDefined, blocks[1], blocks[2]);
        builder_.moveToEnd(blocks[1]);
        const ValueId value = writeExpression(writer_, Statement::Kind::Integer, dice, variables);
        builder_.branch(blocks[2]);
        builder_.moveToEnd(blocks[2]);
        return builder_.select(isDefined, phi({module_.undef(writer_.wordType()), value}, {blocks[0], blocks[1]}),
                               pick(dice));
    }

    ValueId throughArray(Dice& dice) {
        ir::Builder start(module_, BlockId());
        start.moveToStart(module_[builder_.block()].function);
        const ValueId array = start.allocate(module_.types.array(writer_.wordType(), kArrayLength), 4);
        const auto element = [&](ValueId index) { return builder_.elementPointer(array, {writer_.u32(0), index}); };
        for (uint32_t index = 0; index < kArrayLength; ++index)
            builder_.store(variables[index], element(writer_.u32(index)), 4);
        builder_.store(invocation_, element(masked(pick(dice), kArrayLength - 1)), 4);
        return builder_.load(element(masked(pick(dice), kArrayLength - 1)), 4);
    }

    /// Also past the end of the buffer.
    ValueId load(Dice& dice) {
        const ValueId address = masked(pick(dice), 0x3FC);
        const uint32_t component = dice.below(4);
        return builder_.extractValue(
            writer_.call(DxOp::RawBufferLoad, writer_.wordType(),
                         {rawBuffer(writer_, dxil::ResourceClass::Srv, 0), address, module_.undef(writer_.wordType()),
                          module_.constantU8(1 << component), writer_.u32(4)}),
            component);
    }

    /// Each word has its own operation, which gives the same in any order and however often a stage runs.
    void writeAtomic(Dice& dice) {
        const auto operation = dice.among<uint32_t>({2, 4, 5, 7});
        const ValueId none = module_.undef(writer_.wordType());
        writer_.call(DxOp::AtomicBinOp, writer_.wordType(),
                     {rawBuffer(writer_, dxil::ResourceClass::Uav, 1), writer_.u32(operation),
                      writer_.u32(4 * operation), none, none, pick(dice)});
    }

    ValueId acrossWave(Dice& dice) {
        const ir::TypeId word = writer_.wordType();
        const ValueId value = pick(dice);
        const ValueId isUnsigned = module_.constantU8(dice.below(2));
        switch (dice.below(7)) {
        case 0: return writer_.call(DxOp::WaveActiveOp, word, {value, module_.constantU8(dice.below(4)), isUnsigned});
        case 1: return writer_.call(DxOp::WaveActiveBit, word, {value, module_.constantU8(dice.below(3))});
        case 2: return writer_.call(DxOp::WavePrefixOp, word, {value, module_.constantU8(dice.below(2)), isUnsigned});
        case 3: return writer_.call(DxOp::WaveReadLaneFirst, word, {value});
        case 4: return builder_.extractValue(writer_.call(DxOp::WaveMatch, word, {masked(value, 3)}), 0);
        case 5: return builder_.extractValue(writer_.call(DxOp::WaveActiveBallot, {}, {condition(dice)}), 0);
        default: {
            const DxOp count = dice.among({DxOp::WaveAllBitCount, DxOp::WavePrefixBitCount});
            return writer_.call(count, {}, {condition(dice)});
        }
        }
    }

    ValueId fromOtherThread(Dice& dice) {
        constexpr uint32_t kGroupSharedSpace = 3;
        constexpr uint32_t kSyncWithGroupMemory = 9;
        const ir::TypeId type = module_.types.array(writer_.wordType(), kGroupThreads);
        const ValueId shared =
            module_.addGlobal(text("shared{}", module_.globals().size()), type, kGroupSharedSpace, {.alignment = 4});
        const auto slot = [&](ValueId index) {
            return builder_.elementPointer(shared, {writer_.u32(0), masked(index, kGroupThreads - 1)});
        };
        builder_.store(pick(dice), slot(invocation_), 4);
        writer_.call(DxOp::Barrier, {}, {writer_.u32(kSyncWithGroupMemory)});
        return builder_.load(slot(pick(dice)), 4);
    }

    void write(const Statement& statement) {
        using enum Statement::Kind;
        Dice dice(statement.seed);
        switch (statement.kind) {
        case If:
        case Switch: return writeArms(statement, dice);
        case Statement::Kind::Loop: return writeLoop(statement, dice);
        case Break:
        case Continue: return writeJump(statement.kind == Break, dice);
        case Atomic: return writeAtomic(dice);
        case Undefined: return mixIn(dice, undefined(dice));
        case Array: return mixIn(dice, throughArray(dice));
        case Load: return mixIn(dice, load(dice));
        case Wave: return mixIn(dice, acrossWave(dice));
        case Exchange: return mixIn(dice, fromOtherThread(dice));
        default: return mixIn(dice, writeExpression(writer_, statement.kind, dice, variables));
        }
    }

    scenario::StandInWriter& writer_;
    ir::Builder& builder_;
    ir::Module& module_;
    ValueId invocation_;
    llvm::SmallVector<Loop, 0> loops_;
};

}  // namespace

Variables writeBody(scenario::StandInWriter& writer, const Body& body, const Variables& inputs, ValueId invocation) {
    BodyWriter statements(writer, inputs, invocation);
    statements.write(body);
    return statements.variables;
}

ValueId rawBuffer(scenario::StandInWriter& writer, dxil::ResourceClass resourceClass, uint32_t number) {
    dxil::Shader& shader = writer.shader();
    const std::string name = text("{}{}", dxil::registerLetter(resourceClass), number);
    size_t position = std::ranges::find(shader.resources, name, &dxil::Resource::name) - shader.resources.begin();
    if (position == shader.resources.size())
        position = patch::addResource(
            shader, {.shape = {resourceClass, dxil::ResourceKind::RawBuffer}, .name = name, .lowerBound = number});
    return patch::createHandle(shader, writer.builder(), position);
}

}  // namespace dxlens::test::generated
