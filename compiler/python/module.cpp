// devsc._native: the compiler and the kernel, as plain functions on capsules. _native.pyi describes them.
#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <mutex>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/main.h"
#include "compiler/driver/recipe.h"
#include "compiler/ir/signature.h"
#include "compiler/python/simulation.h"
#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/big_stack.h"
#include "runtime/host/parameters.h"

namespace devsc::python {
namespace {

struct Compiled {
  std::shared_ptr<const devs::SavedRun> saved;  // which the compilation refers to
  std::string messages;
  std::optional<Compilation> compilation;
  std::optional<Signature> signature;
  Simulation::Model model;
};

template <class T>
Object capsule(std::unique_ptr<T> owned) {
  Object made(PyCapsule_New(owned.get(), typeid(T).name(), [](PyObject* self) {
    delete static_cast<T*>(PyCapsule_GetPointer(self, typeid(T).name()));
  }));
  static_cast<void>(owned.release());
  return made;
}

// The arguments of a call.
struct Given {
  PyObject* operator[](Py_ssize_t at) const {
    if (at >= count) throw devs::InputError("an argument is missing");
    return objects[at];
  }

  template <class T>
  T& as() const {
    auto* held = static_cast<T*>(PyCapsule_GetPointer((*this)[0], typeid(T).name()));
    if (held == nullptr) throw Raised();
    return *held;
  }

  std::string text(Py_ssize_t at) const { return std::string(view_of((*this)[at])); }
  std::vector<std::string> texts(Py_ssize_t at) const {
    std::vector<std::string> all;
    for_each_item((*this)[at], [&](PyObject* item) { all.emplace_back(view_of(item)); });
    return all;
  }
  Word word(Py_ssize_t at, Word if_none) const {
    const Word value =
        (*this)[at] == Py_None ? if_none : PyLong_AsUnsignedLongLong(Object(PyNumber_Index((*this)[at])).get());
    if (PyErr_Occurred() != nullptr) throw Raised();
    return value;
  }
  std::shared_ptr<const devs::SavedRun> saved_run(Py_ssize_t at) const {
    return (*this)[at] == Py_None ? nullptr : std::make_shared<const devs::SavedRun>(text(at + 1), text(at));
  }

  PyObject* const* objects;
  Py_ssize_t count;
};

// LLVM's options are global, so one thread compiles at a time.
void as_compiler(Compiled& compiled, const std::function<void()>& work) try {
  static std::mutex one_at_a_time;
  const Unlocked unlocked;
  const std::lock_guard lock(one_at_a_time);
  devs::on_big_stack(work);
} catch (const CompilationFailed& failed) {
  raise(failed.status == devs::ExitStatus::BadInput ? "InputError" : "CompileError", compiled.messages);
}

Object compile(const Given& given) {
  ModelOptions model;
  model.path = given.text(0);
  model.model = given.text(1);
  model.semantics = given.text(2);
  model.import_folders = given.texts(3);
  model.links = given.texts(4);
  model.settings = given.texts(5);
  auto compiled = std::make_unique<Compiled>();
  CompileOptions options = model.for_running();
  for_each_item(given[6], [&](PyObject* path) {
    options.disk.given[std::string(view_of(path))] =
        std::make_shared<const std::string>(view_of(Object(PyObject_GetItem(given[6], path)).get()));
  });
  options.settable = CheckOptions::Settable::All;
  options.can_save = true;
  options.messages = &compiled->messages;
  options.resumed = compiled->saved = given.saved_run(7);
  if (options.resumed) follow_recipe(*options.resumed, options);
  as_compiler(*compiled, [&] { compiled->signature.emplace(compiled->compilation.emplace(options).network()); });
  return capsule(std::move(compiled));
}

Object describe(const Given& given) {
  const auto& compiled = given.as<Compiled>();
  const devs::ModelInfo& info = compiled.signature->info();
  const auto types_of = [](const auto& items) {
    Object types(PyDict_New());
    for (const auto& item : items)
      check(PyDict_SetItemString(types.get(), item.name,
                                 (item.type != nullptr ? Object::text(item.type->name) : Object::none()).get()));
    return types;
  };
  const Object settable(PyList_New(0));
  for (const devs::ParameterInfo& parameter : info.parameters) {
    if (parameter.settable != 0 && parameter.type != nullptr)
      check(PyList_Append(settable.get(), Object::text(parameter.name).get()));
  }
  return Object(PyTuple_Pack(8, Object::text(info.name).get(), Object::text(compiled.messages).get(),
                             Object::bytes({info.source.data, info.source.size}).get(), types_of(info.parameters).get(),
                             settable.get(), types_of(info.inputs).get(), types_of(info.outputs).get(),
                             types_of(info.reports).get()));
}

Object generate_object(const Given& given) {
  auto& compiled = given.as<Compiled>();
  std::string object;
  as_compiler(compiled, [&] {
    object = generate(compiled.compilation->closure(), {2, "native", true}, "devs_model", CodeForm::Object);
  });
  return Object::bytes(object);
}

Object load(const Given& given) {
  auto& compiled = given.as<Compiled>();
  const std::string object = given.text(1);
  as_compiler(compiled, [&] { compiled.model = load_object(object, compiled.compilation->program()); });
  return Object::none();
}

Object to_json(const Given& given) try {
  const devs::ModelInfo& info = given.as<Compiled>().signature->info();
  const devs::TypeInfo* type = info.parameters[devs::find_parameter(info, "params", given.text(1))].type;
  if (type == nullptr) throw devs::BadValue("a function or a model is given as the text of its source");
  std::vector<Word> words;
  from_python(type, given[2], {info.decimals, info.epoch}, words);
  return Object::text(devs::value_text(type, words.data(), devs::Style::Json, info.decimals));
} catch (const devs::BadValue& error) {
  throw devs::InputError("the parameter " + devs::backticked(given.text(1)) + ": " + error.what());
}

Object start(const Given& given) {
  const std::shared_ptr<const devs::SavedRun> saved = given.saved_run(4);
  devs::RunSetup setup;
  setup.seed = given.word(2, saved ? saved->checkpoint.seed : 0);
  setup.replication = given.word(3, saved ? saved->checkpoint.replication : 0);
  if (saved) setup.resumed = &saved->checkpoint;
  return capsule(std::make_unique<Simulation>(given.as<Compiled>().model, setup, given[1]));
}

Object send(const Given& given) {
  given.as<Simulation>().send(view_of(given[1]), given[2], given[3]);
  return Object::none();
}

Object progress(const Given& given) {
  const devs::Run* run = given.as<Simulation>().run();
  const devs::Progress counts = devs::run_progress(run);
  return Object(Py_BuildValue("KKN", counts.steps, counts.transitions,
                              PyBool_FromLong(devs::run_status(run) == devs::Status::Stopped ? 1 : 0)));
}

Object write_file(const Given& given) {
  devs::OutputFile file(given.text(0));
  file.write(view_of(given[1]));
  file.commit();
  return Object::none();
}

Object command_line(const Given& given) {
  std::vector<std::string> words = given.texts(0);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return Object(PyLong_FromLong(run_command_line(static_cast<int>(words.size()), pointers.data())));
}

Object run_until(const Given& given) { return given.as<Simulation>().run_until(given[1]); }
Object step(const Given& given) { return given.as<Simulation>().step(); }
Object take_events(const Given& given) { return given.as<Simulation>().take_events(); }
Object now(const Given& given) { return Object(PyFloat_FromDouble(given.as<Simulation>().now())); }
Object next(const Given& given) { return Object(PyFloat_FromDouble(given.as<Simulation>().next())); }
Object reports(const Given& given) { return given.as<Simulation>().reports(given[1] == Py_True); }
Object save(const Given& given) { return given.as<Simulation>().save(); }
Object clone(const Given& given) { return capsule(std::make_unique<Simulation>(given.as<Simulation>())); }

template <Object (*Function)(const Given&)>
PyObject* guarded(PyObject* /*module*/, PyObject* const* objects, Py_ssize_t count) try {
  try {
    return Function({objects, count}).release();
  } catch (const devs::InputError& error) {
    raise("InputError", error.fault());
  }
} catch (const Raised&) {
  return nullptr;
} catch (const std::bad_alloc&) {
  return PyErr_NoMemory();
} catch (const std::exception& bug) {
  PyErr_SetString(PyExc_RuntimeError, devs::bug_message(bug).c_str());
  return nullptr;
}

template <Object (*Function)(const Given&)>
PyMethodDef method(const char* name) {
  return {name, std::bit_cast<PyCFunction>(&guarded<Function>), METH_FASTCALL, nullptr};
}

}  // namespace
}  // namespace devsc::python

PyMODINIT_FUNC
PyInit__native() {  // NOLINT(readability-identifier-naming,bugprone-reserved-identifier): Python names it
  using namespace devsc::python;
  // Compiled code finds their functions among the process's global symbols.
  for (const char* library : {LIBM_SO, LIBGCC_S_SO}) dlopen(library, RTLD_NOW | RTLD_GLOBAL);
  static PyMethodDef methods[] = {method<compile>("compile"),
                                  method<describe>("describe"),
                                  method<generate_object>("generate"),
                                  method<load>("load"),
                                  method<to_json>("to_json"),
                                  method<start>("start"),
                                  method<send>("send"),
                                  method<run_until>("run_until"),
                                  method<step>("step"),
                                  method<take_events>("take_events"),
                                  method<now>("now"),
                                  method<next>("next"),
                                  method<progress>("progress"),
                                  method<reports>("reports"),
                                  method<save>("save"),
                                  method<devsc::python::clone>("clone"),
                                  method<write_file>("write_file"),
                                  method<command_line>("command_line"),
                                  {}};
  static PyModuleDef definition{
      PyModuleDef_HEAD_INIT, "devsc._native", nullptr, -1, methods, nullptr, nullptr, nullptr, nullptr};
  return PyModule_Create(&definition);
}
