#include "core/diff/globals.h"

#include <deque>
#include <llvm/ADT/DenseSet.h>
#include <unordered_map>

namespace dxlens::diff {
namespace {

/// One shader's global variables.
struct Variables {
    explicit Variables(const dxil::Shader& owner) : shader(owner), module(owner.module), contents(owner.module) {}

    /// A module with debug information also declares what its reflection and its constant buffers once referred to.
    std::vector<ir::ValueId> list() const {
        llvm::DenseSet<ir::ValueId> resources;
        for (const dxil::Resource& resource : shader.resources)
            resources.insert(resource.global);
        std::vector<ir::ValueId> globals = module.globals();
        std::erase_if(globals, [&](ir::ValueId id) {
            return resources.contains(id) ||
                   (!module.isUsed(id) && !firstValue(id) && module.typeOf(id).addressSpace == 0);
        });
        return globals;
    }

    ir::ValueId firstValue(ir::ValueId global) const {
        return module[global].operands.empty() ? ir::ValueId{} : module[global].operands.front();
    }

    uint64_t hashOf(ir::ValueId constant) { return constant ? contents.ofConstant(constant) : 0; }

    std::string describe(ir::ValueId global) {
        const bool isLinked = shader.isLibrary() && isVisible(module.global(global).linkage);
        return declarationOf(module, contents, global) + (isLinked ? text(", as {}", module.nameOf(global)) : "");
    }

    std::string describeWhole(ir::ValueId global) {
        return describe(global) + (firstValue(global) ? " = " + contents.spell(firstValue(global)) : "");
    }

    std::string nameOf(ir::ValueId global) const {
        const std::string_view name = dxil::unmangled(module.nameOf(global));
        return name.empty() ? text("global {}", module[global].bits) : std::string(name);
    }

    const dxil::Shader& shader;
    const ir::Module& module;
    Contents contents;
};

/// A constant, or a part of one. Zeros and undef have no constants for their parts.
struct ConstantPart {
    ir::ValueId whole;  ///< none if there is no such part
    ir::TypeId type;

    ConstantPart at(const ir::Module& module, uint64_t index) const {
        if (!whole || !module[type].part(index))
            return {};
        const ir::Value& value = module[whole];
        return {value.kind == ir::ValueKind::Aggregate ? value.operands[index] : whole, module[type].part(index)};
    }

    uint64_t listedParts(const ir::Module& module) const {
        return whole && module[whole].kind == ir::ValueKind::Aggregate ? module[whole].operands.size() : 0;
    }

    std::string spell(Variables& side) const {
        if (!whole)
            return "";
        if (side.module[whole].kind == ir::ValueKind::Null && side.module[type].isScalar())
            return side.module[type].isFloat() ? "0.0" : "0";
        return side.contents.spell(whole);
    }
};

class ValueComparison {
public:
    ValueComparison(Variables& before, Variables& after, std::vector<Change>& changes)
        : before_(before), after_(after), changes_(changes) {}

    void compare(const std::string& name, ir::ValueId before, ir::ValueId after) {
        if (before_.hashOf(before) == after_.hashOf(after))
            return;
        const ConstantPart old{before, before ? before_.module[before].type : ir::TypeId{}};
        const ConstantPart current{after, after ? after_.module[after].type : ir::TypeId{}};
        const size_t firstChange = changes_.size();
        partsLeft_ = kMostParts;
        end_ = firstChange + kMostChanges;
        compareParts(name, old, current);
        if (changes_.size() == firstChange || isExhausted())
            changes_.push_back({Status::Changed, name + " as a whole",
                                text("{} {}", old.spell(before_), checksum(before_.hashOf(before))),
                                text("{} {}", current.spell(after_), checksum(after_.hashOf(after)))});
    }

private:
    // Constants can share their parts, so that a small file holds an endless table.
    static constexpr size_t kMostParts = 1 << 20;
    static constexpr size_t kMostChanges = 1024;

    bool isExhausted() const { return partsLeft_ == 0 || changes_.size() >= end_; }

    void compareParts(const std::string& name, ConstantPart before, ConstantPart after) {
        --partsLeft_;
        const uint64_t count = std::max(before.listedParts(before_.module), after.listedParts(after_.module));
        if (count > 0 && before.whole && after.whole && before_.module[before.type].partCount() > 0 &&
            after_.module[after.type].partCount() > 0) {
            for (uint64_t index = 0; index < count && !isExhausted(); ++index)
                compareParts(text("{}[{}]", name, index), before.at(before_.module, index),
                             after.at(after_.module, index));
            return;
        }
        std::string old = before.spell(before_);
        std::string current = after.spell(after_);
        const Status status = old.empty() ? Status::Added : current.empty() ? Status::Removed : Status::Changed;
        if (old != current)
            changes_.push_back({status, name, std::move(old), std::move(current)});
    }

    Variables& before_;
    Variables& after_;
    std::vector<Change>& changes_;
    size_t partsLeft_ = 0;
    size_t end_ = 0;
};

}  // namespace

std::string declarationOf(const ir::Module& module, Contents& contents, ir::ValueId global) {
    const ir::Global& details = module.global(global);
    const ir::Type& pointer = module.typeOf(global);
    return text("{}{}, {}{}{}{}{}", details.isConstant ? "constant " : "", contents.spell(pointer.element),
                spelled(details.linkage),
                pointer.addressSpace != 0 ? text(", addrspace({})", pointer.addressSpace) : "",
                details.alignment != 0 ? text(", align {}", details.alignment) : "",
                details.hasUnnamedAddress ? ", unnamed_addr" : "",
                details.isExternallyInitialized ? ", externally_initialized" : "");
}

std::vector<GlobalPair> pairGlobals(const dxil::Shader& before, const dxil::Shader& after) {
    Variables old(before);
    Variables current(after);
    std::vector<ir::ValueId> unpaired = old.list();
    std::vector<GlobalPair> pairs;
    for (const ir::ValueId global : current.list())
        pairs.push_back({.after = global});

    const auto pairBy = [&](llvm::function_ref<std::optional<uint64_t>(Variables&, ir::ValueId)> keyOf) {
        std::unordered_map<uint64_t, std::deque<ir::ValueId*>> candidates;
        for (ir::ValueId& global : unpaired)
            if (const std::optional<uint64_t> key = keyOf(old, global))
                candidates[*key].push_back(&global);
        for (GlobalPair& pair : pairs) {
            const std::optional<uint64_t> key = pair.before ? std::nullopt : keyOf(current, pair.after);
            if (const auto found = key ? candidates.find(*key) : candidates.end();
                found != candidates.end() && !found->second.empty()) {
                pair.before = std::exchange(*found->second.front(), {});
                found->second.pop_front();
            }
        }
        std::erase(unpaired, ir::ValueId{});
    };
    pairBy([](Variables& side, ir::ValueId id) {
        return side.module.nameOf(id).empty() ? std::nullopt : std::optional(ofText(side.module.nameOf(id)));
    });
    pairBy([](Variables& side, ir::ValueId id) {
        return mix(side.contents.ofType(side.module[id].type), side.hashOf(side.firstValue(id)));
    });
    pairBy([](Variables& side, ir::ValueId id) { return side.contents.ofType(side.module[id].type); });
    for (const ir::ValueId global : unpaired)
        pairs.push_back({.before = global});
    return pairs;
}

std::vector<Change> compareGlobals(const dxil::Shader& before, const dxil::Shader& after,
                                   std::span<const GlobalPair> pairs) {
    Variables old(before);
    Variables current(after);
    std::vector<Change> changes;
    for (const GlobalPair pair : pairs) {
        if (!pair.before) {
            changes.push_back({Status::Added, current.nameOf(pair.after), {}, current.describeWhole(pair.after)});
        } else if (!pair.after) {
            changes.push_back({Status::Removed, old.nameOf(pair.before), old.describeWhole(pair.before), {}});
        } else {
            const std::string name = current.nameOf(pair.after);
            if (old.describe(pair.before) != current.describe(pair.after))
                changes.push_back({Status::Changed, name, old.describe(pair.before), current.describe(pair.after)});
            ValueComparison(old, current, changes)
                .compare(name, old.firstValue(pair.before), current.firstValue(pair.after));
        }
    }
    return changes;
}

}  // namespace dxlens::diff
