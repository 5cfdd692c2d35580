#include "core/cpu/decode/frame.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxlens::cpu::decode {
namespace {

constexpr uint32_t kMaxCallDepth = 64;

template <class Items>
uint32_t countOf(const Items& items) {
    return static_cast<uint32_t>(items.size());
}

}  // namespace

Frame::Frame(Unit& unit, const dxil::Shader& shader, ir::FunctionId function)
    : unit_(unit), code_(unit.code), writer_(unit.writer), shader_(shader), module_(shader.module),
      types_(unit.typesOf(shader)), function_(function) {}

Operand Frame::decode(llvm::ArrayRef<Operand> arguments, bool isEntry) {
    const llvm::SaveAndRestore deeper(unit_.depth, unit_.depth + 1);
    if (unit_.depth > kMaxCallDepth)
        unit_.refuse("calls nest more than {} deep; DXIL has no recursion", kMaxCallDepth);
    auto known = unit_.orders.find({&shader_, function_});
    if (known == unit_.orders.end()) {
        Expected<Order> order = orderOf(module_, function_);
        if (!order) {
            unit_.refuse("{}", messageOf(order.takeError()));
            return {};
        }
        known = unit_.orders.emplace(std::pair(&shader_, function_), std::move(*order)).first;
    }
    order_ = &known->second;
    isEntry_ = isEntry;
    const ir::Function& function = module_[function_];
    result_ = writer_.allocateMasked(typeOf(module_[function.type].element));
    for (const auto [id, argument] : llvm::zip(function.arguments, arguments))
        values_[id] = argument;

    std::vector<uint32_t> starts;
    for (const Order::Item& item : order_->items) {
        if (unit_.hasFailed())
            return {};
        starts.push_back(countOf(code_.blocks));
        if (!item.endsLoop) {
            decodeBlock(item.block);
            continue;
        }
        // DXC can give the branch, and the conversions of its condition, the line before that of the `while`.
        ir::ValueId test = module_[loopTestOf(item.block)].last;
        const auto isCondition = [&](ir::ValueId id) {
            return module_[id].isInstruction() && module_.typeOf(id).bits == 1;
        };
        while (module_[test].op != ir::Op::Phi && !module_[test].operands.empty() &&
               isCondition(module_[test].operands[0]) && module_[test].operands[0].index < test.index)
            test = module_[test].operands[0];
        writer_.site = {&shader_, test};
        openBlock();
        const size_t end = closeBlock(Block::Exit::Repeat);
        addEdge(end, order_->positions.lookup(item.block), countOf(code_.steps));
    }
    starts.push_back(countOf(code_.blocks));
    for (const auto& [block, edge] : labelled_) {
        uint32_t& target = code_.blocks[block].edges[edge].target;
        target = starts[target];
    }
    if (!isEntry)
        openBlock();
    return result_;
}

ir::BlockId Frame::loopTestOf(ir::BlockId head) const {
    const uint32_t end = order_->loopEnds.lookup(head);
    for (uint32_t position = order_->positions.lookup(head); position < end; ++position)
        for (const ir::BlockId next : module_.successors(order_->items[position].block))
            if (order_->positions.lookup(next) > end)
                return order_->items[position].block;
    return head;
}

void Frame::openBlock(ir::BlockId source) {
    code_.blocks.push_back({.firstStep = countOf(code_.steps), .shader = &shader_, .source = source});
}

size_t Frame::closeBlock(Block::Exit exit) {
    Block& block = code_.blocks.back();
    block.exit = exit;
    block.exitStep = block.endStep = countOf(code_.steps);
    writer_.appendNothing();
    return code_.blocks.size() - 1;
}

Block& Frame::splitBlock(Block::Exit exit) {
    Block& block = code_.blocks[closeBlock(exit)];
    block.edges.push_back({countOf(code_.blocks)});
    return block;
}

void Frame::announce(ir::ValueId id, const Operand& result, llvm::ArrayRef<Operand> operands) {
    if (!unit_.watchesInstructions)
        return;
    writer_.site = {&shader_, id};
    const bool hasOwnStep = code_.steps.size() > code_.blocks.back().firstStep && !code_.infos.back().endsInstruction &&
                            code_.infos.back().site.instruction == id;
    if (!hasOwnStep)
        writer_.appendNothing();
    code_.infos.back() = {
        writer_.site, true, result, {operands.begin(), operands.end()}, static_cast<uint8_t>(unit_.depth - 1)};
}

void Frame::decodeBlock(ir::BlockId block) {
    openBlock(block);
    if (block == module_[function_].blocks.front())
        for (const ir::ValueId argument : module_[function_].arguments)
            announce(argument, values_.lookup(argument));
    if (isEntry_ && block == module_[function_].blocks.front())
        runConstructors();
    for (const ir::ValueId id : module_.instructions(block)) {
        const ir::Value& value = module_[id];
        writer_.site = {&shader_, id};
        if (value.op == ir::Op::Phi) {
            announce(id, phiOf(id));
            continue;
        }
        const Operands operands = operandsOf(value);
        typeOf(value.type);
        if (unit_.hasFailed())
            return;
        if (isTerminator(value.op)) {
            announce(id, {}, operands);
            return decodeTerminator(block);
        }
        Operand result = decodeValue(id, operands);
        writer_.site = {&shader_, id};
        announce(id, result, operands);
        if (order_->escaping.contains(id) && !result.constant) {
            const Operand kept = writer_.allocateMasked(result);
            writer_.assign(kept, result);
            result = kept;
        }
        values_[id] = result;
    }
}

void Frame::addEdge(size_t from, uint32_t label, uint32_t firstStep, uint64_t caseValue) {
    labelled_.emplace_back(from, code_.blocks[from].edges.size());
    code_.blocks[from].edges.push_back(
        {label, firstStep, countOf(code_.steps), llvm::Lo_32(caseValue), llvm::Hi_32(caseValue)});
}

void Frame::decodeTerminator(ir::BlockId block) {
    const ir::Value& value = module_[module_[block].last];
    if (value.op == ir::Op::Unreachable || (value.op == ir::Op::Ret && isEntry_)) {
        closeBlock(Block::Exit::Return);
        return;
    }
    const Operand first = value.operands.empty() ? Operand() : operandOf(value.operands[0]);
    if (value.op == ir::Op::Ret) {
        writer_.assign(result_, first);
        result_.shape = std::max(result_.shape, first.shape);
        const size_t from = closeBlock(Block::Exit::Jump);
        return addEdge(from, countOf(order_->items), countOf(code_.steps));
    }
    const bool isSwitch = value.op == ir::Op::Switch;
    const size_t from = closeBlock(isSwitch                 ? Block::Exit::Switch
                                   : value.operands.empty() ? Block::Exit::Jump
                                                            : Block::Exit::Branch);
    code_.blocks[from].condition = first;
    for (const auto [index, target] : llvm::enumerate(value.targets)) {
        const uint32_t firstStep = countOf(code_.steps);
        copyPhis(block, target);
        const bool leadsBack = order_->positions.lookup(target) <= order_->positions.lookup(block);
        addEdge(from, (leadsBack ? order_->loopEnds : order_->positions).lookup(target), firstStep,
                isSwitch && index > 0 ? module_[value.operands[index]].bits : 0);
    }
}

Operand& Frame::phiOf(ir::ValueId id) {
    if (!values_.contains(id))
        values_[id] = writer_.allocateMasked(typeOf(module_[id].type));
    return values_[id];
}

void Frame::copyPhis(ir::BlockId from, ir::BlockId to) {
    llvm::SmallVector<std::pair<Operand, Operand>> copies;
    llvm::SmallDenseSet<Row, 16> written;
    for (const ir::ValueId id : module_.instructions(to)) {
        const ir::Value& phi = module_[id];
        if (phi.op != ir::Op::Phi)
            break;
        Operand source = operandOf(phi.operands[llvm::find(phi.targets, from) - phi.targets.begin()]);
        // All phis of a block change at once, so one that reads an earlier one needs its old value.
        const auto rows = llvm::seq(source.row, source.row + source.rows);
        if (llvm::any_of(rows, [&](Row row) { return written.contains(row); }))
            source = writer_.join(source, {source, Operand()});
        Operand& target = phiOf(id);
        target.shape = target.shape != 0 ? target.shape : source.shape;
        written.insert_range(llvm::seq(target.row, target.row + target.rows));
        copies.emplace_back(target, source);
    }
    for (const auto& [target, source] : copies)
        writer_.assign(target, source);
}

}  // namespace dxlens::cpu::decode
