// The main() of a built model.
#include "runtime/data/input_error.h"
#include "runtime/host/host.h"
#include "runtime/host/native_engine.h"

// The model is compiled twice, so that tracing costs nothing when it is off.
extern "C" const devs::CompiledModel devs_model, devs_traced_model;

namespace devs {
namespace {

class BuiltIn : public EngineProvider {
 public:
  const ModelInfo& info() const override { return devs_model.info; }

  std::shared_ptr<const Engine> engine(const std::vector<Setting>& compiled_in, bool traced) override {
    if (!compiled_in.empty()) {
      throw InputError("the parameter `" + compiled_in.front().name +
                       "` is `const`, so it was compiled into this program; build it again with --set, or sweep it "
                       "with `devsc run`");
    }
    return std::make_shared<NativeEngine>(traced ? devs_traced_model : devs_model);
  }
};

}  // namespace
}  // namespace devs

int main(int argc, char** argv) {
  devs::BuiltIn model;
  return devs::program_main(argc, argv, model);
}
