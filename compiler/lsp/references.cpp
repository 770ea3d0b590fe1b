// From a name to its declaration, and to its uses in every file of the workspace.
#include <filesystem>

#include <fmt/core.h>

#include "compiler/lsp/requests.h"
#include "compiler/support/limits.h"
#include "compiler/syntax/lexemes.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/input_error.h"

namespace devsc::lsp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files_seen = 20'000;

// A place that means the same in every analysis.
struct Spot {
  std::string file;
  std::uint32_t line, column;

  Spot(const Sources& sources, Location where)
      : file(sources[where.file].name), line(where.line), column(where.column) {
    if (sources[where.file].origin == Origin::Disk) file = canonical_path(file);
  }
  auto operator<=>(const Spot&) const = default;
};

struct Mention {
  Json location;
  bool declares;
};

// The open files and the workspace's, of which only one that imports a file can use what that declares.
std::set<std::string> files_that_may_use(const Workspace& workspace, const std::string& name) {
  std::set<std::string> paths;
  for (const auto& [path, uri] : workspace.uris) paths.insert(path);
  std::size_t seen = 0;
  for (const std::string& folder : workspace.folders) {
    std::error_code error;
    fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied, error);
    for (; each != fs::end(each) && ++seen < most_files_seen; each.increment(error)) {
      if (each->path().filename().string().starts_with('.')) each.disable_recursion_pending();
      if (each->path().extension() == ".devs") paths.insert(canonical_path(each->path()));
    }
  }
  std::erase_if(paths, [&](const std::string& path) {
    try {
      Disk disk = workspace.options.disk;
      const std::string& text = disk.read(path, limits::source_bytes);
      return text.find(name) == std::string::npos || text.find(".devs\"") == std::string::npos;
    } catch (const devs::InputError&) {
      return true;
    }
  });
  return paths;
}

class Search {
 public:
  Search(const Workspace& workspace, const Analysis& analysis, const Symbols& symbols) {
    for (const Symbol* symbol : symbols) sought_.emplace(analysis.sources(), symbol->name.where);
    add(analysis);
    if (symbols.empty() || symbols[0]->kind == Symbol::Local || symbols[0]->module->is_standard) return;
    for (const std::string& path : files_that_may_use(workspace, symbols[0]->name.text)) {
      if (!errors.contains(path)) add(Analysis(workspace, path));
    }
  }

  std::map<Spot, Mention> mentions;
  std::map<std::string, std::size_t> errors;  // of each file that was searched

 private:
  void add(const Analysis& analysis) {
    const Sources& sources = analysis.sources();
    errors[Spot(sources, {Analysis::own_file}).file] = analysis.error_count();
    std::map<Location, const Symbol*> found;
    for (const auto& [where, symbol] : analysis.index().symbols) {
      if (is_sought(sources, where)) found.emplace(where, &symbol);
    }
    for (const auto& [where, symbol] : analysis.index().mentions) {
      const bool is_shown = sources[where.file].origin == Origin::Disk || where == symbol->name.where;
      if (is_shown && found.contains(symbol->name.where))
        mentions.emplace(Spot(sources, where), Mention{analysis.location_of(where), where == symbol->name.where});
    }
  }

  bool is_sought(const Sources& sources, Location where) const {
    const auto is_near = [&](const Spot& spot) { return spot.line == where.line && spot.column == where.column; };
    return std::ranges::any_of(sought_, is_near) && sought_.contains({sources, where});
  }

  std::set<Spot> sought_;
};

// With those that share a use with it, as the ports of two models do that one coupling may reach.
Symbols with_kin(const Index& index, Symbols symbols) {
  for (std::size_t known = 0; std::exchange(known, symbols.size()) < symbols.size();) {
    for (const auto& [where, symbol] : index.mentions) {
      if (std::ranges::count(symbols, symbol) == 0) continue;
      for (auto other = index.mentions.lower_bound({where, nullptr});
           other != index.mentions.end() && other->first == where; ++other) {
        if (std::ranges::count(symbols, other->second) == 0) symbols.push_back(other->second);
      }
    }
  }
  return symbols;
}

Symbols renamed_at(const Analysis& analysis, Location place) {
  Symbols symbols = with_kin(analysis.index(), analysis.index().at(place).second);
  if (symbols.empty()) throw Refusal{Refusal::Failed, "there is no declared name here"};
  if (std::ranges::any_of(symbols, [](const Symbol* each) { return each->module->is_standard; }))
    throw Refusal{Refusal::Failed, "`" + symbols[0]->name.text + "` belongs to the standard library"};
  return symbols;
}

}  // namespace

Json definition(const Analysis& analysis, Location place) {
  Json found = Json::array();
  for (const Symbol* symbol : analysis.index().at(place).second)
    found.push_back(analysis.location_of(symbol->name.where));
  if (!found.empty() || analysis.observed().modules.empty()) return found;
  for (const auto& [where, file] : analysis.observed().modules.front().imported_at) {
    if (where.line == place.line) found.push_back(analysis.location_of({file, 1, 1, 0}));
  }
  return found;
}

Json references(const Workspace& workspace, const Analysis& analysis, Location place, bool with_declaration) {
  Json found = Json::array();
  const Search search(workspace, analysis, analysis.index().at(place).second);
  for (const auto& [spot, mention] : search.mentions) {
    if (with_declaration || !mention.declares) found.push_back(mention.location);
  }
  return found;
}

Json prepare_rename(const Analysis& analysis, Location place) {
  renamed_at(analysis, place);
  return range_of(analysis.sources(), analysis.index().at(place).first);
}

// The new name is tried out, since it may be a reserved word, hide another or be hidden.
Json rename(const Workspace& workspace, const Analysis& analysis, Location place, const std::string& name) {
  const std::vector<Lexeme> spelled = read_lexemes(name);
  if (spelled.size() != 1 || spelled[0].kind != Lexeme::Word || spelled[0].text != name)
    throw Refusal{Refusal::Failed, "`" + name + "` is not a name"};
  const Search search(workspace, analysis, renamed_at(analysis, place));
  Workspace changed = workspace;
  std::map<std::string, std::string> texts;
  Json changes = Json::object();
  for (auto each = search.mentions.rbegin(); each != search.mentions.rend(); ++each) {
    const auto& [spot, mention] = *each;
    const Json& range = mention.location["range"];
    if (!texts.contains(spot.file))
      texts[spot.file] = normalise_source(changed.options.disk.read(spot.file, limits::source_bytes));
    std::string& text = texts[spot.file];
    const std::size_t start = offset_of(text, range["start"]);
    text.replace(start, offset_of(text, range["end"]) - start, name);
    changes[mention.location["uri"].get<std::string>()].push_back({{"range", range}, {"newText", name}});
  }
  changed.options.disk = workspace.options.disk;
  for (auto& [path, text] : texts)
    changed.options.disk.given[path] = std::make_shared<const std::string>(std::move(text));
  const Spot first = search.mentions.begin()->first;
  for (const auto& [path, errors] : search.errors) {
    const Analysis after(changed, path);
    bool clashes = after.error_count() > errors;
    if (path == first.file && !clashes) {
      const Symbols symbols = after.index().at({Analysis::own_file, first.line, first.column}).second;
      clashes = Search(changed, after, with_kin(after.index(), symbols)).mentions.size() != search.mentions.size();
    }
    if (clashes)
      throw Refusal{Refusal::Failed, fmt::format("the name `{}` would clash with another, or break {}", name, path)};
  }
  return {{"changes", std::move(changes)}};
}

}  // namespace devsc::lsp
