#pragma once

#include "core/run/data_files.h"
#include "core/run/phase.h"
#include "core/run/runner.h"

// What passes between `dxlens-runner` and its parent, as two files. The parent and the child are of one build, and
// the files last for one run.
//
//     dxlens-runner REPLY [REQUEST [MODE]]     Without a request, the reply lists the devices.
namespace dxlens::run {

/// The child's exit status. With Failed, the reply is the text of the error.
enum class RunnerStatus : uint8_t { Replied = 0, Failed = 2, TimedOut = 124 };

/// The mode in which the request is a FileRequest.
inline constexpr std::string_view kFileArgument = "file";

/// Where the child keeps its present `Phase`, as the last byte.
std::string phaseFileFor(std::string_view reply);

/// For a run that is sound, but needs a feature or a size that this device does not have.
Error shortfallFailure(std::string_view problem);
/// Whether an error is one of those. Only its text comes back from the child.
bool isShortfall(std::string_view message);

Error timeFailure(uint32_t seconds, Phase phase);
/// For any other status. It quotes the last lines of the child's `output`, each of them whole.
Error crashFailure(std::string_view cause, std::string_view output, Phase phase = Phase::Running);

ByteBuffer encode(const RunRequest& request);
ByteBuffer encode(const RunResult& result);
ByteBuffer encode(const std::vector<DeviceSummary>& devices);
ByteBuffer encode(const FileRequest& request);
ByteBuffer encode(const FileContents& contents);
ByteBuffer encode(const DecodedFiles& files);

/// For those types.
template <class Message>
Expected<Message> decode(Bytes bytes);

}  // namespace dxlens::run
