#pragma once

#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

// For the tests of whole projects.
namespace dxlens::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

inline std::string enginePath(std::string_view name) {
    return dataPath(text("engine/{}", name));
}

/// In the bundled example project.
inline std::string projectPath(std::string_view name) {
    return dataPath(text("../../assets/project/{}", name));
}

inline std::string copyInto(const ScratchFolder& folder, const std::string& source, std::string_view name) {
    return folder.write(name, asText(valueOf(readFile(source))));
}

/// The last line that a command prints with --json.
inline nlohmann::json lastJson(std::vector<std::string> arguments, int status = 0) {
    arguments.emplace_back("--json");
    const ProgramResult result = runDxlens(arguments);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    return nlohmann::json::parse(result.output.substr(result.output.rfind('\n', result.output.size() - 2) + 1));
}

/// A warning's rule is followed by a question mark.
inline std::vector<std::string> rulesIn(const nlohmann::json& report) {
    std::vector<std::string> rules;
    for (const nlohmann::json& finding : report["findings"])
        rules.push_back(finding["rule"].get<std::string>() + (finding["severity"] == "warning" ? "?" : ""));
    return rules;
}

}  // namespace dxlens::test
