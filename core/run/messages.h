#pragma once

#include "core/run/runner.h"

// What passes between `dxlens-runner` and its parent, as two files. The parent and the child are of one build, and
// the files last for one run.
//
//     dxlens-runner REPLY [REQUEST [one-thread]]     Without a request, the reply lists the devices.
namespace dxlens::run {

/// The child's exit status. With Failed, the reply is the text of the error.
enum class RunnerStatus : uint8_t { Replied = 0, Failed = 2, TimedOut = 124 };

/// For any other status. It quotes the last lines of the child's `output`, each of them whole.
Error crashFailure(std::string_view cause, std::string_view output);

ByteBuffer encode(const RunRequest& request);
ByteBuffer encode(const RunResult& result);
ByteBuffer encode(const std::vector<DeviceSummary>& devices);

/// For those three types.
template <class Message>
Expected<Message> decode(Bytes bytes);

}  // namespace dxlens::run
