#include "tests/ui/window.h"

#include <gmock/gmock.h>
#include <imgui.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace dxlens::test {

Window::Window(const std::vector<std::string>& files, const std::string& view, ui::Size size)
    : driver_(valueOf(ui::Driver::create(size))) {
    open(files);
    if (!view.empty())
        showView(view);
}

Window::~Window() {
    EXPECT_THAT(driver_->faults(), testing::IsEmpty());
}

void Window::require(Error error) const {
    constexpr size_t kMostNames = 250;
    if (!error)
        return;
    std::vector<std::string> names = driver_->names();
    names.resize(std::min(names.size(), kMostNames));
    throw std::runtime_error(messageOf(std::move(error)) + "\nOn screen: " + llvm::join(names, " | "));
}

void Window::open(const std::vector<std::string>& files) {
    std::vector<std::string> paths;
    for (const std::string& file : files)
        paths.push_back(llvm::sys::path::is_absolute(file) ? file : dataPath(file));
    request(ui::OpenFiles{paths});
}

void Window::showView(const std::string& id) {
    require(driver_->showView(id));
}

void Window::request(ui::Request wanted) {
    workspace().apply(std::move(wanted));
    driver_->settle();
}

void Window::hover(std::string_view name) {
    require(driver_->hover(name));
}

void Window::click(std::string_view name) {
    require(driver_->click(name));
}

void Window::doubleClick(std::string_view name) {
    require(driver_->click(name, ImGuiMouseButton_Left, 2));
}

void Window::rightClick(std::string_view name) {
    require(driver_->click(name, ImGuiMouseButton_Right));
}

void Window::dragOnto(std::string_view name, std::string_view target) {
    hover(target);
    hover(name);
    const ui::Rect from = driver_->locate(name).value();
    const ui::Rect to = driver_->locate(target).value();
    require(driver_->drag(name, {to.x - from.x, to.y - from.y}));
}

void Window::fill(std::string_view name, const std::string& characters) {
    click(name);
    press(ImGuiMod_Ctrl | ImGuiKey_A);
    if (characters.empty())
        press(ImGuiKey_Delete);
    driver_->type(characters);
    press(ImGuiKey_Enter);
}

void Window::command(const std::string& words) {
    press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_P);
    driver_->type(words);
    if (text().find("Nothing matches.") != std::string::npos)
        require(failure("no command matches \"{}\"", words));
    press(ImGuiKey_Enter);
}

std::string Window::inspector() const {
    const Explanation& explanation = workspace().selection().explanation;
    std::string shown = explanation.title + '\n';
    for (const Fact& fact : explanation.facts)
        shown += dxlens::text("{}: {}\n", fact.label, fact.value);
    return shown + llvm::join(explanation.reasons, "\n");
}

std::string Window::clipboard() const {
    const char* contents = ImGui::GetClipboardText();
    return contents ? contents : "";
}

std::string Window::view() const {
    const ui::Tab* tab = workspace().currentTab();
    return std::string(tab ? tab->id : workspace().showsSource() ? ui::kSourceTab : "");
}

const ui::Picture& Window::picture(std::string_view canvas) const {
    for (const ui::CanvasState* state : driver_->context().drawnCanvases())
        if (state->name == canvas)
            return state->picture;
    throw std::runtime_error(dxlens::text("no canvas in sight is called \"{}\"", canvas));
}

const ui::Scene& Window::scene() const {
    if (!workspace().scene())
        throw std::runtime_error("no shader is shown: " + llvm::join(errors(), "; "));
    return *workspace().scene();
}

}  // namespace dxlens::test
