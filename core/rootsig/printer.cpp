#include "core/rootsig/text.h"
#include "core/rootsig/words.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::rootsig {
namespace {

/// The arguments of one item, of which those at their default are left out.
class Arguments {
public:
    void add(std::string argument) { arguments_.push_back(std::move(argument)); }
    void addRegister(const RegisterRange& registers) {
        add(text("{}{}", dxil::registerLetter(registers.resourceClass), registers.first));
    }
    template <class Number>
    void number(std::string_view key, Number value, Number fallback = {}) {
        if (value != fallback)
            add(text("{}={}", key, value));
    }
    void keyword(std::string_view key, Vocabulary vocabulary, uint32_t value, uint32_t fallback) {
        if (value != fallback)
            add(text("{}={}", key, keywordFor(vocabulary, value)));
    }
    void visibility(Visibility value) {
        keyword("visibility", Vocabulary::Visibility, static_cast<uint32_t>(value), 0);
    }
    void flags(Vocabulary vocabulary, uint32_t value) {
        if (value != 0)
            add("flags=" + keywordsForFlags(vocabulary, value));
    }
    std::string item(std::string_view name) const { return text("{}({})", name, llvm::join(arguments_, ", ")); }

private:
    std::vector<std::string> arguments_;
};

std::string classKeyword(const RegisterRange& registers) {
    return keywordFor(Vocabulary::RangeClass, static_cast<uint32_t>(registers.resourceClass));
}

}  // namespace

std::string toHlsl(const DescriptorRange& range) {
    Arguments arguments;
    arguments.addRegister(range.registers);
    if (range.registers.isUnbounded())
        arguments.add("numDescriptors=unbounded");
    else
        arguments.number("numDescriptors", range.registers.count, 1U);
    arguments.number("space", range.registers.space);
    arguments.number("offset", range.offset, DescriptorRange::kAppend);
    arguments.flags(Vocabulary::DescriptorFlags, range.flags);
    return arguments.item(classKeyword(range.registers));
}

std::string toHlsl(const RootParameter& parameter) {
    Arguments arguments;
    if (parameter.isTable()) {
        for (const DescriptorRange& range : parameter.ranges)
            arguments.add(toHlsl(range));
        arguments.visibility(parameter.visibility);
        return arguments.item("DescriptorTable");
    }
    if (parameter.isConstants())
        arguments.add(text("num32BitConstants={}", parameter.constantCount));
    arguments.addRegister(parameter.registers());
    arguments.number("space", parameter.space);
    arguments.visibility(parameter.visibility);
    arguments.flags(Vocabulary::DescriptorFlags, parameter.flags);
    return arguments.item(parameter.isConstants() ? "RootConstants" : classKeyword(parameter.registers()));
}

std::string toHlsl(const StaticSampler& sampler) {
    const StaticSampler usual;
    Arguments arguments;
    arguments.addRegister(sampler.registers());
    arguments.keyword("filter", Vocabulary::Filter, sampler.filter, usual.filter);
    arguments.keyword("addressU", Vocabulary::Address, sampler.addressU, usual.addressU);
    arguments.keyword("addressV", Vocabulary::Address, sampler.addressV, usual.addressV);
    arguments.keyword("addressW", Vocabulary::Address, sampler.addressW, usual.addressW);
    arguments.number("mipLODBias", sampler.mipLodBias, usual.mipLodBias);
    arguments.number("maxAnisotropy", sampler.maxAnisotropy, usual.maxAnisotropy);
    arguments.keyword("comparisonFunc", Vocabulary::Comparison, sampler.comparison, usual.comparison);
    arguments.keyword("borderColor", Vocabulary::BorderColor, sampler.borderColor, usual.borderColor);
    arguments.number("minLOD", sampler.minLod, usual.minLod);
    arguments.number("maxLOD", sampler.maxLod, usual.maxLod);
    arguments.number("space", sampler.space);
    arguments.visibility(sampler.visibility);
    arguments.flags(Vocabulary::SamplerFlags, sampler.flags);
    return arguments.item("StaticSampler");
}

std::string toHlsl(const RootSignature& signature) {
    std::vector<std::string> items;
    if (signature.flags != 0)
        items.push_back(text("RootFlags({})", keywordsForFlags(Vocabulary::RootFlags, signature.flags)));
    for (const RootParameter& parameter : signature.parameters)
        items.push_back(toHlsl(parameter));
    for (const StaticSampler& sampler : signature.staticSamplers)
        items.push_back(toHlsl(sampler));
    return llvm::join(items, ",\n");
}

}  // namespace dxlens::rootsig
