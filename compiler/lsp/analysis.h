// All that the server knows of one file, with the files that it imports.
#pragma once

#include "compiler/lsp/protocol.h"
#include "compiler/lsp/symbols.h"

namespace devsc::lsp {

// What the editor has open, and how models are compiled there.
struct Workspace {
  // Of a file or of a module of the library, which is first written where an editor can open it.
  std::string uri_of(const SourceFile& file) const;
  bool is_in_library(const std::string& path) const;

  CheckOptions options;                     // `disk` has the open files, by canonical path
  std::map<std::string, std::string> uris;  // as the editor spells them, likewise
  std::vector<std::string> folders;
};

class Analysis {
 public:
  // `text` stands in for the file's own.
  Analysis(const Workspace& workspace, const std::string& path, std::optional<std::string> text = {});
  Analysis(const Analysis&) = delete;

  // Also evaluates the constants and makes the components, if that is quick. It never calls C. Call it once.
  void elaborate();

  const Sources& sources() const { return *sources_; }
  const Observations& observed() const { return observed_; }
  const Index& index() const { return *index_; }
  // As the protocol has them, each with its quick fix as `data`.
  Json diagnostics() const;
  std::size_t error_count() const { return diagnostics_.error_count(); }
  Json location_of(Location where) const;

  static constexpr FileId own_file{0};

 private:
  Json describe(Diagnostic diagnostic) const;
  std::uint32_t first_line_of_code() const;

  const Workspace& workspace_;
  std::shared_ptr<Sources> sources_ = std::make_shared<Sources>();
  Diagnostics diagnostics_{*sources_};
  Observations observed_;
  std::optional<Program> program_;
  std::optional<Index> index_;
  std::vector<Diagnostic> late_;  // from elaborate()
};

}  // namespace devsc::lsp
