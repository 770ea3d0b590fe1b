// All that a model is compiled from, as a checkpoint holds it.
#pragma once

#include "compiler/driver/compilation.h"

namespace devsc {

// For devs::ModelInfo::source.
std::string pack_recipe(const CheckOptions& options, const Program& program);

// Completes the options of a run that is resumed. What they give stays, so that a difference is found later; without a
// path, the model's files are the checkpoint's. Throws devs::InputError.
void follow_recipe(const devs::SavedRun& saved, CompileOptions& options);

// Gives the settable parameters the values that they had.
void take_saved_arguments(const devs::SavedRun& saved, Program& program);

}  // namespace devsc
