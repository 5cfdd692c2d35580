#include "core/ir/assembly/parse_state.h"

#include "core/ir/builder.h"
#include "core/ir/limits.h"

#include <algorithm>
#include <bit>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace dxlens::ir::assembly {
namespace {

template <class Enum>
std::optional<Enum> enumeratorNamed(llvm::StringRef word, Enum first, Enum last) {
    for (auto number = static_cast<unsigned>(first); number <= static_cast<unsigned>(last); ++number)
        if (nameOf(static_cast<Enum>(number)) == std::string_view(word))
            return static_cast<Enum>(number);
    return std::nullopt;
}

/// 0 for the flags of later LLVM versions, which we drop.
std::optional<uint16_t> flagNamed(llvm::StringRef word) {
    return llvm::StringSwitch<std::optional<uint16_t>>(word)
        .Case("fast", kFastMathFlags)
        .Case("nnan", kNoNaNs)
        .Case("ninf", kNoInfs)
        .Case("nsz", kNoSignedZeros)
        .Case("arcp", kAllowReciprocal)
        .Case("nuw", kNoUnsignedWrap)
        .Case("nsw", kNoSignedWrap)
        .Case("exact", kExact)
        .Case("inbounds", kInBounds)
        .Case("volatile", kVolatile)
        .Case("weak", kWeak)
        .Cases({"atomic", "reassoc", "contract", "afn", "nneg", "disjoint", "samesign", "nusw"}, 0)
        .Default(std::nullopt);
}

bool startsValue(llvm::StringRef word) {
    return !llvm::isAlpha(word.front()) || opNamed(word) != Op::None ||
           llvm::is_contained({"true", "false", "null", "undef", "poison", "zeroinitializer", "splat", "c"}, word);
}

}  // namespace

Op opNamed(llvm::StringRef word) {
    return enumeratorNamed(word, Op::Ret, Op::ShuffleVector).value_or(Op::None);
}

ParseState::Nesting::Nesting(ParseState& state) : state_(state) {
    if (++state_.depth_ > kMaxNesting)
        state_.tokens.fail("this is nested too deeply, or contains itself");
}

bool ParseState::seesType() const {
    const Token& token = tokens.peek();
    if (token.kind != TokenKind::Word)
        return token.kind == TokenKind::Local || tokens.sees("[") || tokens.sees("<") || tokens.sees("{");
    const llvm::StringRef word = token.spelling;
    return llvm::is_contained({"void", "half", "float", "double", "ptr", "metadata", "target"}, word) ||
           (word.size() > 1 && word[0] == 'i' && llvm::isDigit(word[1]));
}

uint32_t ParseState::addressSpace() {
    if (!tokens.accept("addrspace"))
        return 0;
    tokens.expect("(");
    const auto space = static_cast<uint32_t>(tokens.number());
    tokens.expect(")");
    return space;
}

TypeId ParseState::type() {
    const Nesting nesting(*this);
    TypeId result = baseType();
    for (uint32_t suffixes = 0; suffixes < kMaxNesting; ++suffixes) {
        if (tokens.accept("(")) {
            result = functionType(result);
        } else if (tokens.sees("*") || tokens.sees("addrspace")) {
            result = module.types.pointer(result, addressSpace());
            tokens.expect("*");
        } else {
            break;
        }
    }
    return result;
}

TypeId ParseState::dataType() {
    const TypeId result = type();
    if (module[result].isData())
        return result;
    tokens.fail("this type cannot hold data");
    return module.types.integer(32);
}

TypeId ParseState::baseType() {
    if (!seesType()) {
        tokens.failExpecting("a type");
        return module.types.integer(32);
    }
    if (tokens.sees("{") || (tokens.sees("<") && tokens.sees("{", 1)))
        return structBody({});
    const Token& token = tokens.take();
    const llvm::StringRef word = token.spelling;
    if (token.kind == TokenKind::Local)
        return namedStruct(token.unescaped());
    if (token.kind == TokenKind::Symbol)
        return sequence(word == "[" ? TypeKind::Array : TypeKind::Vector);
    if (word == "void" || word == "metadata")
        return word == "void" ? module.types.voidType() : module.types.metadata();
    if (word == "ptr") {
        hasOpaquePointers_ = true;
        return module.types.pointer(module.types.integer(8), addressSpace());
    }
    if (word == "target") {
        Type handle{.kind = TypeKind::Struct, .isOpaque = true, .name = "target." + tokens.peek(1).unescaped()};
        tokens.skipGroup();
        return module.types.intern(std::move(handle));
    }
    if (word[0] != 'i')
        return module.types.floating(word == "half" ? 16 : word == "float" ? 32 : 64);
    uint32_t bits = 0;
    if (word.drop_front().getAsInteger(10, bits) || bits == 0 || bits > 64)
        tokens.fail("{} is no integer type of DXIL", word.str());
    return module.types.integer(std::clamp(bits, 1U, 64U));
}

/// A struct may be defined below its first use, so it is parsed then.
TypeId ParseState::namedStruct(const std::string& name) {
    if (const TypeId known = structs_.lookup(name))
        return known;
    const auto definition = structPositions.find(name);
    if (definition == structPositions.end()) {
        tokens.fail("type %{} is not defined", name);
        return module.types.integer(32);
    }
    const size_t resume = tokens.position();
    tokens.seek(definition->second);
    const TypeId result = tokens.accept("opaque")
                              ? module.types.intern({.kind = TypeKind::Struct, .isOpaque = true, .name = name})
                              : structBody(name);
    tokens.seek(resume);
    return structs_[name] = result;
}

TypeId ParseState::structBody(std::string name) {
    Type body{.kind = TypeKind::Struct, .isPacked = tokens.accept("<"), .name = std::move(name)};
    tokens.expect("{");
    while (tokens.continuesList("}", body.members.empty()))
        body.members.push_back(dataType());
    if (body.isPacked)
        tokens.expect(">");
    return module.types.intern(std::move(body));
}

TypeId ParseState::sequence(TypeKind kind) {
    Type result{.kind = kind, .count = tokens.number()};
    tokens.expect("x");
    result.element = dataType();
    if (result.isVector() &&
        (result.count == 0 || result.count > kMaxVectorElements || !module[result.element].isScalar()))
        tokens.fail("DXIL has no such vector");
    tokens.expect(result.isArray() ? "]" : ">");
    return module.types.intern(std::move(result));
}

TypeId ParseState::functionType(TypeId result) {
    Type function{.kind = TypeKind::Function, .element = result};
    for (bool isFirst = true; tokens.continuesList(")", isFirst); isFirst = false) {
        if (tokens.accept("..."))
            function.isVariadic = true;
        else
            function.members.push_back(type());
    }
    return module.types.intern(std::move(function));
}

bool ParseState::differOnlyInPointee(TypeId actual, TypeId written) const {
    return hasOpaquePointers_ && actual != written && module[actual].isPointer() && module[written].isPointer() &&
           module[actual].addressSpace == module[written].addressSpace;
}

ValueId ParseState::coerced(ValueId constant, TypeId type) {
    if (!differOnlyInPointee(module[constant].type, type))
        return constant;
    return module.constantExpression({.op = Op::BitCast, .type = type, .operands{constant}});
}

ValueId ParseState::typedConstant() {
    return constant(dataType());
}

ValueId ParseState::constant(TypeId type) {
    const Nesting nesting(*this);
    const Token& token = tokens.peek();
    ValueId result;
    if (token.kind == TokenKind::Global) {
        result = symbols.lookup(tokens.take().unescaped());
        if (!result)
            tokens.fail("@{} is not defined", token.unescaped());
    } else if (tokens.accept("undef") || tokens.accept("poison")) {
        result = module.undef(type);
    } else if (tokens.accept("null") || tokens.accept("zeroinitializer")) {
        result = module.zero(type);
    } else if (const Op op = token.kind == TokenKind::Word ? opNamed(token.spelling) : Op::None; op != Op::None) {
        tokens.take();
        result = expression(op);
    } else {
        result = module[type].isScalar() ? number(type) : aggregate(type);
    }
    if (result && module[result].type != type && !differOnlyInPointee(module[result].type, type))
        tokens.fail("a constant does not have the type that is written before it");
    return tokens.failed() ? module.undef(type) : result;
}

ValueId ParseState::number(TypeId type) {
    llvm::StringRef word = tokens.expect(TokenKind::Word, "a number").spelling;
    uint64_t bits = 0;
    int64_t negative = 0;
    double real = 0;
    if (module[type].isInteger()) {
        if (word == "true" || word == "false" || !word.getAsInteger(10, bits))
            return module.constantInteger(type, word == "true" ? 1 : bits);
        if (!word.getAsInteger(10, negative))
            return module.constantInteger(type, static_cast<uint64_t>(negative));
    } else if (word.starts_with("0xH") && !word.drop_front(3).getAsInteger(16, bits)) {
        return module.constantFloatBits(type, bits);
    } else if (word.starts_with("0x") && !word.drop_front(2).getAsInteger(16, bits)) {
        return module.constantFloat(type, std::bit_cast<double>(bits));
    } else if (!word.empty() && !word.getAsDouble(real)) {
        return module.constantFloat(type, real);
    }
    tokens.fail("'{}' is not a number of this type", word.str());
    return {};
}

ValueId ParseState::aggregate(TypeId id) {
    const Type& whole = module[id];
    llvm::SmallVector<ValueId, 16> parts;
    if (whole.isVector() && tokens.accept("splat")) {
        tokens.expect("(");
        parts.assign(whole.count, typedConstant());
        tokens.expect(")");
    } else if (tokens.accept("c")) {
        for (const char character : tokens.expect(TokenKind::String, "a string").unescaped())
            parts.push_back(module.constantU8(static_cast<uint8_t>(character)));
    } else {
        if (whole.isPacked)
            tokens.expect("<");
        tokens.expect(whole.isArray() ? "[" : whole.isVector() ? "<" : "{");
        while (tokens.continuesList(whole.isArray() ? "]" : whole.isVector() ? ">" : "}", parts.empty())) {
            const TypeId written = dataType();
            parts.push_back(coerced(constant(written), written));
        }
        if (whole.isPacked)
            tokens.expect(">");
    }
    bool fits = parts.size() == whole.partCount();
    for (size_t index = 0; fits && index < parts.size(); ++index)
        fits = module[parts[index]].type == whole.part(index);
    if (!fits)
        tokens.fail("the parts of a constant do not fit its type");
    return tokens.failed() ? ValueId{} : module.constantAggregate(id, parts);
}

/// The verifier checks the types.
ValueId ParseState::expression(Op op) {
    Value value{.op = op};
    modifiers(value);
    tokens.expect("(");
    if (isCast(op)) {
        value.operands = {typedConstant()};
        tokens.expect("to");
        value.type = dataType();
        tokens.expect(")");
    } else if (op == Op::GetElementPtr) {
        const TypeId pointee = dataType();
        while (tokens.continuesList(")", false))
            value.operands.push_back(typedConstant());
        if (!value.operands.empty()) {
            ValueId& base = value.operands.front();
            base = coerced(base, module.types.pointer(pointee, module.typeOf(base).addressSpace));
            value.type = elementPointerType(module, module[base].type, llvm::ArrayRef(value.operands).drop_front());
        }
    } else if (isBinary(op) || op == Op::Select || op == Op::ICmp || op == Op::FCmp) {
        while (tokens.continuesList(")", value.operands.empty()))
            value.operands.push_back(typedConstant());
        if (!value.operands.empty())
            value.type = module[value.operands.back()].type;
        if (value.type && (op == Op::ICmp || op == Op::FCmp))
            value.type = comparisonType(module, value.type);
    }
    if (!value.type)
        tokens.fail("this {} is no constant of DXIL", nameOf(op));
    return tokens.failed() ? ValueId{} : module.constantExpression(std::move(value));
}

void ParseState::modifiers(Value& value) {
    while (const std::optional<uint16_t> flag = flagNamed(tokens.peek().spelling)) {
        if (tokens.peek().kind != TokenKind::Word)
            break;
        value.flags |= *flag;
        tokens.take();
    }
    if (!isFloatBinary(value.op) && value.op != Op::FCmp)
        value.flags &= ~kFastMathFlags;
    if (value.op == Op::ICmp || value.op == Op::FCmp) {
        const llvm::StringRef word = tokens.take().spelling;
        const auto predicate = value.op == Op::ICmp ? enumeratorNamed(word, Predicate::Eq, Predicate::SLe)
                                                    : enumeratorNamed(word, Predicate::False, Predicate::True);
        value.predicate = predicate.value_or(Predicate::False);
        if (!predicate)
            tokens.fail("'{}' is no comparison", word.str());
    } else if (value.op == Op::AtomicRmw) {
        const auto operation = enumeratorNamed(tokens.take().spelling, AtomicOp::Exchange, AtomicOp::UMin);
        value.atomicOp = operation.value_or(AtomicOp::Exchange);
        if (!operation)
            tokens.fail("DXIL has no such atomic operation");
    }
}

std::vector<Attribute> ParseState::attributes() {
    std::vector<Attribute> found;
    while (!tokens.peek().startsLine && !seesType()) {
        const Token& token = tokens.peek();
        if (token.kind == TokenKind::Attributes) {
            llvm::append_range(found, attributeGroups.lookup(tokens.take().spelling));
        } else if (token.kind == TokenKind::String) {
            found.push_back({.key = tokens.take().unescaped()});
            if (tokens.accept("="))
                found.back().value = tokens.expect(TokenKind::String, "a string").unescaped();
        } else if (token.kind == TokenKind::Word && !startsValue(token.spelling)) {
            const auto kind =
                enumeratorNamed(tokens.take().spelling, AttributeKind::Alignment, AttributeKind::ArgumentMemoryOnly);
            uint64_t number = 0;
            if (tokens.sees("(")) {
                tokens.peek(1).spelling.getAsInteger(10, number);
                tokens.skipGroup();
            } else if (tokens.accept("=") || kind == AttributeKind::Alignment) {
                number = tokens.number();
            }
            if (kind)
                found.push_back({.kind = *kind, .number = number});
        } else {
            break;
        }
    }
    return found;
}

AttributesId ParseState::intern(std::vector<AttributeGroup> groups) {
    std::erase_if(groups, [](const AttributeGroup& group) { return group.attributes.empty(); });
    const AttributesId id = module.internAttributes({std::move(groups)});
    if (id && id.index >= kMaxAttributeLists)
        tokens.fail("there are more than {} attribute lists", kMaxAttributeLists);
    return id;
}

}  // namespace dxlens::ir::assembly
