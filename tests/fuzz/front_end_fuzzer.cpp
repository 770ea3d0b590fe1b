// Takes arbitrary bytes as a model's source, through to the closure. The compiler must accept them, or say why not.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "compiler/check/check.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/flatten/flatten.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/lower.h"
#include "runtime/data/read_file.h"
#include "runtime/host/big_stack.h"

namespace devsc {
namespace {

namespace fs = std::filesystem;

// Small, so that only a real hang takes long.
constexpr limits::Adjustable budget{.operations = 1 << 16, .ports = 1 << 14, .routes = 1 << 14};

// A path is a string, and no escape gives a dot or a slash. So every path out of the model's folder shows in the text.
bool may_leave_folder(std::string_view text) {
  return text.find("\"/") != std::string_view::npos || text.find("../") != std::string_view::npos ||
         text.find("..\"") != std::string_view::npos;
}

// A scratch folder, with something for the model to import and to load.
class Workplace {
 public:
  Workplace() : folder_(fs::temp_directory_path() / "devsc-fuzz-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) std::abort();
    write("part.devs", "struct Row { id: int; due: time = 1s; } const _hidden = 1; atomic Part { out o: Row; }");
    write("data.csv", "id,due\n1,2\n");
    write("data.json", "[1, 2]");
    options_.path = folder_ + "/model.devs";
    for (const fs::directory_entry& entry : fs::directory_iterator(DEVSC_STDLIB)) {
      const fs::path& module = entry.path();
      if (module.extension() != ".devs") continue;
      options_.standard_library["std." + module.stem().string()] =
          library_.emplace_back(devs::read_file(module, limits::source_bytes));
    }
  }
  Workplace(const Workplace&) = delete;
  ~Workplace() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const CheckOptions& options_for(std::string_view model) const {
    write("model.devs", model);
    return options_;
  }

 private:
  void write(const std::string& name, std::string_view text) const {
    if (!(std::ofstream(folder_ + "/" + name) << text << std::flush)) std::abort();
  }

  std::string folder_;
  std::deque<std::string> library_;
  CheckOptions options_;
};

void compile(const CheckOptions& options) {
  const auto sources = std::make_shared<Sources>();
  Diagnostics diagnostics(*sources);
  bool failed = false;
  try {
    Program program = check(options, sources, diagnostics);
    verify_ir(program, Stage::Checked);
    const Network network = elaborate(program, diagnostics, LongLets::LeaveToRun, budget);
    if (lower(program, diagnostics)) verify_ir(program, Stage::Lowered);
    for (const bool traced : {false, true}) flatten(network, traced, diagnostics, budget);
  } catch (const CompileFailure&) {
    failed = true;
  }
  diagnostics.render(false);
  if (failed != (diagnostics.error_count() > 0)) std::abort();
}

}  // namespace
}  // namespace devsc

// Run it with -close_fd_mask=2 to drop what models print while they compile.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const devsc::Workplace workplace;
  const std::string text(data, data + size);
  if (devsc::may_leave_folder(text)) return -1;
  devs::on_big_stack([&] { devsc::compile(workplace.options_for(text)); });
  return 0;
}
