#include "core/cpu/draw/stage.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu::graphics {
namespace {

bool steersRasterizer(const dxil::SignatureElement& element) {
    using Kind = dxil::SemanticKind;
    constexpr Kind kKinds[] = {Kind::Position,      Kind::ClipDistance,           Kind::CullDistance,
                               Kind::CullPrimitive, Kind::RenderTargetArrayIndex, Kind::ViewportArrayIndex};
    return element.stream == 0 && std::ranges::count(kKinds, element.kind) != 0;
}

}  // namespace

Error forEachWave(Launch& launch, const Code& code, uint32_t count, Progress progress,
                  llvm::function_ref<void(Worker&, uint32_t, LaneMask)> work) {
    launch.setProgressSpan(progress.from, progress.from);
    return launch.forEach(llvm::divideCeil(count, code.lanes), [&](Worker& worker, uint64_t wave) {
        const uint32_t first = static_cast<uint32_t>(wave) * code.lanes;
        work(worker, first, LaneMask::below(std::min(code.lanes, count - first)));
    });
}

void runCommonCall(const Pass& pass, Wave& wave, const Call& call) {
    if (call.op() == dxil::DxOp::ViewID)
        wave.fill(call.result.row, pass.view);
    else
        wave.fail(text("the reference device cannot run {} in a {} shader", call.info->name,
                       dxil::nameOf(wave.code().stage.entry->stage)));
}

void storeForNext(const Consumer& next, Wave& wave, const Call& call, const Layout& layout, Records& records,
                  const LaneRecords& which) {
    if (wave.isSanitized() && next.isRasterizer() &&
        steersRasterizer(layout.elements()[*call[dxil::OpRole::Element].constant]))
        wave.check(call[dxil::OpRole::Value], Sink::Output);
    storeElement(wave, call, layout, records, which);
}

void reportOutput(Worker& worker, Mark mark, const Code& code, const Invocation& invocation) {
    if (mark == kNeverWritten) {
        const auto end = std::ranges::find(code.blocks, Block::Exit::Return, &Block::exit);
        const uint32_t site = code.firstSite + (end == code.blocks.end() ? 0 : end->exitStep);
        worker.raise(run::FaultKind::Uninitialized, site, invocation,
                     [] { return std::string("The shader ends without having written all of its outputs."); });
    } else if (mark != 0) {
        worker.report(mark, Sink::Output, code, invocation);
    }
}

}  // namespace dxlens::cpu::graphics
