#include "core/run/messages.h"

#include "core/run/wire.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>

namespace dxlens::scenario {

static auto fieldsOf(run::wire::Is<Texture> auto& item) {
    return std::tie(item.dimension, item.format, item.size, item.mips, item.data.type, item.data.bytes);
}
static auto fieldsOf(run::wire::Is<MeshData::Stream> auto& item) {
    return std::tie(item.key, item.values);
}

}  // namespace dxlens::scenario

namespace dxlens::run {

using wire::Is;

static auto fieldsOf(Is<FileRequest> auto& item) {
    return std::tie(item.job, item.path, item.format, item.texture);
}
static auto fieldsOf(Is<FileContents> auto& item) {
    return std::tie(item.texture, item.mesh.streams, item.mesh.indices);
}
static auto fieldsOf(Is<DecodedFiles::Image> auto& item) {
    return std::tie(item.resource, item.texture);
}
static auto fieldsOf(Is<DecodedFiles> auto& item) {
    return std::tie(item.images, item.mesh.streams, item.mesh.indices);
}
static auto fieldsOf(Is<RunRequest> auto& item) {
    return std::tie(item.scenarioPath, item.passes, item.device, item.timeLimitSeconds, item.validates, item.loggedRay);
}
static auto fieldsOf(Is<RunResult> auto& item) {
    return std::tie(item.device, item.milliseconds, item.outputs, item.urbEntries, item.visits, item.stackSizes,
                    item.flows, item.notes, item.caveats);
}
static auto fieldsOf(Is<Output> auto& item) {
    return std::tie(item.name, item.values.type, item.values.bytes, item.image, item.counter, item.hasChanged,
                    item.isWritten);
}
static auto fieldsOf(Is<StackSize> auto& item) {
    return std::tie(item.name, item.bytes);
}
static auto fieldsOf(Is<RecordFlow> auto& item) {
    return std::tie(item.from, item.output, item.to, item.records);
}
static auto fieldsOf(Is<DeviceSummary> auto& item) {
    return std::tie(item.name, item.kind, item.driver, item.vulkanVersion, item.waveSize, item.abilities, item.gaps);
}

namespace {

constexpr std::string_view kShortfallAdvice = "; `dxlens devices` lists the others";

/// As many whole lines as fit, and the last one however long it is.
llvm::StringRef lastLinesOf(llvm::StringRef output) {
    constexpr size_t kQuotedBytes = 1000;
    if (output.size() <= kQuotedBytes)
        return output;
    const size_t lineEnd = std::min(output.find('\n', output.size() - kQuotedBytes - 1), output.rfind('\n'));
    return lineEnd == llvm::StringRef::npos ? output : output.substr(lineEnd + 1);
}

struct PhaseWords {
    std::string_view activity;
    std::string_view advice;
};

PhaseWords wordsFor(Phase phase) {
    constexpr std::string_view kOurs = "that is a fault of dxlens, so please report it with the shaders";
    constexpr std::string_view kDrivers = "update the driver, or try another device";
    switch (phase) {
    case Phase::Starting: return {"starting", "build or install dxlens again"};
    case Phase::Decoding: return {"decoding a file", "export that file again, or a smaller one"};
    case Phase::Patching: return {"reading and patching the shaders", kOurs};
    case Phase::Opening: return {"opening the device", kDrivers};
    case Phase::Uploading: return {"creating the resources", kDrivers};
    case Phase::Translating: return {"translating the shaders to SPIR-V", kOurs};
    case Phase::Compiling:
        return {"the driver was compiling the pipeline",
                "the fault is the driver's or our SPIR-V's, so please report it with the shaders, or try another "
                "device"};
    case Phase::Describing: return {"the driver was giving its statistics", kDrivers};
    case Phase::Running:
        return {"running the shaders",
                "check the recursion depth and the indices into shader tables and heaps, or try another device"};
    case Phase::Closing: break;
    }
    return {"closing the device", kDrivers};
}

}  // namespace

std::string phaseFileFor(std::string_view reply) {
    return text("{}.phase", reply);
}

Error crashFailure(std::string_view cause, std::string_view output, Phase phase) {
    const std::string lastLines = lastLinesOf(llvm::StringRef(output).trim()).str();
    const PhaseWords words = wordsFor(phase);
    return failure("dxlens-runner crashed ({}) while {}; {}{}{}", cause, words.activity, words.advice,
                   lastLines.empty() ? "" : "\n", lastLines);
}

Error shortfallFailure(std::string_view problem) {
    return failure("{}{}", problem, kShortfallAdvice);
}

bool isShortfall(std::string_view message) {
    return message.ends_with(kShortfallAdvice);
}

Error timeFailure(uint32_t seconds, Phase phase) {
    return failure("the run was stopped after {}, while {}; {}", counted(seconds, "second"), wordsFor(phase).activity,
                   phase == Phase::Running ? "look for a loop that never ends, or allow more time, which a software "
                                             "device can need to compile a large shader"
                                           : "allow more time");
}

ByteBuffer encode(const RunRequest& request) {
    return wire::encode(request);
}

ByteBuffer encode(const RunResult& result) {
    return wire::encode(result);
}

ByteBuffer encode(const std::vector<DeviceSummary>& devices) {
    return wire::encode(devices);
}

ByteBuffer encode(const FileRequest& request) {
    return wire::encode(request);
}

ByteBuffer encode(const FileContents& contents) {
    return wire::encode(contents);
}

ByteBuffer encode(const DecodedFiles& files) {
    return wire::encode(files);
}

template <class Message>
Expected<Message> decode(Bytes bytes) {
    return wire::decode<Message>(bytes);
}

template Expected<RunRequest> decode(Bytes);
template Expected<RunResult> decode(Bytes);
template Expected<FileRequest> decode(Bytes);
template Expected<FileContents> decode(Bytes);
template Expected<DecodedFiles> decode(Bytes);
template Expected<std::vector<DeviceSummary>> decode(Bytes);

}  // namespace dxlens::run
