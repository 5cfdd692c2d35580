#pragma once

#include "core/dxil/calls.h"
#include "core/viewid/dependence_graph.h"

#include <map>

namespace dxlens::viewid {

/// State that DXIL ops share without a pointer or an SSA value between them: ray queries, UAVs, and which lanes are
/// discarded. DXC's analysis knows none of it.
class HiddenState {
public:
    struct Variable {
        Gap gap = Gap::None;
        std::vector<ir::ValueId> writers;
    };

    /// Records what a `dx.op` call writes.
    void addWriter(const dxil::Shader& shader, const dxil::OpCall& call);
    /// The variables whose writers can change what a call does.
    llvm::SmallVector<uint32_t, 2> readBy(const dxil::Shader& shader, const dxil::OpCall& call) const;

    const Variable& operator[](uint32_t index) const { return variables_[index]; }

private:
    /// Which ray query or UAV an op works on, if it can be told from all others.
    using Key = std::pair<Gap, uint32_t>;
    static constexpr uint32_t kUnknownObject = ~0U;
    static constexpr uint32_t kEveryObject = ~0U - 1;

    static std::optional<Key> objectOf(const dxil::Shader& shader, const dxil::OpCall& call);
    void add(Key key, ir::ValueId writer);

    std::map<Key, uint32_t> indices_;
    std::vector<Variable> variables_;
};

}  // namespace dxlens::viewid
