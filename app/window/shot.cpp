#include "app/window/flags.h"
#include "app/window/renderer.h"
#include "core/gpu/memory.h"
#include "core/image/png.h"
#include "core/support/files.h"
#include "core/support/printable.h"
#include "ui/shell/driver.h"
#include "ui/shell/html_report.h"
#include "ui/widgets/export/picture_export.h"

#include "ui/shell/lesson_page.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace dxlens::window {
namespace {

constexpr uint32_t kLeastSide = 320;
constexpr uint32_t kMostSide = 8192;

struct Screen {
    VkExtent2D extent = {1600, 900};
    float scale = 1;
};

/// Any other extension is most likely that of an input, which follows a `-o` without a name.
Expected<Product> productOf(llvm::StringRef output) {
    if (output.empty())
        return Product::Names;
    if (output.ends_with_insensitive(".png"))
        return Product::Screenshot;
    if (output.ends_with_insensitive(".svg"))
        return Product::Figure;
    if (output.ends_with_insensitive(".html"))
        return Product::Report;
    return failure("-o {}: give a name that ends in .png, .svg or .html", output.str());
}

Expected<Screen> screenOf(const Launch& launch) {
    Screen screen;
    if (!launch.scale.empty() &&
        !(llvm::to_float(launch.scale, screen.scale) && screen.scale >= 0.5F && screen.scale <= 4))
        return failure("--scale {}: give a number from 0.5 to 4", launch.scale);
    const auto [width, height] = llvm::StringRef(launch.size).split('x');
    if (!launch.size.empty() &&
        !(llvm::to_integer(width, screen.extent.width, 10) && llvm::to_integer(height, screen.extent.height, 10)))
        return failure("--size {}: give a width and a height, such as 1280x720", launch.size);
    for (uint32_t* side : {&screen.extent.width, &screen.extent.height}) {
        const float pixels = static_cast<float>(*side) * screen.scale;
        if (*side < kLeastSide || pixels > kMostSide)
            return failure("--size {}: each side must be at least {}, and at most {} once scaled", launch.size,
                           kLeastSide, kMostSide);
        *side = static_cast<uint32_t>(pixels);
    }
    return screen;
}

Error shownErrors(ui::Driver& driver) {
    const std::vector<std::string>& errors = driver.shell().errors();
    return errors.empty() ? Error::success() : failureFromText(llvm::join(errors, "\n"));
}

Error arrange(ui::Driver& driver, const Launch& launch) {
    ui::Workspace& workspace = driver.workspace();
    workspace.start(launch.files, {launch.view, launch.patches, launch.applicationFiles});
    driver.settle();
    if (!workspace.scene() && !workspace.showsSource())
        DXLENS_TRY(shownErrors(driver));
    const uint64_t opened = workspace.place().pipeline;
    if (!launch.view.empty())
        DXLENS_TRY(driver.showView(launch.view));
    if (const std::string_view flag = pipelineFlagOf(launch); !flag.empty() && workspace.place().pipeline != opened)
        return failure("{} has no effect on {}, which the {} view shows, as it applies to the first pipeline; name the "
                       "files of one",
                       flag, workspace.active()->recipe.name, launch.view);
    for (const std::string& name : launch.clicks)
        DXLENS_TRY(driver.click(name));
    driver.leave();
    return launch.hover.empty() ? Error::success() : driver.hover(launch.hover);
}

Error writeScreen(const gpu::Device& device, VkExtent2D extent, const std::string& path) {
    const gpu::ImageShape shape = {.extent = {extent.width, extent.height, 1},
                                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    DXLENS_ASSIGN(const gpu::Image image, gpu::createImage(device, shape));
    DXLENS_TRY(device.execute([&](VkCommandBuffer commands) {
        Renderer::record(commands, image.view.get(), VK_IMAGE_LAYOUT_GENERAL, extent);
    }));
    DXLENS_ASSIGN(const ByteBuffer pixels, gpu::readImage(device, image));
    return image::writePng(path, extent.width, extent.height, pixels);
}

Error writeFigure(const ui::Context& context, const std::string& path) {
    const std::vector<const ui::CanvasState*> canvases = context.drawnCanvases();
    if (canvases.empty())
        return failure("this view has no picture to export as SVG; write a PNG instead");
    return writePicture(path, figureOf(canvases), ui::PictureFormat::Svg, context.theme());
}

Error writeReport(ui::Shell& shell, const std::string& path) {
    if (shell.lesson().isPlaying()) {
        DXLENS_ASSIGN(const std::string html, ui::lessonPage(shell.lesson().path(), {}));
        return writeFile(path, asBytes(html));
    }
    const ui::Workspace& workspace = shell.workspace();
    if (!workspace.active())
        return failure("there is no shader to report on; name its file");
    DXLENS_ASSIGN(const std::string html, htmlReport(workspace.active()->recipe, std::nullopt, {}));
    return writeFile(path, asBytes(html));
}

}  // namespace

Error takeShot(const Launch& launch) {
    for (const std::string& file : launch.files)
        if (llvm::sys::fs::equivalent(file, launch.output))
            return failure("{}: is an input; choose another name for the picture", file);
    DXLENS_ASSIGN(const Product product, productOf(launch.output));
    DXLENS_ASSIGN(const Screen screen, screenOf(launch));
    DXLENS_TRY(checkFlags(launch, product, {}));
    std::unique_ptr<gpu::Device> device;
    if (product == Product::Screenshot) {
        DXLENS_ASSIGN(device, gpu::Device::open({.choice = launch.device}));
    }
    const ui::Settings settings = {.theme = launch.theme == "light" ? ui::Theme::Light : ui::Theme::Dark};
    const ui::Size size = {static_cast<float>(screen.extent.width), static_cast<float>(screen.extent.height)};
    DXLENS_ASSIGN(const std::unique_ptr<ui::Driver> driver, ui::Driver::create(size, settings, screen.scale));
    std::optional<Renderer> renderer;
    if (device) {
        renderer.emplace(*device, gpu::ImageShape().format, 2);
        driver->shell().device = device->name();
    }

    Error refusal = arrange(*driver, launch);
    for (const std::string& warning : driver->shell().warnings())
        llvm::errs() << "dxlens: " << printable(warning) << '\n';
    if (launch.listsNames)
        for (const std::string& name : driver->names())
            llvm::outs() << printableLine(name) << '\n';
    DXLENS_TRY(std::move(refusal));
    switch (product) {
    case Product::Window:
    case Product::Names: break;
    case Product::Screenshot: DXLENS_TRY(writeScreen(*device, screen.extent, launch.output)); break;
    case Product::Figure: DXLENS_TRY(writeFigure(driver->context(), launch.output)); break;
    case Product::Report: DXLENS_TRY(writeReport(driver->shell(), launch.output)); break;
    }
    return shownErrors(*driver);
}

}  // namespace dxlens::window
