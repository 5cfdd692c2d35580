#include "core/ir/parser.h"

#include "core/ir/assembly/parse_state.h"
#include "core/ir/verifier.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace dxlens::ir {
namespace {

using assembly::ParseState;
using assembly::Token;
using assembly::TokenKind;
using assembly::Tokens;

/// Statements refer to each other in any order, so they are found first and then parsed kind by kind.
class ModuleParser {
public:
    explicit ModuleParser(ParseState& state) : state_(state), tokens_(state.tokens), module_(state.module) {}

    void parse() {
        while (!tokens_.atEnd())
            findStatement();
        parseEach(attributeGroups_, &ModuleParser::parseAttributeGroup);
        parseEach(globals_, &ModuleParser::parseGlobal);
        parseEach(functions_, &ModuleParser::parseFunctionHeader);
        for (const auto& [global, position] : initializers_) {
            tokens_.seek(position);
            const TypeId type = module_.typeOf(global).element;
            module_.setInitializer(global, state_.coerced(state_.constant(type), type));
        }
        parseMetadata();
        for (const Body& body : bodies_) {
            tokens_.seek(body.position);
            parseFunctionBody(state_, body.function, body.argumentNames);
        }
    }

private:
    struct Body {
        FunctionId function;
        size_t position;
        std::vector<std::string> argumentNames;
    };

    void parseEach(const std::vector<size_t>& positions, void (ModuleParser::*parseOne)()) {
        for (const size_t position : positions) {
            if (tokens_.failed())
                return;
            tokens_.seek(position);
            (this->*parseOne)();
        }
    }

    void findStatement() {
        const size_t position = tokens_.position();
        const Token& first = tokens_.peek();
        if (tokens_.accept("target")) {
            std::string& field = tokens_.take().spelling == "triple" ? module_.triple : module_.dataLayout;
            tokens_.expect("=");
            field = tokens_.expect(TokenKind::String, "a string").unescaped();
            return;
        }
        if (first.kind == TokenKind::Local && tokens_.sees("type", 2))
            state_.structPositions[first.unescaped()] = position + 3;
        else if (first.kind == TokenKind::Global)
            globals_.push_back(position);
        else if (first.kind == TokenKind::Metadata)
            (llvm::isDigit(first.spelling.front()) ? nodes_ : namedLists_).push_back(position);
        else if (tokens_.sees("define") || tokens_.sees("declare"))
            functions_.push_back(position);
        else if (tokens_.sees("attributes"))
            attributeGroups_.push_back(position);
        else if (!tokens_.sees("=", 1))  // source_filename and comdats say nothing that we need
            tokens_.failExpecting("a declaration");
        do
            tokens_.skipGroup();
        while (!tokens_.peek().startsLine || tokens_.sees("{"));
    }

    void parseAttributeGroup() {
        tokens_.take();
        const llvm::StringRef name = tokens_.expect(TokenKind::Attributes, "a number").spelling;
        tokens_.expect("=");
        tokens_.expect("{");
        state_.attributeGroups[name] = state_.attributes();
    }

    static std::optional<Linkage> linkageNamed(llvm::StringRef word) {
        return llvm::StringSwitch<std::optional<Linkage>>(word)
            .Case("internal", Linkage::Internal)
            .Case("private", Linkage::Private)
            .Case("appending", Linkage::Appending)
            .Case("common", Linkage::Common)
            .Case("available_externally", Linkage::AvailableExternally)
            .Case("weak", Linkage::Weak)
            .Case("weak_odr", Linkage::WeakOdr)
            .Case("linkonce", Linkage::LinkOnce)
            .Case("linkonce_odr", Linkage::LinkOnceOdr)
            .Default(std::nullopt);
    }

    void declare(const std::string& name, ValueId value) {
        if (!state_.symbols.try_emplace(name, value).second)
            tokens_.fail("@{} is defined twice", name);
        if (!llvm::all_of(name, llvm::isDigit))
            module_.setName(value, name);
    }

    void parseGlobal() {
        const std::string name = tokens_.take().unescaped();
        tokens_.expect("=");
        Global global;
        uint32_t addressSpace = 0;
        bool isDeclaration = false;
        while (!tokens_.accept("global") && !(global.isConstant = tokens_.accept("constant")) && !tokens_.failed()) {
            const llvm::StringRef word = tokens_.expect(TokenKind::Word, "'global' or 'constant'").spelling;
            global.linkage = linkageNamed(word).value_or(global.linkage);
            global.hasUnnamedAddress |= word == "unnamed_addr";
            global.isExternallyInitialized |= word == "externally_initialized";
            isDeclaration |= word == "external" || word == "extern_weak";
            if (word == "addrspace")
                tokens_.peek(1).spelling.getAsInteger(10, addressSpace);
            if (tokens_.sees("("))
                tokens_.skipGroup();
        }
        const TypeId type = state_.dataType();
        const size_t initializer = tokens_.position();
        for (; !tokens_.peek().startsLine; tokens_.skipGroup())
            if (tokens_.sees("align"))
                tokens_.peek(1).spelling.getAsInteger(10, global.alignment);
        const ValueId id = module_.addGlobal({}, type, addressSpace, global);
        declare(name, id);
        if (!isDeclaration)
            initializers_.emplace_back(id, initializer);
    }

    void parseFunctionHeader() {
        constexpr uint32_t kFastConvention = 8;
        const bool isDefined = tokens_.take().spelling == "define";
        while (tokens_.peek().kind == TokenKind::Metadata)
            tokens_.take();
        const std::optional<Linkage> linkage = linkageNamed(tokens_.peek().spelling);
        const bool isFast = tokens_.sees("fastcc", linkage ? 1 : 0);
        std::vector<AttributeGroup> groups{{.slot = 0, .attributes = state_.attributes()}};
        Type type{.kind = TypeKind::Function, .element = state_.type()};
        const std::string name = tokens_.expect(TokenKind::Global, "a function's name").unescaped();
        if (name.starts_with("llvm.dbg."))
            return;

        std::vector<std::string> argumentNames;
        tokens_.expect("(");
        for (bool isFirst = true; tokens_.continuesList(")", isFirst); isFirst = false) {
            type.isVariadic = tokens_.accept("...");
            if (type.isVariadic)
                continue;
            type.members.push_back(state_.type());
            groups.push_back({.slot = static_cast<uint32_t>(groups.size()), .attributes = state_.attributes()});
            argumentNames.push_back(tokens_.peek().kind == TokenKind::Local ? tokens_.take().unescaped() : "");
        }
        const bool hasUnnamedAddress = tokens_.accept("unnamed_addr");
        groups.push_back({.attributes = state_.attributes()});
        const FunctionId id = module_.addFunction({}, module_.types.intern(type), state_.intern(std::move(groups)));
        Function& function = module_.editFunction(id);
        function.linkage = linkage.value_or(Linkage::External);
        function.callingConvention = isFast ? kFastConvention : 0;
        function.hasUnnamedAddress = hasUnnamedAddress;
        declare(name, function.value);
        if (!isDefined)
            return;
        while (tokens_.peek().kind == TokenKind::Metadata)
            tokens_.take();
        tokens_.expect("{");
        bodies_.push_back({id, tokens_.position(), std::move(argumentNames)});
    }

    /// Nodes get their IDs before their contents, since they may refer to later ones.
    void parseMetadata() {
        for (const size_t position : nodes_) {
            tokens_.seek(position);
            state_.metadata[tokens_.peek().spelling] = reserveNode({});
        }
        parseEach(nodes_, &ModuleParser::parseNumberedNode);
        parseEach(namedLists_, &ModuleParser::parseNamedList);
        for (Metadata& node : reserved_)
            module_.metadata.append(std::move(node));
    }

    MetadataId reserveNode(Metadata node) {
        reserved_.push_back(std::move(node));
        return {static_cast<uint32_t>(reserved_.size() - 1)};
    }

    void parseNumberedNode() {
        const MetadataId id = state_.metadata.lookup(tokens_.take().spelling);
        tokens_.expect("=");
        const bool isDistinct = tokens_.accept("distinct");
        if (tokens_.peek().kind == TokenKind::Metadata)  // debug information, which stays an empty node
            return;
        Metadata node = parseTuple();
        node.isDistinct = isDistinct;
        reserved_[id.index] = std::move(node);
    }

    void parseNamedList() {
        const std::string name = tokens_.take().unescaped();
        tokens_.expect("=");
        const Metadata list = parseTuple();
        std::vector<MetadataId> operands = module_.metadata.find(name);
        llvm::append_range(operands, list.operands);
        if (name != "llvm.dbg.cu")
            module_.metadata.setNamed(name, std::move(operands));
    }

    Metadata parseTuple() {
        const ParseState::Nesting nesting(state_);
        Metadata tuple;
        tokens_.expect("!");
        tokens_.expect("{");
        while (tokens_.continuesList("}", tuple.operands.empty()))
            tuple.operands.push_back(parseMetadataOperand());
        return tuple;
    }

    MetadataId parseMetadataOperand() {
        if (tokens_.accept("null"))
            return {};
        if (tokens_.peek().kind == TokenKind::Metadata) {
            const llvm::StringRef name = tokens_.take().spelling;
            if (tokens_.sees("(")) {
                tokens_.skipGroup();
                return reserveNode({});
            }
            if (!state_.metadata.contains(name))
                tokens_.fail("!{} is not defined; the text may be truncated", name.str());
            return state_.metadata.lookup(name);
        }
        if (!tokens_.sees("!"))
            return reserveNode({.kind = MetadataKind::Value, .value = state_.typedConstant()});
        if (tokens_.sees("{", 1))
            return reserveNode(parseTuple());
        tokens_.take();
        return reserveNode(
            {.kind = MetadataKind::String, .string = tokens_.expect(TokenKind::String, "a string").unescaped()});
    }

    ParseState& state_;
    Tokens& tokens_;
    Module& module_;
    // The positions of each kind of statement.
    std::vector<size_t> attributeGroups_;
    std::vector<size_t> globals_;
    std::vector<size_t> functions_;
    std::vector<size_t> nodes_;
    std::vector<size_t> namedLists_;
    std::vector<std::pair<ValueId, size_t>> initializers_;
    std::vector<Body> bodies_;
    std::vector<Metadata> reserved_;
};

}  // namespace

Expected<Module> parseAssembly(std::string_view source) {
    ParseState state(source);
    ModuleParser(state).parse();
    if (state.tokens.failed())
        return failureFromText(state.tokens.fault());
    DXLENS_TRY(verify(state.module));
    return std::move(state.module);
}

}  // namespace dxlens::ir
