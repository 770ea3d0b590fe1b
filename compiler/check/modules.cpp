#include "compiler/check/modules.h"

#include <algorithm>
#include <filesystem>

#include "compiler/check/echoes.h"
#include "compiler/check/suggest.h"
#include "compiler/support/diagnostics/files.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/limits.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/input_error.h"

namespace devsc {
namespace {

namespace fs = std::filesystem;
using ast::Declaration;

ast::File parse_standard(FileId file, const CheckOptions& options, Diagnostics& diagnostics) {
  if (options.parsed == nullptr) return parse_file(file, diagnostics);
  std::shared_ptr<const ast::File>& known = (*options.parsed)[{diagnostics.sources()[file].name, file}];
  if (known == nullptr) known = std::make_shared<const ast::File>(parse_file(file, diagnostics));
  return *known;
}

class Loader {
 public:
  Loader(const CheckOptions& options, Diagnostics& diagnostics) : options_(options), diagnostics_(diagnostics) {}

  std::deque<Module> load_all() {
    load(identity(options_.path), read_source(options_.path, diagnostics_));
    if (diagnostics_.error_count() > 0)
      diagnostics_.is_echo = [losses = losses_](const Diagnostic& each) { return is_echo(each, losses); };
    return std::move(modules_);
  }

 private:
  Disk& disk() const { return diagnostics_.sources().disk; }
  // It is told from the name of a module of the standard library by the slash.
  std::string identity(const std::string& path) const { return "/" + disk().identity(path); }

  const Module* load(const std::string& key, FileId file) {
    Module& module = modules_.emplace_back(Module{{file, {}}});
    loaded_[key] = &module;
    module.is_standard = diagnostics_.sources()[file].origin == Origin::StandardLibrary;
    try {
      module.file =
          module.is_standard ? parse_standard(file, options_, diagnostics_) : parse_leniently(file, diagnostics_);
    } catch (const CompileFailure&) {
      losses_.words.insert("import");
      return &module;  // other files may have errors of their own
    }
    losses_.words.merge(module.file.losses.words);
    losses_.lines.merge(module.file.losses.lines);
    open_.insert(&module);
    for (const Declaration& declared : module.file.declarations) {
      if (declared.kind == Declaration::Import) add_import(module, declared);
      if (declared.kind == Declaration::Setting || declared.name.text.empty()) continue;
      const auto [earlier, fresh] = module.names.emplace(declared.name.text, &declared);
      if (!fresh) {
        diagnostics_.report(declared.name.where, Diag::Duplicate, declared.name.text)
            .note(earlier->second->name.where, "the first is here");
      }
    }
    open_.erase(&module);
    return &module;
  }

  void add_import(Module& into, const Declaration& import) {
    const ast::Expr& target = *import.value;
    const bool standard = target.kind == ast::Expr::Name;
    const Module* module = standard ? find_standard(target) : find_file(target);
    const bool is_cycle = open_.contains(module);
    if (is_cycle) diagnostics_.report(target.where, Diag::ImportCycle, target.text);
    if (module == nullptr || is_cycle) return void(losses_.words.insert("import"));
    into.imported_at.emplace(target.where, module->file.id);
    if (!import.name.text.empty()) {
      into.aliases.emplace(import.name.text, module);
    } else if (auto& list = standard ? into.standard_imports : into.imports; std::ranges::count(list, module) == 0) {
      list.push_back(module);
    }
  }

  const Module* find_standard(const ast::Expr& target) {
    const bool from_library = diagnostics_.sources()[target.where.file].origin == Origin::StandardLibrary;
    const auto text = options_.standard_library.find(target.text);
    if (text != options_.standard_library.end() && (from_library || !is_hidden_module(target.text))) {
      if (loaded_.contains(target.text)) return loaded_[target.text];
      return load(target.text, diagnostics_.sources().add("<" + target.text + ">", std::string(text->second),
                                                          Origin::StandardLibrary));
    }
    Suggestion suggestion(target.text);
    for (const auto& [name, unused] : options_.standard_library) {
      if (!is_hidden_module(name)) suggestion.consider(name);
    }
    Diagnostic& error =
        diagnostics_.report(target.where, Diag::CannotImport, target.text, "the standard library has no such module");
    if (!suggestion.add_to(error))
      error.help("a file of your own is imported by its path: `import \"parts/pump.devs\";`");
    return nullptr;
  }

  const Module* find_file(const ast::Expr& target) {
    std::vector<fs::path> folders{fs::path(diagnostics_.sources()[target.where.file].name).parent_path()};
    folders.insert(folders.end(), options_.import_folders.begin(), options_.import_folders.end());
    for (const fs::path& folder : folders) {
      const fs::path path = folder / target.text;
      if (!disk().exists(path)) continue;
      const std::string key = identity(path);
      if (loaded_.contains(key)) return loaded_[key];
      try {
        return load(key, read_source(path, diagnostics_));
      } catch (const devs::InputError& unreadable) {
        diagnostics_.report(target.where, Diag::CannotImport, target.text, unreadable.fault());
        return nullptr;
      }
    }
    diagnostics_.report(target.where, Diag::CannotImport, target.text,
                        "there is no such file beside this one, nor in any -I folder");
    return nullptr;
  }

  const CheckOptions& options_;
  Diagnostics& diagnostics_;
  std::deque<Module> modules_;
  std::map<std::string, const Module*> loaded_;
  std::set<const Module*> open_;
  ast::Losses losses_;
};

}  // namespace

FileId read_source(const std::string& path, Diagnostics& diagnostics) {
  std::error_code error;
  Disk& disk = diagnostics.sources().disk;
  if (const std::uintmax_t size = fs::file_size(path, error);
      !error && size > limits::source_bytes && disk.is_real(path)) {
    diagnostics.fatal({diagnostics.sources().add(path, "", Origin::Disk), 1, 1, 0}, Diag::TooLarge,
                      "this file is too large: the limit is 64 MiB");
  }
  return diagnostics.sources().add(path, normalise_source(disk.read(path, limits::source_bytes)), Origin::Disk);
}

Module load_hidden_module(const std::string& name, const CheckOptions& options, Diagnostics& diagnostics) {
  const FileId file = diagnostics.sources().add("<" + name + ">", std::string(options.standard_library.at(name)),
                                                Origin::StandardLibrary);
  Module module{.file = parse_standard(file, options, diagnostics), .is_standard = true};
  for (const Declaration& declared : module.file.declarations) module.names.emplace(declared.name.text, &declared);
  return module;
}

std::deque<Module> load_modules(const CheckOptions& options, Diagnostics& diagnostics) {
  return Loader(options, diagnostics).load_all();
}

}  // namespace devsc
