#pragma once

#include "core/ir/data_layout.h"
#include "core/ir/printer.h"
#include "core/raytracing/stack_frame.h"
#include "core/raytracing/state_object.h"

#include <map>

namespace dxlens::raytracing {

/// A ray or hit value that a nested trace would overwrite in the hardware's records.
struct SystemValue {
    FrameEntry spill;
    bool isAttribute = false;  ///< a barycentric, unless the hit group is procedural
};
/// By label, so that each counts once.
using SystemValues = std::map<std::string, SystemValue>;

struct SiteNeeds {
    SpillSite site;  ///< with the values of the code as its spills
    SystemValues readAfter;
};

/// What a function asks of the frame, with the functions that it calls taken as inlined.
struct StackNeeds {
    std::vector<SiteNeeds> sites;
    std::vector<FrameAlloca> allocas;  ///< that a call receives or that are used after one
    std::vector<FrameAlloca> scratch;  ///< the others
    SystemValues systemValues;         ///< that it reads anywhere
    uint64_t tracedPayloadBytes = 0;   ///< the largest of each
    uint64_t reportedAttributeBytes = 0;
};

/// Works out each function of a state object once.
class StackNeedsCache {
public:
    explicit StackNeedsCache(const StateObject& state);

    /// `attributes` is the parameter of a hit shader, or none.
    const StackNeeds& of(FunctionRef function, ir::ValueId attributes = {});
    /// Frees what `of` gave, so that the next of a thousand shaders can reuse the memory.
    void forget(FunctionRef function) { needs_.erase(function); }
    /// The size of what a pointer points to; 0 for another value.
    uint64_t pointeeBytes(size_t library, ir::ValueId pointer);

private:
    class FunctionScan;

    const ir::DataLayout& dataLayout(size_t library);
    const ir::Printer& printer(size_t library);

    const StateObject& state_;
    std::map<FunctionRef, StackNeeds> needs_;
    std::map<size_t, ir::DataLayout> layouts_;
    std::map<size_t, ir::Printer> printers_;
    uint32_t depth_ = 0;
};

}  // namespace dxlens::raytracing
