#pragma once

#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <filesystem>

namespace dxlens::test {

inline constexpr char kOldShader[] = "DXBC, old";
inline constexpr char kOldSpirv[] = "\x03\x02\x23\x07 old";

class Saving : public testing::Test {
protected:
    struct Save {
        std::vector<std::string> arguments;
        std::string file;  ///< the one in the folder that it replaces
        std::string old;   ///< contents of its own kind
    };

    std::vector<Save> saves() const {
        return {{{"spirv", shader_, "-o", folder_.path("a.spv")}, "a.spv", kOldSpirv},
                {{"patch", "none", shader_, "-o", folder_.path(), "--overwrite"}, "pbr_forward.ps.dxil", kOldShader},
                {{"extract", shader_, "-o", folder_.path()}, "pbr_forward.ps.0.ps.dxil", kOldShader},
                {{"run", dataPath("examples/path_tracer.run.json"), "--save", folder_.path("a.json")},
                 "a.json",
                 R"({"version": 1, "shaders": []})"}};
    }

    std::string read(const std::string& name) const {
        return std::string(asText(valueOf(readFile(folder_.path(name)))));
    }

    std::vector<std::string> hiddenFiles() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder_.path()))
            if (const std::string name = entry.path().filename().string();
                name.starts_with('.') || name.ends_with(".tmp"))
                names.push_back(name);
        return names;
    }

    ProgramResult translateTo(const std::string& name) const {
        return runDxlens({"spirv", shader_, "-o", folder_.path(name)});
    }

    ScratchFolder folder_;
    std::string shader_ = dataPath("examples/pbr_forward.ps.dxil");
};

}  // namespace dxlens::test
