#include "core/cpu/draw/pixel_shading.h"

#include "core/cpu/numbers.h"

#include <algorithm>
#include <numeric>

namespace dxlens::cpu::graphics {
namespace {

using DepthTest = PixelProgram::DepthTest;
using dxil::DxOp;

bool mayUseUavs(const dxil::Shader& shader) {
    return shader.has(dxil::ShaderFlag::ResourceHeapIndexing) ||
           std::ranges::count(shader.resources, dxil::ResourceClass::Uav, &dxil::Resource::resourceClass) != 0;
}

}  // namespace

PixelProgram::PixelProgram(const Code& code, const dxil::EntryPoint& producer, bool testsDepth)
    : code(code), inputs(producer, *code.stage.entry), outputs(code.stage.entry->outputs()),
      coverageWord(outputs.find(dxil::SemanticKind::Coverage)) {
    using Kind = dxil::SemanticKind;
    for (const Kind kind : {Kind::Depth, Kind::DepthLessEqual, Kind::DepthGreaterEqual})
        depthWord = depthWord ? depthWord : outputs.find(kind);
    if (!testsDepth)
        depthTest = DepthTest::None;
    else if (code.stage.shader->has(dxil::ShaderFlag::ForceEarlyDepthStencil))
        depthTest = DepthTest::Early;
    else
        depthTest = depthWord || mayUseUavs(*code.stage.shader) ? DepthTest::Late : DepthTest::LateWithCulling;
}

TileShader::TileShader(const Pass& pass, const PixelProgram& program, Targets& targets, Worker& worker)
    : pass_(pass), program_(program), targets_(targets), wave_(worker, program.code, *this) {
    std::iota(ownLane_.begin(), ownLane_.end(), 0U);
}

void TileShader::shade(const Batch& batch, uint32_t firstSerial, const Area& tile,
                       std::span<const Shape* const> shapes) {
    fragments_.batch = &batch;
    firstSerial_ = firstSerial;
    // The lanes of a wave run in step, so two fragments of one pixel in it would not be ordered.
    const bool isOrdered = program_.code.stage.shader->has(dxil::ShaderFlag::RasterizerOrderedViews);
    for (const Shape* shape : shapes) {
        if (pass_.launch.isStopped())
            break;
        rasterize(*shape, tile, quads_);
        for (const Quad& quad : quads_)
            if (const uint32_t shaded = testEarly(*shape, quad); shaded != 0)
                addQuad(*shape, quad, shaded);
        if (isOrdered)
            flush();
    }
    flush();
}

void TileShader::call(Wave& wave, const Call& call) {
    if (call.op() == DxOp::LoadInput || call.info->has(dxil::kEvaluatesInput))
        return program_.inputs.load(wave, call, fragments_);
    switch (call.op()) {
    case DxOp::StoreOutput: return storeElement(wave, call, program_.outputs, outputs_, ownLane_);
    case DxOp::Coverage: return answer(wave, call, [&](uint32_t lane) { return uncovered_.has(lane) ? 0 : 1; });
    case DxOp::RenderTargetGetSampleCount: return wave.fill(call.result.row, 1);
    case DxOp::SampleIndex:
    case DxOp::RenderTargetGetSamplePosition:
        for (uint32_t row = 0; row < call.result.rows; ++row)
            wave.fill(call.result.row + row, 0);
        return;
    case DxOp::InnerCoverage:
        return wave.fail("SV_InnerCoverage needs conservative rasterization, which a scenario cannot ask for");
    default: return runCommonCall(pass_, wave, call);
    }
}

uint32_t TileShader::testEarly(const Shape& shape, const Quad& quad) {
    if (program_.depthTest != DepthTest::Early && program_.depthTest != DepthTest::LateWithCulling)
        return quad.covered;
    uint32_t shaded = 0;
    for (uint32_t left = quad.covered; left != 0; left &= left - 1) {
        const uint32_t index = std::countr_zero(left);
        const size_t pixel = targets_.pixelAt(quad.xOf(index), quad.yOf(index), shape.layer);
        const float depth =
            Targets::clampedDepth(shape.depthAt({centreOf(quad.xOf(index)), centreOf(quad.yOf(index))}));
        if (!targets_.passes(pixel, depth))
            continue;
        shaded |= 1U << index;
        if (program_.depthTest == DepthTest::Early)
            targets_.writeDepth(pixel, depth);
    }
    return shaded;
}

/// Helpers are left out where no instruction looks across the quad.
void TileShader::addQuad(const Shape& shape, const Quad& quad, uint32_t shaded) {
    for (uint32_t left = program_.code.usesQuads ? 0b1111 : shaded; left != 0; left &= left - 1) {
        if (fragments_.runs.empty() || fragments_.runs.back().shape != &shape)
            addRun(shape);
        const uint32_t index = std::countr_zero(left);
        const uint32_t lane = lanesUsed_++;
        const int32_t x = quad.xOf(index);
        const int32_t y = quad.yOf(index);
        fragments_.runs.back().end = lanesUsed_;
        fragments_.centres[lane] = {centreOf(x), centreOf(y)};
        wave_.invocations[lane] = {{static_cast<uint32_t>(x), static_cast<uint32_t>(y), shape.layer},
                                   firstSerial_ + shape.primitive};
        if ((shaded >> index & 1) == 0)
            helpers_.add(lane);
        if ((quad.covered >> index & 1) == 0)
            uncovered_.add(lane);
        if (lanesUsed_ == wave_.laneCount())
            flush();
    }
}

void TileShader::addRun(const Shape& shape) {
    const Batch& batch = *fragments_.batch;
    Fragments::Run& run = fragments_.runs.emplace_back(Fragments::Run{&shape, lanesUsed_, lanesUsed_, {}});
    for (uint32_t corner = 0; corner < run.vertices.size(); ++corner)
        run.vertices[corner] = batch.corner(shape.primitive, corner < batch.cornersEach ? corner : 0);
}

void TileShader::flush() {
    if (lanesUsed_ == 0)
        return;
    fragments_.computeWeights();
    outputs_.reset(program_.outputs, lanesUsed_, pass_.keeping());
    wave_.start(LaneMask::below(lanesUsed_), helpers_);
    wave_.run();
    const LaneMask dropped = wave_.helpers();
    for (const Fragments::Run& run : fragments_.runs)
        for (uint32_t lane = run.first; lane < run.end; ++lane)
            if (!dropped.has(lane))
                merge(*run.shape, lane);
    fragments_.runs.clear();
    lanesUsed_ = 0;
    helpers_ = {};
    uncovered_ = {};
}

void TileShader::merge(const Shape& shape, uint32_t lane) {
    const uint32_t* outputs = outputs_[lane];
    const ScreenPoint centre = fragments_.centres[lane];
    const size_t pixel = targets_.pixelAt(centre.x >> kSubpixelBits, centre.y >> kSubpixelBits, shape.layer);
    if (const std::optional<uint32_t>& word = program_.coverageWord) {
        reportMarks({&*word, 1}, lane);
        if ((outputs[*word] & 1) == 0)
            return;
    }
    const std::optional<uint32_t>& depthWord = program_.depthWord;
    if (depthWord)
        reportMarks({&*depthWord, 1}, lane);
    if (program_.depthTest == DepthTest::Late || program_.depthTest == DepthTest::LateWithCulling) {
        const float depth = Targets::clampedDepth(depthWord ? asFloat(outputs[*depthWord]) : shape.depthAt(centre));
        if (!targets_.passes(pixel, depth))
            return;
        targets_.writeDepth(pixel, depth);
    }
    reportMarks(targets_.colourWords(), lane);
    targets_.writeColours(pixel, outputs);
    if (Observer* observer = pass_.launch.options().observer)
        observer->onFragment(wave_.invocations[lane]);
}

/// Each cause counts once for a pixel, however many channels it spoils.
void TileShader::reportMarks(std::span<const uint32_t> words, uint32_t lane) {
    if (!wave_.isSanitized())
        return;
    llvm::SmallVector<Mark, 4> seen;
    for (const uint32_t word : words) {
        if (const Mark mark = outputs_.mark(lane, word); mark != 0 && std::ranges::count(seen, mark) == 0) {
            seen.push_back(mark);
            reportOutput(wave_.worker(), mark, program_.code, wave_.invocations[lane]);
        }
    }
}

}  // namespace dxlens::cpu::graphics
