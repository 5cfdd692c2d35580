#include "core/ir/module.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {
namespace {

bool tracksUses(const Value& value) {
    return value.kind < ValueKind::Integer || value.kind == ValueKind::Aggregate ||
           value.kind == ValueKind::ConstantExpr;
}

}  // namespace

const AttributeList& Module::operator[](AttributesId id) const {
    static const AttributeList kEmpty;
    return id ? attributeLists_[id.index] : kEmpty;
}

FunctionId Module::findFunction(std::string_view name) const {
    const auto found = symbols_.find(std::string(name));
    return found == symbols_.end() ? FunctionId{} : asFunction(found->second);
}

ValueId Module::findGlobal(std::string_view name) const {
    const auto found = symbols_.find(std::string(name));
    return found != symbols_.end() && (*this)[found->second].kind == ValueKind::Global ? found->second : ValueId{};
}

FunctionId Module::asFunction(ValueId id) const {
    if (!id || (*this)[id].kind != ValueKind::Function)
        return {};
    return {static_cast<uint32_t>((*this)[id].bits)};
}

FunctionId Module::functionOf(ValueId instruction) const {
    const BlockId block = (*this)[instruction].block;
    return block ? (*this)[block].function : FunctionId{};
}

Module::InstructionRange Module::instructions(BlockId block) const {
    return {InstructionIterator(this, (*this)[block].first), InstructionIterator(this, {})};
}

std::vector<ValueId> Module::instructions(FunctionId function) const {
    std::vector<ValueId> all;
    for (const BlockId block : (*this)[function].blocks)
        for (ValueId id = (*this)[block].first; id; id = next(id))
            all.push_back(id);
    return all;
}

Module::Users Module::users(ValueId id) const {
    Users found;
    for (uint32_t use = links_[id.index].lastUse; use != kNoEntry; use = uses_[use].earlier)
        found.push_back(uses_[use].user);
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    llvm::erase_if(found, [&](ValueId user) { return !stillUses(user, id); });
    return found;
}

bool Module::stillUses(ValueId user, ValueId used) const {
    const Value& value = (*this)[user];
    if (value.isInstruction() && !value.block)
        return false;
    return (value.callee && (*this)[value.callee].value == used) || llvm::is_contained(value.operands, used);
}

llvm::ArrayRef<Attachment> Module::attachments(ValueId id) const {
    return links_[id.index].hasAttachments ? llvm::ArrayRef(attachments_.at(id)) : llvm::ArrayRef<Attachment>();
}

MetadataId Module::attachment(ValueId id, std::string_view kindName) const {
    for (const Attachment& attached : attachments(id))
        if (metadata.kindNames[attached.kind] == kindName)
            return attached.node;
    return {};
}

void Module::attach(ValueId id, uint32_t kind, MetadataId node) {
    links_[id.index].hasAttachments = true;
    auto& list = attachments_[id];
    llvm::erase_if(list, [&](const Attachment& attached) { return attached.kind == kind; });
    if (node)
        list.insert(std::ranges::upper_bound(list, kind, {}, &Attachment::kind), {kind, node});
}

void Module::setName(ValueId id, std::string_view name) {
    const ValueKind kind = (*this)[id].kind;
    if (kind == ValueKind::Global || kind == ValueKind::Function) {
        symbols_.erase(std::string(nameOf(id)));
        if (!name.empty())
            symbols_[std::string(name)] = id;
    }
    links_[id.index].name = name.empty() ? kNoEntry : static_cast<uint32_t>(names_.size());
    if (!name.empty())
        names_.append(std::string(name));
}

AttributesId Module::internAttributes(AttributeList list) {
    if (list.groups.empty())
        return {};
    for (uint32_t index = 0; index < attributeLists_.size(); ++index)
        if (attributeLists_[index] == list)
            return {index};
    attributeLists_.append(std::move(list));
    return {static_cast<uint32_t>(attributeLists_.size() - 1)};
}

ValueId Module::addValue(Value&& value) {
    const ValueId id{valueCount()};
    links_.append({.tracksUses = tracksUses(value)});
    values_.append(std::move(value));
    addUses(id);
    return id;
}

void Module::addUse(ValueId used, ValueId user) {
    Links& links = links_[used.index];
    if (!links.tracksUses)
        return;
    uses_.push_back({user, links.lastUse});
    links.lastUse = static_cast<uint32_t>(uses_.size() - 1);
    ++links.useCount;
}

void Module::dropUse(ValueId used) {
    Links& links = links_[used.index];
    if (links.tracksUses && --links.useCount == 0)
        links.lastUse = kNoEntry;
}

void Module::addUses(ValueId user) {
    const Value& value = (*this)[user];
    for (const ValueId operand : value.operands)
        addUse(operand, user);
    if (value.callee)
        addUse((*this)[value.callee].value, user);
}

void Module::dropUses(ValueId user) {
    const Value& value = (*this)[user];
    for (const ValueId operand : value.operands)
        dropUse(operand);
    if (value.callee)
        dropUse((*this)[value.callee].value);
}

void Module::forgetInMetadata(ValueId id) {
    if (metadata.refersTo(id))
        metadata.replaceValue(id, undef((*this)[id].type));
}

ValueId Module::addGlobal(std::string_view name, TypeId valueType, uint32_t addressSpace, Global properties) {
    properties.value =
        addValue({.kind = ValueKind::Global, .type = types.pointer(valueType, addressSpace), .bits = globals_.size()});
    globals_.append(properties);
    globalOrder_.push_back(properties.value);
    setName(properties.value, name);
    return properties.value;
}

void Module::setInitializer(ValueId global, ValueId constant) {
    dropUses(global);
    edit(global).operands.clear();
    if (constant)
        edit(global).operands.push_back(constant);
    addUses(global);
}

void Module::eraseGlobal(ValueId id) {
    setInitializer(id, {});
    forgetInMetadata(id);
    symbols_.erase(std::string(nameOf(id)));
    std::erase(globalOrder_, id);
}

FunctionId Module::addFunction(std::string_view name, TypeId type, AttributesId attributes) {
    const FunctionId id{functionCount()};
    Function& function = functions_.append({.type = type, .attributes = attributes});
    function.value = addValue({.kind = ValueKind::Function, .type = types.pointer(type), .bits = id.index});
    for (const TypeId parameter : types[type].members)
        function.arguments.push_back(
            addValue({.kind = ValueKind::Argument, .type = parameter, .bits = function.arguments.size()}));
    functionOrder_.push_back(id);
    setName(function.value, name);
    return id;
}

void Module::eraseBody(FunctionId id) {
    eraseBlocks(std::vector<BlockId>((*this)[id].blocks));
}

void Module::eraseFunction(FunctionId id) {
    eraseBody(id);
    forgetInMetadata((*this)[id].value);
    symbols_.erase(std::string(nameOf(id)));
    std::erase(functionOrder_, id);
}

BlockId Module::addBlock(FunctionId function, BlockId after) {
    const BlockId id{blockCount()};
    blocks_.append({.function = function});
    std::vector<BlockId>& order = editFunction(function).blocks;
    // From the back: a run of new blocks is usually added near the end.
    order.insert(after ? std::find(order.rbegin(), order.rend(), after).base() : order.end(), id);
    return id;
}

void Module::eraseBlocks(llvm::ArrayRef<BlockId> blocks) {
    if (blocks.empty())
        return;
    const FunctionId function = (*this)[blocks.front()].function;
    for (const BlockId block : blocks) {
        while (const ValueId last = (*this)[block].last)
            erase(last);
        blocks_[block.index].function = {};
    }
    std::erase_if(editFunction(function).blocks, [&](BlockId block) { return !(*this)[block].function; });
}

void Module::link(ValueId instruction, BlockId block, ValueId before) {
    Block& holder = blocks_[block.index];
    Links& links = links_[instruction.index];
    edit(instruction).block = block;
    links.next = before;
    links.previous = before ? previous(before) : holder.last;
    (links.previous ? links_[links.previous.index].next : holder.first) = instruction;
    (before ? links_[before.index].previous : holder.last) = instruction;
}

void Module::unlink(ValueId instruction) {
    Links& links = links_[instruction.index];
    Block& holder = blocks_[edit(instruction).block.index];
    (links.previous ? links_[links.previous.index].next : holder.first) = links.next;
    (links.next ? links_[links.next.index].previous : holder.last) = links.previous;
    edit(instruction).block = {};
}

ValueId Module::insert(Value&& instruction, BlockId block, ValueId before) {
    const ValueId id = addValue(std::move(instruction));
    link(id, block, before);
    return id;
}

void Module::move(ValueId instruction, BlockId block, ValueId before) {
    if (instruction == before)
        return;
    unlink(instruction);
    link(instruction, block, before);
}

void Module::rewrite(ValueId instruction, Value contents) {
    dropUses(instruction);
    contents.block = (*this)[instruction].block;
    if (!contents.location)
        contents.location = (*this)[instruction].location;
    edit(instruction) = std::move(contents);
    addUses(instruction);
}

void Module::setOperand(ValueId instruction, size_t position, ValueId operand) {
    dropUse(std::exchange(edit(instruction).operands[position], operand));
    addUse(operand, instruction);
}

void Module::setTarget(ValueId instruction, size_t position, BlockId target) {
    edit(instruction).targets[position] = target;
}

void Module::replaceUses(ValueId from, ValueId to) {
    if (from == to)
        return;
    for (const ValueId user : users(from)) {
        const Value& value = (*this)[user];
        if (value.kind == ValueKind::Aggregate || value.kind == ValueKind::ConstantExpr) {
            if (!(*this)[to].isConstant())
                continue;
            Value rebuilt = value;
            std::ranges::replace(rebuilt.operands, from, to);
            replaceUses(user, internCompound(std::move(rebuilt)));
            continue;
        }
        if (value.callee && (*this)[value.callee].value == from && asFunction(to)) {
            dropUse(from);
            edit(user).callee = asFunction(to);
            addUse(to, user);
        }
        for (size_t position = 0; position < value.operands.size(); ++position)
            if (value.operands[position] == from)
                setOperand(user, position, to);
    }
    metadata.replaceValue(from, to);
}

void Module::erase(ValueId instruction) {
    if (!(*this)[instruction].block)
        return;
    dropUses(instruction);
    unlink(instruction);
    forgetInMetadata(instruction);
}

void Module::replaceAndErase(ValueId instruction, ValueId replacement) {
    replaceUses(instruction, replacement);
    erase(instruction);
}

}  // namespace dxlens::ir
