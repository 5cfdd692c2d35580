#include "core/container/container.h"
#include "core/rootsig/source.h"
#include "core/rootsig/text.h"
#include "core/rootsig/words.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::rootsig {
namespace {

using dxil::ResourceClass;

/// After the first fault every token is empty, which ends all loops; so only `parse` checks for one.
class Parser {
public:
    Parser(std::string_view source, Excerpt excerpt) : source_(source), excerpt_(std::move(excerpt)) { advance(); }

    Expected<RootSignature> parse() {
        if (!token_.empty()) {
            do
                parseItem();
            while (accept(","));
        }
        if (!token_.empty())
            failExpecting("a comma");
        if (!fault_.empty())
            return failureFromText(fault_);
        if (std::ranges::any_of(signature_.staticSamplers, [](const StaticSampler& item) { return item.flags != 0; }))
            signature_.version = RootSignatureVersion::V12;
        return signature_;
    }

private:
    static bool isWordCharacter(char character) {
        return llvm::isAlnum(character) || std::string_view("_.+-").find(character) != std::string_view::npos;
    }

    void advance() {
        const std::string_view all = excerpt_.characters;
        start_ += token_.size();
        while (start_ < all.size() && llvm::isSpace(all[start_]))
            ++start_;
        size_t end = start_;
        while (end < all.size() && isWordCharacter(all[end]))
            ++end;
        token_ = fault_.empty() ? all.substr(start_, std::max<size_t>(end - start_, 1)) : std::string_view();
    }

    void fail(std::string_view message) {
        if (fault_.empty()) {
            const size_t offset = start_ < excerpt_.origins.size() ? excerpt_.origins[start_] : source_.size();
            fault_ = text("{}: {}", placeInSource(source_, offset), message);
        }
        token_ = {};
    }

    void failExpecting(std::string_view wanted) {
        constexpr size_t kLongestQuote = 60;
        if (token_.empty())
            return fail(text("expected {}, but the root signature ends here", wanted));
        if (!llvm::isPrint(token_.front()))
            return fail(text("expected {}, not byte {:#04x}", wanted, static_cast<uint8_t>(token_.front())));
        fail(text("expected {}, not '{}'", wanted, token_.substr(0, kLongestQuote)));
    }

    bool accept(std::string_view word) {
        if (!equalsIgnoringCase(token_, word))
            return false;
        advance();
        return true;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol))
            failExpecting(text("'{}'", symbol));
    }

    static std::optional<uint32_t> integerIn(llvm::StringRef digits) {
        uint32_t value = 0;
        const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
        return digits.getAsInteger(radix, value) ? std::nullopt : std::optional(value);
    }

    uint32_t integer() {
        const std::optional<uint32_t> value = integerIn(token_);
        if (!value)
            failExpecting("a whole number from 0 to 4294967295");
        advance();
        return value.value_or(0);
    }

    float real() {
        llvm::StringRef digits = token_;
        digits.consume_back_insensitive("f");
        double value = 0;
        if (digits.getAsDouble(value))
            failExpecting("a number");
        advance();
        constexpr double kLargest = std::numeric_limits<float>::max();
        return static_cast<float>(std::clamp(value, -kLargest, kLargest));
    }

    uint32_t keyword(Vocabulary vocabulary) {
        std::optional<uint32_t> value = valueOfKeyword(vocabulary, token_);
        if (!value)
            value = integerIn(token_);
        if (!value)
            failExpecting("a keyword such as " + keywordsOf(vocabulary)[1].name);
        advance();
        return value.value_or(0);
    }

    uint32_t flags(Vocabulary vocabulary) {
        uint32_t result = 0;
        do
            result |= keyword(vocabulary);
        while (accept("|"));
        return result;
    }

    Visibility visibility() {
        const uint32_t value = keyword(Vocabulary::Visibility);
        if (!hasKeyword(Vocabulary::Visibility, value))
            fail(text("visibility {} does not exist", value));
        return static_cast<Visibility>(value);
    }

    /// Consumes "name =", which an item may have once.
    bool key(std::string_view name) {
        if (!equalsIgnoringCase(token_, name))
            return false;
        if (llvm::is_contained(keysSeen_, name))
            fail(text("{} is given twice", name));
        keysSeen_.push_back(name);
        advance();
        expect("=");
        return true;
    }

    /// Parses "(register, key=value, ...)" in any order, and gives the register. `option` parses one key that it knows.
    uint32_t arguments(ResourceClass resourceClass, std::string_view example, llvm::function_ref<bool()> option) {
        const char letter = dxil::registerLetter(resourceClass);
        std::optional<uint32_t> shaderRegister;
        keysSeen_.clear();
        expect("(");
        do {
            const bool hasLetter = !token_.empty() && llvm::toLower(token_.front()) == letter;
            if (const auto number = hasLetter && !shaderRegister ? integerIn(token_.substr(1)) : std::nullopt) {
                shaderRegister = number;
                advance();
            } else if (!option()) {
                failExpecting(text("{}an argument such as {}=",
                                   shaderRegister ? "" : text("a register such as {}0 or ", letter), example));
            }
        } while (accept(","));
        if (token_ == ")" && !shaderRegister)
            fail(text("this item needs a register such as {}0", letter));
        expect(")");
        return shaderRegister.value_or(0);
    }

    void parseItem() {
        if (accept("RootFlags")) {
            expect("(");
            signature_.flags |= token_ == ")" ? 0 : flags(Vocabulary::RootFlags);
            expect(")");
        } else if (accept("RootConstants")) {
            parseSingle(RootParameterKind::Constants);
        } else if (accept("CBV")) {
            parseSingle(RootParameterKind::Cbv);
        } else if (accept("SRV")) {
            parseSingle(RootParameterKind::Srv);
        } else if (accept("UAV")) {
            parseSingle(RootParameterKind::Uav);
        } else if (accept("DescriptorTable")) {
            parseTable();
        } else if (accept("StaticSampler")) {
            parseSampler();
        } else {
            failExpecting("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
        }
    }

    void parseSingle(RootParameterKind kind) {
        RootParameter& parameter = signature_.parameters.emplace_back();
        parameter.kind = kind;
        parameter.shaderRegister = arguments(parameter.registers().resourceClass, "space", [&] {
            if (key("space"))
                parameter.space = integer();
            else if (key("visibility"))
                parameter.visibility = visibility();
            else if (parameter.isConstants() && key("num32BitConstants"))
                parameter.constantCount = integer();
            else if (!parameter.isConstants() && key("flags"))
                parameter.flags = flags(Vocabulary::DescriptorFlags);
            else
                return false;
            return true;
        });
        if (parameter.isConstants() && !llvm::is_contained(keysSeen_, "num32BitConstants"))
            fail("the RootConstants before this needs num32BitConstants=");
    }

    void parseTable() {
        RootParameter& table = signature_.parameters.emplace_back();
        expect("(");
        if (accept(")"))
            return;
        do {
            keysSeen_.clear();
            if (key("visibility"))
                table.visibility = visibility();
            else if (const std::optional<uint32_t> rangeClass = valueOfKeyword(Vocabulary::RangeClass, token_))
                table.ranges.push_back(parseRange(static_cast<ResourceClass>(*rangeClass)));
            else
                failExpecting("CBV, SRV, UAV, Sampler or visibility=");
        } while (accept(","));
        expect(")");
    }

    DescriptorRange parseRange(ResourceClass resourceClass) {
        advance();
        DescriptorRange range;
        range.registers.resourceClass = resourceClass;
        range.registers.first = arguments(resourceClass, "numDescriptors", [&] {
            if (key("numDescriptors"))
                range.registers.count = accept("unbounded") ? RegisterRange::kUnbounded : integer();
            else if (key("space"))
                range.registers.space = integer();
            else if (key("offset"))
                range.offset = accept("DESCRIPTOR_RANGE_OFFSET_APPEND") ? DescriptorRange::kAppend : integer();
            else if (key("flags"))
                range.flags = flags(Vocabulary::DescriptorFlags);
            else
                return false;
            return true;
        });
        return range;
    }

    void parseSampler() {
        StaticSampler& sampler = signature_.staticSamplers.emplace_back();
        sampler.shaderRegister =
            arguments(ResourceClass::Sampler, "filter", [&] { return parseSamplerOption(sampler); });
    }

    bool parseSamplerOption(StaticSampler& sampler) {
        if (key("filter"))
            sampler.filter = keyword(Vocabulary::Filter);
        else if (key("addressU"))
            sampler.addressU = keyword(Vocabulary::Address);
        else if (key("addressV"))
            sampler.addressV = keyword(Vocabulary::Address);
        else if (key("addressW"))
            sampler.addressW = keyword(Vocabulary::Address);
        else if (key("mipLODBias"))
            sampler.mipLodBias = real();
        else if (key("maxAnisotropy"))
            sampler.maxAnisotropy = integer();
        else if (key("comparisonFunc"))
            sampler.comparison = keyword(Vocabulary::Comparison);
        else if (key("borderColor"))
            sampler.borderColor = keyword(Vocabulary::BorderColor);
        else if (key("minLOD"))
            sampler.minLod = real();
        else if (key("maxLOD"))
            sampler.maxLod = real();
        else if (key("space"))
            sampler.space = integer();
        else if (key("visibility"))
            sampler.visibility = visibility();
        else if (key("flags"))
            sampler.flags = flags(Vocabulary::SamplerFlags);
        else
            return false;
        return true;
    }

    std::string_view source_;
    Excerpt excerpt_;
    size_t start_ = 0;
    std::string_view token_;
    std::vector<std::string_view> keysSeen_;
    std::string fault_;
    RootSignature signature_;
};

Expected<RootSignature> parseSource(std::string_view source, std::optional<bool> isLocal) {
    DXLENS_ASSIGN(Excerpt excerpt, findRootSignatureText(source, isLocal));
    return Parser(source, std::move(excerpt)).parse();
}

/// Text never has three NULs in a row, and a small version number always does.
bool isSerialized(Bytes bytes) {
    return container::isContainer(bytes) || (bytes.size() >= 4 && ByteReader(bytes).u32() < 0x100);
}

}  // namespace

Expected<RootSignature> parseRootSignature(std::string_view source) {
    return parseSource(source, std::nullopt);
}

Expected<RootSignature> loadRootSignature(const std::string& path, uint32_t impliedFlags) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
    if (isSerialized(bytes))
        return within(path, readRootSignature(bytes));
    DXLENS_ASSIGN(const std::string source, within(path, decodeText(bytes)));
    if (llvm::StringRef(source).trim().empty())
        return failure("{}: the file is empty; write RootFlags(0) for a root signature without parameters", path);
    DXLENS_ASSIGN(RootSignature signature,
                  within(path, parseSource(source, (impliedFlags & kLocalRootSignature) != 0)));
    signature.flags |= impliedFlags;
    return signature;
}

}  // namespace dxlens::rootsig
