#include "core/ir/assembly/parse_state.h"
#include "core/ir/builder.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ir::assembly {
namespace {

class FunctionParser {
public:
    FunctionParser(ParseState& state, FunctionId function)
        : state_(state), tokens_(state.tokens), module_(state.module), function_(function) {}

    void parse(llvm::ArrayRef<std::string> argumentNames) {
        for (const auto [argument, name] : llvm::zip(module_[function_].arguments, argumentNames))
            define(name, argument);
        while (!tokens_.accept("}") && !tokens_.failed()) {
            if (tokens_.peek().kind == TokenKind::Label)
                startBlock(tokens_.take().unescaped());
            else if (!block_)
                startBlock({});  // DXC gives a block without a name only a comment
            else
                parseStatement();
        }
        if (order_.empty())
            tokens_.fail("a function has no code");
        for (const auto& [name, block] : blocks_)
            if (!started_.contains(block))
                tokens_.fail("block %{} of the function that ends here is not defined", name.str());
        module_.editFunction(function_).blocks = order_;
        resolveForwardUses();
    }

private:
    struct ForwardUse {
        ValueId user;
        size_t position;
        std::string name;
    };

    static bool isNumber(llvm::StringRef name) { return llvm::all_of(name, llvm::isDigit); }

    /// Values and blocks without names share one sequence of numbers.
    std::string nameOrNumber(const std::string& name) {
        if (name.empty())
            return std::to_string(nextNumber_++);
        if (isNumber(name) && !llvm::StringRef(name).getAsInteger(10, nextNumber_))
            ++nextNumber_;
        return name;
    }

    void define(const std::string& name, ValueId value) {
        if (!locals_.try_emplace(nameOrNumber(name), value).second)
            tokens_.fail("%{} is defined twice", name);
        if (!isNumber(name))
            module_.setName(value, name);
    }

    BlockId blockNamed(const std::string& name) {
        BlockId& block = blocks_[name];
        if (!block)
            block = module_.addBlock(function_);
        return block;
    }

    void startBlock(const std::string& name) {
        block_ = blockNamed(nameOrNumber(name));
        if (!started_.insert(block_).second)
            tokens_.fail("block %{} is defined twice", name);
        order_.push_back(block_);
        if (!isNumber(name))
            module_.setName(block_, name);
    }

    void resolveForwardUses() {
        for (const ForwardUse& use : forwardUses_) {
            const ValueId value = locals_.lookup(use.name);
            if (!value)
                tokens_.fail("%{} of the function that ends here is not defined", use.name);
            if (tokens_.failed())
                return;
            module_.setOperand(use.user, use.position, value);
        }
    }

    void skipLine() {
        do
            tokens_.skipGroup();
        while (!tokens_.peek().startsLine);
    }

    /// Debug information is dropped: its syntax has changed with almost every LLVM version.
    bool seesDebugStatement() const {
        if (tokens_.peek().kind == TokenKind::Attributes)
            return true;
        const Token& callee = tokens_.peek(tokens_.sees("tail") ? 3 : 2);
        return callee.kind == TokenKind::Global && callee.spelling.starts_with("llvm.dbg.");
    }

    void parseStatement() {
        if (seesDebugStatement())
            return skipLine();
        std::string name;
        if (tokens_.peek().kind == TokenKind::Local) {
            name = tokens_.take().unescaped();
            tokens_.expect("=");
        }
        const size_t firstForwardUse = forwardUses_.size();
        parseInstruction();
        llvm::SmallVector<Attachment, 2> attachments = parseSuffixes();
        if (!current_.type)
            tokens_.fail("the operands of {} do not fit it", nameOf(current_.op));
        if (tokens_.failed())
            return;
        const ValueId id = module_.insert(std::move(current_), block_);
        for (size_t index = firstForwardUse; index < forwardUses_.size(); ++index)
            forwardUses_[index].user = id;
        for (const Attachment& attachment : attachments)
            module_.attach(id, attachment.kind, attachment.node);
        if (!module_.typeOf(id).isVoid())
            define(name, id);
        if (isTerminator(module_[id].op))
            block_ = {};
    }

    llvm::SmallVector<Attachment, 2> parseSuffixes() {
        llvm::SmallVector<Attachment, 2> attachments;
        while (tokens_.accept(",")) {
            if (tokens_.accept("align")) {
                current_.alignment = static_cast<uint32_t>(tokens_.number());
                continue;
            }
            const std::string kind = tokens_.expect(TokenKind::Metadata, "metadata").unescaped();
            const MetadataId node = state_.metadata.lookup(tokens_.expect(TokenKind::Metadata, "a node").spelling);
            if (kind != "dbg" && node)
                attachments.push_back({module_.metadata.kind(kind), node});
        }
        return attachments;
    }

    /// Whether another operand follows, rather than an alignment or metadata.
    bool continuesOperands() {
        return !tokens_.sees("align", 1) && tokens_.peek(1).kind != TokenKind::Metadata && tokens_.accept(",");
    }

    /// A value that is defined further down is undef until the function ends.
    ValueId local(TypeId written) {
        std::string name = tokens_.take().unescaped();
        const ValueId value = locals_.lookup(name);
        if (!value) {
            forwardUses_.push_back({.position = current_.operands.size(), .name = std::move(name)});
            return module_.undef(written);
        }
        if (module_[value].type != written && !state_.differOnlyInPointee(module_[value].type, written))
            tokens_.fail("%{} does not have the type that is written before it", name);
        return value;
    }

    /// Appends an operand.
    TypeId operand(TypeId written) {
        const ValueId value = tokens_.peek().kind == TokenKind::Local ? local(written) : state_.constant(written);
        current_.operands.push_back(value);
        return written;
    }

    TypeId typedOperand() { return operand(state_.dataType()); }

    TypeId nextTypedOperand() {
        tokens_.expect(",");
        return typedOperand();
    }

    /// Gives the last operand the pointer type that its use needs, where `ptr` left that open.
    void coerceLast(TypeId type) {
        ValueId& value = current_.operands.back();
        if (module_[value].isConstant())
            value = state_.coerced(value, type);
        else if (state_.differOnlyInPointee(module_[value].type, type))
            value = Builder(module_, block_).cast(Op::BitCast, value, type);
    }

    void pointerOperand(TypeId pointee) {
        const uint32_t addressSpace = module_[nextTypedOperand()].addressSpace;
        coerceLast(module_.types.pointer(pointee, addressSpace));
    }

    void target() {
        tokens_.accept("label");
        current_.targets.push_back(blockNamed(tokens_.expect(TokenKind::Local, "a block").unescaped()));
    }

    void parseInstruction() {
        current_ = {.flags = tokens_.accept("tail") ? uint16_t{kTailCall} : uint16_t{0},
                    .type = module_.types.voidType()};
        if (tokens_.accept("fneg") || tokens_.sees("freeze"))
            return parseLaterOp();
        current_.op = tokens_.peek().kind == TokenKind::Word ? opNamed(tokens_.peek().spelling) : Op::None;
        if (current_.op == Op::None)
            return tokens_.failExpecting("an instruction of DXIL");
        tokens_.take();
        state_.modifiers(current_);
        if (isTerminator(current_.op))
            return parseTerminator();
        if (current_.op >= Op::Alloca && current_.op <= Op::Fence)
            return parseMemoryOp();
        if (current_.op == Op::Call)
            return parseCall();
        if (current_.op == Op::Phi)
            return parsePhi();
        parseValueOp();
    }

    /// `fneg` and `freeze`, as LLVM 3.7 would say them.
    void parseLaterOp() {
        current_.op = tokens_.accept("freeze") ? Op::BitCast : Op::FSub;
        state_.modifiers(current_);
        current_.type = state_.dataType();
        if (const Type& type = module_[current_.type]; current_.op == Op::FSub) {
            const TypeId scalar = type.isVector() ? type.element : current_.type;
            const ValueId minusZero =
                module_[scalar].isFloat() ? module_.constantFloat(scalar, -0.0) : state_.standIn();
            current_.operands = {type.isVector() && module_[scalar].isFloat()
                                     ? module_.constantAggregate(current_.type, std::vector(type.count, minusZero))
                                     : minusZero};
        }
        operand(current_.type);
    }

    void parseValueOp() {
        const Op op = current_.op;
        const TypeId first = current_.type = typedOperand();
        if (isBinary(op) || op == Op::ICmp || op == Op::FCmp) {
            tokens_.expect(",");
            operand(first);
            current_.type = isBinary(op) ? first : comparisonType(module_, first);
            return;
        }
        if (isCast(op)) {
            tokens_.expect("to");
            current_.type = state_.dataType();
            return;
        }
        TypeId last = first;
        while (continuesOperands()) {
            if (!state_.seesType())
                current_.indices.push_back(static_cast<uint32_t>(tokens_.number()));
            else
                coerceLast(last = typedOperand());
        }
        const TypeId element = module_[first].isVector() ? module_[first].element : TypeId{};
        if (op == Op::Select)
            current_.type = last;
        else if (op == Op::ExtractValue)
            current_.type = partType(module_, first, current_.indices);
        else if (op == Op::ExtractElement)
            current_.type = element;
        else if (op == Op::ShuffleVector)
            current_.type =
                element && module_[last].isVector() ? module_.types.vector(element, module_[last].count) : TypeId{};
    }

    void parsePhi() {
        current_.type = state_.dataType();
        do {
            tokens_.expect("[");
            operand(current_.type);
            tokens_.expect(",");
            target();
            tokens_.expect("]");
        } while (continuesOperands());
    }

    void parseCall() {
        std::vector<AttributeGroup> groups{{.slot = 0, .attributes = state_.attributes()}};
        Type written{.kind = TypeKind::Function, .element = state_.type()};
        const std::string name = tokens_.expect(TokenKind::Global, "a function").unescaped();
        tokens_.expect("(");
        while (tokens_.continuesList(")", current_.operands.empty())) {
            written.members.push_back(state_.dataType());
            groups.push_back({.slot = static_cast<uint32_t>(groups.size()), .attributes = state_.attributes()});
            coerceLast(operand(written.members.back()));
        }
        groups.push_back({.attributes = state_.attributes()});
        current_.attributes = state_.intern(std::move(groups));
        current_.callee = module_.asFunction(state_.symbols.lookup(name));
        if (!current_.callee && name.starts_with("llvm.") && !state_.symbols.contains(name))
            current_.callee = declareIntrinsic(name, module_.types.intern(std::move(written)));
        if (!current_.callee)
            return tokens_.fail("function @{} is not declared", name);
        current_.type = module_[module_[current_.callee].type].element;
    }

    /// Later LLVM versions declare an intrinsic from its call, and let its overloads share one name.
    FunctionId declareIntrinsic(const std::string& name, TypeId type) {
        const FunctionId first = module_.findFunction(name);
        const std::string unique = !first || module_[first].type == type ? name : text("{}.{}", name, type.index);
        const FunctionId known = module_.findFunction(unique);
        return known ? known : module_.addFunction(unique, type);
    }

    void parseTerminator() {
        if (current_.op == Op::Unreachable || (current_.op == Op::Ret && tokens_.accept("void")))
            return;
        if (tokens_.sees("label"))
            return target();
        coerceLast(typedOperand());
        while (continuesOperands())
            target();
        if (current_.op != Op::Switch)
            return;
        tokens_.expect("[");
        while (!tokens_.accept("]") && !tokens_.failed()) {
            typedOperand();
            tokens_.expect(",");
            target();
        }
    }

    void parseMemoryOp() {
        switch (current_.op) {
        case Op::Alloca:
            current_.type = module_.types.pointer(state_.dataType());
            if (continuesOperands())
                typedOperand();
            else
                current_.operands = {module_.constantU32(1)};
            return;
        case Op::GetElementPtr:
            pointerOperand(state_.dataType());
            while (continuesOperands())
                typedOperand();
            current_.type = elementPointerType(module_, module_[current_.operands.front()].type,
                                               llvm::ArrayRef(current_.operands).drop_front());
            return;
        case Op::Load: pointerOperand(current_.type = state_.dataType()); break;
        case Op::Store: {
            const TypeId stored = typedOperand();
            coerceLast(stored);
            pointerOperand(stored);
            break;
        }
        case Op::AtomicRmw:
            typedOperand();
            current_.type = nextTypedOperand();
            break;
        case Op::CmpXchg:
            typedOperand();
            nextTypedOperand();
            current_.type = module_.types.structure({}, {nextTypedOperand(), module_.types.integer(1)});
            break;
        default: break;
        }
        current_.flags |= tokens_.accept("singlethread") ? kSingleThread : 0;
        current_.ordering = ordering();
        current_.failureOrdering = ordering();
    }

    Ordering ordering() {
        for (auto number = static_cast<unsigned>(Ordering::Sequential); number > 0; --number)
            if (tokens_.accept(nameOf(static_cast<Ordering>(number))))
                return static_cast<Ordering>(number);
        return Ordering::NotAtomic;
    }

    ParseState& state_;
    Tokens& tokens_;
    Module& module_;
    FunctionId function_;
    BlockId block_;
    Value current_;
    uint32_t nextNumber_ = 0;
    llvm::StringMap<ValueId> locals_;
    llvm::StringMap<BlockId> blocks_;
    llvm::DenseSet<BlockId> started_;
    std::vector<BlockId> order_;
    std::vector<ForwardUse> forwardUses_;
};

}  // namespace

void parseFunctionBody(ParseState& state, FunctionId function, llvm::ArrayRef<std::string> argumentNames) {
    FunctionParser(state, function).parse(argumentNames);
}

}  // namespace dxlens::ir::assembly
