// Compiles a model to files, and links them.
#pragma once

#include "compiler/driver/compilation.h"

namespace devsc {

struct BuildOptions {
  std::string output;
  std::string library;  // its kind; empty for an executable
  std::string header;
  std::string prefix;
  std::string depfile;
  bool mpi = false;
};

// Leaves every file as it was unless all can be written.
void build(const ModelOptions& model, const BuildOptions& options);

}  // namespace devsc
