#include "compiler/lsp/analysis.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <regex>

#include "compiler/elaborate/elaborate.h"
#include "compiler/support/diagnostics/files.h"
#include "compiler/support/diagnostics/names.h"
#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"

namespace devsc::lsp {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_loaded_bytes = 1 << 18;
constexpr limits::Adjustable quick{.operations = 1 << 18, .ports = 1 << 16, .routes = 1 << 16};

std::string library_folder() {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder)) llvm::sys::path::system_temp_directory(true, folder);
  return canonical_path(std::string(folder) + "/devsc/library");
}

// A root need not be complete while its file is written, nor in a file that others import.
bool is_about_the_root(const Diagnostic& diagnostic) {
  return !diagnostic.where.file || diagnostic.kind == &Diag::NoRoot ||
         (!diagnostic.notes.empty() && diagnostic.notes[0].text.find("pass --set") != std::string::npos);
}

std::optional<std::pair<std::string, Json>> fix_for(const std::string& help, const Json& range) {
  static const std::regex replaces("(?:did you mean|(?:.*: )?write|.* is written) `([^`]+)`[?]?");
  static const std::regex imports(".*: add `(import [^`]+)`");
  std::smatch found;
  if (help.size() > 200) return {};
  if (std::regex_match(help, found, replaces))
    return std::pair("Change to `" + found.str(1) + "`", Json{{"range", range}, {"newText", found.str(1)}});
  if (!std::regex_match(help, found, imports)) return {};
  return std::pair("Add `" + found.str(1) + "`", Json{{"newText", found.str(1) + "\n"}});
}

}  // namespace

std::string Workspace::uri_of(const SourceFile& file) const {
  if (file.origin != Origin::StandardLibrary) {
    const std::string path = canonical_path(file.name);
    return uris.contains(path) ? uris.at(path) : lsp::uri_of(path);
  }
  const std::string module = file.name.substr(file.name.find('.') + 1);
  const fs::path path =
      fmt::format("{}/{:x}/{}.devs", library_folder(), llvm::xxHash64(file.text), module.substr(0, module.size() - 1));
  if (std::error_code error; !fs::exists(path, error)) {
    fs::create_directories(path.parent_path(), error);
    devs::OutputFile copy(path);
    copy.write(file.text);
    copy.commit();
    fs::permissions(path, fs::perms::owner_read, error);
  }
  return lsp::uri_of(path);
}

bool Workspace::is_in_library(const std::string& path) const { return path.starts_with(library_folder()); }

Analysis::Analysis(const Workspace& workspace, const std::string& path, std::optional<std::string> text)
    : workspace_(workspace) {
  CheckOptions options = workspace.options;
  options.path = path;
  if (text) options.disk.given[path] = std::make_shared<const std::string>(std::move(*text));
  options.needs_root = false;
  options.observations = &observed_;
  try {
    program_ = check(options, sources_, diagnostics_);
  } catch (const CompileFailure&) {
    program_.reset();
  }
  index_.emplace(observed_);
}

void Analysis::elaborate() {
  if (!program_) return;
  std::uintmax_t loaded_bytes = 0;
  for (const std::string& path : program_->files) {
    std::error_code error;
    if (!sources_->disk.used().contains(path) && fs::is_regular_file(path, error))
      loaded_bytes += fs::file_size(path, error);
  }
  Diagnostics found(*sources_);
  try {
    if (loaded_bytes <= most_loaded_bytes) devsc::elaborate(*program_, found, LongLets::LeaveToRun, quick);
  } catch (const CompileFailure&) {
    // What the lower limits refuse is not the model's fault.
    for (const Diagnostic& each : found.all()) {
      if (each.kind == &Diag::TooLarge || each.message.find("2^30 operations") != std::string::npos) return;
    }
  }
  late_ = {found.all().begin(), found.all().end()};
}

Json Analysis::location_of(Location where) const {
  return {{"uri", workspace_.uri_of((*sources_)[where.file])}, {"range", range_of(*sources_, where)}};
}

Json Analysis::describe(Diagnostic diagnostic) const {
  diagnostic = diagnostics_.as_shown(std::move(diagnostic));
  // One in an imported file stands at its use here, or else on the first line.
  if (diagnostic.where.file != own_file) {
    const auto use = std::ranges::find(diagnostic.notes, own_file, [](const auto& note) { return note.where.file; });
    const Location here = use != diagnostic.notes.end() ? use->where : Location{own_file, 1, 1, 1};
    diagnostic.message = sources_->position(diagnostic.where) + ": " + diagnostic.message;
    std::erase_if(diagnostic.notes, [](const Diagnostic::Note& note) { return !note.where.file; });
    diagnostic.note(std::exchange(diagnostic.where, here), "it is here");
  }
  Json described{{"range", range_of(*sources_, diagnostic.where)},
                 {"severity", diagnostic.kind->severity == Severity::Warning ? 2 : 1},
                 {"code", tag_of(*diagnostic.kind)},
                 {"source", "devsc"}};
  for (const auto& [where, text] : diagnostic.notes) {
    if (where.file) {
      described["relatedInformation"].push_back({{"location", location_of(where)}, {"message", text}});
      continue;
    }
    diagnostic.message += "\nhelp: " + text;
    auto fix = fix_for(text, described["range"]);
    if (!fix) continue;
    // An import goes before the first declaration, and so after the comment that heads the file.
    if (!fix->second.contains("range"))
      fix->second["range"] = range_of(*sources_, {own_file, first_line_of_code(), 1, 0});
    described["data"] = {{"title", fix->first}, {"edit", fix->second}};
  }
  described["message"] = diagnostic.message;
  return described;
}

std::uint32_t Analysis::first_line_of_code() const {
  std::uint32_t line = 1;
  const auto starts = [&](std::string_view mark) { return sources_->text({own_file, line, 1, 3}).starts_with(mark); };
  while (starts("//") && !starts("///")) ++line;
  return line;
}

Json Analysis::diagnostics() const {
  Json all = Json::array();
  std::set<Location> places;
  const auto add = [&](const Diagnostic& each) {
    places.insert(each.where);
    if (!is_about_the_root(each)) all.push_back(describe(each));
  };
  std::ranges::for_each(diagnostics_.all(), add);
  std::ranges::for_each(late_, add);
  for (const ast::Name& name : index_->unknown) {
    const Diagnostic unknown{&Diag::UnknownName, name.where, fmt::format("there is nothing named `{}`", name.text)};
    if (!places.contains(name.where) && !(diagnostics_.is_echo && diagnostics_.is_echo(unknown))) add(unknown);
  }
  return all;
}

}  // namespace devsc::lsp
