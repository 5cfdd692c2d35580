#include "app/cli/commands.h"
#include "core/container/embedded.h"
#include "core/dxil/enums.h"
#include "core/report/plain_text.h"
#include "core/support/files.h"
#include "core/support/json.h"
#include "core/support/output_files.h"

#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

struct Contents {
    std::string kind;       ///< "ps_6_0" or "root signature"
    std::string extension;  ///< ".ps.dxil"
};

/// From the first word of the code alone, so that a damaged shader is still saved.
Contents contentsOf(const container::Container& container) {
    for (const std::string_view name : {"DXIL", "ILDB", "SHEX", "SHDR"}) {
        const uint32_t target = ByteReader(container.find(name).value_or(Bytes())).u32();
        const uint32_t stageNumber = target >> 16;
        const uint32_t majorModel = target >> 4 & 0xF;
        const uint32_t minorModel = target & 0xF;
        if (target == 0 || stageNumber > static_cast<uint32_t>(dxil::Stage::Node))
            continue;
        const std::string stage = llvm::StringRef(abbreviationOf(static_cast<dxil::Stage>(stageNumber))).lower();
        return {text("{}_{}_{}", stage, majorModel, minorModel),
                text(".{}.{}", stage, name.starts_with("SH") ? "dxbc" : "dxil")};
    }
    return container.find("RTS0") ? Contents{"root signature", ".rts"} : Contents{"no code", ".bin"};
}

class ExtractCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", path_, "A cache, capture, executable, C header or PDB", Options::kRequired);
        options.add("-o,--output", folder_, "The folder for the containers", Options::kRequired);
        options.flag("--json", asJson_, "List the containers as JSON");
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path_));
        const auto [found, damage] = container::findContainers(bytes);
        if (found.empty() && !damage.empty())
            return failure("{}: {}", path_, damage);
        if (found.empty())
            return failure("{}: holds no whole shader container; if it is compressed, unpack it first", path_);

        const std::string stem = llvm::sys::path::stem(path_).str();
        const size_t digits = std::to_string(found.size() - 1).size();
        std::vector<OutputFile> outputs;
        for (const container::EmbeddedContainer& item : found) {
            const std::string name =
                text("{}.{:0{}}{}", stem, outputs.size(), digits, contentsOf(item.container).extension);
            outputs.push_back({pathIn(folder_, name), item.container.bytes});
        }
        if (const OutputFile* clash = findOverwrittenInput(outputs, {&path_, 1}))
            return failure("{} is the input; choose another folder", clash->path);
        DXLENS_TRY(writeTogether(outputs));
        printReport(found, outputs);
        if (damage.empty())
            return ExitStatus::Fine;
        reportBadFile(path_, failure("{}: {}", path_, damage), asJson_);
        return ExitStatus::Unusable;
    }

private:
    void printReport(std::span<const container::EmbeddedContainer> found, std::span<const OutputFile> outputs) const {
        Json items = Json::array();
        std::vector<report::Row> rows = {{"Offset", "Bytes", "Kind", "Hash", "Saved as"}};
        for (size_t index = 0; index < found.size(); ++index) {
            const container::Container& container = found[index].container;
            const std::string kind = contentsOf(container).kind;
            const std::string hash(nameOf(container.hash));
            items.push_back({{"file", outputs[index].path},
                             {"offset", found[index].offset},
                             {"bytes", container.bytes.size()},
                             {"kind", kind},
                             {"hash", hash}});
            rows.push_back({text("{:#x}", found[index].offset), std::to_string(container.bytes.size()), kind, hash,
                            outputs[index].path});
        }
        print(asJson_ ? toLine({{"file", path_}, {"containers", items}})
                      : text("{} holds {}\n{}", path_, counted(found.size(), "container"), report::table(rows)));
    }

    std::string path_;
    std::string folder_;
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeExtractCommand() {
    return std::make_unique<ExtractCommand>();
}

}  // namespace dxlens::cli
