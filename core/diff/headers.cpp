#include "core/diff/headers.h"

#include "core/diff/fingerprints.h"

#include <llvm/ADT/StringExtras.h>
#include <map>
#include <set>

namespace dxlens::diff {
namespace {

class Headers {
public:
    explicit Headers(const dxil::Shader& shader) : shader_(shader), module_(shader.module), contents_(shader.module) {
        for (const dxil::EntryPoint& entry : shader.entries)
            entries_.insert(entry.function);
    }

    std::string describe(ir::FunctionId id) {
        const ir::Function& function = module_[id];
        std::vector<std::string> words = {contents_.spell(function.type), spelled(function.linkage)};
        // The text attributes of an entry point are among its properties.
        ir::AttributeList attributes = module_[function.attributes];
        for (ir::AttributeGroup& group : attributes.groups)
            if (entries_.contains(id) && group.slot == ir::AttributeGroup::kFunctionSlot)
                std::erase_if(group.attributes,
                              [](const ir::Attribute& attribute) { return attribute.kind == ir::AttributeKind::Text; });
        llvm::append_range(words, spelled(attributes));
        if (function.callingConvention != 0)
            words.push_back(text("calling convention {}", function.callingConvention));
        if (function.alignment != 0)
            words.push_back(text("align {}", function.alignment));
        if (function.hasUnnamedAddress)
            words.emplace_back("unnamed_addr");
        if (const uint64_t attachments = contents_.ofAttachments(function.value))
            words.push_back("metadata " + checksum(attachments));
        if (shader_.isLibrary() && function.isDefined() && isVisible(function.linkage))
            words.push_back("as " + contents_.spell(function.value));
        return llvm::join(words, ", ");
    }

    /// By name, and for `dx.op` functions by type too, since their names may be cut.
    std::map<std::pair<std::string, uint64_t>, std::set<std::string>> declarations() {
        std::map<std::pair<std::string, uint64_t>, std::set<std::string>> found;
        for (const ir::FunctionId id : module_.functions()) {
            const ir::Function& function = module_[id];
            const std::string_view name = module_.nameOf(id);
            if (!function.isDefined() && module_.isUsed(function.value) && !name.starts_with("llvm.dbg."))
                found[{std::string(withoutStructOverload(name)),
                       name.starts_with("dx.op.") ? contents_.ofType(function.type) : 0}]
                    .insert(describe(id));
        }
        return found;
    }

private:
    const dxil::Shader& shader_;
    const ir::Module& module_;
    Contents contents_;
    std::set<ir::FunctionId> entries_;
};

}  // namespace

std::vector<Change> compareHeaders(const dxil::Shader& before, const dxil::Shader& after,
                                   std::span<const FunctionDiff> functions) {
    Headers old(before);
    Headers current(after);
    std::vector<Change> changes;
    const auto compare = [&](std::string_view name, std::string was, std::string now) {
        if (was != now)
            changes.push_back({Status::Changed, std::string(name), std::move(was), std::move(now)});
    };
    for (const FunctionDiff& function : functions)
        if (function.before && function.after)
            compare(function.name, old.describe(function.before), current.describe(function.after));
    const auto declared = old.declarations();
    for (const auto& [key, headers] : current.declarations())
        if (const auto found = declared.find(key); found != declared.end())
            compare(dxil::unmangled(key.first), llvm::join(found->second, "; "), llvm::join(headers, "; "));
    return changes;
}

}  // namespace dxlens::diff
