#include "core/ir/reader.h"

#include "core/ir/bitcode/read_state.h"
#include "core/ir/verifier.h"

namespace dxlens::ir {
namespace {

using namespace bitcode;

/// Arguments take no room in the file, so their number needs a limit of its own.
constexpr uint32_t kMaxDeclaredValues = 1 << 22;

class ModuleReader {
public:
    explicit ModuleReader(ReadState& state) : state_(state), module_(state.module) {}

    void read() {
        state_.findModule();
        if (!state_.failed())
            state_.readBlock(
                kModuleBlock, [&](Record& record) { readRecord(record); },
                [&](unsigned block) { return readSubBlock(block); });
        if (nextBody_ < awaitingBody_.size())
            state_.fail("a function's body is missing");
        for (const auto& [global, number] : initializers_)
            module_.setInitializer(global, state_.valueAt(number));
    }

private:
    bool readSubBlock(unsigned block) {
        switch (block) {
        case kAttributeGroupBlock: readAttributeGroups(state_, attributeGroups_); return true;
        case kAttributeListBlock: readAttributeLists(state_, attributeGroups_); return true;
        case kTypeBlock: readTypes(state_); return true;
        case kConstantsBlock: readConstants(state_); return true;
        case kMetadataBlock: readModuleMetadata(state_); return true;
        case kSymbolTableBlock: readSymbols(state_, {}); return true;
        case kFunctionBlock:
            if (nextBody_ == awaitingBody_.size())
                state_.fail("a body belongs to no function");
            else
                readFunctionBody(state_, awaitingBody_[nextBody_++]);
            return true;
        default: return false;
        }
    }

    void readRecord(Record& record) {
        switch (record.codeAs<ModuleCode>()) {
        case ModuleCode::Version:
            if (const uint64_t version = record.next(); version != 1)
                state_.fail("the format has version {}; DXIL is LLVM 3.7's, version 1", version);
            return;
        case ModuleCode::Triple: module_.triple = record.restAsText(); return;
        case ModuleCode::DataLayout: module_.dataLayout = record.restAsText(); return;
        case ModuleCode::Global: return readGlobal(record);
        case ModuleCode::Function: return readFunction(record);
        case ModuleCode::Alias: return state_.fail("there is an alias, which DXIL does not allow");
        default: return;
        }
    }

    /// With the numbers of earlier versions, which LLVM 3.7 still reads.
    static Linkage readLinkage(Record& record) {
        using enum Linkage;
        constexpr std::array kByNumber = {External,
                                          Weak,
                                          Appending,
                                          Internal,
                                          LinkOnce,
                                          External,
                                          External,
                                          ExternalWeak,
                                          Common,
                                          Private,
                                          WeakOdr,
                                          LinkOnceOdr,
                                          AvailableExternally,
                                          Private,
                                          Private,
                                          External,
                                          Weak,
                                          WeakOdr,
                                          LinkOnce,
                                          LinkOnceOdr};
        const uint64_t number = record.next();
        return number < kByNumber.size() ? kByNumber[number] : External;
    }

    static void skip(Record& record, unsigned count) {
        while (count-- > 0)
            record.nextOptional();
    }

    void readGlobal(Record& record) {
        TypeId type = record.nextType();
        const uint64_t details = record.next();
        auto addressSpace = static_cast<uint32_t>(details >> 2 & 0xFFFFFF);
        if (const bool namesPointer = (details & 2) == 0; namesPointer && module_[type].isPointer()) {
            addressSpace = module_[type].addressSpace;
            type = module_[type].element;
        }
        if (!module_[type].isData())
            return state_.fail("a global has a type that cannot hold data");
        const uint64_t initializer = record.next();
        Global global{.linkage = readLinkage(record), .isConstant = (details & 1) != 0};
        global.alignment = record.nextAlignment();
        skip(record, 3);  // section, visibility, thread-local mode
        global.hasUnnamedAddress = record.nextOptional() != 0;
        global.isExternallyInitialized = record.nextOptional() != 0;
        state_.values.push_back(module_.addGlobal({}, type, addressSpace, global));
        if (initializer != 0)
            initializers_.emplace_back(state_.values.back(), initializer - 1);
    }

    void readFunction(Record& record) {
        TypeId type = record.nextType();
        if (module_[type].isPointer())
            type = module_[type].element;
        if (module_[type].kind != TypeKind::Function)
            return state_.fail("a function does not have a function type");
        if (module_.valueCount() > kMaxDeclaredValues)
            return state_.fail("there are more than {} functions and parameters", kMaxDeclaredValues);
        const FunctionId id = module_.addFunction({}, type);
        Function& function = module_.editFunction(id);
        function.callingConvention = static_cast<uint32_t>(record.nextAtMost(0x3FF, "calling convention"));
        if (const bool isDeclaration = record.next() != 0; !isDeclaration)
            awaitingBody_.push_back(id);
        function.linkage = readLinkage(record);
        function.attributes = state_.attributesAt(record.next());
        function.alignment = record.nextAlignment();
        skip(record, 3);  // section, visibility, garbage collector
        function.hasUnnamedAddress = record.nextOptional() != 0;
        state_.values.push_back(function.value);
    }

    ReadState& state_;
    Module& module_;
    std::unordered_map<uint64_t, AttributeGroup> attributeGroups_;
    std::vector<std::pair<ValueId, uint64_t>> initializers_;
    std::vector<FunctionId> awaitingBody_;
    size_t nextBody_ = 0;
};

}  // namespace

bool isBitcode(Bytes bytes) {
    return asText(bytes).starts_with("BC\xC0\xDE");
}

Expected<Module> readBitcode(Bytes bitcode) {
    if (!isBitcode(bitcode))
        return failure("the code does not start like LLVM bitcode");
    ReadState state(bitcode);
    ModuleReader(state).read();
    if (state.failed())
        return failureFromText(state.fault());
    DXLENS_TRY(verify(state.module));
    return std::move(state.module);
}

}  // namespace dxlens::ir
