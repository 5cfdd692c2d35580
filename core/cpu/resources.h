#pragma once

#include "core/cpu/code.h"
#include "core/cpu/ledger.h"
#include "core/run/result.h"

#include <deque>
#include <memory>

namespace dxlens::cpu {

/// The contents of a buffer or texture during a run.
struct Storage {
    std::string name;
    scenario::Values values;
    std::optional<uint32_t> counter;
    const scenario::Texture* texture = nullptr;
    uint32_t texelBytes = 0;  ///< with all its samples
    size_t size = 0;          ///< in bytes; `values` is padded to whole words during the run
    struct Mip {
        scenario::Extent size;
        size_t offset = 0;  ///< in bytes
    };
    std::vector<Mip> mips;
    Ledger ledger;
    uint32_t viewKinds = 0;  ///< a bit for UAVs and one for other views, as the run uses them

    /// The ledger has a cell for each word of a buffer or each texel, and then one for the counter.
    size_t cellAt(size_t byte) const { return texture ? byte / texelBytes : byte / 4; }
    size_t counterCell() const { return cellAt(size) + 1; }
};

/// A view, a sampler or a scene. With none of them, it is a null descriptor.
struct Descriptor {
    Storage* storage = nullptr;
    uint32_t offset = 0;  ///< of a buffer's view, in bytes
    uint32_t size = 0;
    const rootsig::StaticSampler* sampler = nullptr;
    const scenario::Scene* scene = nullptr;

    bool isNull() const { return !storage && !sampler && !scene; }
};

/// The resources of a run, and one table of all its descriptors. Descriptor 0 is null. Add none while waves run.
class Resources {
public:
    Resources(const scenario::Scenario& scenario, bool findsRaces);
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;

    const Descriptor& operator[](uint32_t descriptor) const {
        return descriptors_[descriptor < descriptors_.size() ? descriptor : 0];
    }
    /// `heap().first + i` is the descriptor of heap entry i.
    DescriptorRange heap() const { return heap_; }
    DescriptorRange samplerHeap() const { return samplerHeap_; }

    /// Each gives the new descriptor.
    uint32_t add(const scenario::View& view);
    uint32_t add(const rootsig::StaticSampler& sampler);
    /// Root constants, as a constant buffer.
    uint32_t addConstants(std::string name, Bytes bytes);

    /// What `bind` or a static sampler gives a declared resource.
    Expected<DescriptorRange> locate(const dxil::Resource& resource,
                                     llvm::ArrayRef<const rootsig::RootSignature*> signatures);

    /// Every buffer and texture, by name. It takes their contents.
    std::vector<run::Output> takeOutputs();

private:
    DescriptorRange addAll(llvm::ArrayRef<scenario::View> views);
    uint32_t append(const Descriptor& descriptor);

    const scenario::Scenario& scenario_;
    std::deque<Storage> storages_;
    std::deque<Storage> constants_;
    std::deque<rootsig::StaticSampler> samplers_;
    std::map<std::string, Descriptor> named_;
    std::vector<Descriptor> descriptors_;
    std::map<const dxil::Resource*, DescriptorRange> located_;
    DescriptorRange heap_;
    DescriptorRange samplerHeap_;
};

}  // namespace dxlens::cpu
