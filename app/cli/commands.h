#pragma once

#include "app/cli/command.h"

namespace dxlens::cli {

std::unique_ptr<Command> makeWindowCommand();
std::unique_ptr<Command> makeInspectCommand();
std::unique_ptr<Command> makeExplainCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeSurveyCommand();
std::unique_ptr<Command> makeCompileCommand();
std::unique_ptr<Command> makeSymbolsCommand();
std::unique_ptr<Command> makeDisasmCommand();
std::unique_ptr<Command> makePatchCommand();
std::unique_ptr<Command> makeDiffCommand();
std::unique_ptr<Command> makeCostCommand();
std::unique_ptr<Command> makeEmitCommand();
std::unique_ptr<Command> makeSbtCommand();
std::unique_ptr<Command> makeExtractCommand();
std::unique_ptr<Command> makeSpirvCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeDebugCommand();
std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeSelfTestCommand();
std::unique_ptr<Command> makeShotCommand();

}  // namespace dxlens::cli
