#pragma once

#include "core/dxil/shader.h"

// Compiles HLSL with the user's own `dxc`.
namespace dxlens::hlsl {

/// One compilation of a source file.
struct Target {
    std::string profile;  ///< "vs_6_0"
    std::string entry;    ///< empty for a library
    std::string flags;    ///< more of dxc's arguments, quoted as on a Windows command line
    friend bool operator==(const Target&, const Target&) = default;
};

struct Message {
    bool isError = true;
    std::string file;  ///< empty if it is about no place
    uint32_t line = 0;
    uint32_t column = 0;
    std::string text;
    friend bool operator==(const Message&, const Message&) = default;
};

struct Compilation {
    dxil::ShaderPtr shader;  ///< null if it failed
    std::vector<Message> messages;
    std::vector<std::string> files;  ///< the source and what it includes
    ByteBuffer bytes;                ///< as dxc wrote them; a root signature has these and no shader
};

bool isSourcePath(std::string_view path);

/// `preferred` if it is given; else the first in `toolFolders`. The error says where to get it.
Expected<std::string> findCompiler(const std::string& preferred = {});

/// Those of a command's flags that only change the code. Others can write files, so they are taken from no one but
/// the user.
std::string harmlessFlags(std::string_view command);

/// The stages of the source's pipeline: from comments such as `// dxc a.dxil: -T vs_6_0 -E main`, or else guessed
/// from its functions.
std::vector<Target> guessTargets(std::string_view source);

/// Errors in the source are messages; the error here is for a compiler that did not run. Debug information is embedded.
/// It records the name of dxc's output, so only a `scratchFile` that is the same each time gives the same bytes.
Expected<Compilation> compile(const std::string& compiler, const std::string& path, const Target& target,
                              const std::string& scratchFile = {});

/// The errors and warnings in dxc's output.
std::vector<Message> parseMessages(std::string_view output);

}  // namespace dxlens::hlsl
