#pragma once

#include "core/patch/passes/relink.h"

#include <map>

namespace dxlens::patch {

/// Links that must agree on one layout, because they share a producer's outputs or a consumer's inputs. In a single
/// pipeline each link is a net of its own.
struct Net {
    struct Link {
        signature::StagePair pair;
        signature::Link wires;
    };
    /// What reads a producer's outputs beside the stages of the net.
    struct OtherReaders {
        bool rasterizer = false;
        bool unknown = false;  ///< stream output, or a stage that is not given: all the outputs stay
    };
    std::vector<Link> links;
    std::map<size_t, OtherReaders> producers;
    bool hasUnknownProducer = false;  ///< some pipeline has one of its consumers without the stage before it
};

/// Those of the last stages first. The wires are left to be found.
std::vector<Net> netsOf(std::span<const dxil::Shader> shaders, std::span<const signature::StagePair> pairs,
                        Pipelines pipelines);

}  // namespace dxlens::patch
