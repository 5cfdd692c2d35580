#include "core/raytracing/associations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <map>
#include <set>

namespace dxlens::raytracing {
namespace {

using Choice = std::optional<Association>;
using Claims = std::span<const Association>;

constexpr Scope kPipeline;

bool defineTheSame(const Subobject& left, const Subobject& right) {
    return left.rootSignature == right.rootSignature && left.flags == right.flags &&
           left.maxPayloadBytes == right.maxPayloadBytes && left.maxAttributeBytes == right.maxAttributeBytes &&
           left.maxRecursionDepth == right.maxRecursionDepth;
}

/// A shader that passes an association on to its hit group.
struct Giver {
    std::string_view shader;
    Association association;
};

class Resolver {
public:
    Resolver(StateObject& state, std::span<const Scope> includers)
        : state_(state), includers_(includers), claims_(state.exports.size()) {}

    void resolve() {
        indexNames();
        for (size_t index = 0; index < state_.subobjects.size(); ++index)
            if (state_.subobjects[index].kind == SubobjectKind::Association)
                readAssociation(index);
        collectUnclaimed();
        // Shaders come first in the exports, so a group finds its shaders resolved.
        for (size_t index = 0; index < state_.exports.size(); ++index)
            for (size_t role = 0; role < kRoleCount; ++role)
                resolveExport(index, static_cast<Role>(role));
    }

private:
    const ScopedSubobject& subobject(size_t index) const { return state_.subobjects[index]; }

    bool differ(size_t left, size_t right) const {
        return left != right && !defineTheSame(subobject(left), subobject(right));
    }

    /// The first claim stands; a later one with another definition becomes its rival.
    void compete(Choice& choice, const Association& claim) const {
        if (!choice)
            choice = claim;
        else if (!choice->rival && differ(choice->subobject, claim.subobject))
            choice->rival = claim.subobject;
    }

    void indexNames() {
        for (size_t index = 0; index < state_.subobjects.size(); ++index) {
            ownNames_.try_emplace({subobject(index).scope, subobject(index).name}, index);
            allNames_.try_emplace(subobject(index).name, index);
        }
        for (const auto& function : state_.exportedFunctions) {
            functionNames_.insert(function.getKey());
            functionNames_.insert(dxil::unmangled(function.getKey()));
        }
    }

    std::optional<size_t> findSubobject(Scope scope, const std::string& name) const {
        if (const auto own = ownNames_.find({scope, name}); own != ownNames_.end())
            return own->second;
        const auto any = allNames_.find(name);
        return any == allNames_.end() ? std::nullopt : std::optional(any->second);
    }

    void reportUnresolved(const ScopedSubobject& association, const std::string& name) {
        addUnresolvedName(state_, association.scope, name, text("Association {} names {}", association.name, name));
    }

    /// Marks the exports that an association would reach if its subobject were known.
    void markAwaiting(const ScopedSubobject& association) {
        const auto isNamed = [&](const std::string& name) {
            return llvm::any_of(association.exports, [&](const std::string& listedName) {
                return dxil::unmangled(listedName) == dxil::unmangled(name);
            });
        };
        const bool reachesAll = association.scope.kind != Scope::Kind::Library;
        for (Export& item : state_.exports) {
            const auto isAwaiting = [&](size_t shader) { return state_.exports[shader].awaitsSubobject; };
            const bool isReached = association.exports.empty()
                                       ? reachesAll || item.scope == association.scope
                                       : isNamed(item.name) || llvm::any_of(item.absentShaders, isNamed);
            item.awaitsSubobject |= isReached || llvm::any_of(item.shaders, isAwaiting);
        }
    }

    void readAssociation(size_t index) {
        const ScopedSubobject& association = subobject(index);
        const std::optional<size_t> target = findSubobject(association.scope, association.associated);
        if (!target) {
            markAwaiting(association);
            return reportUnresolved(association, association.associated);
        }
        const std::optional<Role> role = roleOf(subobject(*target).kind);
        if (!role) {
            addFinding(state_, association.scope, "association-target", association.name,
                       text("Association {} names {}, a {}, which cannot be associated with exports.", association.name,
                            association.associated, nameOf(subobject(*target).kind)),
                       "Name a root signature or a config first, and the hit groups and shaders second.");
            return;
        }
        if (association.exports.empty())
            return compete(defaults_[{association.scope, *role}], {Association::Kind::EmptyList, *target, index});
        if (subobject(*target).scope == association.scope)
            claimed_.insert(*target);
        for (const std::string& name : association.exports) {
            const std::vector<size_t> named = state_.exportsNamed(name, association.scope);
            for (const size_t item : named)
                claim(item, {Association::Kind::Explicit, *target, index});
            if (!named.empty() || functionNames_.contains(name))
                continue;
            absentClaims_[dxil::unmangled(name)].push_back({Association::Kind::Explicit, *target, index});
            reportUnresolved(association, name);
        }
    }

    void claim(size_t item, const Association& association) {
        claims_[item].push_back(association);
        for (const size_t shader : state_.exports[item].shaders)
            claims_[shader].push_back(association);
    }

    void collectUnclaimed() {
        for (size_t index = 0; index < state_.subobjects.size(); ++index) {
            const std::optional<Role> role = roleOf(subobject(index).kind);
            if (!role || claimed_.contains(index))
                continue;
            Choice& choice = defaults_[{subobject(index).scope, *role}];
            if (!choice || choice->kind == Association::Kind::Unclaimed)
                compete(choice, {Association::Kind::Unclaimed, index});
        }
    }

    Choice defaultOf(Scope scope, Role role) const {
        const auto found = defaults_.find({scope, role});
        return found == defaults_.end() ? Choice() : found->second;
    }

    /// Among the associations that scopes of one kind declare.
    Choice explicitChoice(Claims claims, Role role, Scope::Kind declaredIn) const {
        Choice choice;
        for (const Association& candidate : claims)
            if (subobject(*candidate.through).scope.kind == declaredIn &&
                roleOf(subobject(candidate.subobject).kind) == role)
                compete(choice, candidate);
        return choice;
    }

    Choice choose(Claims claims, Scope scope, Role role, bool takesDefaults) const {
        const Scope includer = scope.kind == Scope::Kind::Library ? includers_[scope.index] : scope;
        const auto chooseIn = [&](Scope declarer) {
            const Choice named = explicitChoice(claims, role, declarer.kind);
            return named || !takesDefaults ? named : defaultOf(declarer, role);
        };

        const Choice fromLibraries =
            scope == includer ? explicitChoice(claims, role, Scope::Kind::Library) : chooseIn(scope);
        Choice choice = chooseIn(includer);
        if (!choice)
            choice = fromLibraries;
        else if (fromLibraries && differ(choice->subobject, fromLibraries->subobject))
            choice->overridden = fromLibraries->subobject;

        // Associations of other state objects replace nothing: they can only fill a gap, agree or conflict.
        const bool isInPipeline = includer == kPipeline;
        if (const Choice outside =
                explicitChoice(claims, role, isInPipeline ? Scope::Kind::Collection : Scope::Kind::Pipeline))
            compete(choice, *outside);
        return choice || isInPipeline ? choice : chooseIn(kPipeline);
    }

    /// An association that names a shader of another library holds whether or not we see that library.
    Choice chooseForAbsent(const std::string& name, size_t group, Role role) {
        std::vector<Association> claims = absentClaims_.lookup(dxil::unmangled(name));
        if (llvm::none_of(claims,
                          [&](const Association& one) { return roleOf(subobject(one.subobject).kind) == role; }))
            return std::nullopt;
        llvm::append_range(claims, claims_[group]);
        const Scope scope = state_.exports[group].scope;
        const Choice choice = choose(claims, scope, role, true);
        if (choice && choice->rival && reportedAbsent_.insert({name, role}).second)
            reportRivalry(name, scope, role, *choice);
        return choice;
    }

    /// What a group's shaders have. They must agree with one another.
    Choice inherit(size_t index, Role role) {
        const Export& group = state_.exports[index];
        std::vector<Giver> givers;
        for (const size_t shader : group.shaders)
            if (const Choice& choice = state_.exports[shader].association(role))
                givers.push_back({state_.exports[shader].name, *choice});
        for (const std::string& name : group.absentShaders)
            if (const Choice choice = chooseForAbsent(name, index, role))
                givers.push_back({name, *choice});
        if (givers.empty())
            return std::nullopt;
        const Association& first = givers.front().association;
        for (const Giver& giver : givers)
            if (differ(first.subobject, giver.association.subobject))
                reportMismatch(group, role, givers.front(), giver);
        return Association{Association::Kind::Inherited, first.subobject, first.through};
    }

    void resolveExport(size_t index, Role role) {
        Export& item = state_.exports[index];
        Choice choice = inherit(index, role);
        const bool inherits = choice.has_value();
        const Choice own = choose(claims_[index], item.scope, role, !inherits);
        if (!choice || (own && !differ(own->subobject, choice->subobject)))
            choice = own;
        item.associations[static_cast<size_t>(role)] = choice;
        // A group's conflicts are its shaders' too, and are reported there.
        if (choice && choice->rival && item.shaders.empty() && !inherits)
            reportRivalry(item.name, item.scope, role, *choice);
    }

    void reportMismatch(const Export& group, Role role, const Giver& first, const Giver& second) {
        addFinding(state_, group.scope, "hit-group-mismatch", group.name,
                   text("The shaders of hit group {} must share one {}, but {} has {} and {} has {}.", group.name,
                        nameOf(role), first.shader, subobject(first.association.subobject).name, second.shader,
                        subobject(second.association.subobject).name),
                   text("Associate one {} with {} itself.", nameOf(role), group.name));
    }

    void reportRivalry(const std::string& name, Scope scope, Role role, const Association& choice) {
        const std::string& first = subobject(choice.subobject).name;
        const std::string& second = subobject(*choice.rival).name;
        const Choice scopeDefault = defaultOf(subobject(choice.through.value_or(choice.subobject)).scope, role);
        if (choice.kind == Association::Kind::Explicit || !scopeDefault || scopeDefault->rival != choice.rival)
            addFinding(state_, scope, "association-conflict", name,
                       text("{} is associated with two different {}s, {} and {}.", name, nameOf(role), first, second),
                       "Remove one of the associations, or make the two definitions equal.");
        else if (reportedDefaults_.insert(choice.subobject).second)
            addFinding(state_, scope, "association-ambiguous", name,
                       text("{} has two default {}s, {} and {}.", name, nameOf(role), first, second),
                       "Associate each of them explicitly with the exports that it is meant for.");
    }

    StateObject& state_;
    std::span<const Scope> includers_;
    std::vector<std::vector<Association>> claims_;  ///< the explicit ones on each export
    std::map<std::pair<Scope, std::string_view>, size_t> ownNames_;
    llvm::StringMap<size_t> allNames_;
    llvm::StringSet<> functionNames_;
    std::map<std::pair<Scope, Role>, Choice> defaults_;
    llvm::StringMap<std::vector<Association>> absentClaims_;  ///< on names that no library defines
    std::set<std::pair<std::string, Role>> reportedAbsent_;
    std::set<size_t> claimed_;
    std::set<size_t> reportedDefaults_;
};

}  // namespace

void addFinding(StateObject& state, Scope scope, std::string rule, std::string subject, std::string message,
                std::string fix) {
    state.findings.push_back({.rule = std::move(rule),
                              .file = state.fileOf(scope),
                              .message = std::move(message),
                              .fix = std::move(fix),
                              .subject = std::move(subject)});
}

void addUnresolvedName(StateObject& state, Scope scope, const std::string& name, std::string_view mention) {
    addFinding(state, scope, "unresolved-name", name, text("{}, which nothing here defines.", mention),
               "Correct the name, or add the library that defines it.");
    state.findings.back().severity = Severity::Warning;
}

void resolveAssociations(StateObject& state, std::span<const Scope> includers) {
    Resolver(state, includers).resolve();
}

}  // namespace dxlens::raytracing
