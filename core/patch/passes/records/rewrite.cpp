#include "core/patch/passes/records/rewrite.h"

#include "core/dxil/calls.h"
#include "core/patch/edits.h"
#include "core/patch/passes/records/record_reader.h"
#include "core/patch/passes/records/resource_uses.h"

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using dxil::ResourceKind;
using ir::Op;
using ir::ValueId;
using BindingKind = rootsig::RootBinding::Kind;

/// How many resources a value of this type holds.
uint32_t resourceCount(const ir::Module& module, ir::TypeId type) {
    uint32_t count = 1;
    for (; module[type].isArray(); type = module[type].element)
        count *= static_cast<uint32_t>(module[type].count);
    return count;
}

/// The HLSL type of one resource of a declaration; none where the view is better off with its own.
ir::TypeId objectTypeOf(const ir::Module& module, const dxil::Resource& resource, const HeapView& view) {
    if (!resource.symbol || view.shape != resource.shape || resource.resourceClass() == dxil::ResourceClass::Cbv)
        return {};
    ir::TypeId type = module.typeOf(resource.symbol).element;
    while (type && module[type].isArray())
        type = module[type].element;
    return type;
}

ValueId asWord(ir::Builder& builder, ValueId index) {
    ir::Module& module = builder.module();
    if (const std::optional<uint64_t> constant = module.integerOf(index))
        return builder.u32(*constant);
    const uint32_t bits = module.typeOf(index).bits;
    return bits == 32 ? index : builder.cast(bits < 32 ? Op::SExt : Op::Trunc, index, module.types.integer(32));
}

/// Where a pointer into a resource array, of any number of dimensions, points.
ValueId flatIndex(ir::Builder& builder, ValueId pointer, ValueId global) {
    const ir::Module& module = builder.module();
    ValueId flat = builder.u32(0);
    for (; pointer != global; pointer = module[pointer].operands.front()) {
        const auto& operands = module[pointer].operands;
        ir::TypeId stepped = module.typeOf(operands.front()).element;
        for (size_t position = 1; position < operands.size() && stepped; ++position) {
            flat = addWords(builder, flat,
                            scaleWord(builder, asWord(builder, operands[position]), resourceCount(module, stepped)));
            stepped = module[stepped].element;
        }
    }
    return flat;
}

class Rewriter {
public:
    Rewriter(dxil::Shader& library, const FunctionVersion& version, const RecordPatchOptions& options, HeapViews& views,
             RecordReader& record, EditLog& log)
        : library_(library), module_(library.module), version_(version), options_(options), views_(views),
          record_(record), log_(log) {}

    Error rewrite(const ResourceUses& uses) {
        // Erasing waits for the end, because the code at the function's start may stand in front of any of these.
        dead_.insert(dead_.end(), uses.loading.begin(), uses.loading.end());
        dead_.insert(dead_.end(), uses.creations.begin(), uses.creations.end());
        if (uses.creations.empty())
            return Error::success();
        if (uses.local->binding.kind == BindingKind::Constants) {
            rewriteConstants(uses);
            return Error::success();
        }
        return within(uses.local->resource.displayName(),
                      uses.local->binding.kind == BindingKind::Range ? rewriteTable(uses) : rewriteDescriptor(uses));
    }

    void eraseReplaced() {
        for (const ValueId instruction : dead_)
            if (module_[instruction].block)
                module_.replaceAndErase(instruction, module_.undef(module_[instruction].type));
    }

private:
    void logEdit(ValueId origin, ValueId result, std::string reason) {
        log_.edits.push_back({version_.original.library, origin,
                              result && module_[result].isInstruction() ? result : ValueId{}, std::move(reason)});
    }

    std::string placeOf(const LocalBinding& local) const {
        return text("at byte {} of the {} record", local.field.offset, nameOf(version_.table));
    }

    void rewriteConstants(const ResourceUses& uses) {
        const LocalBinding& local = *uses.local;
        const std::string name = local.resource.displayName();
        for (const ValueId load : uses.accesses) {
            const ConstantsRead read = readConstants(library_, record_, load, local.field);
            if (module_.typeOf(load).isStruct())
                llvm::append_range(dead_, module_.users(load));
            dead_.push_back(load);
            for (const auto& [old, replacement] : read.replacements)
                module_.replaceUses(old, replacement);
            logEdit(load, read.replacements.empty() ? ValueId{} : read.replacements.back().second,
                    text("{} is root constants, which are now loaded {}", name, placeOf(local)));
            if (read.overrun)
                log_.notes.push_back(text("{} reads byte {} of {}, past its {}, and now gets 0 there.", version_.shader,
                                          *read.overrun, name, counted(local.field.size / 4, "root constant")));
        }
        llvm::append_range(dead_, uses.forwarding);
    }

    /// A new handle comes annotated, so it takes the place of the old one's annotations too.
    ValueId replaceHandle(ir::Builder& builder, ValueId creation, const LocalBinding& local, const HeapView& view,
                          ValueId index) {
        const size_t resource = declareView(library_, view, objectTypeOf(module_, local.resource, view));
        const ValueId handle = createHandle(library_, builder, resource, index, /*isNonUniform=*/true);
        for (const ValueId user : module_.users(creation)) {
            if (dxil::opcodeOf(module_, user) == DxOp::AnnotateHandle) {
                module_.replaceUses(user, handle);
                dead_.push_back(user);
            }
        }
        module_.replaceUses(creation, handle);
        return handle;
    }

    Error rewriteTable(const ResourceUses& uses) {
        const LocalBinding& local = *uses.local;
        DXLENS_ASSIGN(const HeapView view, views_.viewFor(local.resource.shape));
        const bool isSampler = local.resource.resourceClass() == dxil::ResourceClass::Sampler;
        const auto descriptor = static_cast<uint32_t>(local.binding.descriptorOf(local.resource.lowerBound));
        for (const ValueId creation : uses.creations) {
            ir::Builder builder(module_, creation);
            const ValueId pointer = module_[dxil::OpCall(module_, creation)[OpRole::Source]].operands.front();
            const ValueId inTable =
                addWords(builder, flatIndex(builder, pointer, local.resource.global), builder.u32(descriptor));
            const ValueId index = addWords(builder, tableStart(local, isSampler), inTable);
            logEdit(creation, replaceHandle(builder, creation, local, view, index),
                    text("{} starts at descriptor {} of the table {}, and now comes from {}",
                         local.resource.displayName(), descriptor, placeOf(local), dxil::unmangled(view.name)));
        }
        return Error::success();
    }

    /// The heap index of a table's first descriptor. The low words are enough for any heap below 4 GiB, wherever it
    /// starts, and spare the shader 64-bit integers.
    ValueId tableStart(const LocalBinding& local, bool isSampler) {
        ValueId& index = tableStarts_[local.binding.parameter];
        if (index)
            return index;
        ir::Builder& start = record_.start();
        const ValueId handle = start.extractValue(record_.load(start, start.u32(local.field.offset)), 0);
        const ValueId bytes = start.binary(Op::Sub, handle, record_.heapStart(isSampler));
        return index = start.binary(Op::UDiv, bytes,
                                    start.u32(isSampler ? options_.samplerDescriptorBytes : options_.descriptorBytes));
    }

    Error rewriteDescriptor(const ResourceUses& uses) {
        const LocalBinding& local = *uses.local;
        // The offset need not be a whole number of structures, so those are reached as raw bytes.
        dxil::ResourceShape shape = local.resource.shape;
        if (shape.kind == ResourceKind::StructuredBuffer) {
            shape.kind = ResourceKind::RawBuffer;
            shape.strideBytes = 0;
        }
        DXLENS_ASSIGN(const HeapView view, views_.viewFor(shape));

        ir::Builder& start = record_.start();
        const ValueId pointer = record_.load(start, start.u32(local.field.offset));
        const ValueId heapIndex = start.extractValue(pointer, 1);
        for (const ValueId creation : uses.creations) {
            ir::Builder builder(module_, creation);
            logEdit(creation, replaceHandle(builder, creation, local, view, heapIndex),
                    text("{} is the root descriptor {}, and now comes from {}", local.resource.displayName(),
                         placeOf(local), dxil::unmangled(view.name)));
        }
        // Later annotations would call the view a structured buffer again.
        for (const ValueId annotation : uses.forwarding) {
            if (shape != local.resource.shape && dxil::opcodeOf(module_, annotation) == DxOp::AnnotateHandle) {
                module_.replaceUses(annotation, dxil::OpCall(module_, annotation)[OpRole::Source]);
                dead_.push_back(annotation);
            }
        }
        ValueId byteOffset;
        for (const ValueId access : uses.accesses) {
            if (!dxil::OpCall(module_, access).has(OpRole::Address))
                continue;
            if (!byteOffset)
                byteOffset = start.extractValue(pointer, 0);
            moveAddress(access, local.resource.shape, byteOffset);
            logEdit(access, access,
                    text("the root descriptor of {} adds its byte offset", local.resource.displayName()));
        }
        return Error::success();
    }

    void moveAddress(ValueId access, const dxil::ResourceShape& shape, ValueId byteOffset) {
        ir::Builder builder(module_, access);
        const dxil::OpCall call(module_, access);
        ValueId address = call[OpRole::Address];
        if (const auto load = dxil::constantLoad(library_, access); load && load->isRow) {
            byteOffset = builder.binary(Op::LShr, byteOffset, builder.u32(4));
        } else if (shape.kind == ResourceKind::StructuredBuffer) {
            const ValueId inStructure = call[OpRole::ElementOffset];
            address = addWords(builder, scaleWord(builder, address, shape.strideBytes),
                               module_[inStructure].isUndef() ? builder.u32(0) : inStructure);
            dxil::setOperand(module_, access, OpRole::ElementOffset, module_.undef(module_[inStructure].type));
        }
        dxil::setOperand(module_, access, OpRole::Address, addWords(builder, byteOffset, address));
    }

    dxil::Shader& library_;
    ir::Module& module_;
    const FunctionVersion& version_;
    const RecordPatchOptions& options_;
    HeapViews& views_;
    RecordReader& record_;
    EditLog& log_;
    llvm::SmallDenseMap<size_t, ValueId> tableStarts_;  ///< by parameter
    std::vector<ValueId> dead_;
};

}  // namespace

Error rewriteFunction(dxil::Shader& library, ir::FunctionId function, const FunctionVersion& version,
                      const RecordPatchOptions& options, HeapViews& views, EditLog& log) {
    DXLENS_ASSIGN(const std::vector<ResourceUses> all, findUses(library.module, function, version.bindings));
    ir::FunctionId recordOffset;
    if (version.table != raytracing::TableKind::RayGeneration && !all.empty()) {
        DXLENS_ASSIGN(recordOffset, declareRecordOffset(library.module));
    }
    RecordReader record(library, function, version.table, recordOffset);
    Rewriter rewriter(library, version, options, views, record, log);
    for (const ResourceUses& uses : all)
        DXLENS_TRY(rewriter.rewrite(uses));
    rewriter.eraseReplaced();
    return Error::success();
}

}  // namespace dxlens::patch
